"""Follows a game: plays each frame by the simulator's rules, then corrects the result by what was seen."""

from ....game.direction import NONE
from ....game.maze import Maze
from ....game.points import PILL_POINTS
from ....game.state import TICK, Game, Phase
from ....game.world import World
from ....support.kernel import inlined, kernel
from ....support.record import Records
from .art import MOUTHS
from .belief import FEAST, Belief, pass_frame, unexplained
from .clock import set_clock
from .fruit import catch_up_fruit, follow_fruit, fruit_moves
from .ghosts import see_ghosts, see_pill_eaten
from .observation import UNKNOWN, Observation
from .particles import draw_guesses, draw_particles, move_particles, weigh_particles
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
        follow_fruit(belief, maze, seen, frames)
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
    catch_up_fruit(now, world.mazes[now.maze], belief.fruit_moves + fruit_moves(now))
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
