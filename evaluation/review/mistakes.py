"""A game's costliest moves: the agent notes where it would have differed, and pairs of playouts test each doubt."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from statistics import fmean, stdev
from typing import Any, NamedTuple

import numpy as np

from ...game.direction import Direction
from ...game.game_state import GameState
from ...game.state import Phase
from ...game.world import FRAME_RATE
from ...play.emulators.replay import Replay
from ...play.emulators.simulator import Simulator
from ...play.player import Player
from ...simulator import step
from ...support.progress import progress, tracked
from .deaths import Death, was_undone
from .escapes import lifetimes

QUICK = {"strength": 0.2}  # the agent's parameters: many playouts tell more than a few better ones
SAMPLE_EVERY = 15  # frames
GRACE = 4  # frames within which a way counts as taken
DANGER_FRAMES = 2 * FRAME_RATE
NO_PLANS = np.empty((64, 0), np.int64)  # one for each future, in which Ms. Pac-Man wanders

# In frames.
BETTER_FOR = 8  # for which a playout holds the better way
PLAYED_FOR = 24  # for which its twin repeats what was really played
HORIZON = 8 * FRAME_RATE  # the length of a playout
SHOWN_FOR = 3 * FRAME_RATE  # the part of the better playout that the page shows
APART = 32  # nearer doubts are about the same move
ONE_MISTAKE = 3 * FRAME_RATE  # nearer mistakes count as one, or as part of the death whose escape they precede

# In points.
LIFE = 5000  # what a playout is charged for a death
LEAST_LOSS = 50


class Doubt(NamedTuple):
    """A move that the agent valued below another."""

    frame: int  # the number played before the move
    regret: float
    better: Direction


@dataclass
class Survey:
    # For every `SAMPLE_EVERY` frames, the chance that wandering on would kill her within `DANGER_FRAMES`.
    danger: list[float] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    score: int = 0
    frames: int = 0


def _adviser(replay: Replay) -> Player:
    """Return the default agent, to be shown this replay's states."""
    return Player(source=None, game=replay.setup.game, params=QUICK)


def survey_of(replay: Replay) -> Survey:
    """Play the whole replay with the agent thinking along, and note where it would have differed."""
    replay.start()
    player = _adviser(replay)
    player.steer(replay.observe())  # it compiles, which would spoil the progress bar's forecast
    survey = Survey()
    advice: deque[dict[Direction, float]] = deque(maxlen=GRACE)
    headings: deque[Direction] = deque(maxlen=GRACE)  # after each piece of advice
    with progress("Frames", replay.length) as advance:
        while not replay.ending(replay.state):
            before = replay.observe()
            choice = player.steer(before)  # this also gives the state its rates
            if replay.frame % SAMPLE_EVERY == 0:
                survey.danger.append(_danger(before, replay.frame))
                advance(replay.frame)
            replay.hold(Direction.NONE)
            differs = before.phase == Phase.PLAY and choice != replay.state.heading
            moves = player.agent.thoughts(before).moves if differs else {}
            player.overrule(replay.state.heading)
            advice.append({way: sum(causes.values()) for way, causes in moves.items()})
            headings.append(replay.state.heading)
            if len(advice) == GRACE and (doubt := _doubt(replay.frame - GRACE, advice[0], headings)):
                survey.doubts.append(doubt)
    survey.score = replay.state.score
    survey.frames = replay.frame
    return survey


def _doubt(frame: int, values: dict[Direction, float], taken: deque[Direction]) -> Doubt | None:
    known = [values[way] for way in taken if way in values]
    if not known:
        return None
    better = max(values, key=values.__getitem__)
    regret = values[better] - max(known)
    return Doubt(frame, regret, better) if regret > 0 and better < Direction.NONE else None


def _danger(state: GameState, seed: int) -> float:
    if state.phase not in (Phase.PLAY, Phase.EATING):
        return 0.0
    return float(np.mean(lifetimes(state, NO_PLANS, DANGER_FRAMES, seed) < DANGER_FRAMES))


class Round(NamedTuple):
    """A round of playouts. Longer games get more entrants, so that a review takes a steady share of the game's time."""

    title: str
    frames_an_entrant: int
    least: int
    most: int
    dice: range

    def places(self, frames: int) -> int:
        return min(max(frames // self.frames_an_entrant, self.least), self.most)


HEATS = Round("Doubts", 250, 3, 80, range(2))
FINAL = Round("Mistakes", 1000, 1, 12, range(2, 10))  # fresh dice, so that luck in the heats adds nothing to a figure


class Mistake(NamedTuple):
    frame: int  # the number played before the move
    level: int
    points_lost: int
    error: int  # the standard error of that
    played: Direction
    better: Direction
    line: Sequence[GameState] = ()  # one way in which the game might have gone on from the better move

    def as_dict(self) -> dict[str, Any]:
        figures = {name: getattr(self, name) for name in ("frame", "level", "points_lost", "error")}
        return figures | {"played": self.played.name.lower(), "better": self.better.name.lower()}

    def explanation(self) -> str:
        return (
            f"You went {self.played.name.lower()}. Going {self.better.name.lower()} was better by about "
            f"{self.points_lost:,} points, give or take {self.error:,}."
        )


class _Playouts:
    """Games in the simulator that the agent plays on from a given move."""

    def __init__(self, replay: Replay) -> None:
        self._simulator = Simulator(replace(replay.setup, sticky=0.0))
        self._player = _adviser(replay)

    def play(self, start: GameState, sticks: Sequence[Direction], dice: int) -> Iterator[GameState]:
        """Hold these sticks, and then let the agent play on. Yield the same state object after each frame."""
        simulator = self._simulator
        simulator.resume(state := step(start, Direction.NONE, frames=0, seed=dice))
        self._player.reset()
        for frame in range(HORIZON):
            simulator.hold(sticks[frame] if frame < len(sticks) else self._player.steer(simulator.observe()))
            yield state
            if state.phase in (Phase.DYING, Phase.OVER):
                return

    def worth(self, start: GameState, sticks: Sequence[Direction], dice: int) -> int:
        *_, end = self.play(start, sticks, dice)
        return end.score - start.score - LIFE * (end.phase in (Phase.DYING, Phase.OVER))


class _Entrant(NamedTuple):
    frame: int
    state: GameState
    headings: list[Direction]  # Ms. Pac-Man's, from there on
    better: Direction

    def judged(self, playouts: _Playouts, dice: range) -> Mistake:
        losses = [
            playouts.worth(self.state, [self.better] * BETTER_FOR, each)
            - playouts.worth(self.state, self.headings, each)
            for each in dice
        ]
        error = stdev(losses) / len(losses) ** 0.5
        played = next(way for way in self.headings if way != self.better)
        return Mistake(self.frame, self.state.level, round(fmean(losses)), round(error), played, self.better)

    def line(self, playouts: _Playouts) -> list[GameState]:
        states = playouts.play(self.state, [self.better] * BETTER_FOR, FINAL.dice[0])
        return [self.state, *(state.copy() for state in islice(states, SHOWN_FOR))]


def mistakes_in(replay: Replay, survey: Survey, deaths: Sequence[Death]) -> list[Mistake]:
    """Return the mistakes, costliest first, without those that led to a death or whose loss may be chance."""

    def is_its_own(doubt: Doubt) -> bool:
        fatal = any(death.retry_from - ONE_MISTAKE <= doubt.frame <= death.frame for death in deaths)
        return not (fatal or was_undone(replay, doubt.frame, PLAYED_FOR))

    playouts = _Playouts(replay)
    by_regret = sorted(filter(is_its_own, survey.doubts), key=lambda doubt: -doubt.regret)
    doubts = _apart(by_regret, APART, HEATS.places(survey.frames))
    entrants = {each.frame: each for doubt in sorted(doubts) if (each := _entrant(replay, doubt))}
    mistakes = _play(HEATS, list(entrants.values()), playouts)
    finalists = _apart(mistakes, ONE_MISTAKE, FINAL.places(survey.frames))
    mistakes = _play(FINAL, [entrants[each.frame] for each in finalists], playouts)
    sure = (each for each in mistakes if each.points_lost > 2 * each.error)
    return [each._replace(line=entrants[each.frame].line(playouts)) for each in sure]


def _entrant(replay: Replay, doubt: Doubt) -> _Entrant | None:
    replay.seek(doubt.frame)
    here = replay.state.copy()
    headings = []
    for frame in range(doubt.frame, doubt.frame + PLAYED_FOR):
        replay.seek(frame + 1)
        headings.append(replay.state.heading)
    differs = any(way != doubt.better for way in headings)
    is_open = step(here, doubt.better, BETTER_FOR, seed=0).heading == doubt.better
    return _Entrant(doubt.frame, here, headings, doubt.better) if differs and is_open else None


def _play(this: Round, entrants: Sequence[_Entrant], playouts: _Playouts) -> list[Mistake]:
    judged = (entrant.judged(playouts, this.dice) for entrant in tracked(entrants, len(entrants), this.title))
    return sorted((each for each in judged if each.points_lost >= LEAST_LOSS), key=lambda each: -each.points_lost)


def _apart(moves: Iterable[Any], gap: int, most: int) -> list[Any]:
    """Return the first `most` moves, without any that is within `gap` frames of an earlier one."""
    kept = []
    for move in moves:
        if len(kept) < most and all(abs(move.frame - other.frame) > gap for other in kept):
            kept.append(move)
    return kept
