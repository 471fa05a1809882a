"""Checks reviews against the truth: a mistake is planted in a good game on the ROM, and must then be found."""

from collections.abc import Sequence
from random import Random
from statistics import fmean
from typing import NamedTuple

from wakka.evaluation.review import review
from wakka.evaluation.review.mistakes import BETTER_FOR, LIFE
from wakka.game.direction import Direction
from wakka.game.game_state import GameState
from wakka.game.state import Phase, is_roaming
from wakka.game.world import BONUS_LIFE_SCORE
from wakka.play.emulators import new_player
from wakka.play.emulators.ale import Ale
from wakka.play.emulators.replay import Replay, replay_of
from wakka.play.loop import Match
from wakka.play.recorder import Recorder
from wakka.play.recordings import Recording
from wakka.play.setup import Setup

# In frames.
PLANTED_IN = range(600, 1800)
BLUNDER = 40  # for which Ms. Pac-Man is steered at a ghost
AFTERMATH = 900  # for which the agent then plays on
EARLY = 8  # a mistake that is reported this long before the blunder still counts as finding it
REACH = 25  # the longest travel time to the ghost at which a blunder may start
COSTLY = 1000  # points. Some blunders do her no harm


class Trial(NamedTuple):
    planted: int  # the frame at which the blunder starts
    cost: int  # the points lost against the same game without the blunder, with `LIFE` for each life
    found: bool  # the blunder heads the review's list, on which deaths come first
    gain: int | None  # the points won by following the review's first advice


def trial(seed: int) -> Trial:
    planted, recording = planted_game(seed)
    end = recording.frame_count
    replay = replay_of(recording)
    _, _, deaths, mistakes = review(replay)
    played = _worth(replay, end, (), end)
    cost = _worth(replay, planted, (), end) - played
    if deaths and (escape := deaths[0].escape):
        frame, sticks = escape.frame, [way for way, frames in escape.moves for _ in range(frames)]
        found = frame < planted + BLUNDER and planted < deaths[0].frame
    elif mistakes:
        frame, sticks = mistakes[0].frame, [mistakes[0].better] * BETTER_FOR
        found = planted - EARLY <= frame < planted + BLUNDER
    else:
        return Trial(planted, cost, False, None)
    return Trial(planted, cost, found, _worth(replay, frame, sticks, end) - played)


def planted_game(seed: int) -> tuple[int, Recording]:
    """Record a game of the default agent that is steered at a ghost once. Return the blunder's frame with it."""
    setup = Setup()
    emulator = Ale(setup)
    emulator.start(seed)
    match = Match(setup, seed, emulator, new_player(setup, emulator))
    recorder = Recorder()
    earliest = Random(seed).choice(PLANTED_IN)
    while match.frames < earliest or _way_to_ghost(match.state, REACH) is None:
        match.step([recorder])
    planted = match.frames
    for _ in range(BLUNDER):
        _step_with(match, _way_to_ghost(match.state, 2 * REACH), recorder)
    while match.frames < planted + BLUNDER + AFTERMATH and not match.ending():
        _step_with(match, None, recorder)
    assert isinstance(recorder.recording, Recording)
    return planted, recorder.recording


def _step_with(match: Match, stick: Direction | None, *spectators: Recorder) -> None:
    match.person.steers = stick is not None
    match.person.stick = Direction.NONE if stick is None else stick
    match.step(spectators)


def _way_to_ghost(state: GameState, reach: int) -> Direction | None:
    """Return the direction of the nearest hostile ghost, if it is within `reach` frames of travel."""
    game = state.game
    graph = state.graph
    if state.phase != Phase.PLAY or game.blue_ticks:
        return None
    here = graph.cell(*state.pacman)
    cells = [graph.cell(ghost.x, ghost.y) for ghost in game.ghosts if is_roaming(ghost)]
    target = min(cells, key=lambda cell: graph.distances[here, cell], default=here)
    if not 0 < graph.distances[here, target] <= reach:
        return None
    ways = {way: cell for way, cell in enumerate(state.layout.neighbour[here].tolist()) if cell >= 0}
    return Direction(min(ways, key=lambda way: graph.distances[ways[way], target]))


def _worth(replay: Replay, frame: int, sticks: Sequence[Direction], end: int) -> int:
    """Retry from `frame` with `sticks` and then the agent. Return the worth of the score and lives at `end`."""
    match = Match(replay.setup, replay.recording.seed, replay, new_player(replay.setup, replay))
    replay.seek(frame)
    match.restart_at(frame)
    replay.take_over(0)
    for stick in sticks:
        _step_with(match, stick)
    while match.frames < end and not match.ending():
        _step_with(match, None)
    state = match.state
    extra_life = state.score >= BONUS_LIFE_SCORE
    return state.score + LIFE * (state.lives - (state.phase == Phase.DYING) - extra_life)


def rates(trials: Sequence[Trial]) -> dict[str, float]:
    gains = [each.gain for each in trials if each.gain is not None]
    costly = [each.found for each in trials if each.cost >= COSTLY]
    return {
        "games": len(trials),
        "heads_the_list": fmean(each.found for each in trials),
        "costly_blunders": len(costly),
        "a_costly_one_heads_the_list": fmean(costly) if costly else 0.0,
        "better_way_gains": fmean(gain > 0 for gain in gains) if gains else 0.0,
        "mean_gain": fmean(gains) if gains else 0.0,
    }
