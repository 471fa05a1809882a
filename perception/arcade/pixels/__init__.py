"""The arcade's pixel reader, one frame from top to bottom. docs/internals/perception.md explains the method."""

import numpy as np
from numpy.typing import NDArray

from ....game.arcade import ArcadeWorld
from ....game.direction import NONE
from ....game.game_state import GameState
from ....game.platforms import world_named
from ....game.state import Game, Phase, is_eyes
from ....game.world import DOT_POINTS, GHOST_COUNT
from ....simulator.arcade.fruit import run_fruit_timer, see_fruit
from ....simulator.arcade.ghosts import choose_turns, steps_due
from ....simulator.arcade.levels import pause, pause_left
from ....simulator.arcade.rules import close_frame, close_half, step, step_ghost
from ....simulator.rules import new_game
from ....support.kernel import inlined, kernel
from ....support.record import Array, Records
from ...tracker.dynamics import SQUARE_AT, vote_on_cornering
from ..screen import HEIGHT, WIDTH
from .belief import ABSENT, GAME_OVER, HIDDEN, SEEN, UNKNOWN, ArcadeBelief, ArcadeObservation, ArcadeSighting, gap, vote
from .ghosts import see_blue, see_ghost
from .looks import FRUIT, SpriteLook, looks
from .pacman import (
    explain_her,
    hold_her_in,
    match_step_phases,
    meets_wall,
    move_her,
    place_her,
    resample_step_phases,
    slip_her,
    try_her,
)
from .progress import (
    SHORTEST_CATCH,
    STILL,
    ghosts_moved,
    has_moved,
    is_being_drawn,
    likeliest_level,
    see_catch,
    see_dots,
    see_progress,
    see_start,
    see_stop,
)
from .scanner import ArcadeScanner
from .sprites import Canvas, in_tunnel, new_rows, sight_coloured_ghosts, sight_fruit, sight_her, sight_other_ghosts


class ArcadePixelReader:
    shape = (HEIGHT, WIDTH, 3)

    def __init__(self) -> None:
        self._scanner = ArcadeScanner()
        self._beliefs = ArcadeBelief.zeros()
        self._state = new_game(world_named("arcade"))
        self._looks = looks()
        self._rows = new_rows()

    @property
    def sees_maze(self) -> bool:
        return self._scanner.sees_maze

    def read(self, frame: NDArray[np.uint8], frames: int = 1, stick: int | None = None) -> GameState:
        """The state, in a record that the next call overwrites."""
        state = self._state
        scanner = self._scanner
        scanner.scan(frame)
        canvas = scanner.inks, scanner.counts, self._looks, self._rows
        stick = UNKNOWN if stick is None else int(stick)
        follow(state.games, self._beliefs, scanner.worlds, scanner.seen, *canvas, int(frames), stick)
        return state


# One frame of following: the rules predict, the picture corrects.
# The rules supply what no picture shows: the waves, the pen's counters, the step patterns and each ghost's next turn.

MOST_FRAMES = 60  # that are simulated between two observations
SEARCH_EVERY = 8  # frames, for fruit and for a likelier level
SPARE_LIFE_MEMORY = 30  # frames of play, which is less than any life lasts


@kernel
def follow(
    games: Records[Game],
    beliefs: Records[ArcadeBelief],
    worlds: Records[ArcadeWorld],
    observations: Records[ArcadeObservation],
    inks: Array,
    counts: Array,
    looks: Records[SpriteLook],
    rows: Array,
    frames: int,
    stick: int,
) -> None:
    """Write to `games` the state that a scanned frame shows, `frames` after the last. `stick` may be UNKNOWN."""
    belief = beliefs[0]
    world = worlds[0]
    seen = observations[0]
    game = belief.game
    if seen.maze == UNKNOWN or is_being_drawn(belief, world, seen, frames):
        return
    gain = see_progress(belief, world, seen)
    lags = belief.lags > 0
    canvas = Canvas(inks, counts, looks, rows)
    game.unsteered = stick == UNKNOWN
    stick = NONE if game.unsteered else stick
    steering = belief.stick if lags else stick
    _track(belief, world, seen, canvas, min(frames, MOST_FRAMES), steering, gain)
    if frames == 1 and game.phase == belief.before.phase == Phase.PLAY:
        belief.square_votes = vote_on_cornering(belief.square_votes, belief.before, game, world, steering)
        game.arcade.dynamics.square_turns = belief.square_votes >= SQUARE_AT
    belief.stick = stick
    game.score = belief.score
    dead = _is_on_last_life(belief, seen, frames) and game.phase == Phase.DYING and pause_left(game) <= 2
    # Before the first life, it is still shown among the spare ones.
    game.lives = seen.spare_lives + (seen.pacman.status != ABSENT or game.score > 0 or seen.spare_lives == 0)

    games[0] = game
    now = games[0]
    if lags and Phase.PLAY <= game.phase <= Phase.EATING:
        step(now, world, stick)
        now.score = game.score
        now.lives = game.lives
        if now.phase == Phase.DYING:
            now.phase = Phase.PLAY
    if dead or seen.banner == GAME_OVER:
        now.phase = Phase.OVER
        now.lives = 0


@inlined
def _is_on_last_life(belief: ArcadeBelief, seen: ArcadeObservation, frames: int) -> bool:
    """Only if she has played on with no spare one. Some copies of the game take its icon away as she dies."""
    if seen.spare_lives:
        belief.spare_life_memory = SPARE_LIFE_MEMORY
    elif belief.game.phase == Phase.PLAY:
        belief.spare_life_memory = max(belief.spare_life_memory - frames, 0)
    return belief.spare_life_memory == 0


@kernel
def _track(
    belief: ArcadeBelief,
    world: ArcadeWorld,
    seen: ArcadeObservation,
    canvas: Canvas,
    frames: int,
    stick: int,
    gain: int,
) -> None:
    game = belief.game
    maze = world.mazes[belief.game.maze]
    belief.before = game
    game.clock += frames
    run_fruit_timer(game, frames)
    nudge = int(belief.nudges > 0 and game.blue_ticks > 0)
    running = game.phase == Phase.PLAY and belief.still < STILL and belief.tracking
    sight_coloured_ghosts(seen, canvas, maze, game, nudge)  # before her, since her bow would fit on red
    try_her(belief, world, stick, 0, frames * running)
    sight_her(seen, canvas, maze, belief.trial.pacman.x, belief.trial.pacman.y, nudge)
    if running:
        _play(belief, world, seen, frames, stick)
    else:
        _wait(game, world, frames)
    see_catch(belief, seen, gain)
    sight_other_ghosts(seen, canvas, maze, game, belief.before, nudge)

    moved = ghosts_moved(belief, seen)
    if game.phase != Phase.DYING:
        moved |= has_moved(seen.pacman, belief.last_pacman)
    belief.still = 0 if moved else belief.still + frames
    if not see_start(belief, world, seen):
        catching = game.phase == Phase.EATING and pause_left(game) >= SHORTEST_CATCH - 1
        if moved and game.dots_left and not (running or catching or seen.white_walls):
            game.phase = Phase.PLAY
            _play(belief, world, seen, min(frames, 1), stick)
        _correct(belief, world, seen, frames, gain)
        see_stop(belief, seen)
    if game.phase != Phase.DYING:  # the board wipes the dots before it draws them for the next life
        see_dots(belief, maze, seen)

    due = game.clock % SEARCH_EVERY < frames or not belief.tracking
    _follow_fruit(belief, world, seen, canvas, due)
    if due and game.phase != Phase.LEVEL_CHANGE:  # the row of fruit may be the next level's already
        game.level = likeliest_level(belief, seen)
    if game.phase == Phase.INTRO or not belief.tracking:
        belief.lasted[:] = 0
    resample_step_phases(belief)
    belief.tracking = True
    _remember(belief.last_pacman, seen.pacman)
    for index in range(GHOST_COUNT):
        _remember(belief.last_ghosts[index], seen.ghosts[index])


@kernel
def _play(belief: ArcadeBelief, world: ArcadeWorld, seen: ArcadeObservation, frames: int, given: int) -> None:
    game = belief.game
    maze = world.mazes[belief.game.maze]
    stick, slip = explain_her(belief, world, seen.pacman, given, frames)
    dots = game.dots_left
    score = game.score
    if not match_step_phases(belief, world, seen.pacman, stick, frames):
        slip_her(game, world, stick, slip)
    for frame in range(frames):
        for _ in range(2):
            move_her(game, world, stick, 1)
            for index in range(GHOST_COUNT):
                if steps_due(game, world, index):
                    _step_ghost(game, world, index)
            close_half(game, world, maze)
        pill = game.score - score > DOT_POINTS * (dots - game.dots_left)
        belief.since_pill = 0 if pill else belief.since_pill + 1
        belief.since_dot = 0 if game.dots_left < dots else belief.since_dot + 1
        belief.flashed &= not pill
        close_frame(game, world, maze)
        dots = game.dots_left
        score = game.score
        if frame < frames - 1:  # the last frame's choices wait until everyone has been put right
            _choose_turns(game, world)


@kernel
def _wait(game: Game, world: ArcadeWorld, frames: int) -> None:
    if game.phase != Phase.PLAY:
        pause(game, game.phase, max(pause_left(game) - frames, 2))  # pyright: ignore[reportArgumentType]
    for _ in range(2 * frames if game.phase == Phase.EATING else 0):
        for index in range(GHOST_COUNT):
            if is_eyes(game.ghosts[index]) and index != game.arcade.caught:
                _step_ghost(game, world, index)


@kernel
def _correct(belief: ArcadeBelief, world: ArcadeWorld, seen: ArcadeObservation, frames: int, gain: int) -> None:
    game = belief.game
    found = seen.pacman
    last = belief.last_pacman
    if found.status == SEEN:
        place_her(game, world, found, last)
        steps = max(abs(found.x - last.x), abs(found.y - last.y))
        steady = last.look == found.look and belief.since_dot > 12 + frames and not game.blue_ticks
        if steady and last.status == SEEN and 0 < steps <= 2 * frames and not meets_wall(game, world):
            belief.clues.pacman.pixels += steps
            belief.clues.pacman.frames += frames
    elif found.status == HIDDEN and in_tunnel(found.x):
        hold_her_in(game, found)
    belief.since_points = 0 if gain == DOT_POINTS else belief.since_points + frames
    if frames == 1 and belief.since_dot + belief.since_points <= 1:
        belief.lags = vote(belief.lags, belief.since_points == 1)
    see_blue(belief, seen, frames)
    moving = belief.still < STILL and game.phase == Phase.PLAY
    for index in range(GHOST_COUNT):
        see_ghost(belief, world, seen.ghosts[index], index, frames * moving)
    _choose_turns(game, world)


@kernel
def _follow_fruit(
    belief: ArcadeBelief, world: ArcadeWorld, seen: ArcadeObservation, canvas: Canvas, search: bool
) -> None:
    """The rules would bring it out by a route of their own drawing, so it is out only once it has been seen."""
    game = belief.game
    found = seen.fruit
    fruit = game.fruit
    fruit.present &= belief.before.fruit.present
    sight_fruit(seen, canvas, world.mazes[game.maze], fruit, search or belief.before.fruit.present)
    if found.status == SEEN:
        fruit.kind = belief.clues.fruit_kind = found.look - FRUIT
        if not fruit.present or gap(fruit.x, fruit.y, found.x, found.y):
            see_fruit(game, world, found.x, found.y)
    elif found.status == ABSENT:
        fruit.present = False


@inlined
def _remember(last: ArcadeSighting, found: ArcadeSighting) -> None:
    last.status = found.status
    last.look = found.look
    last.fit = found.fit
    last.x, last.y = found.x, found.y


@kernel
def _step_ghost(game: Game, world: ArcadeWorld, index: int) -> None:
    step_ghost(game, world, world.mazes[game.maze], index)


@kernel
def _choose_turns(game: Game, world: ArcadeWorld) -> None:
    choose_turns(game, world, world.mazes[game.maze])
