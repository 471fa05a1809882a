"""The first pass of a review. The agent thinks along through the whole game, and notes where it would differ."""

from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...game.direction import Direction
from ...game.game_state import GameState
from ...game.state import Phase
from ...play.emulators.replay import SECOND, Replay
from ...play.player import Player
from ...support.progress import progress
from .escapes import lifetimes

QUICK = {"strength": 0.2}  # the agent's parameters: many playouts tell more than a few better ones
SAMPLE_EVERY = 15  # frames
GRACE = 4  # frames within which a way counts as taken
DANGER_FRAMES = 2 * SECOND
NO_PLANS = np.empty((64, 0), np.int64)  # one for each future, in which she wanders


class Doubt(NamedTuple):
    """A move that the agent's map had below another."""

    frame: int  # those played before it
    regret: float
    better: Direction


@dataclass
class Survey:
    # For every `SAMPLE_EVERY` frames, the chance that wandering on would kill her within `DANGER_FRAMES`.
    danger: list[float] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    score: int = 0
    frames: int = 0


def adviser(replay: Replay) -> Player:
    """Returns the default agent, to be shown this replay's states."""
    return Player(source=None, game=replay.setup.game, params=QUICK)


def survey_of(replay: Replay) -> Survey:
    """Plays the replay from its start to its end."""
    replay.start()
    player = adviser(replay)
    player.steer(replay.observe())  # it compiles, which would spoil the progress bar's forecast
    survey = Survey()
    advice: deque[dict[Direction, float]] = deque(maxlen=GRACE)
    headings: deque[Direction] = deque(maxlen=GRACE)  # after each piece of advice
    with progress("Frames", replay.length) as advance:
        while not replay.ending(replay.state):
            before = replay.observe()
            if replay.frame % SAMPLE_EVERY == 0:
                survey.danger.append(_danger(before, replay.frame))
                advance(replay.frame)
            choice = player.steer(before)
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
