"""The first pass of a review. The agent thinks along through the whole game, and notes where it would differ."""

from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...game.direction import Direction
from ...game.game_state import GameState
from ...game.state import Phase
from ...play.emulators.replay import Replay
from ...play.loop import Match
from ...simulator import rollouts
from ...support.progress import progress

SAMPLE_EVERY = 30  # frames
GRACE = 4  # frames within which a way counts as taken
DANGER_FRAMES = 120
NO_PLANS = np.empty((64, 0), np.int64)  # one for each rollout, in which she wanders


class Sample(NamedTuple):
    frame: int
    score: int
    expected: float  # the score at the level's end
    danger: float  # the chance that wandering on would kill her within `DANGER_FRAMES`


class Doubt(NamedTuple):
    """A move that the agent's map had below another."""

    frame: int  # those played before it
    regret: float
    better: Direction


@dataclass
class Survey:
    samples: list[Sample] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    score: int = 0
    frames: int = 0


def survey_of(replay: Replay) -> Survey:
    """It leaves the replay at its end."""
    replay.start()
    replay.advised = range(replay.length)
    match = Match(replay.setup, replay.recording.seed, replay, replay.setup.player(replay))
    agent = match.player.agent
    survey = Survey()
    advice: deque[dict[Direction, float]] = deque(maxlen=GRACE)
    headings: deque[Direction] = deque(maxlen=GRACE)  # after each piece of advice
    _compile(match)
    with progress("Frames", replay.length) as advance:
        while not match.ending():
            was_in_play = match.state.phase == Phase.PLAY
            match.step()
            advice.append(agent.move_values() if was_in_play else {})
            headings.append(match.state.heading)
            if len(advice) == GRACE and (doubt := _doubt(match.frames - GRACE, advice[0], headings)):
                survey.doubts.append(doubt)
            if match.frames % SAMPLE_EVERY == 0:
                advance(match.frames)
                if match.state.phase == Phase.PLAY:
                    survey.samples.append(_sample(match.frames, match.state, agent.outlook(match.state).points))
    survey.score = match.state.score
    survey.frames = match.frames
    return survey


def _compile(match: Match) -> None:
    """Before the progress bar, whose forecast it would spoil."""
    player = match.setup.player(match.emulator)
    player.steer(match.state.copy())
    _sample(0, match.state, player.agent.outlook(match.state).points)


def _doubt(frame: int, values: dict[Direction, float], taken: deque[Direction]) -> Doubt | None:
    known = [values[way] for way in taken if way in values]
    if not known:
        return None
    better = max(values, key=values.__getitem__)
    regret = values[better] - max(known)
    return Doubt(frame, regret, better) if regret > 0 else None


def _sample(frame: int, state: GameState, points_to_come: float) -> Sample:
    danger = float(rollouts(state, NO_PLANS, DANGER_FRAMES, seed=frame).died.mean())
    return Sample(frame, state.score, state.score + max(points_to_come, 0), danger)
