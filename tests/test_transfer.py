import pytest

from wakka.experiments.transfer import ranks, spread, transfer
from wakka.tuning import Trial


def test_ties_share_their_rank():
    assert ranks([30, 10, 30, 20]) == [2.5, 0, 2.5, 1]


def test_sets_are_spread_from_poor_to_good_and_never_repeat():
    trials = [Trial(number, {}, (score,)) for number, score in enumerate([1, 2, 3, 4, 48, 100])]
    assert [trial.mean for trial in spread(trials, 3)] == [1, 48, 100]
    assert len({trial.number for trial in spread(trials, 6)}) == 6


def test_a_short_game_scores_alike_in_both(tmp_path):
    figures = transfer(tmp_path, quick=True, jobs=1)
    assert sum(figures["simulator_means"]) == pytest.approx(sum(figures["rom_means"]), rel=0.6)
    assert len((tmp_path / "transfer.csv").read_text().splitlines()) == 1 + len(figures["rom_means"])
    assert f"{figures['rank_correlation']:.3f}" in (tmp_path / "transfer.html").read_text()
