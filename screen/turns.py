"""Counts the turns that an agent means to take, and those that she misses, whatever the source.

A turn is intended when the joystick asks for a side corridor at the next cell, and still does as she reaches
that cell in the state that the agent is given. It is missed when she is then observed going straight past.
"""

from dataclasses import dataclass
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


@dataclass
class _Evidence:
    """On a turn whose junction she has reached."""

    waited: int = 0
    seemed_missed: bool | None = None  # in the last observation; None if that didn't tell


class TurnCounter:
    def __init__(self, game: str) -> None:
        self.intended = 0
        self.missed = 0
        self._platform = platform_named(game)
        self._asked: Turn | None = None
        self._undecided: dict[Turn, _Evidence] = {}

    def watch(self, seen: GameState, given: GameState, stick: int, frames: int = 1) -> None:
        """Takes in a decision: what was observed, `frames` after the last time, and what the agent was given."""
        if seen.phase not in (Phase.PLAY, Phase.EATING):
            self._asked = None
            self._undecided = {}
            return
        if self._asked and _has_reached(self._asked, given):
            self._undecided.setdefault(self._asked, _Evidence())
        self._asked = _turn_asked(given, self._platform.directions_in(stick))
        for turn, evidence in list(self._undecided.items()):
            missed = _was_missed(turn, evidence, seen)
            evidence.waited += frames
            if missed is not None:
                self.intended += 1
                self.missed += missed
            if missed is not None or evidence.waited > LONGEST_WAIT:
                del self._undecided[turn]


def _cell_ahead(state: GameState) -> Point | None:
    maze = state.layout
    x, y = state.pacman
    cell = maze.ahead[y, x, state.heading]
    return (int(maze.cell_x[cell]), int(maze.cell_y[cell])) if cell >= 0 else None


def _has_reached(turn: Turn, state: GameState) -> bool:
    """Whether she is no longer approaching its junction, other than by turning back."""
    approaching = state.heading == turn.heading and _cell_ahead(state) == turn.junction
    return not approaching and state.heading != opposite(turn.heading)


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


def _was_missed(turn: Turn, evidence: _Evidence, seen: GameState) -> bool | None:
    """None until it is sure. A pixel or two may be misread, but not twice running."""
    seemed_missed = evidence.seemed_missed
    evidence.seemed_missed = None
    along, aside = offset(seen.pacman, turn.junction, seen.heading)
    if seen.heading not in (turn.heading, turn.way) or aside or not 0 < along < REACH:
        return None
    missed = seen.heading == turn.heading
    evidence.seemed_missed = missed
    return missed if along >= SURE_PIXELS or missed == seemed_missed else None
