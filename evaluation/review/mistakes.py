"""The costliest moves. The survey's doubts are tried against the better way, in pairs of playouts with like dice."""

from collections.abc import Iterable, Sequence
from statistics import fmean, stdev
from typing import Any, NamedTuple

from ...game.direction import Direction
from ...game.game_state import GameState
from ...play.emulators.replay import Replay
from ...support.progress import tracked
from .deaths import Death
from .playouts import Playouts
from .stretch import stretch_of
from .survey import Doubt, Survey

# In frames.
BETTER_FOR = 8
PLAYED_FOR = 24
APART = 32  # nearer doubts are about the same move
ONE_MISTAKE = 120  # and so are nearer mistakes, since each playout sees so far


class Round(NamedTuple):
    """Longer games get more entrants, so that a review takes a steady share of the game's time."""

    title: str
    frames_an_entrant: int
    least: int
    most: int
    dice: range

    def places(self, frames: int) -> int:
        return min(max(frames // self.frames_an_entrant, self.least), self.most)


HEATS = Round("Doubts", 250, 3, 80, range(2))
FINAL = Round("Mistakes", 1000, 1, 12, range(2, 10))  # fresh dice, so that luck in the heats adds nothing to a figure
LEAST_LOSS = 50  # points


class Mistake(NamedTuple):
    frame: int  # those played before it
    level: int
    points_lost: int
    error: int  # the standard error of that
    played: Direction
    better: Direction

    def as_dict(self) -> dict[str, Any]:
        return self._asdict() | {"played": self.played.name.lower(), "better": self.better.name.lower()}

    def explanation(self) -> str:
        return (
            f"She went {self.played.name.lower()}. Going {self.better.name.lower()} was better by about "
            f"{self.points_lost:,} points, give or take {self.error:,}."
        )


class _Entrant(NamedTuple):
    frame: int
    state: GameState
    headings: list[Direction]  # hers, from there on
    better: Direction

    def judged(self, playouts: Playouts, dice: range) -> Mistake:
        losses = [
            playouts.worth(self.state, [self.better] * BETTER_FOR, each)
            - playouts.worth(self.state, self.headings, each)
            for each in dice
        ]
        error = stdev(losses) / len(losses) ** 0.5
        played = next(way for way in self.headings if way != self.better)
        return Mistake(self.frame, self.state.level, round(fmean(losses)), round(error), played, self.better)


def mistakes_in(replay: Replay, survey: Survey, deaths: Sequence[Death]) -> list[Mistake]:
    """The costliest first. Those whose loss might well be chance are left out."""
    playouts = Playouts(replay.setup)
    by_regret = sorted(survey.doubts, key=lambda doubt: -doubt.regret)
    doubts = _apart(by_regret, APART, HEATS.places(survey.frames))
    doubts += (Doubt(death.last_chance, 0, death.better) for death in deaths if death.better is not None)
    entrants = {each.frame: each for doubt in sorted(doubts) if (each := _entrant(replay, doubt))}
    mistakes = _play(HEATS, list(entrants.values()), playouts)
    finalists = _apart(mistakes, ONE_MISTAKE, FINAL.places(survey.frames) + len(deaths))
    mistakes = _play(FINAL, [entrants[each.frame] for each in finalists], playouts)
    return [each for each in mistakes if each.points_lost > 2 * each.error]


def _entrant(replay: Replay, doubt: Doubt) -> _Entrant | None:
    here, *later = (still.state for still in stretch_of(replay, doubt.frame, doubt.frame + PLAYED_FOR).values())
    headings = [state.heading for state in later]
    differs = any(way != doubt.better for way in headings)
    return _Entrant(doubt.frame, here, headings, doubt.better) if differs else None


def _play(this: Round, entrants: Sequence[_Entrant], playouts: Playouts) -> list[Mistake]:
    judged = (entrant.judged(playouts, this.dice) for entrant in tracked(entrants, len(entrants), this.title))
    return sorted((each for each in judged if each.points_lost >= LEAST_LOSS), key=lambda each: -each.points_lost)


def _apart(moves: Iterable[Any], gap: int, most: int) -> list[Any]:
    """The first so many, without any that is within `gap` frames of an earlier one."""
    kept = []
    for move in moves:
        if len(kept) < most and all(abs(move.frame - other.frame) > gap for other in kept):
            kept.append(move)
    return kept
