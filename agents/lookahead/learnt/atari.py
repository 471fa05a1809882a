"""The 2600's features, many of which name a cell of one of its four mazes, and its hand-set baseline."""

from ....game.maze import NO_CELL, Maze
from ....game.state import Game, Mode, is_roaming
from ....game.world import DOT_POINTS, FRUIT_POINTS, GHOST_COUNT, MAZE_COUNT, World, points_a_pill
from ....simulator.atari.fruit import FRUIT_AFTER_DOTS, LENGTHS, WAYS
from ....simulator.atari.ghosts import MOST_SPELLS
from ....simulator.atari.rules import GHOST_PACES
from ....simulator.rules import fruit_points, pill_ticks
from ....simulator.scenarios import LATE_RATES
from ....support.kernel import inlined, kernel
from ....support.record import Array
from ....support.vectors import count_bits
from .chart import LONGEST, Chart, her_time, spot_of, time_to
from .features import (
    BLUE,
    DOTS,
    FRAMES,
    FRUIT,
    GHOSTS,
    MANNERS,
    TIMES,
    Features,
    Layout,
    band,
    clip,
    find_food,
    note,
    relation,
    row_in,
)

CELLS = 168  # in the largest maze
PLACES = MAZE_COUNT * CELLS
LEVELS = 8  # the later ones are like the eighth
FRUITS = len(FRUIT_POINTS)
VIEW = 6  # squares on each side of her, in which a ghost's offset is told apart
CELL_TIME = 4  # about hers from one cell to the next

Train = tuple[int, int, int, int]

_layout = Layout()
DOT = _layout.block(PLACES)
HER = _layout.block(PLACES, 4)  # heading
LEVEL = _layout.block(LEVELS, 16)  # which pills are left
PROGRESS = _layout.block(5, 40)  # pills left, dots left in fours
HUNT = _layout.block(64, 4)  # blue ticks, ghosts eaten
NEAREST_PILL = _layout.block(LEVELS, TIMES, 2)  # whether it is lit
NEAREST_DOT = _layout.block(TIMES, 2)  # whether it is ahead of her
RUNS = _layout.block(32)  # of dots
CHASERS = _layout.block(MAZE_COUNT, GHOST_COUNT, GHOST_COUNT + 1)  # ghosts in the game, ghosts chasing
FRUIT_KIND = _layout.block(FRUITS, 2, 32)  # whether it is out, dots left in fives
FRUIT_TIME = _layout.block(FRUITS, TIMES)
FRUIT_AGE = _layout.block(FRUITS, 16)
FRUIT_PLACE = _layout.block(PLACES)
GHOST_PLAN = _layout.block(GHOST_COUNT * 2, len(Mode), 8)  # which and whether blue, mode, corner or count
GHOST_PLACE = _layout.block(PLACES, 4, 2)  # heading, whether chasing
GHOST_ERRAND = _layout.block(PLACES, 4)  # the corner that it makes for
GHOST_OFFSET = _layout.block(4 * 2, 2 * VIEW + 1, 2 * VIEW + 1)  # heading and whether blue
GHOST_TO_HER = _layout.block(GHOST_COUNT, 4, TIMES)  # mode
HER_TO_GHOST = _layout.block(4, TIMES, 2)  # mode, whether it is ahead of her
GHOST_TO_PILL = _layout.block(GHOST_COUNT, 4, TIMES)  # mode
GHOST_LAG = _layout.block(4, 32)  # mode, how long after her it can be at that pill
PAIR = _layout.block(GHOST_COUNT * GHOST_COUNT * 2, MANNERS, TIMES // 2)  # and whether they have the same plan
CHASE_AGE = _layout.block(MAZE_COUNT, MOST_SPELLS)
FRUIT_STAY = _layout.block(FRUITS, 16, WAYS)  # the least moves that it has left, in 32s; ways out that it has passed
LATE_KEYS = _layout.block(len(LATE_RATES))
GHOST_DOUBT = _layout.block(GHOST_COUNT, 2)  # for one whose plan is hidden: whether it is blue
PREY = _layout.block(32, TIMES, 2)  # blue ticks, her time to it, whether it is coming toward her
# The train of ghosts that she leads to a pill, in the order of their times to her:
TRAIN = _layout.block(5, TIMES // 2, TIMES // 2)  # pills left, the first one's time, the last one's lag behind it
TRAIN_MIDDLE = _layout.block(5, TIMES // 2, TIMES // 2)  # pills left, the lags of the second and the third
AMBUSH = _layout.block(LEVELS, TIMES // 2, TIMES // 2)  # her time to the pill, the last one's time
ROWS = _layout.rows

# The baseline: points for a pill, and frames for the dots.
PILL_WORTH = 200
TICK_WORTH = 30
BEST_PILL = 1500
DOT_FRAMES = 20
RUN_FRAMES = 60
FOOD_FRAMES = 1.5  # for each unit of her time to the nearest


@inlined
def dot_row(game: Game, world: World, chart: Chart, cell: int) -> int:
    return row_in(DOT, game.maze * CELLS + cell, 0, 0)


@inlined
def make_typical(game: Game, world: World, before: Game) -> None:
    """Send each ghost to a corner of its own after a pill. One roll of the dice could send them in a handy bunch."""
    if game.blue_ticks > before.blue_ticks:
        for index in range(GHOST_COUNT):
            game.ghosts[index].atari.corner = index


@inlined
def set_baseline(outlook: Array, game: Game, world: World, features: Features, runs: int) -> None:
    """Assume that she catches every fruit, and that each pill and dot is as good or as slow as most."""
    eaten = world.mazes[game.maze].dot_count - game.dots_left
    fruits = game.fruit.present + (eaten < FRUIT_AFTER_DOTS[0]) + (eaten < FRUIT_AFTER_DOTS[1])
    share = points_a_pill(game.ghost_count) / points_a_pill(GHOST_COUNT)
    pill = min(PILL_WORTH + TICK_WORTH * pill_ticks(game, world), BEST_PILL) * share
    outlook[DOTS] = DOT_POINTS * game.dots_left
    outlook[GHOSTS] = count_bits(features.pills_left) * pill
    outlook[FRUIT] = fruits * fruit_points(game, world)
    outlook[FRAMES] = DOT_FRAMES * game.dots_left + RUN_FRAMES * runs + FOOD_FRAMES * features.food_time


@kernel
def gather(features: Features, game: Game, world: World, chart: Chart, runs: int) -> None:
    maze = world.mazes[game.maze]
    pacman = game.pacman
    features.count = features.shift = 0
    features.branch = game.blue_ticks > 0
    note(features, HER, game.maze * CELLS + spot_of(chart, pacman).cell, pacman.heading, 0)
    note(features, HUNT, game.blue_ticks & 63, game.ghosts_eaten & 3, 0)
    note(features, RUNS, clip(runs, 31), 0, 0)
    note(features, LATE_KEYS, game.rates.late, 0, 0)
    _note_food(features, game, maze, chart)
    _note_fruit(features, game, maze, chart)
    chasers = 0
    train = LONGEST, LONGEST, LONGEST, LONGEST
    for index in range(game.ghost_count):
        ghost = game.ghosts[index]
        note(features, GHOST_PLAN, 2 * index + ghost.edible, ghost.mode, (ghost.atari.corner + ghost.atari.count) & 7)
        if is_roaming(ghost):
            chasers += ghost.mode == Mode.CHASE
            train = _joined(train, _note_ghost(features, game, chart, index, GHOST_PACES[index]))
    if features.pills_left:
        _note_train(features, game, train)
    note(features, CHASERS, game.maze, game.ghost_count - 1, chasers)
    if chasers == game.ghost_count:
        note(features, CHASE_AGE, game.maze, game.atari.spells, 0)


@inlined
def _note_food(features: Features, game: Game, maze: Maze, chart: Chart) -> None:
    level = min(game.level, LEVELS) - 1
    find_food(features, game, maze, chart)
    note(features, LEVEL, level, features.pills_left, 0)
    note(features, PROGRESS, count_bits(features.pills_left), clip(game.dots_left >> 2, 39), 0)
    if features.pill != NO_CELL:
        lit = ((game.clock & 8) == 0) == (maze.cell_x[features.pill] < maze.cell_x[maze.door])
        note(features, NEAREST_PILL, level, band(features.pill_time), lit)
    if features.dot != NO_CELL:
        note(features, NEAREST_DOT, band(features.food_time), features.dot_is_ahead, 0)


@inlined
def _note_fruit(features: Features, game: Game, maze: Maze, chart: Chart) -> None:
    fruit = game.fruit
    toward = max(game.fruit.toward, 0)
    note(features, FRUIT_KIND, fruit.kind, fruit.present, clip((maze.dot_count - game.dots_left) // 5, 31))
    if fruit.present:
        note(features, FRUIT_TIME, fruit.kind, band(her_time(chart, game.pacman, toward)[0]), 0)
        note(features, FRUIT_AGE, fruit.kind, min((fruit.legs >> 2) & 31, 15), 0)
        stay = LENGTHS[game.maze, fruit.atari.route] - fruit.atari.moves
        note(features, FRUIT_STAY, fruit.kind, (stay >> 5) & 15, fruit.atari.route % WAYS)
        note(features, FRUIT_PLACE, game.maze * CELLS + toward, 0, 0)


@inlined
def _note_ghost(features: Features, game: Game, chart: Chart, index: int, pace: float) -> int:
    """Note one roaming ghost's features, and return its time to her."""
    ghost = game.ghosts[index]
    pacman = game.pacman
    mode = BLUE if ghost.edible else ghost.mode
    spot = spot_of(chart, ghost)
    place = game.maze * CELLS + spot.ahead[ghost.heading]
    note(features, GHOST_PLACE, place, ghost.heading, ghost.mode == Mode.CHASE)
    if ghost.atari.other_plans:
        note(features, GHOST_DOUBT, index, ghost.edible, 0)
    if ghost.mode == Mode.SCATTER:
        note(features, GHOST_ERRAND, place, ghost.atari.corner, 0)
    across = clip((ghost.x - pacman.x + 5 * VIEW + 2) // 5, 2 * VIEW)
    down = clip((ghost.y - pacman.y + 7 * VIEW + 3) // 7, 2 * VIEW)
    note(features, GHOST_OFFSET, 2 * ghost.heading + ghost.edible, across, down)
    its_time = time_to(chart, spot, ghost.heading, spot_of(chart, pacman).cell)
    note(features, GHOST_TO_HER, index, mode, band(its_time))
    time, ahead = her_time(chart, pacman, spot.cell)
    note(features, HER_TO_GHOST, mode, band(time), ahead)
    if ghost.edible:
        note(features, PREY, clip(game.blue_ticks, 31), band(time), its_time <= time + CELL_TIME)
    if features.pill != NO_CELL:
        time = min(int(pace * time_to(chart, spot, ghost.heading, features.pill)), LONGEST)
        note(features, GHOST_TO_PILL, index, mode, band(time))
        note(features, GHOST_LAG, mode, clip(((time - features.pill_time) >> 2) + 10, 31), 0)
    for earlier in range(index):
        other = game.ghosts[earlier]
        if is_roaming(other):
            alike = (ghost.mode == other.mode) & (ghost.atari.corner == other.atari.corner)
            manner, gap = relation(chart, ghost, other)
            note(features, PAIR, (index * GHOST_COUNT + earlier) * 2 + alike, manner, gap)
    return its_time


@inlined
def _joined(train: Train, time: int) -> Train:
    """Return the train with one more ghost's time in its place. The longest drops out."""
    first, second, third, last = train
    return min(first, time), max(first, min(second, time)), max(second, min(third, time)), max(third, min(last, time))


@inlined
def _note_train(features: Features, game: Game, train: Train) -> None:
    first, second, third, last = train
    pills = count_bits(features.pills_left)
    note(features, TRAIN, pills, band(first) >> 1, band(last - first) >> 1)
    note(features, TRAIN_MIDDLE, pills, band(second - first) >> 1, band(third - first) >> 1)
    note(features, AMBUSH, min(game.level, LEVELS) - 1, band(features.pill_time) >> 1, band(last) >> 1)


@inlined
def fruit_scale(game: Game, world: World) -> float:
    """Return 1, since the network is trained on each level's own fruit."""
    return 1.0
