"""The 2600's pixel reader, one frame from top to bottom. docs/internals/perception.md explains the method."""

import numpy as np
from numpy.typing import NDArray

from ....game.atari import atari_world
from ....game.direction import NONE
from ....game.game_state import GameState
from ....game.maze import Maze
from ....game.state import TICK, Game, Phase
from ....game.world import GHOST_COUNT, PILL_POINTS, World
from ....simulator.atari.fruit import move_fruit, see_fruit
from ....simulator.atari.pacman import through_tunnel
from ....simulator.rules import new_game
from ....support.kernel import inlined, kernel
from ....support.record import Records
from .art import FRAME_SHAPE, MOUTHS, SPRITE_HEIGHT
from .belief import FEAST, UNKNOWN, Belief, Observation, Sighting, pass_frame, unexplained
from .clock import set_clock
from .ghost_plans import expect_call_off
from .ghosts import note_frame, see_ghosts, see_pill_eaten, snap
from .particles import draw_guesses, draw_particles, move_particles, weigh_particles
from .progress import LONG_AGO, join, see_dots, see_fresh_start, see_phase, see_score, see_unforeseen_points
from .scanner import Scanner

GUESSES = 13  # the likeliest game, and others that fit what has been seen


class PixelReader:
    shape = FRAME_SHAPE

    def __init__(self) -> None:
        self._scanner = Scanner()
        self._beliefs = Belief.zeros()
        first = new_game(atari_world())
        self._state = GameState(Game.zeros(GUESSES), first.worlds)
        for guess in range(GUESSES):
            self._state.games[guess] = first.game

    @property
    def sees_maze(self) -> bool:
        return self._scanner.maze != UNKNOWN

    def read(self, frame: NDArray[np.uint8], frames: int = 1, stick: int | None = None) -> GameState:
        """The state, in a record that the next call overwrites."""
        state = self._state
        seen = self._scanner.scan(frame)
        follow(state.games, self._beliefs, state.worlds, seen, int(frames), UNKNOWN if stick is None else int(stick))
        return state


# Follows a game: plays each frame by the simulator's rules, then corrects the result by what was seen.

MAX_FRAMES = 40  # after a longer gap the game is joined afresh


@kernel
def follow(
    games: Records[Game],
    beliefs: Records[Belief],
    worlds: Records[World],
    observations: Records[Observation],
    frames: int,
    stick: int,
) -> None:
    """Bring `games` up to an observation: the likeliest, then other guesses. With no maze in view they stay."""
    belief = beliefs[0]
    world = worlds[0]
    seen = observations[0]
    frames += belief.unseen
    belief.unseen = min(frames, LONG_AGO) if seen.maze == UNKNOWN else 0
    if seen.maze == UNKNOWN:
        if belief.game.phase == Phase.DYING and belief.game.lives == 1 and belief.ghostless >= TICK:
            games[0].phase = Phase.OVER  # the ROM ends with a black screen
            games[0].wait = 0
            games[0].lives = 0
        return
    game = belief.game
    maze = world.mazes[seen.maze]

    straighten(belief, maze, seen)
    gain = see_score(belief, seen.score)
    if not belief.joined or gain < 0 or frames > MAX_FRAMES:
        join(belief, world, seen)
        draw_particles(belief)
        frames = gain = 0
    # While the score can't be read, the rules are trusted.
    game.score = belief.score - belief.ahead - (FEAST + PILL_POINTS if seen.score == UNKNOWN else gain)
    if gain >= FEAST:
        belief.phase = Phase.PLAY  # so its pause is a new one, though she was in another when last seen
    _catch_up(belief, world, seen, frames, stick)
    fresh = see_fresh_start(belief, world, seen)
    if not belief.joined:
        join(belief, world, seen)
        draw_particles(belief)
    if seen.fruit_kind != UNKNOWN:
        game.fruit.kind = seen.fruit_kind
    if not fresh:  # sprites lag, so they would still be where the last life ended
        _see_pacman(game, maze, seen)
        see_ghosts(belief, maze, seen)
        _follow_fruit(belief, maze, seen, frames)
        see_phase(belief, maze, seen, frames)
        see_dots(belief, maze, seen)
        weigh_particles(belief, maze, seen)

    # The score is a frame ahead of the sprites, and may tell of something that the rules didn't foresee.
    now = games[0]
    games[0] = game
    _look_ahead(now, belief, world, stick)
    if gain >= FEAST and unexplained(belief, now) >= FEAST:
        see_unforeseen_points(belief, gain)
    elif gain % FEAST >= PILL_POINTS and unexplained(belief, now) % FEAST >= PILL_POINTS:
        see_pill_eaten(belief, maze)
    draw_particles(belief)
    draw_guesses(games, belief)
    for guess in games:
        _look_ahead(guess, belief, world, stick)
    belief.ahead = now.score - game.score
    belief.feasted = gain >= FEAST
    belief.stick = stick
    for guess in games:
        guess.score = belief.score


@kernel
def _look_ahead(now: Game, belief: Belief, world: World, stick: int) -> None:
    """Take a game one frame on from the sprites, to the state of the same step's RAM."""
    was = belief.game.pacman
    pass_frame(belief, now, world, NONE if stick == UNKNOWN else stick)
    _catch_up_fruit(now, world.mazes[now.maze], belief.fruit_moves + _fruit_moves(now))
    if stick == UNKNOWN and abs(now.pacman.x - was.x) + abs(now.pacman.y - was.y) == 2:
        now.pacman.x, now.pacman.y = was.x, was.y  # she may as well have turned back: this is midway


@kernel
def _catch_up(belief: Belief, world: World, seen: Observation, frames: int, stick: int) -> None:
    """Play the frames that have passed."""
    game = belief.game
    sprite = seen.pacman
    first = NONE if belief.stick == UNKNOWN else belief.stick
    stick = NONE if stick == UNKNOWN else stick
    if sprite.seen and sprite.clear:
        belief.trial = game
        for count in range(frames):
            pass_frame(belief, belief.trial, world, stick if count else first)
        tried = belief.trial.pacman
        if tried.x != sprite.x or tried.y != sprite.y or tried.heading != sprite.shape // MOUTHS:
            first = stick = sprite.shape // MOUTHS  # the stick was not where it was said to be
    frames = set_clock(belief, world, seen, frames, first, stick)
    for count in range(frames):
        belief.trial = game
        pass_frame(belief, game, world, stick if count else first)
        move_particles(belief, world.mazes[game.maze], belief.trial)
        note_frame(belief, belief.trial)
        belief.fruit_moves += _fruit_moves(game)
    if game.phase == Phase.PLAY:
        expect_call_off(belief, frames)


@inlined
def _see_pacman(game: Game, maze: Maze, seen: Observation) -> None:
    sprite = seen.pacman
    pacman = game.pacman
    if sprite.seen:
        x, y = snap(maze, sprite.x, sprite.y, pacman.x, pacman.y, False)
        if x:
            pacman.x, pacman.y = x, y
        if x and sprite.clear and game.phase != Phase.DYING and game.phase != Phase.OVER:
            pacman.heading = sprite.shape // MOUTHS


# Takes out a steady error of a pixel, such as a television filter's smear gives to every sprite.
# Along a corridor it can't be told from motion, but across one it shows, since actors keep to their tracks.

MEMORY = 32  # sightings
ACROSS, UPRIGHT = 0b1010, 0b0101  # the exits of a straight corridor


@kernel
def straighten(belief: Belief, maze: Maze, seen: Observation) -> None:
    """Move the sprites in `seen` back by the error, and learn from what is left of it."""
    _straighten(belief, maze, seen.pacman)
    for index in range(GHOST_COUNT):
        _straighten(belief, maze, seen.ghosts[index])
        _straighten(belief, maze, seen.blues[index])


@kernel
def _straighten(belief: Belief, maze: Maze, sprite: Sighting) -> None:
    if not sprite.seen:
        return
    dx, dy = round(belief.skew_x), round(belief.skew_y)
    sprite.x, sprite.y = through_tunnel(sprite.x - dx), sprite.y - dy
    x, y = snap(maze, sprite.x, sprite.y, sprite.x, sprite.y, True)
    if maze.exits[y, x] == UPRIGHT:
        belief.skew_x = _blend(belief.skew_x, dx + sprite.x - x)
    elif maze.exits[y, x] == ACROSS:
        belief.skew_y = _blend(belief.skew_y, dy + sprite.y - y)


@inlined
def _blend(skew: float, error: int) -> float:
    return skew + (max(-1, min(error, 1)) - skew) / MEMORY


# Follows the fruit, counting its moves so as to know how far along its route it is.

# Frames unseen. On her rows the fruit takes turns with her, so with frame skip it may be missed for long.
GONE = 12
GONE_BESIDE_HER = 120


@inlined
def _fruit_moves(game: Game) -> bool:
    """Whether the fruit moved in the frame just played."""
    return game.fruit.present and game.phase == Phase.PLAY and (game.clock & 3) == 0


@kernel
def _follow_fruit(belief: Belief, maze: Maze, seen: Observation, frames: int) -> None:
    game = belief.game
    sprite = seen.fruit
    moves = int(belief.fruit_moves)
    fruit = game.fruit
    if not sprite.seen or belief.feasted:  # just eaten, it is still drawn for a frame
        belief.fruitless = belief.fruitless + frames if fruit.present else 0
        beside_her = frames > 1 and abs(fruit.y - game.pacman.y) <= 2 * SPRITE_HEIGHT
        fruit.present &= belief.fruitless <= (GONE_BESIDE_HER if beside_her else GONE)
        return
    belief.fruitless = belief.fruit_moves = 0
    if moves or not fruit.present:
        see_fruit(game, maze, sprite.x, max(sprite.y, 0), moves)


@kernel
def _catch_up_fruit(game: Game, maze: Maze, moves: int) -> None:
    for _ in range(moves):
        if game.fruit.present:
            move_fruit(game, maze)
