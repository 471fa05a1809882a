"""The arcade's pixel reader, one frame from top to bottom. docs/internals/perception.md explains the method.

The rules supply what no picture shows: the waves, the pen's counters, the step patterns and each ghost's next turn.
"""

from ....game.arcade import ArcadeWorld, arcade_world
from ....game.direction import NONE
from ....game.maze import Maze
from ....game.state import Game, Phase, is_eyes
from ....game.world import DOT_POINTS, GHOST_COUNT
from ....simulator.arcade.fruit import run_fruit_timer, see_fruit
from ....simulator.arcade.ghosts import choose_turns, steps_due
from ....simulator.arcade.levels import pause, pause_left
from ....simulator.arcade.rules import close_frame, close_half, step, step_ghost
from ....simulator.rules import new_game
from ....support.kernel import kernel
from ....support.record import Records
from ...pixels import UNKNOWN, BaseReader
from ...tracker.dynamics import SQUARE_AT, vote_on_cornering
from . import pacman, progress, sprites
from .belief import ABSENT, GAME_OVER, SEEN, Belief, Observation, apart, vote
from .ghosts import see_blue, see_ghost
from .looks import FRUIT
from .progress import SHORTEST_CATCH, STILL
from .scanner import Scanner

MOST_FRAMES = 60  # that are simulated between two observations
SEARCH_EVERY = 8  # frames between searches for the fruit, and for a likelier level
SPARE_LIFE_MEMORY = 30  # frames of play, which is less than any life lasts


class ArcadePixelReader(BaseReader):
    def __init__(self) -> None:
        super().__init__(Scanner(), follow, Belief.zeros(), new_game(arcade_world()))


@kernel
def follow(
    games: Records[Game],
    beliefs: Records[Belief],
    worlds: Records[ArcadeWorld],
    observations: Records[Observation],
    frames: int,
    stick: int,
) -> None:
    """Bring `games` up to an observation, `frames` after the last. With no maze in view, or half of one, they stay."""
    belief, world, seen = beliefs[0], worlds[0], observations[0]
    game = belief.game

    # 1. Read the score, and notice a new level or another game.
    gain = UNKNOWN if seen.maze == UNKNOWN else progress.see_progress(belief, world, seen, frames)
    if gain == UNKNOWN:
        return
    maze = world.mazes[game.maze]
    frames = min(frames, MOST_FRAMES)
    lags = belief.lags > 0
    game.unsteered = stick == UNKNOWN
    stick = NONE if game.unsteered else stick
    steering = belief.stick if lags else stick  # in the frame that the sprites show
    belief.stick = stick

    # 2. Play the frames that have passed, and find the sprites. Ms. Pac-Man's tells where the joystick really was.
    belief.before = game
    game.clock += frames
    run_fruit_timer(game, frames)
    nudge = int(belief.nudges > 0 and game.blue_ticks > 0)
    running = game.phase == Phase.PLAY and belief.still < STILL and belief.tracking
    sprites.sight_coloured_ghosts(seen, maze, game, nudge)  # before her, since her bow would fit on red
    sprites.sight_her(seen, maze, pacman.try_her(belief, world, steering, 0, frames * running), nudge)
    if running:
        _play(belief, world, seen, frames, steering)
    else:
        _wait(game, world, frames)
    progress.see_catch(belief, seen, gain)
    sprites.sight_other_ghosts(seen, maze, game, belief.before, nudge)

    # 3. Correct the result by the picture.
    moved = progress.anyone_moved(belief, seen)
    belief.still = 0 if moved else belief.still + frames
    if not progress.see_start(belief, world, seen):
        catching = game.phase == Phase.EATING and pause_left(game) >= SHORTEST_CATCH - 1
        if moved and game.dots_left and not (running or catching or seen.white_walls):  # the pause is over
            game.phase = Phase.PLAY
            _play(belief, world, seen, min(frames, 1), steering)
        pacman.see_her(belief, world, seen.pacman, frames)
        belief.since_points = 0 if gain == DOT_POINTS else belief.since_points + frames
        if frames == 1 and belief.since_dot + belief.since_points <= 1:
            belief.lags = vote(belief.lags, belief.since_points == 1)
        see_blue(belief, seen, frames)
        for index in range(GHOST_COUNT):
            see_ghost(belief, world, seen.ghosts[index], index)
        choose_turns(game, world, maze)
        progress.see_stop(belief, seen)
    if game.phase != Phase.DYING:  # the board wipes the dots before it draws them for the next life
        progress.see_dots(belief, maze, seen)
    due = game.clock % SEARCH_EVERY < frames or not belief.tracking
    _see_fruit(belief, world, maze, seen, due)
    if due and game.phase != Phase.LEVEL_CHANGE:  # the row of fruit may be the next level's already
        game.level = progress.likeliest_level(belief, world, seen)
    game.score = belief.score
    # Before the first life, it is still shown among the spare ones.
    game.lives = seen.spare_lives + (seen.pacman.status != ABSENT or game.score > 0 or seen.spare_lives == 0)

    # 4. Remember what the next frame will need.
    pacman.resample_step_phases(belief, game.phase == Phase.INTRO or not belief.tracking)
    belief.tracking = True
    belief.last_pacman = seen.pacman
    belief.last_ghosts = seen.ghosts
    if frames == 1 and game.phase == belief.before.phase == Phase.PLAY:
        belief.square_votes = vote_on_cornering(belief.square_votes, belief.before, game, world, steering)
        game.arcade.dynamics.square_turns = belief.square_votes >= SQUARE_AT
    if seen.spare_lives:  # some copies take its icon away as she dies, so a life is her last only if played without it
        belief.spare_life_memory = SPARE_LIFE_MEMORY
    elif game.phase == Phase.PLAY:
        belief.spare_life_memory = max(belief.spare_life_memory - frames, 0)

    # 5. Play the frame by which the sprites lag.
    games[0] = game
    now = games[0]
    if lags and Phase.PLAY <= game.phase <= Phase.EATING:
        step(now, world, stick)
        now.score = game.score
        now.lives = game.lives
        if now.phase == Phase.DYING:
            now.phase = Phase.PLAY
    dead = belief.spare_life_memory == 0 and game.phase == Phase.DYING and pause_left(game) <= 2
    if dead or seen.banner == GAME_OVER:
        now.phase = Phase.OVER
        now.lives = 0


@kernel
def _play(belief: Belief, world: ArcadeWorld, seen: Observation, frames: int, given: int) -> None:
    """Play some frames by the rules, with the joystick and the step phase that best explain where she is seen."""
    game = belief.game
    maze = world.mazes[game.maze]
    stick, slip = pacman.explain_her(belief, world, seen.pacman, given, frames)
    dots, score = game.dots_left, game.score
    if not pacman.match_step_phases(belief, world, seen.pacman, stick, frames):
        pacman.move_her(game, world, stick, slip)
    for frame in range(frames):
        for _ in range(2):
            pacman.move_her(game, world, stick, 1)
            for index in range(GHOST_COUNT):
                if steps_due(game, world, index):
                    step_ghost(game, world, maze, index)
            close_half(game, world, maze)
        pill = game.score - score > DOT_POINTS * (dots - game.dots_left)
        belief.since_pill = 0 if pill else belief.since_pill + 1
        belief.since_dot = 0 if game.dots_left < dots else belief.since_dot + 1
        belief.flashed &= not pill
        close_frame(game, world, maze)
        dots, score = game.dots_left, game.score
        if frame < frames - 1:  # the last frame's choices wait until everyone has been put right
            choose_turns(game, world, maze)


@kernel
def _wait(game: Game, world: ArcadeWorld, frames: int) -> None:
    """Let some frames of a pause go by, but never its last. Eyes move on while a catch freezes the rest."""
    if game.phase != Phase.PLAY:
        pause(game, game.phase, max(pause_left(game) - frames, 2))  # pyright: ignore[reportArgumentType]
    for _ in range(2 * frames if game.phase == Phase.EATING else 0):
        for index in range(GHOST_COUNT):
            if is_eyes(game.ghosts[index]) and index != game.arcade.caught:
                step_ghost(game, world, world.mazes[game.maze], index)


@kernel
def _see_fruit(belief: Belief, world: ArcadeWorld, maze: Maze, seen: Observation, search: bool) -> None:
    """Put the fruit where it is seen. The rules would draw a route of their own, so they may not bring it out."""
    fruit = belief.game.fruit
    fruit.present &= belief.before.fruit.present
    sprites.sight_fruit(seen, maze, fruit, search or belief.before.fruit.present)
    if seen.fruit.status == SEEN:
        fruit.kind = belief.clues.fruit_kind = seen.fruit.look - FRUIT
        if not fruit.present or apart(fruit, seen.fruit):
            see_fruit(belief.game, world, seen.fruit.x, seen.fruit.y)
    elif seen.fruit.status == ABSENT:
        fruit.present = False
