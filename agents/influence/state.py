"""The influence agent's parameters, by layer, and its working memory. Times are frames; values are dots."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Annotated

import numpy as np

from ...game.maze import MAX_CELLS
from ...support.record import Array, Float, Int8, Int32, Record
from ..influence_map import InfluenceMap
from ..parameters import tunable


class Layer(IntEnum):
    DOTS = 0
    PILLS = 1
    PREY = 2
    FRUIT = 3
    DANGER = 4
    ESCAPE = 5
    SCENT = 6


LAYERS = len(Layer)
SUMMED_LAYERS = Layer.ESCAPE.value  # those before it are summed along a route, and the rest are read at one cell
MOMENTUM, USER_LAYER = LAYERS, LAYERS + 1  # the causes on her map are the layers, and then these


class RouteTree(Record):
    """The safe routes that start one way. Each cell ends one, and the arrays are by that cell."""

    queue: Annotated[Array, np.int16, MAX_CELLS]
    parent: Annotated[Array, np.int16, MAX_CELLS]
    time: Annotated[Array, np.float64, MAX_CELLS]
    gain: Annotated[Array, np.float64, MAX_CELLS]  # the summed layers
    best_scent: Annotated[Array, np.float64, MAX_CELLS]  # the strongest on the way
    pill_time: Annotated[Array, np.float64, MAX_CELLS]  # that pills on the way add to her escape
    turn: Annotated[Array, np.int8, MAX_CELLS]  # how the route leaves its first cell


class BestRoute(Record):
    first_time: Float  # to its first cell
    turn: Int8  # how it leaves that cell
    escape_time: Float  # for which its end stays free of ghosts


class InfluenceState(Record):
    horizon: Float = tunable(40, 5, 200, "Travel time at which anything counts half")
    momentum: Float = tunable(0.5, 0, 6, "Bonus for not turning back, against oscillation")
    resolve: Float = tunable(15, 5, 60, "Further bonus just after turning back, against oscillation")
    patience: Float = tunable(300, 50, 1500, "Time without a dot that doubles the dots' pull, against stalling")

    dot_stray: Float = tunable(1, 0, 8, "Dots: extra worth of one at the end of a run, to leave no strays")

    pill_weight: Float = tunable(10, 0, 60, "Pills: worth of each ghost gathered at one")
    pill_range: Float = tunable(80, 15, 250, "Pills: distance at which a ghost counts as half gathered")
    pill_crowd: Float = tunable(2, 0, 4, "Pills: ghosts to gather before one pulls rather than pushes")

    prey_weight: Float = tunable(30, 0, 150, "Prey: worth of a blue ghost, times those eaten so far plus one")
    prey_flight: Float = tunable(1.5, 1, 3, "Prey: how much longer than its distance a fleeing ghost takes to catch")
    prey_margin: Float = tunable(10, -20, 60, "Prey: blue time that must be left at the catch")

    fruit_weight: Float = tunable(20, 0, 120, "Fruit: worth of one of 1,000 points")

    danger_margin: Float = tunable(4, 0, 25, "Danger: least lead over the ghosts for a cell to be safe")
    danger_weight: Float = tunable(3, 0, 30, "Danger: cost of a cell with no lead to spare")
    danger_range: Float = tunable(10, 1, 60, "Danger: spare lead at which that cost halves")
    danger_idle: Float = tunable(1, 1, 2.5, "Danger: how much slower a ghost that isn't chasing spreads")

    escape_weight: Float = tunable(400, 0, 1500, "Escape: cost of a route that ends where a ghost already is")
    escape_time: Float = tunable(30, 5, 100, "Escape: time free of ghosts at which that cost falls to a third")
    escape_pill: Float = tunable(60, 0, 200, "Escape: time that a pill on the route adds")

    scent_weight: Float = tunable(0.15, 0, 0.6, "Scent: cost of each frame between a route and the nearest food")
    scent_haste: Float = tunable(0.5, 0, 1, "Scent: share of that cost for each frame along the route")
    scent_lure: Float = tunable(0.03, 0, 0.2, "Scent: the same cost for the nearest pill, for each chasing ghost")

    clock: Int32  # at the last decision
    frames_held: Int32  # between the last two
    dots_left: Int32
    frames_since_dot: Float
    heading: Int32
    frames_since_reversal: Float

    arrival: Annotated[Array, np.float64, MAX_CELLS]  # of the first hostile ghost
    to_food: Annotated[Array, np.float32, MAX_CELLS]
    to_pill: Annotated[Array, np.float32, MAX_CELLS]
    layers: Annotated[Array, np.float64, LAYERS, MAX_CELLS]
    tree: RouteTree
    best_routes: Annotated[Sequence[BestRoute], BestRoute, 4]  # by the way that they start
    map: InfluenceMap
