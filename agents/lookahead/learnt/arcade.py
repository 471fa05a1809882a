"""The arcade's features, and its hand-set baseline. They name no cell, so they serve any maze and any other platform.

Levels on which pills turn the ghosts blue have one set of rows, and those that ask only survival and fruit another.
"""

import numpy as np

from ....game.arcade import TILE, ArcadeWorld
from ....game.direction import NONE, opposite
from ....game.maze import NO_CELL, Maze
from ....game.state import TICK, Game, Ghost, Mode, is_roaming
from ....game.world import DOT_POINTS, FRUIT_POINTS, GHOST_COUNT, PILL_POINTS, World
from ....simulator.arcade.fruit import FRUIT_AFTER_DOTS
from ....simulator.arcade.levels import reversals_of_level
from ....simulator.rules import fruit_points, ghost_pace, pill_ticks
from ....simulator.scenarios import LATE_RATES, SLIP_RATES, STRAY_RATES
from ....support.kernel import by_record, inlined, kernel
from ....support.record import Array
from ....support.vectors import count_bits
from .chart import KINDS, LONGEST, UNIT_FRAMES, Chart, her_time, spot_of, time_to
from .escapes import FAR, MOST_SAFE, arrival_of, first_arrival, flood, list_threats
from .features import (
    BLUE,
    DOTS,
    FIRST_INPUT,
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

TYPICAL_FRUIT = 4  # the apple, which is nearest to the mean of those drawn at random
VIEW = 7  # tiles on each side of her, in which a ghost's offset is told apart
PACES = 12
BLUE_TIMES = 8
_LEAD_BOUNDS = (-40, -16, -10, -6, -3, -1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 17, 20, 24, 29, 35)
LEADS = len(_LEAD_BOUNDS) + 1  # bands of her lead over a ghost, narrow where it decides her life
LEAD_BANDS = np.searchsorted(_LEAD_BOUNDS, np.arange(-FAR, FAR + 1)).astype(np.int8)
NO_CHOICE, TOWARD, AWAY = range(3)  # a ghost's next turn

_layout = Layout()
DOT = _layout.block(KINDS)
HER = _layout.block(KINDS, 4)  # heading
STRAYING = _layout.block(len(STRAY_RATES), 2)  # whether her turns are square
SPEEDS = _layout.block(PACES, PACES)  # red's pace, and pink's
WAVE = _layout.block(2, TIMES // 2)  # whether the opening is over, time to the next reversal
PROGRESS = _layout.block(5, TIMES)  # pills left, dots left
RUNS = _layout.block(32)  # of dots
NEAREST_DOT = _layout.block(TIMES, 2)  # whether it is ahead of her
DOT_LEAD = _layout.block(LEADS, TIMES // 4)  # her time to it
HUNT = _layout.block(48, GHOST_COUNT + 1)  # blue ticks, ghosts eaten
NEAREST_PILL = _layout.block(BLUE_TIMES, TIMES)
PILL_LEAD = _layout.block(LEADS, TIMES // 4)
NEXT_FRUIT = _layout.block(3, 2, TIMES)  # how many are to come, whether one is out, dots until the next or the end
FRUIT_TIME = _layout.block(TIMES, 2)  # whether it is ahead of her
FRUIT_AGE = _layout.block(16, TIMES // 4)  # her time to it
FRUIT_LEAD = _layout.block(LEADS)
# For going on, and for turning back:
FIRST_JUNCTION = _layout.block(2, LEADS + 1, TIMES // 2)  # her lead, or that the way is blocked; her time
NEXT_JUNCTIONS = _layout.block(2, LEADS, LEADS // 2)  # her best lead, and her second best
ROOM = _layout.block(2, MOST_SAFE + 1, TIMES)  # safe junctions, and how long the best stays so
SHUTTERS = _layout.block(2, 1 << GHOST_COUNT, 10)  # the ghosts that could shut her in, and the ways that they must shut
GHOST_LEAD = _layout.block(2, GHOST_COUNT, LEADS)  # hers over each, at the first junction
BOTH_ROOMS = _layout.block(MOST_SAFE + 1, MOST_SAFE + 1)
# For each ghost:
GHOST_PLAN = _layout.block(GHOST_COUNT * 2, len(Mode), 2)  # which and whether blue, mode, whether about to reverse
GHOST_AT_HOME = _layout.block(len(Mode), TIMES)  # her time to the pen
GHOST_OFFSET = _layout.block(GHOST_COUNT * 4, 2 * VIEW + 1, 2 * VIEW + 1)  # which and its heading
GHOST_TO_HER = _layout.block(GHOST_COUNT, 4, TIMES)  # mode
GHOST_TURN = _layout.block(GHOST_COUNT, 3, TIMES // 2)  # its time to her
HER_TO_GHOST = _layout.block(4, TIMES, 2)  # mode, whether it is ahead of her
PREY = _layout.block(24, TIMES // 2, 2)  # blue ticks in twos, her time to it, whether it is coming toward her
GHOST_TO_PILL = _layout.block(GHOST_COUNT, 4, TIMES)  # mode
GHOST_LAG = _layout.block(BLUE_TIMES, 32)  # how long after her it can be at that pill
PAIR = _layout.block(GHOST_COUNT * GHOST_COUNT, MANNERS, TIMES // 2)
SET_ROWS = _layout.rows - FIRST_INPUT
_layout.rows += SET_ROWS
# Both sets share these:
MISHAPS = _layout.block(len(LATE_RATES), len(SLIP_RATES))
ROWS = _layout.rows

# The baseline: points for a pill, and frames for the dots.
PILL_WORTH = 100  # low: a network that expects too much of its pills never eats one, and so never finds out
TICK_WORTH = 15
DOT_FRAMES = 14
RUN_FRAMES = 24
FOOD_FRAMES = 1.5  # for each unit of her time to the nearest


@inlined
def can_hunt(game: Game, world: World) -> bool:
    """Tell whether this level has pills that turn the ghosts blue."""
    return world.mazes[game.maze].pill_count > 0 and pill_ticks(game, world) > 0


@inlined
def dot_row(game: Game, world: World, chart: Chart, cell: int) -> int:
    return SET_ROWS * can_hunt(game, world) + row_in(DOT, chart.kinds[cell], 0, 0)


@inlined
def make_typical(game: Game, world: World, before: Game) -> None:
    """Make a new fruit the typical one. If the dice drew a poor one, she would put off the dot that brings it."""
    if game.fruit.present and not before.fruit.present:
        game.fruit.kind = TYPICAL_FRUIT


@inlined
def fruit_scale(game: Game, world: World) -> float:
    """Scale up what the network knows of the typical fruit: a dearer one is as hard to catch, and worse to miss."""
    return max(game.fruit.present * fruit_points(game, world) / FRUIT_POINTS[TYPICAL_FRUIT], 1.0)


@inlined
def _if_it_has_fruit(world: ArcadeWorld) -> bool:
    return world.has_fruit


@inlined
def _never(world: World) -> bool:
    return False


@by_record("world", {ArcadeWorld: _if_it_has_fruit}, default=_never)
def _brings_fruit(world: World) -> bool: ...


@inlined
def _fruit_to_come(game: Game, world: World) -> tuple[int, int]:
    """Return how many fruits are to come, and the dots until the next, or else until the level's end."""
    dot_count = world.mazes[game.maze].dot_count
    count = 0
    dots = game.dots_left
    for due in FRUIT_AFTER_DOTS:
        if _brings_fruit(world) and dot_count - game.dots_left < due < dot_count:
            count += 1
            dots = min(dots, due - (dot_count - game.dots_left))
    return count, dots


@inlined
def set_baseline(outlook: Array, game: Game, world: World, features: Features, runs: int) -> None:
    """Assume that she catches every fruit, and that each pill and dot is as good or as slow as most."""
    pills = count_bits(features.pills_left)
    pill = (PILL_WORTH + TICK_WORTH * pill_ticks(game, world)) * can_hunt(game, world)
    fruit_out = game.fruit.present * fruit_points(game, world)
    outlook[DOTS] = DOT_POINTS * game.dots_left + (PILL_POINTS - DOT_POINTS) * pills
    outlook[GHOSTS] = pills * pill
    outlook[FRUIT] = fruit_out + FRUIT_POINTS[TYPICAL_FRUIT] * _fruit_to_come(game, world)[0]
    outlook[FRAMES] = DOT_FRAMES * game.dots_left + RUN_FRAMES * runs + FOOD_FRAMES * features.food_time


@kernel
def gather(features: Features, game: Game, world: World, chart: Chart, runs: int) -> None:
    maze = world.mazes[game.maze]
    hunting = can_hunt(game, world)
    blue_time = clip((pill_ticks(game, world) + 3) // 7, BLUE_TIMES - 1)  # about its seconds
    features.count = features.shift = 0
    note(features, MISHAPS, game.rates.late, game.rates.slip, 0)
    features.shift = SET_ROWS * hunting
    features.branch = hunting + (game.blue_ticks > 0)
    list_threats(features.escapes, game, world, chart)
    note(features, HER, chart.kinds[spot_of(chart, game.pacman).cell], game.pacman.heading, 0)
    note(features, RUNS, clip(runs, 31), 0, 0)
    _note_rules(features, game, world)
    _note_food(features, game, maze, chart)
    if hunting:
        _note_hunt(features, game, chart, blue_time)
    _note_fruit(features, game, world, chart)
    onward = _note_escapes(features, game, maze, chart, 0, game.pacman.heading)
    backward = _note_escapes(features, game, maze, chart, 1, opposite(game.pacman.heading))
    note(features, BOTH_ROOMS, onward, backward, 0)
    for index in range(game.ghost_count):
        ghost = game.ghosts[index]
        note(features, GHOST_PLAN, 2 * index + ghost.edible, ghost.mode, ghost.arcade.reversing)
        if not is_roaming(ghost):
            note(features, GHOST_AT_HOME, ghost.mode, band(her_time(chart, game.pacman, maze.door)[0]), 0)
            continue
        _note_ghost(features, game, maze, chart, index)
        if hunting and features.pill != NO_CELL:
            _note_ambush(features, ghost, chart, index, blue_time)


@inlined
def _lead_band(lead: int) -> int:
    return LEAD_BANDS[np.uint8(clip(lead + FAR, 2 * FAR))]


@inlined
def _lead_at(features: Features, chart: Chart, cell: int, time: int) -> int:
    """Return the band of her lead over the ghosts, at a cell that she can reach in this time."""
    return _lead_band(first_arrival(features.escapes, chart, cell, 0)[0] - time)


@inlined
def _pace_band(pace: float) -> int:
    return clip(int((pace - 0.8) / 0.03), PACES - 1)


@inlined
def _note_rules(features: Features, game: Game, world: World) -> None:
    note(features, STRAYING, game.rates.stray, game.arcade.dynamics.square_turns, 0)
    red = _pace_band(ghost_pace(game, world, GHOST_COUNT - 1))
    note(features, SPEEDS, red, _pace_band(ghost_pace(game, world, GHOST_COUNT - 2)), 0)
    first, second = reversals_of_level(game.level)
    chasing = game.arcade.wave_clock >= first
    frames = (second if chasing else first) - game.arcade.wave_clock
    note(features, WAVE, chasing, band(clip(frames // UNIT_FRAMES, LONGEST) if frames > 0 else LONGEST) >> 1, 0)


@inlined
def _note_food(features: Features, game: Game, maze: Maze, chart: Chart) -> None:
    find_food(features, game, maze, chart)
    note(features, PROGRESS, min(count_bits(features.pills_left), 4), band(clip(game.dots_left, LONGEST)), 0)
    if features.pill_time < features.food_time and not features.shift:  # then a pill is only another dot
        features.dot = features.pill
        features.food_time, features.dot_is_ahead = her_time(chart, game.pacman, features.pill)
    if features.dot != NO_CELL:
        time = features.food_time
        note(features, NEAREST_DOT, band(time), features.dot_is_ahead, 0)
        note(features, DOT_LEAD, _lead_at(features, chart, features.dot, time), band(time) >> 2, 0)


@inlined
def _note_hunt(features: Features, game: Game, chart: Chart, blue_time: int) -> None:
    if game.blue_ticks:
        note(features, HUNT, clip(game.blue_ticks, 47), clip(game.ghosts_eaten, GHOST_COUNT), 0)
    if features.pill != NO_CELL:
        time = features.pill_time
        note(features, NEAREST_PILL, blue_time, band(time), 0)
        note(features, PILL_LEAD, _lead_at(features, chart, features.pill, time), band(time) >> 2, 0)


@inlined
def _note_fruit(features: Features, game: Game, world: World, chart: Chart) -> None:
    fruit = game.fruit
    count, dots = _fruit_to_come(game, world)
    note(features, NEXT_FRUIT, count, fruit.present, band(clip(dots, LONGEST)))
    if fruit.present:
        toward = max(fruit.toward, 0)
        time, ahead = her_time(chart, game.pacman, toward)
        note(features, FRUIT_TIME, band(time), ahead, 0)
        note(features, FRUIT_AGE, clip(fruit.legs // 7, 15), band(time) >> 2, 0)
        note(features, FRUIT_LEAD, _lead_at(features, chart, toward, time), 0, 0)


@kernel
def _note_escapes(features: Features, game: Game, maze: Maze, chart: Chart, side: int, heading: int) -> int:
    """Note her escapes if she sets off with this heading, and return the number of safe junctions."""
    escapes = features.escapes
    flood(escapes, game, maze, chart, heading)
    lead = LEADS if escapes.blocked else _lead_band(escapes.lead)
    note(features, FIRST_JUNCTION, side, lead, band(escapes.time) >> 1)
    if escapes.safe:
        note(features, NEXT_JUNCTIONS, side, _lead_band(escapes.best_lead), _lead_band(escapes.second_lead) >> 1)
        note(features, ROOM, side, escapes.safe, band(escapes.life))
        note(features, SHUTTERS, side, escapes.shutters, min(escapes.shut, 9))
    for number in range(escapes.threat_count):
        threat = escapes.threats[number]
        lead = _lead_band(arrival_of(threat, chart, escapes.junction) - escapes.time)
        if lead < LEADS - 1:
            note(features, GHOST_LEAD, side, threat.index, lead)
    return escapes.safe


@inlined
def _note_ghost(features: Features, game: Game, maze: Maze, chart: Chart, index: int) -> None:
    ghost = game.ghosts[index]
    pacman = game.pacman
    mode = BLUE if ghost.edible else ghost.mode
    spot = spot_of(chart, ghost)
    here = spot_of(chart, pacman).cell
    its_time = time_to(chart, spot, ghost.heading, here)
    time, ahead = her_time(chart, pacman, spot.cell)
    note(features, GHOST_TO_HER, index, mode, band(its_time))
    note(features, HER_TO_GHOST, mode, band(time), ahead)
    if ghost.edible:
        in_reach = clip(game.blue_ticks * TICK // 16, 23)
        note(features, PREY, in_reach, band(time) >> 1, its_time <= time + TILE // UNIT_FRAMES)
    else:
        across = clip((ghost.x - pacman.x + TILE // 2) // TILE + VIEW, 2 * VIEW)
        down = clip((ghost.y - pacman.y + TILE // 2) // TILE + VIEW, 2 * VIEW)
        note(features, GHOST_OFFSET, 4 * index + ghost.heading, across, down)
        note(features, GHOST_TURN, index, _next_turn(ghost, maze, chart, here), band(its_time) >> 1)
    for earlier in range(index):
        if is_roaming(game.ghosts[earlier]):
            manner, gap = relation(chart, ghost, game.ghosts[earlier])
            note(features, PAIR, index * GHOST_COUNT + earlier, manner, gap)


@inlined
def _next_turn(ghost: Ghost, maze: Maze, chart: Chart, goal: int) -> int:
    """Tell whether the turn that a ghost has chosen is on its shortest way to a cell."""
    cell = spot_of(chart, ghost).ahead[ghost.heading]
    turn = ghost.arcade.turn
    if turn == NONE or chart.gates[cell, ghost.heading] >> 2 != cell or maze.neighbour[cell, turn] == NO_CELL:
        return NO_CHOICE
    nearer = chart.times[maze.neighbour[cell, turn], turn, goal] < chart.times[cell, ghost.heading, goal]
    return TOWARD if nearer else AWAY


@inlined
def _note_ambush(features: Features, ghost: Ghost, chart: Chart, index: int, blue_time: int) -> None:
    time = time_to(chart, spot_of(chart, ghost), ghost.heading, features.pill)
    note(features, GHOST_TO_PILL, index, BLUE if ghost.edible else ghost.mode, band(time))
    note(features, GHOST_LAG, blue_time, clip(((time - features.pill_time) >> 2) + 10, 31), 0)
