"""What the network sees of a position: a few dozen features, each of which selects one row of its first layer."""

from typing import Annotated, Any

import numpy as np

from ....game.direction import opposite
from ....game.maze import NO_CELL, Maze
from ....game.points import FRUIT_POINTS
from ....game.state import Game, Ghost, Mode, PacMan, has_dot, is_roaming
from ....game.world import GHOST_COUNT, MAZE_COUNT, World
from ....simulator.atari.fruit_routes import LENGTHS, WAYS
from ....simulator.atari.ghosts import MOST_SPELLS
from ....simulator.atari.rules import GHOST_PACES
from ....support.kernel import inlined, kernel
from ....support.record import Array, Int32, Record
from .chart import CELLS, SIZE, Chart, Spot

PLACES = MAZE_COUNT * CELLS
TIMES = 32  # bands of travel time, the short ones narrow
BANDS = np.minimum(2.3 * np.sqrt(np.arange(256)), TIMES - 1).astype(np.int8)
LEVELS = 8  # the later ones are like the eighth
BLUE = 3  # a roaming ghost is in one of the first three modes, or this
FRUITS = len(FRUIT_POINTS)
VIEW = 6  # squares on each side of her, in which a ghost's offset is told apart

Block = tuple[int, int, int]  # its first row, and the sizes of its second and third axes
_sizes: list[int] = []


def _block(first: int, second: int = 1, third: int = 1) -> Block:
    _sizes.append(first * second * third)
    return sum(_sizes[:-1]), second, third


DOT = _block(PLACES)
HER = _block(PLACES, 4)  # heading
LEVEL = _block(LEVELS, 16)  # which pills are left
PROGRESS = _block(5, 40)  # pills left, dots left in fours
HUNT = _block(64, 4)  # blue ticks, ghosts eaten
NEAREST_PILL = _block(LEVELS, TIMES, 2)  # whether it is lit
NEAREST_DOT = _block(TIMES, 2)  # whether it is ahead of her
RUNS = _block(32)  # of dots
CHASERS = _block(MAZE_COUNT, GHOST_COUNT, GHOST_COUNT + 1)  # ghosts in the game, ghosts chasing
FRUIT_KIND = _block(FRUITS, 2, 32)  # whether it is out, dots left in fives
FRUIT_TIME = _block(FRUITS, TIMES)
FRUIT_AGE = _block(FRUITS, 16)
FRUIT_PLACE = _block(PLACES)
GHOST_PLAN = _block(GHOST_COUNT * 2, len(Mode), 8)  # which and whether blue, mode, corner or count
GHOST_PLACE = _block(PLACES, 4, 2)  # heading, whether chasing
GHOST_ERRAND = _block(PLACES, 4)  # the corner that it makes for
GHOST_OFFSET = _block(4 * 2, 2 * VIEW + 1, 2 * VIEW + 1)  # heading and whether blue
GHOST_TO_HER = _block(GHOST_COUNT, 4, TIMES)  # mode
HER_TO_GHOST = _block(4, TIMES, 2)  # mode, whether it is ahead of her
GHOST_TO_PILL = _block(GHOST_COUNT, 4, TIMES)  # mode
GHOST_LAG = _block(4, 32)  # mode, how long after her it can be at that pill
PAIR = _block(
    GHOST_COUNT * GHOST_COUNT * 2, 3, TIMES // 2
)  # and whether they have the same plan; which follows the other
CHASE_AGE = _block(MAZE_COUNT, MOST_SPELLS)
FRUIT_STAY = _block(FRUITS, 16, WAYS)  # the least moves that it has left, in 32s; ways out that it has passed
INPUTS = sum(_sizes)


class Features(Record):
    rows: Annotated[Array, np.int16, 64]
    count: Int32
    # Her nearest pill, and her time to it.
    pill: Int32
    pill_time: Int32
    food_time: Int32  # to the nearest dot, or if there is none, to that pill


@inlined
def row_in(block: Block, first: int, second: int, third: int) -> int:
    return block[0] + (first * block[1] + second) * block[2] + third


@inlined
def _note(features: Features, block: Block, first: int, second: int, third: int) -> None:
    features.rows[np.uint32(features.count)] = row_in(block, first, second, third)
    features.count += 1


@inlined
def _band(time: int) -> int:
    return BANDS[np.uint8(time)]


@inlined
def _spot(chart: Chart, actor: PacMan | Ghost) -> Spot:
    return chart.spots[np.uint8(min(actor.y, SIZE - 1)), np.uint8(min(actor.x, SIZE - 1))]


@inlined
def _time(chart: Chart, spot: Spot, heading: int, goal: int) -> int:
    """The time from a spot to a cell, at her speed, without turning back."""
    way = np.uint8(heading)
    time: Any = np.int64(spot.time[way] + chart.times[spot.ahead[way], way, np.uint8(goal)])
    return min(time, 255)


@inlined
def _her_time(pacman: PacMan, chart: Chart, goal: int) -> tuple[int, bool]:
    """Her time to a cell, and whether going on is the quicker way."""
    onward = _time(chart, _spot(chart, pacman), pacman.heading, goal)
    backward = _time(chart, _spot(chart, pacman), opposite(pacman.heading), goal)
    return min(onward, backward), onward <= backward


@kernel
def gather(features: Features, game: Game, world: World, chart: Chart, runs: int) -> None:
    """List the position's features, all but the dots' own."""
    maze = world.mazes[game.maze]
    pacman = game.pacman
    here = _spot(chart, pacman).cell
    features.count = 0
    _note(features, HER, game.maze * CELLS + here, pacman.heading, 0)
    _note(features, HUNT, game.blue_ticks & 63, game.ghosts_eaten & 3, 0)
    _note(features, RUNS, min(max(runs, 0), 31), 0, 0)
    _note_pills(features, game, maze, chart)
    features.food_time = features.pill_time & 255
    for rank in range(maze.cell_count - maze.pill_count):
        cell = chart.by_distance[here, rank]
        if has_dot(game, cell):
            time, ahead = _her_time(pacman, chart, cell)
            _note(features, NEAREST_DOT, _band(time), ahead, 0)
            features.food_time = time
            break
    _note_fruit(features, game, maze, chart)
    chasers = 0
    for index in range(game.ghost_count):
        ghost = game.ghosts[index]
        _note(features, GHOST_PLAN, 2 * index + ghost.edible, ghost.mode, (ghost.atari.corner + ghost.atari.count) & 7)
        if is_roaming(ghost):
            chasers += ghost.mode == Mode.CHASE
            _note_ghost(features, game, chart, index, GHOST_PACES[index])
    _note(features, CHASERS, game.maze, game.ghost_count - 1, chasers)
    if chasers == game.ghost_count:
        _note(features, CHASE_AGE, game.maze, game.atari.spells, 0)


@inlined
def _note_pills(features: Features, game: Game, maze: Maze, chart: Chart) -> None:
    level = min(game.level, LEVELS) - 1
    which = 0
    count = 0
    features.pill = NO_CELL
    features.pill_time = 256
    for index in range(maze.pill_count):
        if has_dot(game, maze.pills[index]):
            which = which | (1 << index)
            count = count + 1
            time = _her_time(game.pacman, chart, maze.pills[index])[0]
            if time < features.pill_time:
                features.pill = maze.pills[index]
                features.pill_time = time
    _note(features, LEVEL, level, which, 0)
    _note(features, PROGRESS, count, min(max(game.dots_left, 0) >> 2, 39), 0)
    if count:
        lit = ((game.clock & 8) == 0) == (maze.cell_x[features.pill] < maze.cell_x[maze.door])
        _note(features, NEAREST_PILL, level, _band(features.pill_time), lit)


@inlined
def _note_fruit(features: Features, game: Game, maze: Maze, chart: Chart) -> None:
    fruit = game.fruit
    toward = max(game.fruit.toward, 0)
    _note(features, FRUIT_KIND, fruit.kind, fruit.present, min(max(maze.dot_count - game.dots_left, 0) // 5, 31))
    if fruit.present:
        _note(features, FRUIT_TIME, fruit.kind, _band(_her_time(game.pacman, chart, toward)[0]), 0)
        _note(features, FRUIT_AGE, fruit.kind, min((fruit.legs >> 2) & 31, 15), 0)
        stay = LENGTHS[game.maze, fruit.atari.route] - fruit.atari.moves
        _note(features, FRUIT_STAY, fruit.kind, (stay >> 5) & 15, fruit.atari.route % WAYS)
        _note(features, FRUIT_PLACE, game.maze * CELLS + toward, 0, 0)


@inlined
def _note_ghost(features: Features, game: Game, chart: Chart, index: int, pace: float) -> None:
    ghost = game.ghosts[index]
    pacman = game.pacman
    mode = BLUE if ghost.edible else ghost.mode
    spot = _spot(chart, ghost)
    place = game.maze * CELLS + spot.ahead[ghost.heading]
    _note(features, GHOST_PLACE, place, ghost.heading, ghost.mode == Mode.CHASE)
    if ghost.mode == Mode.SCATTER:
        _note(features, GHOST_ERRAND, place, ghost.atari.corner, 0)
    across = min(max(ghost.x - pacman.x + 5 * VIEW + 2, 0) // 5, 2 * VIEW)
    down = min(max(ghost.y - pacman.y + 7 * VIEW + 3, 0) // 7, 2 * VIEW)
    _note(features, GHOST_OFFSET, 2 * ghost.heading + ghost.edible, across, down)
    _note(features, GHOST_TO_HER, index, mode, _band(_time(chart, spot, ghost.heading, _spot(chart, pacman).cell)))
    time, ahead = _her_time(pacman, chart, spot.cell)
    _note(features, HER_TO_GHOST, mode, _band(time), ahead)
    if features.pill != NO_CELL:
        time = min(int(pace * _time(chart, spot, ghost.heading, features.pill)), 255)
        _note(features, GHOST_TO_PILL, index, mode, _band(time))
        _note(features, GHOST_LAG, mode, min(max(((time - features.pill_time) >> 2) + 10, 0), 31), 0)
    for earlier in range(index):
        other = game.ghosts[earlier]
        if is_roaming(other):
            there = _spot(chart, other)
            one = _time(chart, spot, ghost.heading, there.cell)
            two = _time(chart, there, other.heading, spot.cell)
            alike = (ghost.mode == other.mode) & (ghost.atari.corner == other.atari.corner)
            manner = 2 if abs(one - two) < 8 else int(one < two)  # they meet head on, or which follows
            _note(features, PAIR, (index * GHOST_COUNT + earlier) * 2 + alike, manner, _band(min(one, two)) >> 1)
