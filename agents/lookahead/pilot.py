"""When to plan, and how to follow the plan frame by frame."""

import numpy as np

from ...game.direction import NONE
from ...game.kernel import inlined, kernel
from ...game.maze import NO_CELL
from ...game.record import Records
from ...game.state import Game, PacMan, Phase
from ...game.world import World
from ...simulator.dice import roll
from ..influence.layers import paint
from ..influence.routes import decide as by_instinct
from .beam import search
from .mind import MAX_WIDTH, STRIDE, LookaheadMind
from .moves import hold, make_move
from .risk import weigh_risks
from .worth import price_dots, price_pills, spread_scent

WIDTH = 56  # lines at each depth, at strength 1
LEAST_WIDTH = 6  # below this the influence map plays better
NEARBY = 40  # pixels
SURE_TO_LAND = 4  # frames; a shorter press may be lost, and under delay she wouldn't know in time


@kernel
def decide(minds: Records[LookaheadMind], games: Records[Game], worlds: Records[World]) -> int:
    mind, game, world = minds[0], games[0], worlds[0]
    maze = world.mazes[game.maze]
    here = maze.cell_at[game.pacman.y, game.pacman.x]
    held = _keep_time(mind, game)
    width = min(int(WIDTH * mind.strength * (1 - mind.hurry)), MAX_WIDTH)
    if here == NO_CELL or game.phase > Phase.EATING or (game.phase == Phase.INTRO and game.wait > 2):
        mind.plan_length = 0
        return NONE
    if width < LEAST_WIDTH:
        mind.plan_length = 0
        return by_instinct(mind.instinct, games, worlds)

    if _needs_plan(mind, game, world, held):
        mind.dice += np.uint64(1 << 32)
        if not mind.likely_dice:
            mind.likely_dice = _likely_dice(mind.scratch)
        paint(mind.instinct[0], game, world, here)
        spread_scent(mind, game, maze)
        price_pills(mind, game, world)
        price_dots(mind, game, maze)
        weigh_risks(mind, games, world)
        search(mind, game, world, width, mind.depth)
        if mind.plan_length == 0:
            return by_instinct(mind.instinct, games, worlds)
        mind.scratch = game
        mind.frames_left = make_move(mind.scratch, world, mind.plan[0], mind.beat)
    mind.expected = game
    mind.sent_for += held
    stick = mind.plan[1] if _can_turn_early(mind, game, world) else mind.plan[0]
    if stick != mind.sent:
        mind.sent, mind.sent_for = stick, 0
    return stick


@inlined
def _keep_time(mind: LookaheadMind, game: Game) -> int:
    """Returns the frames since the last decision."""
    held = game.clock - mind.clock & 255
    if held == mind.held and held > 0 and STRIDE % held == 0:
        mind.beat = game.clock % held  # under frame skip, moves must end where she gets to decide
    if game.dots_left != mind.dots_left:
        mind.hunger = 0
    elif game.phase == Phase.PLAY and held < 128:
        mind.hunger += held
    if not game.fruit.present:
        mind.dots_at_fruit = game.dots_left
    mind.clock, mind.held, mind.dots_left = game.clock, held, game.dots_left
    return held


@inlined
def _needs_plan(mind: LookaheadMind, game: Game, world: World, held: int) -> bool:
    """After each move, and once within it if she or a ghost nearby has not gone as expected."""
    if mind.plan_length == 0 or held > 4 * STRIDE:
        mind.plan_length = 0
        return True
    hold(mind.expected, world, mind.sent, held)
    astray = not _same_place(mind.expected.pacman, game.pacman)
    mind.surprise += (astray * 10 - mind.surprise) / 2000
    mind.frames_left -= held
    if mind.frames_left <= 0:
        mind.plan_length -= 1
        for index in range(mind.plan_length):
            mind.plan[index] = mind.plan[index + 1]
        mind.replanned = False
        return True
    if (astray or _ghost_surprises(mind.expected, game)) and not mind.replanned:
        mind.replanned = True
        return True
    return False


@inlined
def _ghost_surprises(expected: Game, game: Game) -> bool:
    for index in range(game.ghost_count):
        ghost = game.ghosts[index]
        near = abs(ghost.x - game.pacman.x) + abs(ghost.y - game.pacman.y) < NEARBY
        if near and ghost.heading != expected.ghosts[index].heading:
            return True
    return False


@inlined
def _same_place(one: PacMan, other: PacMan) -> bool:
    return one.x == other.x and one.y == other.y and one.heading == other.heading


@inlined
def _can_turn_early(mind: LookaheadMind, game: Game, world: World) -> bool:
    """Turns aren't buffered and input can be late, so hold the next move as soon as that changes nothing."""
    if mind.plan_length < 2 or mind.plan[1] == mind.plan[0]:
        return False
    if mind.sent != mind.plan[1] and mind.sent_for < SURE_TO_LAND:
        return False
    mind.scratch = game
    mind.trail[0] = game
    make_move(mind.scratch, world, mind.plan[0], mind.beat)
    make_move(mind.trail[0], world, mind.plan[1], mind.beat)
    return _same_place(mind.scratch.pacman, mind.trail[0].pacman)


@kernel
def _likely_dice(scratch: Game) -> int:
    """A seed whose first rolls are all middling, which in these games is also what is likeliest."""
    seed, middling = 0, 0
    while middling < 4:
        if middling == 0:
            seed += 1
            scratch.dice = np.uint64(seed)
        middling = middling + 1 if 40 <= roll(scratch, 100) < 55 else 0
    return seed
