"""Reads a game from the arcade board's 4,096 bytes of memory."""

import numpy as np
from numpy.typing import NDArray

from ...game.arcade import BEAT, EMPTY, TILE, TUNNEL, ArcadeWorld, arcade_world
from ...game.game_state import GameState
from ...game.maze import MAX_PIXELS, Maze
from ...game.state import OWN_COUNTERS, Game, Ghost, Mode, PacMan, Phase, has_dot, is_eyes, put_dot
from ...game.world import FRUIT_POINTS, GHOST_COUNT, built_once, unrolled
from ...simulator.arcade import levels
from ...simulator.arcade.fruit import run_fruit_timer, see_fruit, take_fruit
from ...simulator.arcade.ghosts import RED, wave_mode
from ...simulator.arcade.levels import GHOST_PATTERNS, HER_PATTERNS, Gait, speed_row
from ...simulator.arcade.rules import NEAR, PILL_CHEWING, start
from ...support.kernel import inlined, kernel
from ...support.record import Array, Records
from . import addresses as at

# By phase. Memory doesn't say how much of a pause is left, so it is counted down from these.
PAUSES = (levels.READY_FRAMES, 0, levels.EATING_FRAMES, levels.DYING_FRAMES, levels.LEVEL_CHANGE_FRAMES, 0)


class ArcadeRamReader:
    shape = at.RAM_SHAPE
    sees_maze = True

    def __init__(self) -> None:
        self._state = GameState(Game.zeros(), arcade_world())
        self._knows_tunnels = False
        start(self._state.game, arcade_world()[0], GHOST_COUNT)
        self._state.game.phase = Phase.OVER

    def read(self, ram: NDArray[np.uint8], frames: int = 1, stick: int | None = None) -> GameState:
        """Return the state, in a record that the next call overwrites. In the attract mode, the game is OVER."""
        if read_ram(self._state.games, self._state.worlds, ram, frames) and not self._knows_tunnels:
            # Which tiles slow the ghosts on level 3 is in doubt, so take that from their colours.
            maze = self._state.layout
            rows, columns = maze.cell_y[: maze.cell_count] // TILE, maze.cell_x[: maze.cell_count] // TILE
            if (colours := ram[at.MAZE_COLOURS - 32 * columns + rows]).any():
                self._state.worlds = _slowed(self._state.maze, tuple(((colours & at.SLOW_BIT) != 0).tolist()))
            self._knows_tunnels = True
        return self._state


@built_once
def _slowed(index: int, slow: tuple[bool, ...]) -> Records[ArcadeWorld]:
    """Return the board's world, but with the cells of one maze that slow the ghosts as given."""
    worlds = arcade_world().copy()
    maze = worlds[0].mazes[index]
    rows, columns = maze.cell_y[: len(slow)] // TILE, maze.cell_x[: len(slow)] // TILE
    worlds[0].tiles[index, rows, columns] = np.where(slow, ord(TUNNEL), ord(EMPTY))
    return worlds


@kernel
def read_ram(games: Records[Game], worlds: Records[ArcadeWorld], raw: Array, frames: int) -> bool:
    """Bring a game up to date, `frames` later. Tell whether level 3 is being played."""
    game = games[0]
    world = worlds[0]
    ram = raw.astype(np.int64)
    game.clock += frames
    if ram[at.MODE] != at.IN_GAME or is_testing_memory(raw):  # the demo looks like play in all else
        game.phase = Phase.OVER
        game.lives = 0
        return False
    shown = 0
    for place in range(2, -1, -1):
        shown = shown * 100 + (ram[at.SCORE + place] >> 4) * 10 + (ram[at.SCORE + place] & 15)
    game.score = unrolled(shown, game.score if ram[at.GAME_STATE] >= at.PLAYING else 0)
    game.level = ram[at.LEVEL] + 1
    game.lives = min(ram[at.LIVES], 99)
    game.maze = levels.maze_of_level(game.level)
    game.arcade.beat = ((ram[at.BEAT] & 15) - game.clock) % BEAT
    _read_phase(game, world, ram, frames)
    _read_dots(game, world.mazes[game.maze], ram)
    _read_counters(game, ram)
    _read_place(game.pacman, ram, at.PACMAN_PLACE, at.PACMAN_HEADING)
    game.pacman.chewing = min((ram[at.CHEWING] + 1) & 255, PILL_CHEWING)
    for which in range(2):
        pattern = HER_PATTERNS[speed_row(game, world), which]
        game.pacman.arcade.rotations[which] = _rotation(ram, at.PACMAN_PATTERNS + 4 * which, pattern)
    game.arcade.pen_rests ^= (frames & 1) == 1
    for index in range(GHOST_COUNT):
        _read_ghost(game, world, ram, index, frames)
    _read_fruit(game, world, ram, frames)
    return game.phase == Phase.PLAY and game.level == levels.LAST_SLOW_LEVEL


@kernel
def is_testing_memory(ram: Array) -> bool:
    """Tell whether the power-on test is running. It can put any mode in memory, but writes only half of each byte."""
    for address in range(at.WORK_RAM, len(ram)):
        if ram[address] & 0x0F and ram[address] & 0xF0:
            return False
    return True


@inlined
def _word(ram: Array, address: int) -> int:
    return ram[address] + 256 * ram[address + 1]


@inlined
def _pixel(ram: Array, address: int) -> tuple[int, int]:
    return 240 - ram[address + 1], (ram[address] - TILE) & (MAX_PIXELS - 1)


@inlined
def _heading(byte: int) -> int:
    return (byte + 1) & 3


@kernel
def _rotation(ram: Array, address: int, pattern: int) -> int:
    """Return how far the board has turned its copy of a step pattern."""
    turned = (_word(ram, address) << 16) | _word(ram, address + 2)
    for rotation in range(32):
        if (((pattern << rotation) | (pattern >> (32 - rotation))) & 0xFFFFFFFF) == turned:
            return rotation
    return 0


@inlined
def _read_phase(game: Game, world: ArcadeWorld, ram: Array, frames: int) -> None:
    state = ram[at.GAME_STATE]
    if state < at.PLAYING or at.READY <= state < at.LEVEL_CLEARED or state >= at.NEXT_LEVEL:
        phase = Phase.INTRO
    elif state >= at.LEVEL_CLEARED:
        phase = Phase.LEVEL_CHANGE
    elif state >= at.GAME_OVER or (state >= at.LIFE_ENDS and game.lives == 0):
        phase = Phase.OVER
        game.lives = 0
    elif state >= at.LIFE_ENDS or ram[at.DYING]:
        phase = Phase.DYING
    else:
        phase = Phase.EATING if ram[at.GHOST_MET] else Phase.PLAY
    length = levels.OPENING_FRAMES if state < at.PLAYING else PAUSES[phase.value]
    left = levels.pause_left(game) - frames
    if phase != game.phase:  # it may have begun in the first of these frames
        left = length if phase == Phase.DYING else levels.to_beat(game, world, length - frames + 1)
    levels.pause(game, phase, min(max(left, 1), length))


@inlined
def _read_dots(game: Game, maze: Maze, ram: Array) -> None:
    """Read the dots from the screen, since the board brings its own list up to date only at a death."""
    fresh = game.phase == Phase.INTRO and ram[at.DOTS_EATEN] == 0  # the maze may not have been drawn yet
    if game.phase == Phase.INTRO and not fresh and game.dots_left == maze.dot_count - ram[at.DOTS_EATEN]:
        return  # it is drawn anew after a death too
    game.dots_left = 0
    game.dots[:] = 0
    for cell in range(0 if game.phase == Phase.LEVEL_CHANGE else maze.cell_count):
        tile = ram[at.MAZE_TILES - 32 * (maze.cell_x[cell] // TILE) + maze.cell_y[cell] // TILE]
        began = has_dot(maze, cell)  # pyright: ignore[reportArgumentType]
        if began and (fresh or tile == at.DOT_TILE or tile == at.PILL_TILE):
            put_dot(game, cell)
            game.dots_left += 1


@inlined
def _read_counters(game: Game, ram: Array) -> None:
    board = game.arcade
    clock = _word(ram, at.WAVE_CLOCK)
    opening = levels.reversals_of_level(game.level)[0]
    board.wave_clock = clock + 0x10000 * (clock < opening) if ram[at.CHASING] else min(clock, opening - 1)
    board.idle = min(_word(ram, at.IDLE), 1000)
    board.elroy = 2 if ram[at.ELROY_2] else ram[at.ELROY] != 0
    board.shared_dots = ram[at.SHARED_DOTS] if ram[at.SHARING_DOTS] else OWN_COUNTERS
    levels.set_blue_time(game, max(_word(ram, at.BLUE_TIME), 1) if ram[at.ON_PILL] else 0)
    game.ghosts_eaten = min(ram[at.GHOSTS_EATEN], GHOST_COUNT)


@inlined
def _read_place(actor: PacMan | Ghost, ram: Array, place: int, heading: int) -> None:
    if _word(ram, place):
        actor.x, actor.y = _pixel(ram, place)
        actor.heading = _heading(ram[heading])


@kernel
def _read_ghost(game: Game, world: ArcadeWorld, ram: Array, index: int, frames: int) -> None:
    ghost = game.ghosts[index]
    slot = RED - index
    was_x, was_y = ghost.x, ghost.y
    was_in = Mode.PEN <= ghost.mode <= Mode.LEAVING
    _read_place(ghost, ram, at.GHOST_PLACES + 2 * slot, at.GHOST_HEADINGS + slot)
    dead = ram[at.GHOSTS_DEAD + slot]
    stage = ram[at.GHOST_STAGES + slot]
    if game.phase == Phase.EATING and ram[at.GHOST_MET] == slot + 1:  # the board marks it only after the freeze
        ghost.mode = Mode.EYES
        game.arcade.caught = index
    elif dead:
        ghost.mode = Mode.EYES if dead == 1 else Mode.ENTERING
    else:
        ghost.mode = wave_mode(game, index) if stage == 1 else Mode.LEAVING if stage else Mode.PEN
    ghost.edible = ram[at.GHOSTS_BLUE + slot] != 0 and not is_eyes(ghost)
    if was_in and frames == 1 and game.phase == Phase.PLAY and (ghost.x != was_x or ghost.y != was_y):
        game.arcade.pen_rests = True

    own = ghost.arcade
    own.turn = _heading(ram[at.GHOST_TURNS + slot])
    own.reversing = ram[at.GHOSTS_REVERSING + slot] != 0
    own.dots = min(ram[at.PEN_DOTS + slot - 1], 127) if slot else 0
    for gait in range(Gait.ELROY_2.value + 1):
        elroy = at.ELROY_PATTERN if gait == Gait.ELROY.value else at.ELROY_2_PATTERN
        address = at.GHOST_PATTERNS + 12 * slot + 4 * gait if gait < Gait.ELROY.value else elroy
        if gait < Gait.ELROY.value or index == RED:
            own.rotations[gait] = _rotation(ram, address, GHOST_PATTERNS[speed_row(game, world), gait])


@inlined
def _read_fruit(game: Game, world: ArcadeWorld, ram: Array, frames: int) -> None:
    kind = ram[at.FRUIT_KIND] - at.CHERRY
    run_fruit_timer(game, frames)
    if 0 <= kind < len(FRUIT_POINTS) and _word(ram, at.FRUIT_PLACE):
        x, y = _pixel(ram, at.FRUIT_PLACE)
        game.fruit.arcade.stride += min(frames, 100) * (game.phase == Phase.PLAY)  # where it is due
        see_fruit(game, world, x, y)
        game.fruit.kind = kind
    else:
        apart = max(abs(game.fruit.x - game.pacman.x), abs(game.fruit.y - game.pacman.y))
        if game.fruit.present and apart <= NEAR + 3 * frames:  # so it went because she caught it
            take_fruit(game, world)
        game.fruit.present = False
        game.fruit.kind = min(game.level, len(FRUIT_POINTS)) - 1
