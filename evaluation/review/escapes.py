"""Escapes that a person could make: a few keys, each held for a while, which work though they come a little late."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...game.direction import Direction
from ...game.game_state import GameState
from ...game.state import STRIDE, Phase
from ...play.emulators.replay import Replay
from ...simulator.forward import rollouts

# In frames.
LONGEST_LEAD = 300  # from an escape's start to the death
SHORTEST_LEAD = 20  # nobody reacts faster
LATE = 6  # by which a key may come late: a tenth of a second
START_EVERY = 6
A_KEY_IS_WORTH = 12  # an escape is preferred if it starts at most this much earlier for each key that it saves
AFTERWARDS = 64  # of wandering, which tell an escape into the open from one into the next trap

LEAST_HOLD = 2  # moves of a plan, for one key
PLANS = 3000  # that are drawn for each start
NARROWED_TO = 200  # the simplest plans, which alone go on after the first variations
FIRST_VARIATIONS = 5
MOST_TRIALS = 10  # in the replay itself, for each start

# A variation is how late the first key comes, in frames, and how much later again the others do, in moves.
VARIATIONS = ((LATE, 0), (0, 0), (0, 1), (LATE, -1), *((late, 0) for late in range(LATE + 1) for _ in range(3)))

Plans = NDArray[np.int64]  # a row for each, with a way for each move


class Standard(NamedTuple):
    """The demands that an escape must meet."""

    outlives_by: int  # frames
    most_keys: int
    most_failures: int  # among the variations


SOUND = Standard(90, 4, 0)
BARE = Standard(60, 6, 5)  # for when no escape is sound


class Escape(NamedTuple):
    """An escape: after `frame` frames of the game, hold each way of `moves` for its number of frames."""

    frame: int
    moves: list[tuple[Direction, int]]
    line: list[GameState]  # what then happens, from that frame on

    @property
    def way(self) -> Direction:
        return self.moves[0][0]

    def as_dict(self) -> dict[str, Any]:
        return {"frame": self.frame, "moves": [[way.name.lower(), frames] for way, frames in self.moves]}


def lifetimes(state: GameState, plans: Plans, frames: int, seed: int) -> NDArray[np.int64]:
    """Return how many of `frames` Ms. Pac-Man survives on each plan, in a random future of its own."""
    futures = rollouts(state, plans, frames, seed)
    return np.where(futures.died, futures.frames - 1, frames)


class EscapeFinder:
    """The search for escapes from one death. `states` are those of the life that it ended, by frame."""

    def __init__(self, replay: Replay, death: int, states: Mapping[int, GameState]) -> None:
        self._replay = replay
        self._death = death
        self._states = states

    def latest(self) -> Escape | None:
        """Return the last escape, or a simpler one from just before it."""
        return self._latest_by(SOUND) or self._latest_by(BARE)

    def any_within(self, frames: int) -> bool:
        """Tell whether there was even a bare escape within `frames` of the death."""
        starts = range(self._death - SHORTEST_LEAD, self._death - frames - 1, -START_EVERY)
        return any(self._from(start, BARE) for start in starts if start in self._states)

    def by_way(self, way: Direction, frame: int) -> Escape | None:
        """Return an escape that begins with this key, which is down by `frame` even if it comes late."""
        starts = (frame - LATE, frame - LATE - START_EVERY)
        return next(filter(None, (self._from(start, SOUND, way) for start in starts if start in self._states)), None)

    def _latest_by(self, standard: Standard) -> Escape | None:
        def cost(start: int, keys: int) -> int:
            return A_KEY_IS_WORTH * keys - start

        best = None
        for start in range(self._death - SHORTEST_LEAD, min(self._states) - 1, -START_EVERY):
            if best and cost(start, 1) > cost(best.frame, len(best.moves)):
                break
            found = self._from(start, standard)
            if found and not (best and cost(start, len(found.moves)) > cost(best.frame, len(best.moves))):
                best = found
        return best

    def _from(self, start: int, standard: Standard, way: Direction | None = None) -> Escape | None:
        if start + LATE >= self._death:
            return None
        length = -(-(self._death + standard.outlives_by - start) // STRIDE)
        plans = _draw_plans(length, standard.most_keys, way)
        for plan in self._survivors(start, plans, standard.most_failures)[:MOST_TRIALS]:
            moves = [(Direction(key), STRIDE * len(list(held))) for key, held in groupby(plan.tolist())]
            line = self._play(start, moves)
            if line and _takes_each_way(line, moves) and all(self._play(start + 1 + n, moves) for n in range(LATE)):
                return Escape(start, moves, line)
        return None

    def _survivors(self, start: int, plans: Plans, most_failures: int) -> Plans:
        """Return the plans that the simulator bears out: the simplest first, and of those the safest."""
        frames = STRIDE * plans.shape[1]
        failures = np.zeros(len(plans), int)
        lived = np.zeros(len(plans), int)
        for number, (late, shift) in enumerate(VARIATIONS):
            varied = plans.take(np.arange(plans.shape[1]) - shift, axis=1, mode="clip")
            lifetime = lifetimes(self._states[start + late], varied, frames + AFTERWARDS, number)
            failures += lifetime < frames
            lived += lifetime
            kept = np.lexsort((-lived, _keys_in(plans), failures))
            kept = kept[failures[kept] <= most_failures][: NARROWED_TO if number >= FIRST_VARIATIONS else None]
            plans, failures, lived = plans[kept], failures[kept], lived[kept]
            if not len(plans):
                break
        return plans

    def _play(self, start: int, moves: list[tuple[Direction, int]]) -> list[GameState] | None:
        """Return the states of a retry with these moves, or None if she dies. A game in ALE is retried on the ROM."""
        replay = self._replay
        replay.seek(start)
        replay.take_over(dice=start)
        line = [replay.state.copy()]
        for way in _each_frame(moves):
            replay.hold(way)
            if replay.state.phase in (Phase.DYING, Phase.OVER):
                return None
            line.append(replay.state.copy())
        return line


def _draw_plans(length: int, most_keys: int, first_way: Direction | None) -> Plans:
    """Draw plans of `length` moves. Each number of keys is equally likely, so the simple plans all come up."""
    random = np.random.default_rng(length)
    keys = random.integers(most_keys, size=(PLANS, 1)) + 1
    changes = np.sort(random.integers(LEAST_HOLD, length - LEAST_HOLD + 1, (PLANS, most_keys - 1)), axis=1)
    changes = np.where(np.arange(1, most_keys) < keys, random.permuted(changes, axis=1), length)
    changes.sort(axis=1)
    too_quick = ((np.diff(changes, axis=1) < LEAST_HOLD) & (changes[:, 1:] < length)).any(axis=1)
    ways = random.integers(4, size=(PLANS, most_keys))
    if first_way is not None:
        ways[:, 0] = first_way
    key_of_move = (changes[:, None, :] <= np.arange(length)[:, None]).sum(axis=2)
    return np.unique(np.take_along_axis(ways, key_of_move, axis=1)[~too_quick], axis=0)


def _keys_in(plans: Plans) -> NDArray[np.int64]:
    return 1 + np.count_nonzero(np.diff(plans, axis=1), axis=1)


def _each_frame(moves: list[tuple[Direction, int]]) -> Iterator[Direction]:
    return (way for way, frames in moves for _ in range(frames))


def _takes_each_way(line: list[GameState], moves: list[tuple[Direction, int]]) -> bool:
    """Tell whether she goes each way while its key is held. A key that does nothing would be puzzling advice."""
    held = groupby(zip(_each_frame(moves), line[1:], strict=True), key=lambda pair: pair[0])
    return all(any(state.heading == way for _, state in pairs) for way, pairs in held)
