"""Reads a game from the ROM's 128 bytes of RAM. Every address that wakka knows is named here."""

import numpy as np
from numpy.typing import NDArray

from ...game.atari import ROWS, atari_world
from ...game.direction import DOWN, UP
from ...game.errors import InputError
from ...game.game_state import GameState
from ...game.maze import DOT_WORDS, MAX_PIXELS, Maze
from ...game.state import Game, Ghost, Mode, Phase, put_dot
from ...game.world import FRUIT_POINTS, GHOST_COUNT, MAZE_COUNT, World, unrolled
from ...simulator.atari.fruit import BOUNCE, PLACES, see_fruit
from ...simulator.atari.ghosts import MOST_SPELLS, all_chase, lap_heading, spells_begun
from ...simulator.atari.rules import LATE_LEVEL
from ...support.kernel import inlined, kernel
from ...support.record import Array, Records

MAZE = 0
GHOST_STATE, GHOST_X, GHOST_Y = 1, 6, 12  # four bytes each
PACMAN_STATE = 5
PACMAN_X, PACMAN_Y = 10, 16
FRUIT_X, FRUIT_Y = 11, 17
WADING = 18  # bit 7 for orange, down to bit 4 for red
LAST_GHOST = 19
CLOCK = 30
PHASE = 39
DOTS = 59  # three bytes a row
BLUE = 116  # low six bits: ticks left; top two: ghosts eaten, counting those that the mode lacks
PILLS = 117
LATE = BOUNCING = 118  # bit 6: past the seventh level; bits 3 to 5: the fruit's bounce
DOTS_EATEN = 119
SCORE = 120  # three bytes of BCD, low first
LIVES = 123  # low nibble: spare lives; high nibble: the fruit's kind

ACTORS_AREA = (12, 2, 171, 158)  # the least x and y of Ms. Pac-Man or a ghost, and the greatest

# The phase byte counts ticks up through each pause to its end: the opening, READY, a catch, a new level, and a death.
PAUSE_ENDS = np.array([34, 50, 54, 72, 83])
PAUSES = np.array([Phase.INTRO, Phase.INTRO, Phase.EATING, Phase.LEVEL_CHANGE, Phase.DYING])
PLAYING = 255

DOT_BIT = np.full(MAX_PIXELS, -1)  # for each column's x, its bit in a row's three bytes
DOT_BIT[[18, 158]] = 6, 4
DOT_BIT[[26, 34, 42, 50, 94, 102, 110, 118]] = 15, 13, 11, 9, 14, 12, 10, 8
DOT_BIT[[58, 66, 74, 82, 126, 134, 142, 150]] = 16, 18, 20, 22, 17, 19, 21, 23


class RamReader:
    shape = (128,)
    sees_maze = True

    def __init__(self) -> None:
        self._state = GameState(Game.zeros(), atari_world())
        self._recognised = False

    def read(self, ram: NDArray[np.uint8], frames: int = 1, stick: int | None = None) -> GameState:
        """Return the state, in a record that the next call overwrites."""
        if not self._recognised and not _is_ms_pacman(ram):
            raise InputError(
                "This RAM is not that of a game of Ms. Pac-Man. Load the ROM ms_pacman, and reset the game."
            )
        self._recognised = True
        read_ram(self._state.games, self._state.worlds, ram)
        return self._state


def _is_ms_pacman(ram: NDArray[np.uint8]) -> bool:
    """Tell whether the bytes that we read hold values that they can have. No other game of ALE's starts so."""
    left, top, right, bottom = ACTORS_AREA
    across, down = ram[GHOST_X : PACMAN_X + 1], ram[GHOST_Y : PACMAN_Y + 1]
    in_maze = left <= across.min() and across.max() <= right and top <= down.min() and down.max() <= bottom
    decimal_score = ram[SCORE : SCORE + 3].tobytes().hex().isdecimal()
    return bool(in_maze and decimal_score and ram[MAZE] < MAZE_COUNT and ram[LAST_GHOST] < GHOST_COUNT)


@kernel
def read_ram(games: Records[Game], worlds: Records[World], raw: Array) -> None:
    """Bring a game up to date. Its past gives the roll-overs, the level, the chase's age and the fruit's route."""
    game = games[0]
    ram = raw.astype(np.int64)
    maze = worlds[0].mazes[ram[MAZE] & 3]
    _read_progress(game, ram)
    _read_phase(game, ram)
    _read_dots(game, maze, ram)
    spells = spells_begun(game, game.clock + ((ram[CLOCK] - game.clock) & 255)) - spells_begun(game, game.clock)
    spells = game.atari.spells + spells * (game.phase == Phase.PLAY) if all_chase(game) else 0
    game.clock = ram[CLOCK]
    game.blue_ticks = ram[BLUE] & 63
    game.ghosts_eaten = ram[BLUE] >> 6
    game.ghost_count = (ram[LAST_GHOST] & 3) + 1

    pacman = game.pacman
    state = ram[PACMAN_STATE]
    pacman.x, pacman.y = ram[PACMAN_X], ram[PACMAN_Y]
    pacman.heading = state & 3
    pacman.chewing = (state >> 7) + ((state >> 6) & 1)
    for index in range(GHOST_COUNT):
        ghost = game.ghosts[index]
        ghost.x, ghost.y = ram[GHOST_X + index], ram[GHOST_Y + index]
        ghost.atari.wading = ((ram[WADING] >> (7 - index)) & 1) == 1
        _read_ghost(ghost, ram[GHOST_STATE + index])
    # RAM holds the spells still to come, but that would give away a random choice. So those gone by are counted.
    game.atari.spells = min(spells, MOST_SPELLS - 1) if all_chase(game) else 0

    fruit = game.fruit
    fruit.kind = min(ram[LIVES] >> 4, len(FRUIT_POINTS) - 1)
    moves = ((ram[BOUNCING] >> 3) - PLACES[game.maze, fruit.atari.route, fruit.atari.moves, BOUNCE]) & 7
    if ram[FRUIT_X] == 0:
        fruit.present = False
    elif moves or not fruit.present:
        see_fruit(game, maze, ram[FRUIT_X], ram[FRUIT_Y], moves)


@inlined
def _read_progress(game: Game, ram: Array) -> None:
    shown = 0
    for place in range(2, -1, -1):
        shown = shown * 100 + (ram[SCORE + place] >> 4) * 10 + (ram[SCORE + place] & 15)
    shown -= shown % 10  # the last digit is the bonus-life flag, and shows as 0
    maze = ram[MAZE] & 3
    late = (ram[LATE] & 64) != 0
    game.score = unrolled(shown, game.score)

    # The ROM keeps no count of levels. The fruit tells the early ones; later, each has a new maze.
    if not late:
        game.level = (ram[LIVES] >> 4) + 1
    elif game.level < LATE_LEVEL:
        game.level = LATE_LEVEL + (maze == 2)
    elif maze != game.maze:
        game.level += 1
    game.maze = maze


@inlined
def _read_phase(game: Game, ram: Array) -> None:
    count = ram[PHASE]
    pause = 0
    while count >= PAUSE_ENDS[pause] and pause + 1 < len(PAUSES):
        pause += 1
    game.phase = PAUSES[pause]
    game.wait = max(PAUSE_ENDS[pause] - count, 0)
    game.lives = (ram[LIVES] & 7) + 1
    if count == PLAYING:
        game.phase = Phase.PLAY
    elif game.wait == 0 and game.lives == 1:
        game.phase = Phase.OVER
        game.lives = 0


@inlined
def _read_dots(game: Game, maze: Maze, ram: Array) -> None:
    game.dots[:] = 0
    for cell in range(maze.cell_count):
        x, y = maze.cell_x[cell], maze.cell_y[cell]
        if maze.is_pill[cell]:
            there = (ram[PILLS] >> (2 + 2 * (x < 88) + (y < 80))) & 1
        else:
            bit = DOT_BIT[x]
            row = (y - ROWS[0]) // 12
            there = bit >= 0 and (ram[DOTS + 3 * row + (bit >> 3)] >> (bit & 7)) & 1
        if there:
            put_dot(game, cell)
    for word in range(DOT_WORDS):
        game.dots[word] &= maze.dots[word]
    game.dots_left = maze.dot_count - ram[DOTS_EATEN]


@inlined
def _read_ghost(ghost: Ghost, state: int) -> None:
    ghost.edible = state >= 128
    ghost.heading = state & 3
    ghost.atari.corner = ghost.atari.count = 0
    kind = (state >> 4) & 7
    if kind < 4 and state & 4:
        ghost.mode = Mode.WANDER
        ghost.atari.count = (state >> 3) & 7
    elif kind < 4:
        ghost.mode = Mode.SCATTER
        ghost.atari.corner = kind
    elif kind == 4:
        ghost.mode = Mode.EYES
    elif kind == 5:
        ghost.mode = Mode.CHASE
    elif kind == 6:
        ghost.mode = Mode.ENTERING
        ghost.atari.count = state & 1
        ghost.heading = DOWN
    elif state & 8:
        ghost.mode = Mode.LEAVING
        ghost.heading = UP
    else:
        ghost.mode = Mode.PEN
        ghost.atari.count = state & 3
        ghost.heading = lap_heading(ghost.x, ghost.y)
