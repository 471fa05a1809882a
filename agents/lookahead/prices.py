"""The arcade's evaluation: prices, set by hand, for what a move earns and what a position promises."""

from typing import Annotated

import numpy as np

from ...game.maze import MAX_CELLS, NEVER, NO_CELL, Maze
from ...game.points import FIRST_GHOST_POINTS, points_a_pill
from ...game.state import TICK, Game, Ghost, Mode, Phase, has_dot, is_roaming, laps_left
from ...game.world import GHOST_COUNT, World
from ...simulator.rules import fruit_points, pill_ticks
from ...support.kernel import inlined, kernel
from ...support.record import Array, Float, Int32, Record
from ..influence.mind import InfluenceMind, Layer
from ..parameters import tunable
from .line import Line
from .moves import LIKELY_DICE
from .plan import Effort

WIDTH = 56
DOTS = Layer.DOTS.value
FRUIT_LEGS, FRUIT_DOTS = 36, 50
SHORT_BLUE, PEN_LAP = 64, 110  # frames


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
    trust: Float = tunable(0.95, 0.5, 1, "Share of an ambush's worth left after each random choice before it")
    prey_flight: Float = tunable(1.3, 1, 3, "How much longer than its distance a blue ghost takes to catch")
    prey_hope: Float = tunable(0.9, 0, 1, "Share of a catchable blue ghost's points promised before the catch")
    fruit_urgency: Float = tunable(0.3, 0.02, 2, "Share of a fruit's points that waiting is feared to lose")

    dots_left: Int32
    dots_at_fruit: Int32  # left when it came out
    hunger: Float  # frames since the last dot
    kept_pill: Float
    last_pill: Float  # the cost of leaving only pills
    dot_map: Annotated[Array, np.float64, MAX_CELLS]  # each dot's worth
    scent_map: Annotated[Array, np.float64, MAX_CELLS]  # the cost of being at each cell
    arrivals: Annotated[Array, np.float64, 4]  # each ghost's, at a pill
    dots: Annotated[Array, np.int16, MAX_CELLS]  # the cells that have one


@inlined
def effort(prices: Prices) -> Effort:
    return Effort(WIDTH, 0, 1, prices.discount)


@inlined
def life_worth(prices: Prices, game: Game) -> float:
    return 1.0


@inlined
def observe(prices: Prices, game: Game, held: int) -> None:
    if game.dots_left != prices.dots_left:
        prices.hunger, prices.dots_left = 0, game.dots_left
    elif game.phase == Phase.PLAY and held < 128:
        prices.hunger += held
    if not game.fruit.present:
        prices.dots_at_fruit = game.dots_left


@inlined
def prepare(prices: Prices, root: Line, world: World, influence: InfluenceMind) -> None:
    game = root.game
    _spread_scent(prices, game, world.mazes[game.maze], influence)
    _price_pills(prices, game, world)
    _price_dots(prices, game, world.mazes[game.maze])


@kernel
def _spread_scent(prices: Prices, game: Game, maze: Maze, influence: InfluenceMind) -> None:
    """The cost of each cell's distance from the influence map's dots, or from the pills once those are due."""
    pills = pills_left(game, maze)
    pills_are_due = pills > 0 and game.dots_left - pills <= prices.dots_a_pill * pills
    weight = prices.scent * (1 + 4 * prices.hunger / prices.patience)
    for cell in range(maze.cell_count):
        prices.scent_map[cell] = NEVER
    for dot in range(maze.cell_count):
        if has_dot(game, dot) and (maze.is_pill[dot] if pills_are_due else influence.layers[DOTS, dot] > 0):
            for cell in range(maze.cell_count):
                prices.scent_map[cell] = min(prices.scent_map[cell], weight * maze.travel[dot, cell])


@kernel
def _price_dots(prices: Prices, game: Game, maze: Maze) -> None:
    """Outlying dots first, so that the last ones lie together."""
    count, overall = 0, 0.0
    for cell in range(maze.cell_count):
        if has_dot(game, cell):
            prices.dots[count], count = cell, count + 1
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
    prices.kept_pill = worth * share - max(worth, FIRST_GHOST_POINTS) * prices.hunger / prices.patience


@inlined
def earnings(prices: Prices, parent: Line, line: Line, world: World) -> float:
    lucky = line.game.dice != LIKELY_DICE and not line.game.blue_ticks
    line.trust = parent.trust * prices.trust if lucky else parent.trust
    earned, pills = _takings(prices, parent.game, line.game, world.mazes[parent.game.maze], line.trust)
    line.pills = parent.pills + pills
    return earned


@inlined
def _takings(prices: Prices, before: Game, after: Game, maze: Maze, trust: float) -> tuple[float, int]:
    """A move's points, with the time that it saves and the pills that it spends; and the count of those."""
    earned, pills = float(after.score - before.score), 0
    if before.blue_ticks:
        earned *= trust
    if after.dots_left == before.dots_left:
        return earned, pills
    for word in range(maze.cell_count + 63 >> 6):
        eaten = before.dots[word] & ~after.dots[word]
        while eaten:
            lowest = eaten & ~eaten + np.uint64(1)
            eaten ^= lowest
            cell = 64 * word + int(np.log2(np.float64(lowest)) + 0.5)
            earned += prices.dot_map[cell]
            if maze.is_pill[cell]:
                earned -= prices.kept_pill * trust
                pills += 1
                continue
            runs = -1
            for way in range(4):
                other = maze.neighbour[cell, way]
                runs += other != NO_CELL and has_dot(after, other) and not maze.is_pill[other]
            earned -= prices.run_cost * runs
            left = pills_left(after, maze)
            if left == after.dots_left and left:
                earned -= prices.last_pill  # the pill that ends a level catches nothing
    return earned, pills


@inlined
def promise(prices: Prices, line: Line, world: World, spare_moves: int) -> float:
    game, maze, trust = line.game, world.mazes[line.game.maze], line.trust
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
        return total + trust * _prey(prices, game, maze, here)
    return total + trust * _gathering(prices, game, world, maze, here)


@inlined
def _prey(prices: Prices, game: Game, maze: Maze, here: int) -> float:
    """The points of a hunt that takes the nearest blue ghost each time, in so far as the blue time lasts."""
    blue, points = game.blue_ticks * TICK, FIRST_GHOST_POINTS << game.ghosts_eaten
    hunted, time, total = 0, 0.0, 0.0
    for _ in range(game.ghost_count):
        nearest, there, least = -1, here, NEVER
        for index in range(game.ghost_count):
            ghost = game.ghosts[index]
            if ghost.edible and not hunted >> index & 1:
                cell = maze.cell_at[ghost.y, ghost.x]
                wait = 0 if cell != NO_CELL else PEN_LAP * (laps_left(ghost) + 0.5)
                cell = maze.door if cell == NO_CELL else cell
                if max(maze.travel[here, cell], wait - time) < least:
                    nearest, there, least = index, cell, max(maze.travel[here, cell], wait - time)
        if nearest < 0:
            break
        hunted, here, time = hunted | 1 << nearest, there, time + prices.prey_flight * least
        total += points / (1 + (time / blue) ** 4) * (1 - time / 3000)
        points *= 2
    return prices.prey_hope * total


@inlined
def _gathering(prices: Prices, game: Game, world: World, maze: Maze, here: int) -> float:
    """An ambush is in the making when the ghosts would all reach her nearest pill together, and she before them."""
    pill, distance = NO_CELL, NEVER
    for index in range(maze.pill_count):
        if has_dot(game, maze.pills[index]) and maze.travel[here, maze.pills[index]] < distance:
            pill, distance = maze.pills[index], maze.travel[here, maze.pills[index]]
    if pill == NO_CELL:
        return 0.0
    first = NEVER
    for index in range(game.ghost_count):
        prices.arrivals[index] = _arrival(game.ghosts[index], world.ghost_pace[index], maze, pill)
        first = min(first, prices.arrivals[index])
    start, points = max(first, distance), 1.0
    for index in range(game.ghost_count):
        points *= 1 + 1 / (1 + ((prices.arrivals[index] - start) / prices.gather_spread) ** 2)
    return prices.gather_worth * (points - 1) / 15 * prices.gather_range / (prices.gather_range + start)


@inlined
def _arrival(ghost: Ghost, pace: float, maze: Maze, pill: int) -> float:
    ahead = maze.ahead[ghost.y, ghost.x, ghost.heading]
    if not is_roaming(ghost) or ahead == NO_CELL:
        return NEVER
    time = pace * (maze.ahead_frames[ghost.y, ghost.x, ghost.heading] + maze.onward[ahead, ghost.heading, pill])
    return time if ghost.mode == Mode.CHASE else 1.5 * time
