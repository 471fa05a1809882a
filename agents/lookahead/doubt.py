"""How well the rules foretell each ghost: a forecast runs beside the real game, and is marked every half second."""

from collections.abc import Sequence
from typing import Annotated

from ...game.maze import MAX_PIXELS, NO_CELL, Maze
from ...game.state import Game, Ghost, Mode, Phase
from ...game.world import GHOST_COUNT, World
from ...support.kernel import inlined, kernel
from ...support.record import Float, Int32, Record
from .moves import hold

FORECAST_FRAMES = 32
ASTRAY = 4  # pixels; a smaller miss is a matter of speed or of reading
FASTEST = 1.5  # pixels a frame, which no ghost reaches
# Each share starts at FIRST_DOUBT, as if from FIRST_MARKS forecasts, and comes to rest on the last MEMORY.
FIRST_DOUBT, FIRST_MARKS, MEMORY = 0.1, 8, 120


class Marks(Record):
    """Shares of one ghost's recent forecasts."""

    astray: Float  # it went another way, or stopped
    drifted: Float  # it was not on the very pixel
    turned_back: Float  # it was where it could only be by doing so
    count: Int32


class Doubt(Record):
    ghosts: Annotated[Sequence[Marks], Marks, GHOST_COUNT]
    start: Game  # of the forecast
    forecast: Game
    age: Int32  # frames


@inlined
def astray(doubt: Doubt, index: int) -> float:
    """Ghosts tend to be alike, so each is doubted at least as much as the team is."""
    team = 0.0
    for other in range(GHOST_COUNT):
        team += doubt.ghosts[other].astray / GHOST_COUNT
    return max(doubt.ghosts[index].astray, team)


@kernel
def follow_ghosts(doubt: Doubt, game: Game, world: World, stick: int, held: int) -> None:
    """At each decision, `held` frames after the last, with the joystick at `stick`."""
    for index in range(GHOST_COUNT):
        if doubt.ghosts[index].count == 0:
            doubt.ghosts[index].astray, doubt.ghosts[index].count = FIRST_DOUBT, FIRST_MARKS
    if held <= FORECAST_FRAMES and game.phase == doubt.forecast.phase == Phase.PLAY:
        hold(doubt.forecast, world, stick, held)
        doubt.forecast.pacman = game.pacman  # it is the ghosts that are on trial
        doubt.age += held
        if doubt.forecast.phase == Phase.PLAY and game.ghosts_eaten == doubt.start.ghosts_eaten:
            if doubt.age < FORECAST_FRAMES:
                return
            for index in range(game.ghost_count):
                _mark(doubt, game, world.mazes[game.maze], index)
    doubt.start, doubt.forecast, doubt.age = game, game, 0


@inlined
def _mark(doubt: Doubt, game: Game, maze: Maze, index: int) -> None:
    marks, ghost = doubt.ghosts[index], game.ghosts[index]
    was, due = doubt.start.ghosts[index], doubt.forecast.ghosts[index]
    if not (_is_foreseeable(was) and _is_foreseeable(due) and _is_foreseeable(ghost)):
        return
    across = abs(ghost.x - due.x)
    miss = min(across, MAX_PIXELS - across) + abs(ghost.y - due.y)
    ahead, cell = maze.ahead[was.y, was.x, was.heading], maze.cell_at[ghost.y, ghost.x]
    moved = ahead != NO_CELL and cell != NO_CELL and cell != maze.cell_at[was.y, was.x]
    back = moved and miss > ASTRAY and maze.onward[ahead, was.heading, cell] > FASTEST * doubt.age + 20
    marks.count = min(marks.count + 1, MEMORY)
    marks.astray += ((miss > ASTRAY) - marks.astray) / marks.count
    marks.drifted += ((miss > 0) - marks.drifted) / marks.count
    marks.turned_back += (back - marks.turned_back) / marks.count


@inlined
def _is_foreseeable(ghost: Ghost) -> bool:
    """By the rules, the others turn at random."""
    return (ghost.mode == Mode.CHASE or ghost.mode == Mode.SCATTER) and not ghost.edible
