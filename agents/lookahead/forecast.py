"""Each ghost's prediction error: a forecast by the rules runs beside the real game, and is checked twice a second."""

from collections.abc import Sequence
from typing import Annotated

from ...game.maze import MAX_PIXELS, NO_CELL, Maze
from ...game.state import Game, Ghost, Mode, Phase
from ...game.world import GHOST_COUNT, World
from ...support.kernel import inlined, kernel
from ...support.record import Float, Int32, Record
from .moves import hold

FORECAST_FRAMES = 32
NEAR_MISS = 4  # pixels: up to this, a miss is a matter of speed or of reading
FASTEST = 1.5  # pixels a frame, which no ghost reaches
ROUTE_SLACK = 20  # pixels, since routes are timed between cells

# The share of misses starts at a prior, as if from a few forecasts, and comes to rest on the latest ones.
PRIOR_ERROR = 0.1
PRIOR_FORECASTS = 8
MEMORY = 120  # forecasts


class PredictionError(Record):
    """Shares of one ghost's recent forecasts."""

    missed: Float  # it went another way, or stopped
    drifted: Float  # it was not on the very pixel
    turned_back: Float  # it was where it could only be by doing so
    count: Int32


class Forecast(Record):
    errors: Annotated[Sequence[PredictionError], PredictionError, GHOST_COUNT]
    start: Game
    predicted: Game
    age: Int32  # frames


@inlined
def prediction_error(forecast: Forecast, index: int) -> float:
    """The share of a ghost's forecasts that miss. Ghosts tend to be alike, so it is at least the team's."""
    team = 0.0
    for other in range(GHOST_COUNT):
        team += forecast.errors[other].missed / GHOST_COUNT
    return max(forecast.errors[index].missed, team)


@kernel
def follow_ghosts(forecast: Forecast, game: Game, world: World, stick: int, held: int) -> None:
    """Advance the forecast by `held` frames with the joystick at `stick`. When it is due, check it and start anew."""
    for index in range(GHOST_COUNT):
        if forecast.errors[index].count == 0:
            forecast.errors[index].missed = PRIOR_ERROR
            forecast.errors[index].count = PRIOR_FORECASTS
    if held <= FORECAST_FRAMES and game.phase == forecast.predicted.phase == Phase.PLAY:
        hold(forecast.predicted, world, stick, held)
        forecast.predicted.pacman = game.pacman  # only the ghosts are being checked
        forecast.age += held
        if forecast.predicted.phase == Phase.PLAY and game.ghosts_eaten == forecast.start.ghosts_eaten:
            if forecast.age < FORECAST_FRAMES:
                return
            for index in range(game.ghost_count):
                _check(forecast, game, world.mazes[game.maze], index)
    forecast.start = game
    forecast.predicted = game
    forecast.age = 0


@inlined
def _check(forecast: Forecast, game: Game, maze: Maze, index: int) -> None:
    ghost = game.ghosts[index]
    was = forecast.start.ghosts[index]
    predicted = forecast.predicted.ghosts[index]
    if not (_is_foreseeable(was) and _is_foreseeable(predicted) and _is_foreseeable(ghost)):
        return
    across = abs(ghost.x - predicted.x)
    miss = min(across, MAX_PIXELS - across) + abs(ghost.y - predicted.y)
    ahead = maze.ahead[was.y, was.x, was.heading]
    cell = maze.cell_at[ghost.y, ghost.x]
    moved = ahead != NO_CELL and cell != NO_CELL and cell != maze.cell_at[was.y, was.x]
    farthest = FASTEST * forecast.age + ROUTE_SLACK
    turned_back = moved and miss > NEAR_MISS and maze.onward[ahead, was.heading, cell] > farthest

    error = forecast.errors[index]
    error.count = min(error.count + 1, MEMORY)
    error.missed += ((miss > NEAR_MISS) - error.missed) / error.count
    error.drifted += ((miss > 0) - error.drifted) / error.count
    error.turned_back += (turned_back - error.turned_back) / error.count


@inlined
def _is_foreseeable(ghost: Ghost) -> bool:
    """By the rules, any other turns at random."""
    return (ghost.mode == Mode.CHASE or ghost.mode == Mode.SCATTER) and not ghost.edible
