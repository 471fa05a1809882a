"""The simulator against the traces of an independent remake. docs/internals/arcade-rules.md has the figures."""

import pytest
from arcade_traces import follow, shares

LEAST = {"ghost_choice": 0.99, "pen": 0.985, "meeting": 0.97, "her_turn": 1, "no_meeting": 1, "fruit_out": 1}


@pytest.fixture(scope="module")
def traces(shared):
    return sorted((shared / "arcade" / "traces").glob("*.csv.gz"))


@pytest.mark.slow
def test_frame_by_frame(traces):
    for name, (agreed, total) in shares(traces).items():
        assert agreed / total >= LEAST.get(name, 0.997), name


@pytest.mark.slow
def test_the_ghosts_speed_in_each_gait(traces):
    theirs, ours = sum(follow(path)[2] for path in traces).T
    assert theirs.min() > 200
    assert ours == pytest.approx(theirs, rel=0.01)
