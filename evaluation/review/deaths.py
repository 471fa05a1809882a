"""Each death in a replay: its cause, and how to escape it."""

import math
from collections.abc import Iterator
from enum import StrEnum
from itertools import pairwise
from typing import Any, NamedTuple

from ...game.direction import PARTS, STEPS, Direction, opposite
from ...game.game_state import GameState, GhostState, Point
from ...game.state import Mode, Phase, Rates
from ...game.world import FRAME_RATE
from ...perception.tracker import Tracker
from ...play.emulators.replay import Moment, Replay
from .escapes import LONGEST_LEAD, SHORTEST_LEAD, Escape, EscapeFinder

# In frames.
CONFIRMED_AFTER = 20  # a death must still show after this long, since a screen can be misread
SEEN_LATE_BY = range(48, 62)  # how late a screen may show a death
MOMENT = 12  # over which Ms. Pac-Man's last motion is judged
STOOD_FOR = 30  # the least time for standing still to be a cause by itself
LATE_BY = 20  # the most by which a key can miss a turn and still have been meant for it
LEAST_PRESS = 4  # a shorter press of a key is taken for a slip
LED_TO_IT = 30  # a late key is not blamed if it was due longer than this before her last chance
TOO_LATE_TO_TURN_BACK = 30  # a reversal this soon before the death counts as a late key
NO_WAY_OUT_FOR = 50  # the least time without an escape that makes a trap
TURNS_WITHIN = 120  # a turn counts as missed only this soon before the death
MISLED_FOR = 60  # a misread ghost is blamed only this soon before the death

DITHER = 5  # pixels within which going to and fro counts as standing still
TOUCHING = 7  # pixels, as read from a screen
HEMMED_IN_WITHIN = 60  # frames of her travel, at which a second ghost bars the other way
JUMP = range(17, 100)  # pixels between readings: more than a ghost's steps, and less than a trip through the tunnel


class Cause(StrEnum):
    STOOD_STILL = "stood still"
    WALKED_INTO_GHOST = "walked into a ghost"
    BLUE_GHOST_TURNED_BACK = "blue ghost turned back"
    REVIVED_GHOST = "revived ghost"
    MISSED_TURN = "missed turn"
    LATE_KEY = "late key"
    TRAPPED = "trapped"
    MISREAD_GHOST = "misread ghost"


WHAT_HAPPENED = {
    Cause.STOOD_STILL: "You stood still, and {ghost} caught you.",
    Cause.WALKED_INTO_GHOST: "You walked into {ghost}.",
    Cause.BLUE_GHOST_TURNED_BACK: "The pill ran out, and {ghost} turned back from blue beside you.",
    Cause.REVIVED_GHOST: "You were surprised by {ghost}.",
    Cause.MISSED_TURN: "You missed your way out, and {ghost} caught you.",
    Cause.LATE_KEY: "You steered {way} too late, and {ghost} caught you.",
    Cause.TRAPPED: "You were trapped, and {ghost} caught you.",
    Cause.MISREAD_GHOST: "A ghost was not where it seemed to be, and {ghost} caught you.",
}


class Death(NamedTuple):
    frame: int
    level: int
    ghost: str
    cause: Cause
    escape: Escape | None
    last_chance: int  # the last escape's frame, or else the first at which one was sought
    revived: bool  # the ghost had been eaten, and had come back

    @property
    def retry_from(self) -> int:
        return self.escape.frame if self.escape else self.last_chance

    def as_dict(self) -> dict[str, Any]:
        better = self.escape and self.escape.way.name.lower()
        return {name: getattr(self, name) for name in ("frame", "level", "ghost", "cause")} | {
            "escape": self.escape and self.escape.as_dict(),
            "trapped_from": self.last_chance + 1,
            "better": better,
            "turn": better if self.cause in (Cause.MISSED_TURN, Cause.LATE_KEY) else None,
        }

    def explanation(self) -> str:
        escape = self.escape
        happened = WHAT_HAPPENED[self.cause].format(ghost=self.ghost, way=escape and escape.way.name.lower())
        if self.revived:
            happened += " You had eaten it, but it came back from the pen no longer blue."
        if not escape:
            return f"{happened} No escape was found in the {(self.frame - self.last_chance) / FRAME_RATE:.0f} s before."
        *first, last = escape.moves
        keys = [f"{way.name.lower()} for {frames / FRAME_RATE:.1f} s" for way, frames in first] + [last[0].name.lower()]
        lead = (self.frame - escape.frame) / FRAME_RATE
        return f"{happened} To escape, {lead:.1f} s earlier steer {', then '.join(keys)}."


def deaths_in(replay: Replay) -> list[Death]:
    """Return the replay's deaths, without any that the loading of a saved state undid."""
    rates = _rates_in(replay)
    deaths = []
    for frame in list(replay.moments[Moment.DEATH]):
        replay.seek(frame + CONFIRMED_AFTER)
        if replay.state.phase != Phase.PLAY and not was_undone(replay, frame, CONFIRMED_AFTER):
            deaths.append(_Inquest(replay, _true_start(replay, frame), rates).verdict())
    return deaths


def _rates_in(replay: Replay) -> Rates:
    """Play the whole replay, and return how often it departs from the rules. An escape must work at those rates."""
    tracker = Tracker()
    replay.seek(0)
    while True:
        state = replay.observe()
        tracker.learn(state, delay=0, frames=1)
        if replay.ending(state):
            return state.game.rates
        replay.hold(Direction.NONE)
        tracker.sent(replay.state.heading)  # which stands for the keys, since a video doesn't show them


def _true_start(replay: Replay, seen: int) -> int:
    """Return the frame at which Ms. Pac-Man was caught. On a screen that may show a second late, as the ghosts go."""
    if replay.recording.protocol.source == "screen":
        replay.seek(seen)
        place = replay.state.pacman
        for frame in range(max(seen - SEEN_LATE_BY.stop, 1), seen - SEEN_LATE_BY.start):
            replay.seek(frame)
            touched = any(_is_hostile(ghost) and _gap(ghost, place) <= TOUCHING for ghost in replay.state.ghosts)
            if touched and math.dist(replay.state.pacman, place) <= 2:
                return frame
    return seen


def was_undone(replay: Replay, frame: int, margin: int = 0) -> bool:
    return any(first - margin <= frame <= last + margin for first, last in replay.recording.protocol.jumps)


class _Inquest:
    """An inquiry into the last seconds of one life."""

    def __init__(self, replay: Replay, death: int, rates: Rates) -> None:
        self._death = death
        self._misread = replay.recording.misread
        self._states: dict[int, GameState] = {}  # by the frames played, up to the last before the death
        self._sticks: dict[int, Direction] = {}  # in the frame that led to each
        loaded = [last for _, last in replay.recording.protocol.jumps if last < death]
        for frame in range(max(death - LONGEST_LEAD, *loaded, 0), death):
            replay.seek(frame)
            if replay.state.phase not in (Phase.PLAY, Phase.EATING) and frame < death - FRAME_RATE:
                self._states.clear()  # her life had not begun
            self._states[frame] = replay.state.copy()
            self._states[frame].game.rates = rates
            self._sticks[frame] = replay.stick
        self._last = self._states[death - 1]
        ghosts = self._last.ghosts
        self._killer = min(ghosts, key=lambda ghost: (ghost.mode >= Mode.EYES, _gap(ghost, self._last.pacman))).name
        self._finder = EscapeFinder(replay, death, self._states)

    def verdict(self) -> Death:
        latest = self._finder.latest()
        last_chance = latest.frame if latest else min(self._states)
        cause, escape = self._cause(latest, last_chance)
        revived = self._was_revived()
        return Death(self._death, self._last.level, self._killer, cause, escape or latest, last_chance, revived)

    def _cause(self, latest: Escape | None, last_chance: int) -> tuple[Cause, Escape | None]:
        """Return the first cause that fits, with its own escape if it has one."""
        if surprise := self._surprise():
            return surprise, None
        stood_for = self._frames_stood()
        long_doomed = self._death - last_chance > NO_WAY_OUT_FOR and not self._finder.any_within(NO_WAY_OUT_FOR)
        # One who stops because she is cornered has not died of standing still.
        could_leave = self._death - stood_for <= last_chance + (-STOOD_FOR if long_doomed else MOMENT)
        if stood_for >= STOOD_FOR and could_leave:
            return Cause.STOOD_STILL, None
        for way, due in self._late_keys():
            if due >= last_chance - LED_TO_IT and (escape := self._finder.by_way(way, due)):
                return Cause.LATE_KEY, escape
        if long_doomed and self._is_hemmed_in():
            return Cause.TRAPPED, None
        walked_into = stood_for < MOMENT and self._was_nearing_killer()
        if walked_into and not long_doomed:
            return Cause.WALKED_INTO_GHOST, None
        for way, frame in self._turns_passed():
            if escape := self._finder.by_way(way, frame):
                return Cause.MISSED_TURN, escape
        if long_doomed or not latest:
            return Cause.TRAPPED, None
        return Cause.STOOD_STILL if stood_for >= MOMENT else Cause.MISSED_TURN, None

    def _within(self, frames: int) -> list[int]:
        """Return the frames of this life that are at most `frames` before the death."""
        return [frame for frame in self._states if frame >= self._death - frames]

    def _killer_within(self, frames: int) -> list[GhostState]:
        states = (self._states[frame] for frame in self._within(frames))
        return [ghost for state in states for ghost in state.ghosts if ghost.name == self._killer]

    def _surprise(self) -> Cause | None:
        """Return the way in which the ghost that caught her was not what it seemed, if there is one."""
        lately = self._killer_within(FRAME_RATE)
        jumped = any(_gap(before, (after.x, after.y)) in JUMP for before, after in pairwise(lately))
        if jumped or any(frame in self._misread for frame in self._within(MISLED_FOR)):
            return Cause.MISREAD_GHOST
        if self._was_revived():
            had_just_come_out = any(ghost.mode >= Mode.PEN for ghost in self._killer_within(SHORTEST_LEAD))
            return Cause.REVIVED_GHOST if had_just_come_out or not self._was_nearing_killer() else None
        return Cause.BLUE_GHOST_TURNED_BACK if any(ghost.edible for ghost in lately) else None

    def _was_revived(self) -> bool:
        """Tell whether the killer had been eaten, and left the pen within the last second or while the pill lasted."""
        was_eaten = any(ghost.mode >= Mode.EYES for ghost in self._killer_within(LONGEST_LEAD))
        came_out = any(ghost.mode >= Mode.PEN for ghost in self._killer_within(FRAME_RATE))
        return (was_eaten and came_out) or (self._last.blue_frames > 0 and not self._killer_within(1)[0].edible)

    def _frames_stood(self) -> int:
        """Return for how long she stood or dithered in one place, until a moment before the death or later."""

        def stay(end: int, leeway: int) -> int:
            place = self._states[end].pacman
            start = end
            while start - 1 in self._states and math.dist(self._states[start - 1].pacman, place) <= leeway:
                start -= 1
            return self._death - start if end - start >= (STOOD_FOR if leeway else LEAST_PRESS) else 0

        return max(stay(end, leeway) for end in self._within(MOMENT) for leeway in (0, DITHER))

    def _was_nearing_killer(self) -> bool:
        """Tell whether her own last steps took her towards the place from which the killer came."""
        start = self._states[self._within(MOMENT)[0]].pacman
        ghost = self._killer_within(MOMENT)[0]
        return _gap(ghost, self._last.pacman) < _gap(ghost, start) and not self._was_followed()

    def _was_followed(self) -> bool:
        ghost = self._killer_within(1)[-1]
        (x, y), (across, down) = self._last.pacman, STEPS[self._last.heading]
        return ghost.heading == self._last.heading and (ghost.x - x) * across + (ghost.y - y) * down < 0

    def _is_hemmed_in(self) -> bool:
        """Tell whether, half a second before the end, every way out led nearer to a hostile ghost."""
        state = self._states[self._within(FRAME_RATE // 2)[0]]
        graph = state.graph
        here = graph.cell(*state.pacman)
        hostile = [graph.cell(ghost.x, ghost.y) for ghost in state.ghosts if _is_hostile(ghost)]
        near = [cell for cell in hostile if graph.distances[here, cell] <= HEMMED_IN_WITHIN]
        ways = graph.neighbours(here).values()
        return all(any(graph.distances[way, cell] < graph.distances[here, cell] for cell in near) for way in ways)

    def _turns_passed(self) -> Iterator[tuple[Direction, int]]:
        """Yield each way that she could have turned and didn't, with the frame before it came up, latest first."""
        frames = self._within(TURNS_WITHIN)
        graph = self._last.graph
        cells = {frame: graph.cell(*self._states[frame].pacman) for frame in frames}
        arrivals = [frame for frame in frames[1:] if cells[frame] != cells[frame - 1]]
        for arrival, leaving in reversed(list(pairwise([*arrivals, self._death - 1]))):
            used = (cells[arrival - 1], cells[leaving])
            for way, neighbour in graph.neighbours(cells[arrival]).items():
                if neighbour not in used and way != self._states[arrival].heading:
                    yield way, arrival

    def _late_keys(self) -> Iterator[tuple[Direction, int]]:
        """Yield each key that came just too late, with the frame by which it was due."""
        for way, arrival in self._turns_passed():
            after = range(arrival, self._death)
            went_straight_on = len({self._states[frame].heading for frame in after[:MOMENT]}) == 1
            held = [frame for frame in after if way in PARTS[self._sticks[frame]]]
            was_meant = len(held) >= LEAST_PRESS and held[0] <= arrival + LATE_BY
            # A key that turned her further on was meant for that turn.
            if went_straight_on and was_meant and all(self._states[frame].heading != way for frame in after):
                yield way, arrival
        for before, frame in pairwise(self._within(TOO_LATE_TO_TURN_BACK)):
            was, now = self._states[before], self._states[frame]
            (x, y), (across, down) = was.pacman, STEPS[was.heading]
            ghost = self._killer_within(self._death - before)[0]
            if now.heading == opposite(was.heading) and (ghost.x - x) * across + (ghost.y - y) * down > 0:
                yield now.heading, frame - MOMENT


def _is_hostile(ghost: GhostState) -> bool:
    return not ghost.edible and ghost.mode not in (Mode.PEN, Mode.EYES, Mode.ENTERING)


def _gap(ghost: GhostState, point: Point) -> int:
    return abs(ghost.x - point[0]) + abs(ghost.y - point[1])
