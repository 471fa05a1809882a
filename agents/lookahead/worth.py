"""What a move earns and what a position promises. This is where the strategy lives."""

import numpy as np

from ...game.kernel import inlined, kernel
from ...game.maze import NEVER, NO_CELL, Maze
from ...game.points import FIRST_GHOST_POINTS, points_a_pill
from ...game.state import TICK, Game, Ghost, Mode, has_dot, is_eyes, is_roaming
from ...game.world import GHOST_COUNT, World
from ...simulator.rules import fruit_points, pill_ticks
from ..influence.mind import Layer
from .mind import LookaheadMind

DOTS = Layer.DOTS.value
FRUIT_LEGS, FRUIT_DOTS = 36, 50
SHORT_BLUE, PEN_LAP = 64, 110  # frames


@kernel
def spread_scent(mind: LookaheadMind, game: Game, maze: Maze) -> None:
    """The cost of each cell's distance from the influence map's dots, or from the pills once those are due."""
    pills = pills_left(game, maze)
    pills_are_due = pills > 0 and game.dots_left - pills <= mind.dots_a_pill * pills
    weight = mind.scent * (1 + 4 * mind.hunger / mind.patience)
    for cell in range(maze.cell_count):
        mind.scent_map[cell] = NEVER
    for dot in range(maze.cell_count):
        if has_dot(game, dot) and (maze.is_pill[dot] if pills_are_due else mind.instinct[0].layers[DOTS, dot] > 0):
            for cell in range(maze.cell_count):
                mind.scent_map[cell] = min(mind.scent_map[cell], weight * maze.travel[dot, cell])


@kernel
def price_dots(mind: LookaheadMind, game: Game, maze: Maze) -> None:
    """Outlying dots first, so that the last ones lie together."""
    count, overall = 0, 0.0
    for cell in range(maze.cell_count):
        if has_dot(game, cell):
            mind.found[count], count = cell, count + 1
    for index in range(count):
        total = 0.0
        for other in range(count):
            total += maze.travel[mind.found[index], mind.found[other]]
        mind.dot_map[mind.found[index]] = total / count
        overall += total / count / count
    for index in range(count):
        cell = mind.found[index]
        mind.dot_map[cell] = max(mind.dot_worth + mind.remoteness * (mind.dot_map[cell] - overall), 0.0)


@inlined
def pills_left(game: Game, maze: Maze) -> int:
    pills = 0
    for index in range(maze.pill_count):
        pills += has_dot(game, maze.pills[index])
    return pills


@inlined
def price_pills(mind: LookaheadMind, game: Game, world: World) -> None:
    """What she can expect from a pill by keeping it. It fades while she waits, so that she doesn't wait for ever."""
    length = min(max(pill_ticks(game, world) * TICK - SHORT_BLUE, 0) / (mind.long_blue - SHORT_BLUE), 1.0)
    worth = mind.pill_worth + (mind.long_pill_worth - mind.pill_worth) * length
    share = points_a_pill(game.ghost_count) / points_a_pill(GHOST_COUNT)
    mind.last_pill = mind.last_pill_cost * (1 + 6 * length) * share
    mind.kept_pill = worth * share - max(worth, FIRST_GHOST_POINTS) * mind.hunger / mind.patience


@inlined
def earnings(mind: LookaheadMind, before: Game, after: Game, maze: Maze, trust: float) -> tuple[float, int]:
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
            earned += mind.dot_map[cell]
            if maze.is_pill[cell]:
                earned -= mind.kept_pill * trust
                pills += 1
                continue
            runs = -1
            for way in range(4):
                other = maze.neighbour[cell, way]
                runs += other != NO_CELL and has_dot(after, other) and not maze.is_pill[other]
            earned -= mind.run_cost * runs
            left = pills_left(after, maze)
            if left == after.dots_left and left:
                earned -= mind.last_pill  # the pill that ends a level catches nothing
    return earned, pills


@inlined
def unease(mind: LookaheadMind, game: Game, world: World) -> float:
    """The cost of passing so close to a ghost that a late input or a misread pixel would be fatal."""
    berth, cost = mind.berth * (1 + mind.surprise), 0.0
    for index in range(game.ghost_count):
        ghost = game.ghosts[index]
        gap = abs(ghost.x - game.pacman.x) + abs(ghost.y - game.pacman.y)
        if gap < berth and not is_eyes(ghost) and not (ghost.edible and game.blue_ticks > 1):
            cost += mind.unease * (berth - gap)
    return cost


@inlined
def promise(mind: LookaheadMind, game: Game, world: World, maze: Maze, trust: float) -> float:
    here = maze.cell_at[game.pacman.y, game.pacman.x]
    total = -mind.scent_map[here]
    if game.fruit.present:
        # It stays long and comes her way, so it is urgent only when old, or when the next one is nearly due.
        urgency = max(game.fruit.legs / FRUIT_LEGS, (mind.dots_at_fruit - game.dots_left) / FRUIT_DOTS) ** 2
        loss = mind.fruit_urgency * (0.1 + urgency) * (0.5 + maze.travel[here, game.fruit.toward] / 200)
        total += fruit_points(game, world) * max(1 - loss, 0.0)
    if game.blue_ticks:
        return total + trust * _prey(mind, game, maze, here)
    return total + trust * _gathering(mind, game, world, maze, here)


@inlined
def _prey(mind: LookaheadMind, game: Game, maze: Maze, here: int) -> float:
    """The points of a hunt that takes the nearest blue ghost each time, in so far as the blue time lasts."""
    blue, points = game.blue_ticks * TICK, FIRST_GHOST_POINTS << game.ghosts_eaten
    hunted, time, total = 0, 0.0, 0.0
    for _ in range(game.ghost_count):
        nearest, there, least = -1, here, NEVER
        for index in range(game.ghost_count):
            ghost = game.ghosts[index]
            if ghost.edible and not hunted >> index & 1:
                cell = maze.cell_at[ghost.y, ghost.x]
                wait = 0 if cell != NO_CELL else PEN_LAP * (ghost.count + 0.5)
                cell = maze.door if cell == NO_CELL else cell
                if max(maze.travel[here, cell], wait - time) < least:
                    nearest, there, least = index, cell, max(maze.travel[here, cell], wait - time)
        if nearest < 0:
            break
        hunted, here, time = hunted | 1 << nearest, there, time + mind.prey_flight * least
        total += points / (1 + (time / blue) ** 4) * (1 - time / 3000)
        points *= 2
    return mind.prey_hope * total


@inlined
def _gathering(mind: LookaheadMind, game: Game, world: World, maze: Maze, here: int) -> float:
    """An ambush is in the making when the ghosts would all reach her nearest pill together, and she before them."""
    pill, distance = NO_CELL, NEVER
    for index in range(maze.pill_count):
        if has_dot(game, maze.pills[index]) and maze.travel[here, maze.pills[index]] < distance:
            pill, distance = maze.pills[index], maze.travel[here, maze.pills[index]]
    if pill == NO_CELL:
        return 0.0
    first = NEVER
    for index in range(game.ghost_count):
        mind.arrivals[index] = _arrival(game.ghosts[index], world.ghost_pace[index], maze, pill)
        first = min(first, mind.arrivals[index])
    start, points = max(first, distance), 1.0
    for index in range(game.ghost_count):
        points *= 1 + 1 / (1 + ((mind.arrivals[index] - start) / mind.gather_spread) ** 2)
    return mind.gather_worth * (points - 1) / 15 * mind.gather_range / (mind.gather_range + start)


@inlined
def _arrival(ghost: Ghost, pace: float, maze: Maze, pill: int) -> float:
    ahead = maze.ahead[ghost.y, ghost.x, ghost.heading]
    if not is_roaming(ghost) or ahead == NO_CELL:
        return NEVER
    time = pace * (maze.ahead_frames[ghost.y, ghost.x, ghost.heading] + maze.onward[ahead, ghost.heading, pill])
    return time if ghost.mode == Mode.CHASE else 1.5 * time
