"""The arcade's evaluation: prices, set by hand, for what a move earns and what a position promises."""

from typing import Annotated

import numpy as np

from ...game.maze import DOT_WORDS, MAX_CELLS, NEVER, NO_CELL, Maze
from ...game.points import FIRST_GHOST_POINTS, points_a_pill
from ...game.state import TICK, Game, Ghost, Mode, Phase, has_dot, laps_left
from ...game.world import GHOST_COUNT, World
from ...simulator.rules import fruit_points, ghost_pace, pill_ticks
from ...support.bits import lowest_bit
from ...support.kernel import inlined, kernel
from ...support.record import Array, Float, Int32, Record
from ..ghost_timing import is_on_course, route_time
from ..influence.state import InfluenceState, Layer
from ..parameters import tunable
from .line import TIME, Line, split_points
from .moves import LIKELY_DICE
from .plan import Effort

WIDTH = 56
DOTS = Layer.DOTS.value
FRUIT_LEGS = 36  # cells that a fruit passes before it may leave
FRUIT_DOTS = 50  # eaten after it came out, when the next is nearly due
SHORT_BLUE = 64  # frames
PEN_LAP = 110  # frames
LONGEST_GAP = 128  # frames between two decisions; any longer, and the clock has stepped back
IDLE_DETOUR = 1.5  # how much longer than the shortest route a ghost takes, if it isn't chasing


class Prices(Record):
    discount: Float = tunable(0.99, 0.9, 1, "Worth of a point one move later")

    dot_worth: Float = tunable(30, 0, 200, "Worth of the time that a dot eaten now saves")
    run_cost: Float = tunable(70, 0, 400, "Cost of each separate run of dots left behind")
    remoteness: Float = tunable(0.7, 0, 4, "Extra worth of a dot, a frame of its mean distance from the others")
    scent: Float = tunable(1.2, 0, 4, "Cost of a frame's distance from the nearest dot")

    pill_worth: Float = tunable(300, 0, 3000, "Worth of a pill kept, if blue time is short: a plan must expect more")
    dots_a_pill: Float = tunable(15, 1, 40, "Dots left for each pill, at which she makes for the pills")
    last_pill_cost: Float = tunable(400, 0, 1000, "Cost of leaving a pill for last, if blue time is short")
    long_pill_worth: Float = tunable(1600, 0, 3000, "The same if blue time is long")
    long_blue: Float = tunable(200, 70, 500, "Blue time that counts as long")
    patience: Float = tunable(800, 100, 6000, "Time without a dot after which a kept pill is worth nothing")
    gather_worth: Float = tunable(300, 0, 2000, "Promise of having every ghost beside her at a pill")
    gather_range: Float = tunable(150, 10, 600, "Time to an ambush at which it counts half")
    gather_spread: Float = tunable(25, 5, 80, "Lag behind the first ghost at which another counts as half gathered")
    chance_discount: Float = tunable(0.95, 0.5, 1, "Share of an ambush left after each random choice", name="trust")
    prey_flight: Float = tunable(1.3, 1, 3, "How much longer than its distance a blue ghost takes to catch")
    prey_share: Float = tunable(0.9, 0, 1, "Share of a blue ghost's points promised before the catch", name="prey_hope")
    fruit_urgency: Float = tunable(0.3, 0.02, 2, "Share of a fruit's points that waiting is feared to lose")

    dots_left: Int32
    dots_at_fruit: Int32  # left when it came out
    frames_since_dot: Float
    kept_pill: Float
    last_pill: Float  # the cost of leaving only pills
    dot_map: Annotated[Array, np.float64, MAX_CELLS]  # each dot's worth
    scent_map: Annotated[Array, np.float64, MAX_CELLS]  # the cost of being at each cell
    arrivals: Annotated[Array, np.float64, 4]  # each ghost's, at a pill
    dots: Annotated[Array, np.int16, MAX_CELLS]  # the cells that have one


@inlined
def effort(prices: Prices) -> Effort:
    """No comebacks: a far danger costs less than a near one, so a line that only put it off would always win."""
    return Effort(WIDTH, 0, 1, prices.discount, False)


@inlined
def life_worth(prices: Prices, game: Game) -> float:
    return 1.0


@inlined
def observe(prices: Prices, game: Game, held: int) -> None:
    if game.dots_left != prices.dots_left:
        prices.frames_since_dot = 0
        prices.dots_left = game.dots_left
    elif game.phase == Phase.PLAY and held < LONGEST_GAP:
        prices.frames_since_dot += held
    if not game.fruit.present:
        prices.dots_at_fruit = game.dots_left


@inlined
def prepare(prices: Prices, root: Line, world: World, influence: InfluenceState) -> None:
    game = root.game
    _spread_scent(prices, game, world.mazes[game.maze], influence)
    _price_pills(prices, game, world)
    _price_dots(prices, game, world.mazes[game.maze])


@kernel
def _spread_scent(prices: Prices, game: Game, maze: Maze, influence: InfluenceState) -> None:
    """The cost of each cell's distance from the influence map's dots, or from the pills once those are due."""
    pills = pills_left(game, maze)
    pills_are_due = pills > 0 and game.dots_left - pills <= prices.dots_a_pill * pills
    weight = prices.scent * (1 + 4 * prices.frames_since_dot / prices.patience)
    for cell in range(maze.cell_count):
        prices.scent_map[cell] = NEVER
    for dot in range(maze.cell_count):
        if has_dot(game, dot) and (maze.is_pill[dot] if pills_are_due else influence.layers[DOTS, dot] > 0):
            for cell in range(maze.cell_count):
                prices.scent_map[cell] = min(prices.scent_map[cell], weight * maze.travel[dot, cell])


@kernel
def _price_dots(prices: Prices, game: Game, maze: Maze) -> None:
    """Price each dot by its distance from the others. Outlying ones go first, so that the last lie together."""
    count = 0
    overall = 0.0
    for cell in range(maze.cell_count):
        if has_dot(game, cell):
            prices.dots[count] = cell
            count = count + 1
    for index in range(count):
        total = 0.0
        for other in range(count):
            total += maze.travel[prices.dots[index], prices.dots[other]]
        prices.dot_map[prices.dots[index]] = total / count
        overall += total / count / count
    for index in range(count):
        cell = prices.dots[index]
        prices.dot_map[cell] = max(prices.dot_worth + prices.remoteness * (prices.dot_map[cell] - overall), 0.0)


@inlined
def pills_left(game: Game, maze: Maze) -> int:
    pills = 0
    for index in range(maze.pill_count):
        pills += has_dot(game, maze.pills[index])
    return pills


@inlined
def _price_pills(prices: Prices, game: Game, world: World) -> None:
    """What she can expect from a pill by keeping it. It fades while she waits, so that she doesn't wait for ever."""
    length = min(max(pill_ticks(game, world) * TICK - SHORT_BLUE, 0) / (prices.long_blue - SHORT_BLUE), 1.0)
    worth = prices.pill_worth + (prices.long_pill_worth - prices.pill_worth) * length
    share = points_a_pill(game.ghost_count) / points_a_pill(GHOST_COUNT)
    prices.last_pill = prices.last_pill_cost * (1 + 6 * length) * share
    prices.kept_pill = worth * share - max(worth, FIRST_GHOST_POINTS) * prices.frames_since_dot / prices.patience


@inlined
def earnings(prices: Prices, parent: Line, line: Line, world: World) -> float:
    """A move's points, and the time that its dots save, less what the pills that it spends would have earned later."""
    before = parent.game
    after = line.game
    maze = world.mazes[before.maze]
    rolled_dice = after.dice != LIKELY_DICE and not after.blue_ticks
    line.discount = parent.discount * prices.chance_discount if rolled_dice else parent.discount
    line.pills = parent.pills
    share = line.discount if before.blue_ticks else 1.0
    split_points(line, before, share)
    line.by_cause[TIME] = 0.0
    earned = share * (after.score - before.score)
    if after.dots_left == before.dots_left:
        return earned

    for word in range(DOT_WORDS):
        eaten = before.dots[word] & ~after.dots[word]
        while eaten:
            cell = 64 * word + lowest_bit(eaten)
            eaten &= eaten - np.uint64(1)
            line.by_cause[TIME] += prices.dot_map[cell]
            if maze.is_pill[cell]:
                earned -= prices.kept_pill * line.discount
                line.pills += 1
                continue
            line.by_cause[TIME] -= prices.run_cost * _runs_made(after, maze, cell)
            if 0 < pills_left(after, maze) == after.dots_left:
                earned -= prices.last_pill  # the pill that ends a level catches nothing
    return earned + line.by_cause[TIME]


@inlined
def _runs_made(game: Game, maze: Maze, cell: int) -> int:
    """How many more separate runs of dots there are, now that the dot at `cell` has gone."""
    beside = 0
    for way in range(4):
        other = maze.neighbour[cell, way]
        beside += other != NO_CELL and has_dot(game, other) and not maze.is_pill[other]
    return beside - 1


@inlined
def promise(prices: Prices, line: Line, world: World, spare_moves: int) -> float:
    game = line.game
    maze = world.mazes[game.maze]
    if game.phase == Phase.LEVEL_CHANGE:
        return prices.dot_worth * spare_moves  # those go on the next level's dots
    here = maze.cell_at[game.pacman.y, game.pacman.x]
    total = -prices.scent_map[here]
    if game.fruit.present:
        # It stays long and comes her way, so it is urgent only when old, or when the next one is nearly due.
        urgency = max(game.fruit.legs / FRUIT_LEGS, (prices.dots_at_fruit - game.dots_left) / FRUIT_DOTS) ** 2
        loss = prices.fruit_urgency * (0.1 + urgency) * (0.5 + maze.travel[here, game.fruit.toward] / 200)
        total += fruit_points(game, world) * max(1 - loss, 0.0)
    if game.blue_ticks:
        return total + line.discount * _prey(prices, game, maze, here)
    return total + line.discount * _gathering(prices, game, world, maze, here)


@inlined
def _prey(prices: Prices, game: Game, maze: Maze, here: int) -> float:
    """The points of a hunt that takes the nearest blue ghost each time, in so far as the blue time lasts."""
    blue = game.blue_ticks * TICK
    points = FIRST_GHOST_POINTS << game.ghosts_eaten
    hunted = 0
    time = 0.0
    total = 0.0
    for _ in range(game.ghost_count):
        nearest = -1
        there = here
        least = NEVER
        for index in range(game.ghost_count):
            ghost = game.ghosts[index]
            if ghost.edible and not (hunted >> index) & 1:
                cell = maze.cell_at[ghost.y, ghost.x]
                wait = 0 if cell != NO_CELL else PEN_LAP * (laps_left(ghost) + 0.5)
                cell = maze.door if cell == NO_CELL else cell
                if max(maze.travel[here, cell], wait - time) < least:
                    nearest = index
                    there = cell
                    least = max(maze.travel[here, cell], wait - time)
        if nearest < 0:
            break
        hunted = hunted | (1 << nearest)
        here = there
        time = time + prices.prey_flight * least
        total += points / (1 + (time / blue) ** 4) * (1 - time / 3000)
        points *= 2
    return prices.prey_share * total


@inlined
def _gathering(prices: Prices, game: Game, world: World, maze: Maze, here: int) -> float:
    """The promise of an ambush: most when the ghosts would all reach her nearest pill together, and she first."""
    pill = NO_CELL
    distance = NEVER
    for index in range(maze.pill_count):
        if has_dot(game, maze.pills[index]) and maze.travel[here, maze.pills[index]] < distance:
            pill = maze.pills[index]
            distance = maze.travel[here, maze.pills[index]]
    if pill == NO_CELL:
        return 0.0
    first = NEVER
    for index in range(game.ghost_count):
        prices.arrivals[index] = _arrival(game.ghosts[index], ghost_pace(game, world, index), maze, pill)
        first = min(first, prices.arrivals[index])
    start = max(first, distance)
    points = 1.0
    for index in range(game.ghost_count):
        points *= 1 + 1 / (1 + ((prices.arrivals[index] - start) / prices.gather_spread) ** 2)
    return (
        prices.gather_worth * (points - 1) / (2**GHOST_COUNT - 1) * prices.gather_range / (prices.gather_range + start)
    )


@inlined
def _arrival(ghost: Ghost, pace: float, maze: Maze, pill: int) -> float:
    if not is_on_course(maze, ghost):
        return NEVER
    time = pace * route_time(maze, ghost, pill)
    return time if ghost.mode == Mode.CHASE else IDLE_DETOUR * time
