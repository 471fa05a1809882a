"""The 2600's pixel reader, one frame from top to bottom. docs/internals/perception.md explains the method."""

from ....game.atari import atari_world
from ....game.direction import NONE
from ....game.game_state import GameState
from ....game.maze import Maze
from ....game.state import TICK, Game, Phase
from ....game.world import GHOST_COUNT, PILL_POINTS, PRIZE_UNIT, World
from ....simulator.atari.fruit import move_fruit, see_fruit
from ....simulator.atari.pacman import through_tunnel
from ....simulator.rules import new_game
from ....support.kernel import inlined, kernel
from ....support.record import Records
from ...pixels import UNKNOWN, BaseReader
from .art import MOUTHS, SPRITE_HEIGHT
from .belief import Belief, Observation, Sighting, pass_frame, unexplained
from .clock import set_clock
from .ghost_plans import expect_call_off
from .ghosts import move_trails, see_ghosts, see_pill_eaten, snap
from .particles import draw_guesses, draw_particles, move_particles, weigh_particles
from .progress import join, see_dots, see_fresh_start, see_phase, see_score, see_unforeseen_prize
from .scanner import Scanner

GUESSES = 13  # the likeliest game, and others that fit what has been seen
MAX_FRAMES = 40  # after a longer gap the game is joined afresh
SKEW_MEMORY = 32  # sightings
ACROSS, UPRIGHT = 0b1010, 0b0101  # the exits of a straight corridor
# Frames unseen after which the fruit is gone. On her rows it takes turns with her, so frame skip may hide it for long.
GONE, GONE_BESIDE_HER = 12, 120


class PixelReader(BaseReader):
    def __init__(self) -> None:
        first = new_game(atari_world())
        games = Game.zeros(GUESSES)
        for guess in range(GUESSES):
            games[guess] = first.game
        super().__init__(Scanner(), follow, Belief.zeros(), GameState(games, first.worlds))


@kernel
def follow(
    games: Records[Game],
    beliefs: Records[Belief],
    worlds: Records[World],
    observations: Records[Observation],
    frames: int,
    stick: int,
) -> None:
    """Bring `games` up to an observation: the likeliest first, then other guesses. With no maze in view they stay."""
    belief, world, seen = beliefs[0], worlds[0], observations[0]
    game = belief.game
    now = games[0]
    frames += belief.unseen
    belief.unseen = min(frames, MAX_FRAMES + 1) if seen.maze == UNKNOWN else 0
    if seen.maze == UNKNOWN:
        if game.phase == Phase.DYING and game.lives == 1 and belief.ghostless >= TICK:
            now.phase = Phase.OVER  # the ROM ends with a black screen
            now.wait = now.lives = 0
        return
    maze = world.mazes[seen.maze]
    _straighten(belief, maze, seen.pacman)
    for index in range(GHOST_COUNT):
        _straighten(belief, maze, seen.ghosts[index])
        _straighten(belief, maze, seen.blues[index])

    # 1. Read the score. It says what she may have eaten; while it can't be read, the rules are trusted.
    gain = see_score(belief, seen)
    if not belief.joined or gain < 0 or frames > MAX_FRAMES:
        join(belief, world, seen)
        frames = gain = 0
    game.score = belief.score - belief.ahead - (PRIZE_UNIT + PILL_POINTS if seen.score == UNKNOWN else gain)
    if gain >= PRIZE_UNIT:
        belief.phase = Phase.PLAY  # so its pause is a new one, though she was in another when last seen

    # 2. Play the frames that have passed.
    _catch_up(belief, world, seen, frames, stick)

    # 3. Correct the result by the picture. At a fresh start the sprites still show where the last life ended.
    fresh = see_fresh_start(belief, world, seen)
    if not belief.joined:
        join(belief, world, seen)
    if seen.fruit_kind != UNKNOWN:
        game.fruit.kind = seen.fruit_kind
    if not fresh:
        _see_pacman(game, maze, seen.pacman)
        see_ghosts(belief, maze, seen)
        _see_fruit(belief, maze, seen.fruit, frames)
        see_phase(belief, maze, seen, frames)
        see_dots(belief, maze, seen)
        weigh_particles(belief, maze, seen)

    # 4. The score is a frame ahead of the sprites. See whether it tells of something that the rules don't foresee.
    games[0] = game
    _step_to_now(now, belief, world, stick)
    if gain >= PRIZE_UNIT and unexplained(belief, now) >= PRIZE_UNIT:
        see_unforeseen_prize(belief, gain)
    elif gain % PRIZE_UNIT >= PILL_POINTS and unexplained(belief, now) % PRIZE_UNIT >= PILL_POINTS:
        see_pill_eaten(belief, maze)

    # 5. Draw the guesses, and play that one frame in each.
    draw_particles(belief)
    draw_guesses(games, belief)
    for guess in games:
        _step_to_now(guess, belief, world, stick)
    belief.ahead = now.score - game.score
    belief.feasted = gain >= PRIZE_UNIT
    belief.stick = stick
    for guess in games:
        guess.score = belief.score


@kernel
def _straighten(belief: Belief, maze: Maze, sprite: Sighting) -> None:
    """Take out of a sighting the steady error of a pixel that a television filter's smear gives, and learn that error.

    Along a corridor it can't be told from motion, but across one it shows, since actors keep to their tracks.
    """
    if not sprite.seen:
        return
    dx, dy = round(belief.skew[0]), round(belief.skew[1])
    sprite.x, sprite.y = through_tunnel(sprite.x - dx), sprite.y - dy
    x, y = snap(maze, sprite, sprite, True)
    if maze.exits[y, x] == UPRIGHT or maze.exits[y, x] == ACROSS:
        axis, error = (0, dx + sprite.x - x) if maze.exits[y, x] == UPRIGHT else (1, dy + sprite.y - y)
        belief.skew[axis] += (max(-1, min(error, 1)) - belief.skew[axis]) / SKEW_MEMORY


@kernel
def _catch_up(belief: Belief, world: World, seen: Observation, frames: int, stick: int) -> None:
    """Play the frames up to the one that the sprites show. The first has the joystick of the last observation."""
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
            first = stick = sprite.shape // MOUTHS  # the joystick was not where it was said to be
    frames = set_clock(belief, world, seen, frames, first, stick)
    for count in range(frames):
        belief.trial = game
        pass_frame(belief, game, world, stick if count else first)
        move_particles(belief, world.mazes[game.maze], belief.trial)
        move_trails(belief, belief.trial)
        belief.fruit_moves += _fruit_has_moved(game)
    if game.phase == Phase.PLAY:
        expect_call_off(belief, frames)


@inlined
def _see_pacman(game: Game, maze: Maze, sprite: Sighting) -> None:
    pacman = game.pacman
    x, y = snap(maze, sprite, pacman, False) if sprite.seen else (0, 0)
    if x:
        pacman.x, pacman.y = x, y
        if sprite.clear and game.phase != Phase.DYING and game.phase != Phase.OVER:
            pacman.heading = sprite.shape // MOUTHS


@kernel
def _see_fruit(belief: Belief, maze: Maze, sprite: Sighting, frames: int) -> None:
    """Put the fruit where it is seen. The count of its moves since the last sighting tells which route it is on."""
    game = belief.game
    fruit = game.fruit
    if not sprite.seen or belief.feasted:  # just eaten, it is still drawn for a frame
        belief.fruitless = belief.fruitless + frames if fruit.present else 0
        beside_her = frames > 1 and abs(fruit.y - game.pacman.y) <= 2 * SPRITE_HEIGHT
        fruit.present &= belief.fruitless <= (GONE_BESIDE_HER if beside_her else GONE)
        return
    if belief.fruit_moves or not fruit.present:
        see_fruit(game, maze, sprite.x, max(sprite.y, 0), belief.fruit_moves)
    belief.fruitless = belief.fruit_moves = 0


@kernel
def _step_to_now(now: Game, belief: Belief, world: World, stick: int) -> None:
    """Take a game one frame on from the sprites, to the state that the RAM now holds."""
    was = belief.game.pacman
    pass_frame(belief, now, world, NONE if stick == UNKNOWN else stick)
    for _ in range(belief.fruit_moves + _fruit_has_moved(now)):
        if now.fruit.present:
            move_fruit(now, world.mazes[now.maze])
    if stick == UNKNOWN and abs(now.pacman.x - was.x) + abs(now.pacman.y - was.y) == 2:
        now.pacman.x, now.pacman.y = was.x, was.y  # she may as well have turned back: this is midway


@inlined
def _fruit_has_moved(game: Game) -> bool:
    """Tell whether the fruit moved in the frame just played."""
    return game.fruit.present and game.phase == Phase.PLAY and (game.clock & 3) == 0
