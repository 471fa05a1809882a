"""What a move earns and what a position promises. This is where the strategy lives."""

import numpy as np

from ...game.kernel import inlined, kernel
from ...game.maze import NEVER, NO_CELL, Maze
from ...game.state import TICK, Game, Ghost, Mode, first_ghost, has_dot, is_eyes, is_roaming
from ...game.world import GHOST_COUNT, World
from ...simulator.rules import fruit_points, pill_ticks
from ..influence.mind import Layer
from .mind import LookaheadMind

FIRST_GHOST = 200
ALL_GHOSTS = 3000
SHORT_BLUE = 64  # frames


@kernel
def spread_scent(mind: LookaheadMind, game: Game, maze: Maze) -> None:
    """Each cell's distance from the influence map's nearest dot, or pill when only those are left."""
    for cell in range(maze.cell_count):
        mind.scent_map[cell] = NEVER
    for pills in range(2):
        for dot in range(maze.cell_count):
            if has_dot(game, dot) and (pills or mind.instinct[0].layers[Layer.DOTS.value, dot] > 0):
                for cell in range(maze.cell_count):
                    mind.scent_map[cell] = min(mind.scent_map[cell], maze.travel[dot, cell])
        if mind.scent_map[0] < NEVER:
            return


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
def pill_worth(mind: LookaheadMind, game: Game, world: World) -> float:
    """What she can expect from a pill by keeping it. It fades while she waits, so that she doesn't wait for ever."""
    length = min(max(pill_ticks(game, world) * TICK - SHORT_BLUE, 0) / (mind.long_blue - SHORT_BLUE), 1.0)
    worth = mind.pill_worth + (mind.long_pill_worth - mind.pill_worth) * length
    share = ((1 << game.ghost_count) - 1) * FIRST_GHOST / ALL_GHOSTS
    pills = pills_left(game, world.mazes[game.maze])
    worth += (1 - length) * mind.leisure * min(game.dots_left / max(pills, 1), 60)
    return worth * share - max(worth, FIRST_GHOST) * mind.hunger / mind.patience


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
                earned -= max(mind.kept_pill, mind.pill_worth)  # the pill that ends a level catches nothing
    return earned, pills


@inlined
def unease(mind: LookaheadMind, game: Game, world: World) -> float:
    """The cost of passing so close to a ghost that a late input or a misread pixel would be fatal."""
    berth, cost = mind.berth * (1 + mind.surprise), 0.0
    for index in range(first_ghost(game), GHOST_COUNT):
        ghost = game.ghosts[index]
        gap = abs(ghost.x - game.pacman.x) + abs(ghost.y - game.pacman.y)
        if gap < berth and not is_eyes(ghost) and not (ghost.edible and game.blue_ticks > 1):
            cost += mind.unease * (berth - gap)
    return cost


@inlined
def promise(mind: LookaheadMind, game: Game, world: World, maze: Maze, trust: float) -> float:
    here = maze.cell_at[game.pacman.y, game.pacman.x]
    total = -mind.scent * mind.scent_map[here]
    if game.fruit.present:
        total += mind.fruit_hope * fruit_points(game, world) * (1 - maze.travel[here, game.fruit.toward] / 600)
    if game.blue_ticks:
        return total + trust * _prey(mind, game, maze, here)
    return total + trust * _gathering(mind, game, world, maze, here)


@inlined
def _prey(mind: LookaheadMind, game: Game, maze: Maze, here: int) -> float:
    """Each blue ghost doubles the next one's points, in so far as there is time to catch it."""
    blue, points, total = game.blue_ticks * TICK, float(FIRST_GHOST << game.ghosts_eaten), 0.0
    for index in range(first_ghost(game), GHOST_COUNT):
        ghost = game.ghosts[index]
        if ghost.edible:
            cell = maze.cell_at[ghost.y, ghost.x]
            distance = maze.travel[here, maze.door] + 60 if cell == NO_CELL else maze.travel[here, cell]
            odds = max(1 - (1.6 * distance / (blue + TICK)) ** 2, 0.0) * (1 - distance / 1000)
            total += odds * points
            points *= 1 + odds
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
    for index in range(first_ghost(game), GHOST_COUNT):
        mind.arrivals[index] = _arrival(game.ghosts[index], world.ghost_pace[index], maze, pill)
        first = min(first, mind.arrivals[index])
    start, points = max(first, distance), 1.0
    for index in range(first_ghost(game), GHOST_COUNT):
        points *= 1 + 1 / (1 + ((mind.arrivals[index] - start) / mind.gather_spread) ** 2)
    return mind.gather_worth * (points - 1) / 15 * mind.gather_range / (mind.gather_range + start)


@inlined
def _arrival(ghost: Ghost, pace: float, maze: Maze, pill: int) -> float:
    ahead = maze.ahead[ghost.y, ghost.x, ghost.heading]
    if not is_roaming(ghost) or ahead == NO_CELL:
        return NEVER
    time = pace * (maze.ahead_frames[ghost.y, ghost.x, ghost.heading] + maze.onward[ahead, ghost.heading, pill])
    return time if ghost.mode == Mode.CHASE else 1.5 * time
