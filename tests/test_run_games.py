"""`run_games`: the same results wherever the games are played, and the finished ones however it is stopped."""

import pytest

from wakka.evaluation import games
from wakka.evaluation.games import run_games
from wakka.evaluation.workers import Workers
from wakka.game.errors import InputError
from wakka.play.setup import Setup

SHORT = Setup(agent="paper", max_frames=700)


def on_seeds(count):
    return [(SHORT, seed) for seed in range(1000, 1000 + count)]


class Counting(Workers):
    batches = 0

    def run(self, task, calls, total, finished):
        def count(result):
            self.batches += 1
            finished(result)

        super().run(task, calls, total, count)


@pytest.mark.long
def test_same_seed_same_game_whatever_the_jobs():
    with run_games(on_seeds(3), Workers(1)) as alone, run_games(on_seeds(3), Workers(2)) as shared:
        assert list(alone.items()) == list(shared.items())
    assert len({str(outcome.accounts) for outcome in alone.values()}) > 1
    assert Workers(2).map(pow, [(2, power) for power in range(9)]) == [2**power for power in range(9)]


@pytest.mark.parametrize(("seconds_a_game", "batches"), [(0.001, range(20, 60)), (1, [2000])])
def test_short_games_go_in_batches_and_long_ones_alone(monkeypatch, seconds_a_game, batches):
    clock = [0.0]
    monkeypatch.setattr(games, "perf_counter", lambda: clock[0])

    def play(setup, seed):
        clock[0] += seconds_a_game
        return seed

    workers = Counting(1)
    heard = {}
    with run_games(on_seeds(2000), workers, play, finished=heard.__setitem__, label=None) as results:
        assert results == heard == dict(enumerate(range(1000, 3000)))
    assert workers.batches in batches


@pytest.mark.parametrize("failure", [KeyboardInterrupt, InputError])
def test_a_stopped_run_gives_every_finished_game_and_then_raises(failure):
    def play(setup, seed):
        if seed == 1050:  # in the middle of a batch
            raise failure
        return seed

    with pytest.raises(failure), run_games(on_seeds(500), Workers(1), play, label=None) as results:
        kept = list(results.values())
    assert kept == list(range(1000, 1050))
