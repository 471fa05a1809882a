from statistics import fmean

import pytest

from lab.transfer import ranks, scores_on_both, spread, transfer
from wakka.play.setup import Setup
from wakka.tuning import Trial


def test_ties_share_their_rank():
    assert ranks([30, 10, 30, 20]) == [2.5, 0, 2.5, 1]


def test_sets_are_spread_from_poor_to_good_and_never_repeat():
    trials = [Trial(number, {}, (score,)) for number, score in enumerate([1, 2, 3, 4, 48, 100])]
    assert [trial.mean for trial in spread(trials, 3)] == [1, 48, 100]
    assert len({trial.number for trial in spread(trials, 6)}) == 6


@pytest.mark.exhaustive
def test_the_simulator_flatters_the_first_level_by_about_an_eighth():
    """The ROM opens nearly the same way on every seed, and the simulator doesn't. docs/results.md gives this gap."""
    simulated, real = scores_on_both({}, Setup(agent="influence", max_frames=4000), rom_games=64, jobs=2)
    assert fmean(simulated) / fmean(real) == pytest.approx(1.12, abs=0.08)


@pytest.mark.exhaustive
def test_over_four_levels_that_gap_closes():
    simulated, real = scores_on_both({}, Setup(agent="influence", max_frames=16000), rom_games=16, jobs=2)
    assert fmean(simulated) == pytest.approx(fmean(real), rel=0.1)


@pytest.mark.long
def test_the_report_has_every_set(tmp_path):
    figures = transfer(tmp_path, quick=True, jobs=1)
    assert len((tmp_path / "transfer.csv").read_text().splitlines()) == 1 + len(figures["rom_means"])
    assert f"{figures['rank_correlation']:.3f}" in (tmp_path / "transfer.html").read_text()
