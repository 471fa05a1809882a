"""`TurnCounter`: counts the turns that an agent means to take, and those that it misses, whatever the source.

A turn is intended when the joystick asks for a side corridor at the next cell, and still does as Ms. Pac-Man reaches
that cell in the state that the agent is given. It is missed when she is then observed going straight past.
"""

from typing import NamedTuple

from ..game.direction import Direction, allows, is_horizontal, opposite
from ..game.game_state import GameState, Point
from ..game.platforms import platform_named
from ..game.state import Phase
from ..perception.tracker.key_delay import SURE_PIXELS, offset

LONGEST_WAIT = 60  # frames in which she must be seen to turn or to pass; if neither, the agent changed its mind
REACH = 30  # pixels from the junction, within which her position tells which way she went


class Turn(NamedTuple):
    junction: Point
    heading: int
    way: int


class TurnCounter:
    def __init__(self, game: str) -> None:
        self.intended = 0
        self.missed = 0
        self._platform = platform_named(game)
        self._asked: Turn | None = None
        self._waited: dict[Turn, int] = {}  # frames since she reached the junction, for each turn yet to be judged
        self._seemed_missed: dict[Turn, bool] = {}  # for those of which the last observation told

    def watch(self, seen: GameState, given: GameState, stick: int, frames: int = 1) -> None:
        """Take in a decision: what was observed, `frames` after the last time, and what the agent was given."""
        before, self._seemed_missed = self._seemed_missed, {}
        if seen.phase not in (Phase.PLAY, Phase.EATING):
            self._asked, self._waited = None, {}
            return
        if asked := self._asked:
            approaching = given.heading == asked.heading and _cell_ahead(given) == asked.junction
            if not approaching and given.heading != opposite(asked.heading):
                self._waited.setdefault(asked, 0)
        self._asked = _turn_asked(given, self._platform.directions_in(stick))
        for turn in list(self._waited):
            self._waited[turn] += frames
            along, aside = offset(seen.pacman, turn.junction, seen.heading)
            tells = seen.heading in (turn.heading, turn.way) and not aside and 0 < along < REACH
            missed = seen.heading == turn.heading
            # A pixel or two may be misread, but not twice running.
            is_sure = bool(tells and (along >= SURE_PIXELS or missed == before.get(turn)))
            self.intended += is_sure
            self.missed += is_sure and missed
            if is_sure or self._waited[turn] > LONGEST_WAIT:
                del self._waited[turn]
            elif tells:
                self._seemed_missed[turn] = missed


def _cell_ahead(state: GameState) -> Point | None:
    maze = state.layout
    x, y = state.pacman
    cell = maze.ahead[y, x, state.heading]
    return (int(maze.cell_x[cell]), int(maze.cell_y[cell])) if cell >= 0 else None


def _turn_asked(state: GameState, asked: list[Direction]) -> Turn | None:
    heading = int(state.heading)
    junction = _cell_ahead(state)
    if not junction or opposite(heading) in asked:
        return None
    x, y = junction
    exits = int(state.layout.exits[y, x])
    for way in map(int, asked):
        if is_horizontal(way) != is_horizontal(heading) and allows(exits, way):
            return Turn(junction, heading, way)
    return None
