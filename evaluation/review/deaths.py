"""Each death in a replay: her last chance to escape it, and why she didn't."""

from collections.abc import Container, Mapping
from enum import StrEnum
from itertools import pairwise
from typing import Any, NamedTuple

from ...game.direction import PARTS, Direction
from ...game.game_state import GameState
from ...game.state import Phase
from ...play.emulators.replay import Moment, Replay
from .escapes import safe_turn, safe_way
from .stretch import Still, stretch_of

# All in frames.
LONGEST_TRAP = 360
OUTLIVED_BY = 90  # an escape must outlast the death by so much
COARSE_STEP = 8
LATE = 20  # a key that comes so soon after the last chance was meant for it
PASSED_FOR = 30  # a turn that she passed so soon before her last chance was missed
PASSED_BY = 4  # if she keeps her heading for so long after it
MISLED_FOR = 30  # by a misreading
CONFIRMED_AFTER = 20  # from a screen, a death can be seen that never was

JUMP = range(9, 100)  # pixels in a frame: more than any ghost's step, and less than a trip through the tunnel


class Cause(StrEnum):
    TRAPPED = "trapped"
    MISSED_TURN = "missed turn"
    LATE_KEY = "late key"
    MISREAD_GHOST = "misread ghost"


class Death(NamedTuple):
    frame: int
    level: int
    ghost: str
    cause: Cause
    trapped_from: int  # the first frame from which no way was safe
    better: Direction | None  # the way that was safe until then, if one was found
    turn: Direction | None  # a safe one, that she went past just before

    @property
    def last_chance(self) -> int:
        return max(self.trapped_from - 1, 0)

    def as_dict(self) -> dict[str, Any]:
        ways = {"better": self.better, "turn": self.turn}
        return self._asdict() | {name: None if way is None else way.name.lower() for name, way in ways.items()}

    def explanation(self) -> str:
        trapped = f"No way was safe from frame {self.trapped_from:,}."
        if self.better is None:
            return trapped
        way = self.better.name.lower()
        turn = way if self.turn is None else self.turn.name.lower()
        return {
            Cause.TRAPPED: f"{trapped} Until then, going {way} would have saved her.",
            Cause.MISSED_TURN: f"She missed a turn {turn}, which would have saved her. {trapped}",
            Cause.LATE_KEY: f"Going {turn} would have saved her, but that key took effect too late. {trapped}",
            Cause.MISREAD_GHOST: f"A ghost was not where it seemed, or no longer blue. {trapped} She had to go {way}.",
        }[self.cause]


def deaths_in(replay: Replay) -> list[Death]:
    replay.seek(replay.length)
    deaths = []
    for frame in list(replay.moments[Moment.DEATH]):
        stills = stretch_of(replay, frame - LONGEST_TRAP, frame + CONFIRMED_AFTER)
        if stills[max(stills)].state.phase != Phase.PLAY:
            deaths.append(_judge(frame, stills, set(replay.recording.misread)))
    return deaths


def _judge(frame: int, stills: Mapping[int, Still], misread: Container[int]) -> Death:
    killer = _nearest_ghost(stills[frame - 1].state)
    chance, better = _last_chance(frame, stills)
    before = stills[chance].state
    passed_at, turn = _turn_passed(chance, frame, stills)
    wanted = better if turn is None else turn
    afterwards = [stills[each] for each in range(passed_at + 1, min(passed_at + LATE, frame) + 1)]
    lead_up = range(max(chance - MISLED_FOR, min(stills)), frame)
    if any(each in misread for each in lead_up) or _was_deceptive(killer, [stills[each].state for each in lead_up]):
        cause = Cause.MISREAD_GHOST
    elif wanted != before.heading and any(wanted in (*PARTS[each.stick], each.state.heading) for each in afterwards):
        cause = Cause.LATE_KEY
    else:
        cause = Cause.TRAPPED if turn is None else Cause.MISSED_TURN
    return Death(frame, before.level, before.ghosts[killer].name, cause, chance + 1, better, turn)


def _turn_passed(chance: int, death: int, stills: Mapping[int, Still]) -> tuple[int, Direction | None]:
    """The last safe turn on her straight run into the trap, and when she was at it. Without one, the last chance."""
    heading = stills[min(chance + PASSED_BY, death)].state.heading
    for frame in range(chance, max(chance - PASSED_FOR, min(stills)), -1):
        state = stills[frame].state
        if state.heading != heading:
            break
        if (turn := safe_turn(state, death - frame + OUTLIVED_BY)) is not None:
            return frame, turn
    return chance, None


def _last_chance(death: int, stills: Mapping[int, Still]) -> tuple[int, Direction | None]:
    """The last frame after which she had a safe way, and that way."""
    life = [death - 1]
    while life[-1] - 1 in stills and stills[life[-1] - 1].state.phase in (Phase.PLAY, Phase.EATING):
        life.append(life[-1] - 1)

    def way_at(frame: int) -> Direction | None:
        return safe_way(stills[frame].state, death - frame + OUTLIVED_BY)

    for coarse in range(0, len(life), COARSE_STEP):
        if way_at(life[coarse]) is not None:
            ways = ((frame, way_at(frame)) for frame in life[max(coarse - COARSE_STEP + 1, 0) : coarse + 1])
            return next((frame, way) for frame, way in ways if way is not None)
    return life[-1], None


def _nearest_ghost(state: GameState) -> int:
    x, y = state.pacman
    gaps = [abs(ghost.x - x) + abs(ghost.y - y) for ghost in state.ghosts]
    return gaps.index(min(gaps))


def _was_deceptive(index: int, states: list[GameState]) -> bool:
    """Whether this ghost had just been blue, or was seen to jump."""
    seen = [state.ghosts[index] for state in states if state.phase == Phase.PLAY and index < len(state.ghosts)]
    steps = (abs(after.x - before.x) + abs(after.y - before.y) for before, after in pairwise(seen))
    return any(ghost.edible for ghost in seen) or any(step in JUMP for step in steps)
