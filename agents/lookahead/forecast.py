"""Each ghost's prediction error: a forecast by the rules runs beside the real game, and is checked twice a second."""

from collections.abc import Sequence
from typing import Annotated

from ...game.maze import MAX_PIXELS
from ...game.state import Game, Ghost, Mode, Phase
from ...game.world import GHOST_COUNT, World
from ...support.kernel import inlined, kernel
from ...support.record import Float, Int32, Record
from .moves import hold

FORECAST_FRAMES = 32
NEAR_MISS = 4  # pixels: up to this, a miss is a matter of speed or of reading
ERROR_BOUNDS = (0.005, 0.015, 0.03, 0.06, 0.12, 0.24)  # between the bands that the network tells apart

# The share of misses starts at a prior, as if from a few forecasts, and comes to rest on the latest ones.
PRIOR_ERROR = 0.1
PRIOR_FORECASTS = 8
MEMORY = 120  # forecasts


class PredictionError(Record):
    """Shares of one ghost's recent forecasts."""

    missed: Float  # it went another way, or stopped
    drifted: Float  # it was not on the very pixel
    count: Int32


class Forecast(Record):
    errors: Annotated[Sequence[PredictionError], PredictionError, GHOST_COUNT]
    start: Game
    predicted: Game
    age: Int32  # frames


@inlined
def team_error(forecast: Forecast) -> float:
    """The share of all forecasts that miss."""
    error = 0.0
    for index in range(GHOST_COUNT):
        error += forecast.errors[index].missed / GHOST_COUNT
    return error


@inlined
def prediction_error(forecast: Forecast, index: int) -> float:
    """The share of a ghost's forecasts that miss. Ghosts tend to be alike, so it is at least the team's."""
    return max(forecast.errors[index].missed, team_error(forecast))


@inlined
def error_band(forecast: Forecast) -> int:
    band = 0
    for bound in ERROR_BOUNDS:
        band += team_error(forecast) > bound
    return band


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
                _check(forecast, game, index)
    forecast.start = game
    forecast.predicted = game
    forecast.age = 0


@inlined
def _check(forecast: Forecast, game: Game, index: int) -> None:
    ghost = game.ghosts[index]
    was = forecast.start.ghosts[index]
    predicted = forecast.predicted.ghosts[index]
    if not (_is_foreseeable(was) and _is_foreseeable(predicted) and _is_foreseeable(ghost)):
        return
    across = abs(ghost.x - predicted.x)
    miss = min(across, MAX_PIXELS - across) + abs(ghost.y - predicted.y)

    error = forecast.errors[index]
    error.count = min(error.count + 1, MEMORY)
    error.missed += ((miss > NEAR_MISS) - error.missed) / error.count
    error.drifted += ((miss > 0) - error.drifted) / error.count


@inlined
def _is_foreseeable(ghost: Ghost) -> bool:
    """By the rules, any other turns at random."""
    return (ghost.mode == Mode.CHASE or ghost.mode == Mode.SCATTER) and not ghost.edible
