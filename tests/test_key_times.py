"""The benchmark of grab to key, in the real Stella."""

import json

import pytest
from desktop import needs

pytestmark = [pytest.mark.exhaustive, needs("Xvfb", "stella")]


def test_each_agent_is_timed_on_its_own_games(lab, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    code, out, _ = lab("keys", "--rounds", 1, "--max-frames", 900, "--json")
    figures = json.loads(out)
    assert code == 0 and figures["lookahead"] != figures["influence"]
    for handling in (figures["lookahead"], figures["influence"]):
        assert 0 < handling["frames_in_play"] <= 900
        assert handling["grab_to_key"]["p50_ms"] > 0
