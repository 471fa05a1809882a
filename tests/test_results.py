"""Results that can go in a paper, and the command line's front door."""

import csv
import json
import re
import tomllib
from pathlib import Path

import ale_py
import pytest

from wakka.evaluation import forecast
from wakka.play.setup import Setup
from wakka.support import progress

ROOT = Path(__file__).parents[1]
VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
SHORT = "--max-frames", 420, "--jobs", 1


@pytest.mark.parametrize("command", [("play",), ("duel",), ("eval", "--games", 1)])
def test_a_result_says_how_to_repeat_it(cli, tmp_path, command):
    (tmp_path / "p.toml").write_text("p_run = 77")
    given = "--agent", "paper", "--params", tmp_path / "p.toml", "--seed", 5, "--max-frames", 3
    result = json.loads(cli(*command, *given, "--json")[1])
    assert (result["versions"]["wakka"], result["versions"]["ale_py"]) == (VERSION, ale_py.__version__)
    assert result["versions"]["rules"][result["protocol"]["game"]] >= 1
    assert (result["agent"], result["params"]["p_run"], result["seeds"]) == ("paper", 77, [5])
    assert (result["protocol"]["max_frames"], result["protocol"]["sticky"]) == (3, 0 if command == ("duel",) else 0.25)


def test_three_agents_in_three_kinds_of_table_with_names_that_stay_text(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path(odd := "=a_b|c%&.toml").write_text("agent = 'paper'")
    tables = "--table", "t.csv", "--table", "t.md", "--table", "t.tex"
    result = json.loads(cli("compare", "paper", "influence", odd, "--games", 2, *SHORT, *tables, "--json")[1])
    paper, influence, same = result["agents"]
    assert (paper["lead"], same["lead"]["differences"], "first" in result) == (None, [0, 0], False)
    assert influence["lead"]["difference"] == influence["mean"] - paper["mean"]
    rows = list(csv.DictReader(Path("t.csv").read_text().splitlines()))
    assert [int(row["score"]) for row in rows] == [score for agent in result["agents"] for score in agent["scores"]]
    assert (rows[-1]["agent"], rows[-1]["seed"]) == (f"'{odd}", "1001")
    assert f"| =a\\_b\\|c%\\&.toml | 2 | {same['mean']:.0f} |" in Path("t.md").read_text()
    latex = Path("t.tex").read_text()
    assert rf"=a\_b\textbar{{}}c\%\&.toml & 2 & {same['mean']:.0f} &" in latex
    assert "sticky actions 0.25; frame skip 1; at most 420 frames; seeds 1000 to 1001" in latex


def test_eval_writes_a_table_and_refuses_a_bad_one_before_playing(cli, tmp_path):
    one = "eval", "--agent", "paper", "--games", 1, *SHORT, "--table"
    assert cli(*one, tmp_path / "t.md")[0] == 0
    assert re.search(r"\| paper \| 1 \| \d+ \| none \|", (tmp_path / "t.md").read_text())
    code, out, errors = cli(*one, tmp_path / "t.xlsx")
    assert (code, out, ".csv, .md or .tex" in errors) == (2, "", True)


def test_the_time_left_is_forecast_and_then_measured(monkeypatch, capsys):
    now = [0.0]
    monkeypatch.setattr(progress, "monotonic", lambda: now[0])
    monkeypatch.setattr(progress.notes, "quiet", False)
    with progress.progress("Trials", 60, most=4 * 3600) as advance:
        for seconds in [0] * 10 + [60, 10, 50]:  # ten were done in an earlier run
            now[0] += seconds
            advance()
    assert capsys.readouterr().err.splitlines() == [
        "Trials: 0 of 60, up to about 4.0 h left.",
        "Trials: 11 of 60, about 49 min left.",
        "Trials: 13 of 60, about 31 min left.",
    ]


def test_the_forecast_scales_a_short_trial(monkeypatch):
    monkeypatch.setattr(progress.notes, "quiet", False)
    assert forecast.most_seconds(Setup(agent="paper"), 30, 1) > 0
    monkeypatch.setattr(forecast, "_seconds", lambda _, frames: 0.5 + frames / 1000)
    assert forecast.most_seconds(Setup(), 30, 1) == pytest.approx(30 * 108.5, rel=0.01)
    assert forecast.most_seconds(Setup(agent="greedy:Greedy"), 30, 1) is None


def test_the_version_is_the_same_everywhere(cli):
    assert cli("--version") == (0, f"wakka {VERSION}\n", "")
    assert f"\nversion: {VERSION}\n" in (ROOT / "CITATION.cff").read_text()


def test_help_lists_the_fourteen_commands_and_begins_with_play(cli):
    names = re.findall(r"^. ([a-z]+)  ", cli("--help")[1], re.MULTILINE)
    assert (names[0], len(names)) == ("play", 14)
