"""The latency report says what was found, and no more than its samples bear."""

import csv
import json
import re
from collections import defaultdict

import numpy as np
import pytest

from wakka.evaluation.documents import Plot
from wakka.evaluation.latency import comparison
from wakka.evaluation.latency.comparison import document_of
from wakka.evaluation.latency.cost import Costs, run_sweep
from wakka.evaluation.latency.findings import LatencyFindings
from wakka.evaluation.latency.timing import MOTION, Timing
from wakka.evaluation.statistics import Estimate
from wakka.evaluation.workers import Workers
from wakka.play.loop import play_game
from wakka.play.setup import Setup
from wakka.screen.monitor import STAGES, TOTAL


def timing(read_ms, motion_ms, dropped=3, name="RAM"):
    """Its loop takes 1.1 ms more than its read and its motion."""
    reads = [(read_ms + index / 100) / 1000 for index in range(21)]
    stages = dict.fromkeys(STAGES, [0.00025] * 100) | {"read": reads, TOTAL: reads}
    return Timing(name, defaultdict(list, stages | {MOTION: [ms / 1000 for ms in motion_ms]}), 1024, dropped)


def test_it_opens_with_a_picture_and_a_sentence_for_each_source_all_in_one_statistic():
    skewed = [17] * 6 + [34] * 4  # with a median of 17
    timings = {"window": timing(2, [50, 50], name="Stella"), "ram": timing(1, skewed)}
    findings = LatencyFindings(Setup(), timings | {"screen": timing(6, skewed, name="wakka's window")})
    assert findings.answer() == [
        "From RAM the whole loop takes 25.5 ms, or 1.5 frames.",
        "From wakka's window the whole loop takes 30.5 ms: 5.0 ± 10.3 ms more than from RAM, or 0.3 frames.",
        "From Stella the whole loop takes 53.1 ms: 27.6 ms more than from RAM, or 1.7 frames.",
    ]
    page = document_of(findings)
    assert re.findall("^<(h1|h2|img|p|table)", page.as_html(), re.M)[:6] == ["h1", "img", "p", "p", "p", "table"]
    ((axes,),) = (part.figure.axes for part in page.parts if isinstance(part, Plot))
    assert [label.get_text() for label in axes.get_yticklabels()] == ["RAM", "wakka's window", "Stella"]
    assert [round(bar.get_x() + bar.get_width(), 1) for bar in axes.containers[-1]] == [25.5, 30.5, 53.1]
    assert ("RAM", MOTION, "23.38", "", "", 10) in findings.stage_table().rows


def test_it_omits_ranks_that_its_samples_cant_bear():
    findings = LatencyFindings(Setup(), {"ram": timing(1, [30, 50, 40])})
    rows = {
        row[1]: row[2:5] for row in csv.reader(findings.percentile_table().as_csv().splitlines()) if row[0] == "ram"
    }
    assert (rows[MOTION], rows[TOTAL], rows["decide"]) == (["40.00", "", ""], ["1.10", "1.19", ""], ["0.25"] * 3)
    assert (findings.as_dict()["ram"]["p99_ms"], findings.as_dict()["void"]) == (None, None)


def lateness(from_ram, from_screen):
    return LatencyFindings(Setup(), {"ram": timing(1, from_ram), "screen": timing(1, from_screen)}).lateness["screen"]


def test_lateness_does_not_jump_by_a_frame_when_one_more_answer_takes_two():
    late = [lateness([17] * (40 - slow) + [34] * slow, [48] * 39 + [900]).ms for slow in (19, 21)]
    assert late == pytest.approx([23, 22], abs=0.1)


def test_its_interval_holds_the_true_lateness_19_times_in_20():
    dice = np.random.default_rng(0)
    runs = [lateness(*(dice.choice([17, 33, 50], 40) + dice.normal(ms, 1, 40) for ms in (0, 20))) for _ in range(400)]
    assert 0.92 < np.mean([abs(late.ms - 20) < late.margin_ms for late in runs]) < 0.98


def test_one_trial_settles_nothing():
    findings = LatencyFindings(Setup(), {"ram": timing(1, [30]), "screen": timing(6, [45])})
    assert findings.answer()[0] == "From RAM there are too few samples to tell. Raise --trials."
    assert not findings.lateness


def test_delay_loses_turns_unless_it_is_made_up_for():
    setup = Setup(agent="influence", max_frames=1500, sticky=0)
    with run_sweep(setup, 1, Workers(1), delays=(0, 12)) as points:
        missed = {(point.delay, point.compensated): point.missed_turns for point in points}
    assert missed[0, False] == missed[0, True] == missed[12, True] == 0 < missed[12, False]
    assert all(point.intended_turns > 5 for point in points)

    findings = LatencyFindings(setup, {"ram": timing(1, [40, 60])}, sweep=points)
    page = document_of(findings)
    assert findings.as_dict()["ram"]["p50_ms"] == 1.1
    assert "ram,key to motion,50.00,,,3.00" in page.files["latency.csv"].as_csv()
    assert page.files["sweep.csv"].as_csv().count("\n") == 5
    assert page.as_html().count("data:image/png") == 2


@pytest.fixture
def latency(cli, monkeypatch, tmp_path):
    """Runs the command, with each of two windows giving the next of these timings, or raising it."""

    def run(first, second, *options):
        def measure(*_):
            if isinstance(result := results.pop(0), BaseException):
                raise result
            return result

        results = [first, second]
        monkeypatch.setattr(comparison, "measure", measure)
        monkeypatch.setattr(comparison, "_windows", lambda *_: [comparison.WindowOptions("ale")] * 2)
        monkeypatch.setattr(Plot, "png", b"")  # drawing is slow
        games = () if "--max-frames" in options else ("--games", 0)
        return cli("latency", "--agent", "paper", "--out", tmp_path, *games, *options)

    return run


def both(dropped=3):
    return {"ram": timing(1, [30, 50]), "screen": timing(6, [45, 25], dropped, "wakka's window")}


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


OWN = {"ram": timing(1, [30, 30]), "screen": timing(2, [46, 46], name="wakka's window")}
STELLA = {"stella": timing(2, [196, 196], name="Stella")}


def test_a_default_run_tells_what_the_tracker_saves_and_plays_for_no_points(latency):
    result = json.loads(latency(OWN, STELLA, "--max-frames", 700, "--jobs", 1, "--json")[1])
    assert {name: late["delay"] for name, late in result["later_than_ram"].items()} == {"screen": 1, "stella": 10}
    wrong = {(each["delay"], each["compensated"]): each["misplaced"] / each["decisions"] for each in result["tracking"]}
    assert max(wrong[1, True], wrong[10, True]) < 0.05 and 0.2 < wrong[1, False] < wrong[10, False]
    assert (
        f"Stella (10 frames) and without the tracker, she decides from the wrong place in {wrong[10, False]:.0%}"
        in (result["conclusion"])
    )
    assert result["cost"] is None and "chance" not in result["conclusion"]


@pytest.mark.long
def test_it_plays_for_points_when_asked(latency):
    result = json.loads(latency(OWN, STELLA, "--games", 2, "--max-frames", 600, "--jobs", 1, "--json")[1])

    def mean(**fields):
        return sum(play_game(Setup(agent="paper", max_frames=600, **fields), seed).score for seed in (1000, 1001)) / 2

    lost = result["cost"]["from_ram"] - mean(source="pixels", delay=10, compensate=False)
    assert result["cost"]["uncompensated"]["mean"] == lost > 0


def test_a_lucky_run_from_the_screen_is_not_called_a_negative_cost_and_chance_is_named_once():
    by_delay = {1: Estimate(50, -90, 190), 10: Estimate(-188, -2278, 1902)}
    text = LatencyFindings(Setup(), OWN | STELLA, costs=Costs(5, 18_000, by_delay, Estimate(9, -1, 19))).conclusion()
    assert "Stella (10 frames) she gains 188 (-1,902 to 2,278)." in text and text.count("chance") == 1


def test_a_starved_run_draws_no_conclusion_and_replaces_no_sound_report(latency, tmp_path):
    assert latency(both(), {})[0] == 0
    sound = files_in(tmp_path)
    text = latency(both(dropped=986), {})[1]
    result = json.loads(latency(both(dropped=986), {}, "--json")[1])
    assert "The times for wakka's window are void. For wakka's window, 986 of 1,024 frames in play were" in text
    assert ("than from RAM" in text, "wakka's window (void)" in text) == (False, True)
    assert result["void"] == result["conclusion"]
    assert (result["ram"]["void"], "too busy" in result["screen"]["void"]) == (None, True)
    assert files_in(tmp_path) == sound


def test_a_stopped_run_reports_its_part_beside_a_whole_one(latency, tmp_path):
    latency(both(), {"stella": timing(2, [60, 70])})
    whole = files_in(tmp_path)
    code, out, _ = latency(both(), KeyboardInterrupt(), "--json")
    result = json.loads(out)
    assert (code, result["finished"], result["screen"]["p50_ms"]) == (130, False, 6.1)
    assert result["report"] == str(tmp_path / "report.partial" / "report.html")
    assert "stopped early" in (tmp_path / "report.partial" / "report.html").read_text()
    assert files_in(tmp_path) == whole


@pytest.mark.parametrize("name", ["report.html", "latency.csv", "samples.csv", "sweep.csv"])
def test_a_file_of_the_users_is_refused_before_anything_is_timed(latency, tmp_path, name):
    (tmp_path / name).write_text("mine")
    code, _, errors = latency(AssertionError("timed"), {})
    assert (code, name in errors, files_in(tmp_path)) == (2, True, {name: b"mine"})
