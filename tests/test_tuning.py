import csv
import json
import math
import os
import signal
import subprocess
import sys
import time
import tracemalloc
from dataclasses import replace
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st
from simulating import simulate
from typer.testing import CliRunner

from wakka.agents import Parameter
from wakka.agents.paper import Paper
from wakka.agents.registry import load_params
from wakka.cli.app import build
from wakka.game.errors import InputError
from wakka.game.platforms import ATARI, PLATFORMS
from wakka.play.simulated import Conditions
from wakka.tuning import Range, Search, best_of, climbs, run_search
from wakka.tuning.folder import SearchFolder
from wakka.tuning.methods import METHODS
from wakka.tuning.space import parse_ranges

pytestmark = pytest.mark.long

SHORT = Conditions(max_frames=1500)
SMALL = Search("paper", "random", trials=12, games=2, conditions=SHORT)

OWN_AGENT = """
from wakka.agents import Direction, Parameter

class Spinner:
    parameters = [Parameter("period", 20, 5, 90, whole=True)]

    def __init__(self, period):
        self.period, self.frames = period, 0

    def decide(self, state):
        self.frames += 1
        return Direction(self.frames // self.period % 4)
"""


def tune(*arguments):
    result = CliRunner().invoke(build(("tune",)), ["tune", "--jobs", "1", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file() and path.name != ".lock"}


def on_a_hill(setup, _seed):
    """Stands in for a game, with a score that peaks at p_dots = 70, p_run = 20."""
    distance = math.dist((setup.params["p_dots"], setup.params["p_run"]), (70, 20))
    return SimpleNamespace(score=10_000 - round(100 * distance))


def search_the_hill(search, out):
    with patch("wakka.evaluation.run_folder.play_game", on_a_hill):
        return run_search(search, out, jobs=1)


@pytest.mark.parametrize("method", METHODS)
def test_each_method_finds_the_top_of_a_hill(method, tmp_path):
    trials = search_the_hill(Search("paper", method, 144, games=1, only=["p_dots", "p_run"]), tmp_path)
    assert len(trials) == 144
    assert best_of(trials).mean > (9_800 if method in ("cma", "hill-climb") else 9_200)
    assert {trial.params["p_chase"] for trial in trials} == {load_params("paper", None)["p_chase"]}


def test_climbs_from_several_starts_each_rise_in_shrinking_steps(tmp_path):
    starts = [{"p_dots": 0, "p_run": 0}, {"p_dots": 100, "p_run": 100}]
    trials = search_the_hill(Search("paper", "hill-climb", 161, 1, only=["p_dots", "p_run"], starts=starts), tmp_path)
    for start, path in zip(starts, climbs(trials, 2), strict=True):
        places = [(trial.params["p_dots"], trial.params["p_run"]) for trial in path]
        assert places[0] == tuple(start.values())
        assert math.dist(places[-1], (70, 20)) < 4
        assert math.dist(*places[-2:]) < math.dist(*places[1:3])


def test_the_papers_grid_has_its_1550_points(tmp_path):
    ranges = parse_ranges(["p_dots=1:62:1", " p_run = 4:100:4", "p_chase=50"])
    trials = search_the_hill(Search("paper", "grid", games=1, ranges=ranges), tmp_path)
    expected = [(dots, run, 50) for dots in range(1, 63) for run in range(4, 101, 4)]
    assert [tuple(trial.params.values()) for trial in trials] == expected


@given(st.floats(-50, 50), st.floats(0.01, 50), st.integers(0, 9), st.floats(-1, 2))
def test_values_stay_in_their_range_and_on_its_steps(low, width, steps, share):
    span = Range(low, low + width, width / steps if steps else 0)
    value = span.at(share)
    assert span.low <= value <= span.high
    assert abs(value - (low + min(max(share, 0), 1) * width)) <= (span.step / 2 or width / 1e4) + 1e-9
    assert not steps or span.steps == steps


def test_candidates_play_the_same_seeds_whatever_the_jobs(tmp_path):
    trials = run_search(SMALL, tmp_path / "one", jobs=1)
    for trial in trials:
        assert trial.scores == tuple(
            simulate("paper", trial.params, seed, SHORT.setup()).score for seed in (1000, 1001)
        )
    assert run_search(SMALL, tmp_path / "two", jobs=2) == trials
    assert contents(tmp_path / "one") == contents(tmp_path / "two")


@pytest.mark.parametrize("method", METHODS)
def test_a_table_cut_at_any_byte_resumes_to_the_same_result(method, tmp_path):
    search = replace(SMALL, method=method, trials=18)
    unbroken = search_the_hill(search, tmp_path)
    table = (tmp_path / "trials.csv").read_bytes()
    for cut in range(0, len(table), 41):
        (tmp_path / "trials.csv").write_bytes(table[:cut])
        assert search_the_hill(search, tmp_path) == unbroken
        assert (tmp_path / "trials.csv").read_bytes() == table


def test_a_table_saved_by_a_spreadsheet_is_not_played_again(tmp_path):
    trials = search_the_hill(SMALL, tmp_path)
    header, *rows = (tmp_path / "trials.csv").read_text().splitlines()
    (tmp_path / "trials.csv").write_text("\r\n".join([header, *sorted(rows), "", ""]), "utf-8-sig", newline="")
    assert run_search(SMALL, tmp_path, jobs=1) == trials  # real games would have given other scores


def test_a_killed_search_keeps_its_trials_and_resumes(tmp_path):
    arguments = ["--agent", "paper", "--trials", "90", "--games", "2", "--max-frames", "1500", "--rom-games", "0"]
    command = [sys.executable, "-c", "from wakka.cli.app import main; main()", "tune", "--jobs", "1", *arguments]
    table = tmp_path / "killed" / "trials.csv"
    with subprocess.Popen([*command, "--out", table.parent]) as process:
        while process.poll() is None and not (table.exists() and table.read_text().count("\n") > 10):
            time.sleep(0.002)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    kept = table.read_text().splitlines()[:-1]
    search = Search("paper", "cma", 90, 2, conditions=SHORT)
    assert run_search(search, table.parent, jobs=1) == run_search(search, tmp_path / "unbroken", jobs=1)
    assert len(kept) >= 10 and set(kept) <= set(table.read_text().splitlines())


@pytest.mark.parametrize("change", [{"seed": 1}, {"games": 3}, {"method": "cma"}, {"ranges": {"p_run": Range(0, 9)}}])
def test_a_folder_with_another_search_is_refused_and_left_intact(change, tmp_path):
    search_the_hill(SMALL, tmp_path)
    before = contents(tmp_path)
    with pytest.raises(InputError, match=f"different search: it differs in {min(change)}"):
        run_search(replace(SMALL, **change), tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("name", "edit", "cause"),
    [
        ("search.json", lambda text: text.replace('"format": 3', '"format": 4'), "has format 4"),
        ("search.json", lambda text: text[:50], "does not describe a search"),
        ("trials.csv", lambda text: text.replace("\n3,", "\nthree,"), "Line 5 .* is damaged"),
        ("trials.csv", lambda text: text.replace(",", ";"), "Line 1 .* is damaged"),
    ],
)
def test_a_damaged_folder_is_refused_and_left_intact(name, edit, cause, tmp_path):
    search_the_hill(SMALL, tmp_path)
    (tmp_path / name).write_text(edit((tmp_path / name).read_text()))
    before = contents(tmp_path)
    with pytest.raises(InputError, match=cause):
        run_search(SMALL, tmp_path)
    assert contents(tmp_path) == before


def newer(monkeypatch, what):
    if what == "rules":
        monkeypatch.setitem(PLATFORMS, "atari", ATARI._replace(rules_version=ATARI.rules_version + 1))
    else:  # with another range and default, and a parameter more
        declared = [replace(each, high=200, default=7) for each in Paper.parameters]
        monkeypatch.setattr(Paper, "parameters", [Parameter("new", 1, 0, 2), *declared])
        monkeypatch.setattr(Paper, "version", Paper.version + 1)


@pytest.mark.parametrize("what", ["rules", "agent"])
def test_a_finished_search_opens_unchanged_in_a_later_release(what, tmp_path, monkeypatch, caplog):
    trials = search_the_hill(SMALL, tmp_path)
    before = contents(tmp_path)
    assert not caplog.text
    newer(monkeypatch, what)
    assert run_search(SMALL, tmp_path, jobs=1) == trials
    assert contents(tmp_path) == before
    assert "is finished, and its trials were played under other versions" in caplog.text
    with pytest.raises(InputError, match="differs in ranges"):
        run_search(replace(SMALL, ranges={"p_run": Range(0, 9)}), tmp_path)


@pytest.mark.parametrize("what", ["rules", "agent"])
def test_an_unfinished_search_of_other_versions_is_kept_on_record_and_never_ranked(what, tmp_path, monkeypatch, caplog):
    search_the_hill(SMALL, tmp_path)
    table = tmp_path / "trials.csv"
    table.write_text("".join(table.read_text().splitlines(keepends=True)[:6]))
    before = contents(tmp_path)
    newer(monkeypatch, what)
    with patch("wakka.evaluation.run_folder.play_game", lambda *_: SimpleNamespace(score=1)):
        trials = run_search(SMALL, tmp_path, jobs=1)
    assert [trial.mean for trial in trials] == [1] * 12
    assert "starts again" in caplog.text and contents(tmp_path / "earlier" / "1") == before


def test_a_search_starts_again_when_the_agents_model_has_changed(tmp_path, monkeypatch):
    (tmp_path / "modelled.py").write_text(f"{OWN_AGENT}\n    weights = 'model.bin'\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    search = Search("modelled:Spinner", "random", 2, 1, conditions=Conditions(max_frames=300))
    for model, searches_kept in (("one", 0), ("one", 0), ("two", 1)):
        (tmp_path / "model.bin").write_text(model)
        run_search(search, tmp_path / "out", jobs=1)
        assert len(list(tmp_path.glob("out/earlier/*"))) == searches_kept


def test_conditions_are_honoured_and_recorded_or_refused(tmp_path):
    search = replace(SMALL, trials=2)
    skipping = replace(search, conditions=replace(SHORT, frame_skip=8))
    assert run_search(search, tmp_path / "1", jobs=1) != run_search(skipping, tmp_path / "8", jobs=1)
    with pytest.raises(InputError, match="differs in frame_skip"):
        run_search(skipping, tmp_path / "1")
    for name in ("mode", "params", "agent", "source", "emulator"):
        with pytest.raises(TypeError, match=name):
            Conditions(**{name: 1})


def test_the_parameters_that_stay_fixed_are_those_that_play_uses():
    (start,) = Search("influence", only=["horizon"]).plan().starts
    assert start == load_params("influence", None)


def test_the_command_takes_the_simulators_conditions(tmp_path):
    conditions = "--game arcade --ghosts pincer --level 3 --frame-skip 4 --max-frames 600"
    report = json.loads(tune(*f"--agent paper --trials 2 --games 1 {conditions} --json".split(), "--out", tmp_path))
    setup = Conditions("arcade", 600, ghosts="pincer", level=3, frame_skip=4).setup()
    assert (report["best_score"], report["rom"]) == (simulate("paper", report["best_params"], 1000, setup).score, None)


def test_files_that_no_search_wrote_are_not_overwritten(tmp_path):
    (tmp_path / "best.toml").write_text("p_dots = 3")
    with pytest.raises(InputError, match=r"holds a best\.toml"):
        run_search(SMALL, tmp_path)
    assert contents(tmp_path) == {"best.toml": b"p_dots = 3"}


def test_a_folder_in_use_is_refused(tmp_path):
    with SearchFolder(tmp_path), pytest.raises(InputError, match="Another run is using"):
        run_search(SMALL, tmp_path)


def test_a_long_search_holds_little_but_its_scores(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "wakka.evaluation.run_folder.MAX_LOG_BYTES", 10_000
    )  # a file is read into a buffer of that size
    search_the_hill(SMALL, tmp_path / "first")  # loads what any search needs
    tracemalloc.start()
    trials = search_the_hill(replace(SMALL, trials=600), tmp_path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak / len(trials) < 2_000


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--method anneal", "no method called 'anneal'"),
        ("--game pong", "no game called 'pong'"),
        ("--range p_run=9:3", "p_run is empty"),
        ("--range p_run=0:101", "out of range"),
        ("--range p_run=nan", "out of range"),
        ("--range p_run=0:9:0.5", "whole number"),
        ("--range p_run=0:9:-1", "must be above 0"),
        ("--range p_run=1..9", "Can't read the range"),
        ("--range p_run=1:2:3:4", "Can't read the range"),
        ("--range p_run=1 --range p_run=2", "two ranges"),
        ("--range p_runn=1:9", "Did you mean p_run"),
        ("--only p_dots,p_runn", "Did you mean p_run"),
        ("--only p_run --range p_run=4", "nothing to tune"),
        ("--trials 0", "--trials is 0"),
        ("--games 0", "--games is 0"),
        ("--max-frames 0", "--max-frames is 0"),
        ("--step nan", "step is nan"),
        ("--agent influence --method grid", "grid has at least"),
        ("--agent influence --method grid --only horizon --range horizon=5:200:1e-8", "19,500,000,001 points"),
    ],
)
def test_bad_input_is_named_before_anything_is_written(arguments, cause, tmp_path):
    agent = () if "--agent" in arguments else ("--agent", "paper")
    with pytest.raises(InputError, match=cause):
        tune(*agent, "--out", tmp_path / "out", *arguments.split())
    assert not os.listdir(tmp_path)


def test_the_command_reports_three_figures_and_writes_its_files(tmp_path):
    arguments = ["--agent", "paper", "--trials", 8, "--games", 2, "--max-frames", 1500, "--delay", 3]
    report = json.loads(tune(*arguments, "--out", tmp_path, "--json"))
    with open(tmp_path / "trials.csv", newline="") as file:
        means = [float(row["mean"]) for row in csv.DictReader(file)]
    assert (report["trials"], report["best_score"]) == (len(means), max(means))
    assert load_params("paper", tmp_path / "best.toml") == report["best_params"]
    seeds = [seed for stage in ("search", "fresh", "rom") for seed in report[stage]["seeds"]]
    assert seeds == list(range(1000, 1011))
    assert (
        report["fresh"]["scores"][0]
        == simulate("paper", report["best_params"], 1002, replace(SHORT, delay=3).setup()).score
    )
    assert report["rom"]["mean"] > 100
    assert all((tmp_path / name).read_bytes().startswith(b"\x89PNG") for name in ("progress.png", "parameters.png"))


def test_a_users_own_agent_is_tuned_from_a_file_of_theirs(tmp_path, monkeypatch):
    (tmp_path / "spinner.py").write_text(OWN_AGENT)
    (tmp_path / "start.toml").write_text("period = 33\r\n", "utf-8-sig")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    arguments = "--agent spinner:Spinner --trials 6 --games 1 --max-frames 700 --rom-games 0 --params start.toml"
    assert "Winner, fresh seeds" in tune(*arguments.split())
    with open(tmp_path / "runs" / "tune" / "trials.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    assert rows[0]["period"] == "33" and len({row["mean"] for row in rows}) > 1


def test_a_search_leaves_out_the_other_platforms_parameters():
    atari, arcade = (replace(Search(), conditions=Conditions(game)).plan().space.free for game in ("atari", "arcade"))
    assert "spare_life" in atari and "spare_life" not in arcade
    assert "pill_cost" in arcade and "pill_cost" not in atari
