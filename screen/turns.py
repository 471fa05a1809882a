"""Counts the turns that an agent means to take, and those that she misses, whatever the source.

A turn is intended when the joystick asks for a side corridor at the next cell, and still does as she reaches
that cell in the state that the agent is given. It is missed when she is then observed going straight past.
"""

from dataclasses import dataclass
from typing import NamedTuple

from ..game.direction import PARTS, is_horizontal, opposite
from ..game.game_state import GameState, Point
from ..game.state import Phase
from .key_delay import SURE, offset

WAIT = 60  # frames in which she must be seen to turn or to pass; if neither, the agent thought better of it
REACH = 30  # pixels from the junction within which a found tells


class Turn(NamedTuple):
    junction: Point
    heading: int
    way: int


@dataclass
class _Watch:
    waited: int = 0
    sign: bool | None = None  # whether the last observation had her past the junction, if it told at all


class Turns:
    def __init__(self) -> None:
        self.intended = self.missed = 0
        self._asked: Turn | None = None
        self._watched: dict[Turn, _Watch] = {}

    def watch(self, seen: GameState, given: GameState, stick: int, frames: int = 1) -> None:
        """Take in a decision: what was observed, `frames` after the last time, and what the agent was given."""
        if seen.phase not in (Phase.PLAY, Phase.EATING):
            self._asked, self._watched = None, {}
            return
        ahead, heading, asked = _cell_ahead(given), int(given.heading), self._asked
        arrived = asked and (ahead, heading) != asked[:2] and heading != opposite(asked.heading)
        if asked and arrived:
            self._watched.setdefault(asked, _Watch())
        self._asked = _turn_asked(given, ahead, stick)
        for turn, watch in list(self._watched.items()):
            missed = _verdict(turn, watch, seen)
            watch.waited += frames
            if missed is not None:
                self.intended += 1
                self.missed += missed
            if missed is not None or watch.waited > WAIT:
                del self._watched[turn]


def _cell_ahead(state: GameState) -> Point | None:
    maze, (x, y) = state.layout, state.pacman
    cell = maze.ahead[y, x, state.heading]
    return (int(maze.cell_x[cell]), int(maze.cell_y[cell])) if cell >= 0 else None


def _turn_asked(state: GameState, junction: Point | None, stick: int) -> Turn | None:
    heading = int(state.heading)
    if junction and opposite(heading) not in PARTS[stick]:
        exits = state.layout.exits[junction[1], junction[0]]
        for way in map(int, PARTS[stick]):
            if is_horizontal(way) != is_horizontal(heading) and exits >> way & 1:
                return Turn(junction, heading, way)
    return None


def _verdict(turn: Turn, watch: _Watch, seen: GameState) -> bool | None:
    """Whether she has missed the turn, once that is sure. A pixel or two may be misread, but not twice running."""
    before, watch.sign = watch.sign, None
    for missed, heading in ((True, turn.heading), (False, turn.way)):
        along, aside = offset(seen.pacman, turn.junction, heading)
        if seen.heading == heading and 0 < along < REACH and not aside:
            watch.sign = missed
            return missed if along >= SURE or before == missed else None
    return None
