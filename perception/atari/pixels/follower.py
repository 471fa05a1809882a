"""Follows a game: plays each frame by the simulator's rules, then corrects the result by what was seen."""

from ....game.direction import NONE
from ....game.maze import Maze
from ....game.points import PILL_POINTS
from ....game.state import TICK, Game, Phase
from ....game.world import World
from ....support.kernel import inlined, kernel
from ....support.record import Records
from .art import MOUTHS
from .belief import FEAST, Belief, pass_frame
from .clock import set_clock
from .fruit import catch_up_fruit, follow_fruit, fruit_moves
from .ghosts import see_ghosts, see_pill_eaten
from .observation import UNKNOWN, Observation
from .phases import see_phase, see_unforeseen_points
from .plans import expect_call_off
from .progress import LONG_AGO, join, see_dots, see_fresh_start, see_score
from .skew import straighten
from .trails import note_frame, snap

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
    """Bring `games[0]` up to an observation. Without a maze in view it stays as it was."""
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
        frames = gain = 0
    # While the score can't be read, the rules are trusted.
    allowed = FEAST if seen.score == UNKNOWN else gain
    _catch_up(belief, world, seen, frames, stick, max(allowed, belief.gain))
    fresh = see_fresh_start(belief, world, seen)
    if not belief.joined:
        join(belief, world, seen)
    if seen.fruit_kind != UNKNOWN:
        game.fruit.kind = seen.fruit_kind
    if not fresh:  # sprites lag, so they would still be where the last life ended
        _see_pacman(game, maze, seen)
        see_ghosts(belief, maze, seen)
        follow_fruit(belief, maze, seen, frames)
        see_phase(belief, maze, seen, frames)
        see_dots(belief, maze, seen)

    # The score is a frame ahead of the sprites, and may tell of something that the rules didn't foresee.
    _look_ahead(games, belief, world, stick, allowed)
    if gain >= FEAST and games[0].phase == Phase.PLAY:
        see_unforeseen_points(game, gain)
    elif PILL_POINTS <= gain < FEAST and games[0].blue_ticks <= game.blue_ticks:
        see_pill_eaten(belief, maze)
    _look_ahead(games, belief, world, stick, allowed)
    belief.stick = stick
    belief.gain = allowed


@kernel
def _look_ahead(games: Records[Game], belief: Belief, world: World, stick: int, gain: int) -> None:
    """The state one frame on from the sprites, which is that of the same step's RAM."""
    games[0] = belief.game
    now = games[0]
    was = belief.game.pacman
    pass_frame(belief, now, world, NONE if stick == UNKNOWN else stick, gain)
    catch_up_fruit(now, world.mazes[now.maze], belief.fruit_moves + fruit_moves(now))
    now.score = belief.score
    if stick == UNKNOWN and abs(now.pacman.x - was.x) + abs(now.pacman.y - was.y) == 2:
        now.pacman.x, now.pacman.y = was.x, was.y  # she may as well have turned back: this is midway


@kernel
def _catch_up(belief: Belief, world: World, seen: Observation, frames: int, stick: int, gain: int) -> None:
    """Play the frames that have passed."""
    game = belief.game
    sprite = seen.pacman
    first = NONE if belief.stick == UNKNOWN else belief.stick
    stick = NONE if stick == UNKNOWN else stick
    if sprite.seen and sprite.clear:
        belief.trial = game
        for count in range(frames):
            pass_frame(belief, belief.trial, world, stick if count else first, gain)
        tried = belief.trial.pacman
        if tried.x != sprite.x or tried.y != sprite.y or tried.heading != sprite.shape // MOUTHS:
            first = stick = sprite.shape // MOUTHS  # the stick was not where it was said to be
    frames = set_clock(belief, world, seen, frames, first, stick, gain)
    for count in range(frames):
        belief.trial = game
        pass_frame(belief, game, world, stick if count else first, gain)
        note_frame(belief, belief.trial)
        belief.fruit_moves += fruit_moves(game)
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
