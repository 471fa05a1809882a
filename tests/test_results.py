"""Results that can go in a paper, and the command line's front door."""

import csv
import json
import os
import re
import shutil
import tomllib
from pathlib import Path

import ale_py
import pytest

from wakka.cli.output import show
from wakka.cli.terminal import describe_result
from wakka.evaluation.games import most_seconds
from wakka.evaluation.score_documents import ScoreFiles
from wakka.evaluation.summary import comparison_of, result_of
from wakka.play.outcome import Ending, Outcome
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
    assert (rows[-1]["agent"], rows[-1]["seed"]) == (f"'{odd}", "2000000001")
    assert f"| =a\\_b\\|c%\\&.toml | 2 | {same['mean']:.0f} |" in Path("t.md").read_text()
    latex = Path("t.tex").read_text()
    assert rf"=a\_b\textbar{{}}c\%\&.toml & 2 & {same['mean']:.0f} &" in latex
    assert "sticky actions 0.25; frame skip 1; at most 420 frames; seeds 2000000000 to 2000000001" in latex


def test_eval_writes_a_table_and_refuses_a_bad_one_before_playing(cli, tmp_path):
    one = "eval", "--agent", "paper", "--games", 1, *SHORT, "--table"
    assert cli(*one, tmp_path / "t.md")[0] == 0
    assert re.search(r"\| paper \| 1 \| \d+ \| none \|", (tmp_path / "t.md").read_text())
    code, out, errors = cli(*one, tmp_path / "t.xlsx")
    assert (code, out, ".csv, .md or .tex" in errors) == (2, "", True)


def game(seed, score, **handling):
    return Outcome(seed, score, 1, 0, Ending.GAME_OVER, handling=handling)


def test_compare_pairs_the_seeds():
    firsts = [game(2, 50), game(1, 100), game(4, 9), game(3, 0)]
    seconds = [game(3, 40), game(1, 130), game(2, 40)]
    played = {"a": firsts, "b": seconds}
    rows = [{"name": name, "ghosts": "classic"} | result_of(Setup(), played[name], planned=4) for name in played]
    result = comparison_of(rows)
    assert (result["differences"], result["difference"]) == ([30, -10, 40], 20)
    assert result["ci95"] == pytest.approx([-45.72, 85.72], abs=0.02)  # from a table of Student's t
    assert (result["games_played"], result["games_planned"]) == (3, 4)


def test_compare_avoids_the_seeds_that_chose_a_released_winner(cli, fixtures):
    search = fixtures / "released" / "8c344de" / "search"
    report = json.loads((search / "report.json").read_text())
    used = {seed for stage in ("search", "fresh", "rom") if report[stage] for seed in report[stage]["seeds"]}
    out = cli(
        "compare", "paper", search / "best.toml", "--launch", "simulator", "--max-frames", 1, "--jobs", 1, "--json"
    )
    seeds = json.loads(out[1])["seeds"]
    assert len(seeds) == 10 and min(seeds) > max(used) > 1000


def test_one_game_repeated_gives_no_interval_and_the_reason(cli, tmp_path):
    tables = "--table", tmp_path / "t.md", "--table", tmp_path / "t.tex"
    command = "eval", "--agent", "paper", "--sticky", 0, "--games", 2, *SHORT
    result = json.loads(cli(*command, *tables, "--json")[1])
    assert result["ci95"] is None and result["scores"][0] > 0
    assert "without sticky actions" in (reason := result["no_interval"])
    assert f"no interval: {reason}" in cli(*command)[1]
    assert all(reason in (tmp_path / name).read_text() for name in ("t.md", "t.tex"))


def test_a_void_game_is_listed_and_counts_for_nothing(capsys, tmp_path):
    result = result_of(Setup(), [game(0, 100), game(1, 7, void="Starved."), game(2, 300)], planned=3)
    assert (result["mean"], result["scores"], result["seeds"], result["range"]) == (200, [100, 300], [0, 2], [100, 300])
    assert (result["void_games"], len(result["games"])) == ([{"seed": 1, "reason": "Starved."}], 3)
    with ScoreFiles([tmp_path / "t.md", tmp_path / "t.csv"]).writing({"agents": [result | {"name": "a"}]}):
        show(False, result, describe_result(result))
    assert "7 (void)" in capsys.readouterr().out
    assert "| a | 2 of 3 | 200 |" in (tmp_path / "t.md").read_text()
    assert len((tmp_path / "t.csv").read_text().splitlines()) == 1 + 2
    all_void = result_of(Setup(), [game(1, 7, void="Starved.")], planned=1)
    show(False, all_void, describe_result(all_void))
    assert all_void["mean"] is None and "Mean" not in capsys.readouterr().out


class Px:
    observes = "pixels"

    def decide(self, state, observation):
        return state.heading


def test_each_row_has_its_own_conditions(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(Path(__file__).parent)
    tables = "--table", "m.md", "--table", "m.csv"
    out = cli("compare", "paper", "test_results:Px", "--games", 1, "--max-frames", 3, "--jobs", 1, *tables)[1]
    assert "paper, from ram: mean" in out and "Px, from pixels: mean" in out
    *_, paper, px, _, caption = Path("m.md").read_text().splitlines()
    assert paper.endswith("| from ram |") and px.endswith("| from pixels |") and "from" not in caption
    assert [row["source"] for row in csv.DictReader(Path("m.csv").read_text().splitlines())] == ["ram", "pixels"]


def test_a_name_with_undecodable_bytes_or_an_escape_is_written_as_text(cli, tmp_path, monkeypatch, fixtures):
    monkeypatch.chdir(tmp_path)
    shutil.copy(fixtures / "released" / "8c344de" / "search" / "best.toml", name := os.fsdecode(b"bad\xff\x1b.toml"))
    tables = "--table", "u.csv", "--table", "u.md", "--table", "u.tex"
    code, out, _ = cli("compare", "paper", name, "--games", 1, "--max-frames", 3, "--jobs", 1, *tables)
    assert code == 0 and r"bad\xff\x1b.toml" in out and r"bad\xff\x1b.toml" in Path("u.csv").read_text()
    assert all("\x1b" not in Path(table).read_text() for table in tables[1::2])


@pytest.mark.parametrize("command", [("eval", "--agent", "paper"), ("compare", "paper", "paper")])
def test_simulated_results_say_so_beside_the_number(cli, tmp_path, command):
    where = "--launch", "simulator", "--game", "arcade", "--ghosts", "pincer", "--level", 3, "--sticky", 0.5
    out = cli(*command, *where, "--games", 3, "--max-frames", 3000, "--jobs", 1, "--table", tmp_path / "t.md")[1]
    assert re.search(r"ean [\d,]+ \(simulator; 95% interval ", out)
    table = (tmp_path / "t.md").read_text()
    assert re.search(r"\| 3 \| [\d,]+ \(simulator\) \|", table) and "ghosts pincer; starting on level 3" in table


def test_the_time_left_is_forecast_and_then_measured(monkeypatch, capsys):
    now = [0.0]
    monkeypatch.setattr(progress, "monotonic", lambda: now[0])
    monkeypatch.setattr(progress.notes, "quiet", False)
    with progress.progress("Trials", 60, most=4 * 3600, resumed=10) as advance:
        for seconds in 60, 10, 50:
            now[0] += seconds
            advance()
    assert capsys.readouterr().err.splitlines() == [
        "Trials: 10 of 60, up to about 4.0 h left.",
        "Trials: 11 of 60, about 49 min left.",
        "Trials: 13 of 60, about 31 min left.",
    ]


def test_the_forecast_scales_a_short_trial(monkeypatch):
    monkeypatch.setattr(progress.notes, "quiet", False)
    assert most_seconds(Setup(agent="paper"), 30, 1) > 0
    monkeypatch.setattr("wakka.evaluation.games._trial_seconds", lambda _, frames: 0.5 + frames / 1000)
    assert most_seconds(Setup(), 30, 1) == pytest.approx(30 * 108.5, rel=0.01)
    assert most_seconds(Setup(agent="greedy:Greedy"), 30, 1) is None


def test_the_version_is_the_same_everywhere(cli):
    assert cli("--version") == (0, f"wakka {VERSION}\n", "")
    assert f"\nversion: {VERSION}\n" in (ROOT / "CITATION.cff").read_text()


def test_help_lists_the_fifteen_commands_and_begins_with_play(cli):
    names = re.findall(r"^. ([a-z]+)  ", cli("--help")[1], re.MULTILINE)
    assert (names[0], len(names)) == ("play", 15)


@pytest.mark.parametrize("command", [(), ("play",), ("doctor",)])
def test_help_shows_no_value_after_a_flag(cli, command):
    code, out, _ = cli(*command, "--help")
    assert code == 0 and "--help" in out and "bool" not in out.lower()
