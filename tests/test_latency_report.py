"""The latency report says what was found, and no more than its samples bear."""

import csv
import json
from collections import defaultdict

import pytest

from wakka.evaluation.latency import comparison
from wakka.evaluation.latency.answer import Lateness, answer_lines, lateness_of
from wakka.evaluation.latency.cost import Costs
from wakka.evaluation.latency.findings import LatencyFindings
from wakka.evaluation.latency.page import page_of
from wakka.evaluation.latency.sweep import run_sweep
from wakka.evaluation.latency.timing import MOTION, Timing
from wakka.evaluation.parallel import Workers
from wakka.evaluation.report import Page
from wakka.evaluation.statistics import Estimate
from wakka.play.loop import play_game
from wakka.play.setup import Setup
from wakka.screen.stopwatch import TOTAL


def timing(read_ms, motion_ms, dropped=3):
    reads = [(read_ms + index / 100) / 1000 for index in range(21)]
    stages = {"read": reads, "decide": [0.001] * 100, TOTAL: reads, MOTION: [ms / 1000 for ms in motion_ms]}
    return Timing(defaultdict(list, stages), frames=1024, dropped=dropped)


def test_it_opens_with_which_source_is_slower_and_omits_ranks_that_it_cant_bear():
    findings = LatencyFindings(Setup(), {"ram": timing(1, [30, 50, 40]), "screen": timing(6, [45, 25, 35])})
    assert findings.conclusion() == (
        "From read to key, the screen is 5.00 ms slower than RAM, or 0.30 of a frame: medians of 6.10 and 1.10 ms, "
        "from 21 and 21 samples. The stage in which they differ most is read, by 5.00 ms. "
        "From key to motion, the screen is 5.00 ms faster than RAM, or 0.30 of a frame: medians of 35.00 and 40.00 ms, "
        "from 3 and 3 samples. That could be chance."
    )
    page = page_of(findings)
    assert f"</h1>\n<p>{findings.answer()[0]}</p>\n<p>{findings.conclusion()}" in page.as_html()
    lines = page.attachments["latency.csv"].decode().splitlines()
    rows = {row[1]: row[2:5] for row in csv.reader(lines) if row[0] == "ram"}
    assert (rows[MOTION], rows[TOTAL], rows["decide"]) == (["40.00", "", ""], ["1.10", "1.19", ""], ["1.00"] * 3)
    assert (findings.as_dict()["ram"]["p99_ms"], findings.as_dict()["void"]) == (None, None)


def test_lateness_does_not_jump_by_a_frame_when_one_more_answer_takes_two():
    def lateness(slow_answers):
        ram = timing(1, [17] * (40 - slow_answers) + [34] * slow_answers)
        return lateness_of({"ram": ram, "screen": timing(1, [48] * 39 + [900])})["screen"].ms

    assert (lateness(19), lateness(21)) == (pytest.approx(23, abs=0.1), pytest.approx(22, abs=0.1))


def test_one_trial_settles_nothing():
    findings = LatencyFindings(Setup(), {"ram": timing(1, [30]), "screen": timing(6, [45])})
    assert findings.conclusion().endswith(
        "From key to motion there are too few samples to compare the screen with RAM."
    )


def test_delay_loses_turns_unless_it_is_made_up_for():
    setup = Setup(agent="influence", max_frames=1500, sticky=0)
    with run_sweep(setup, 1, Workers(1), delays=(0, 12)) as points:
        missed = {(point.delay, point.compensated): point.missed_turns for point in points}
    assert missed[0, False] == missed[0, True] == missed[12, True] == 0 < missed[12, False]
    assert all(point.intended_turns > 5 for point in points)

    findings = LatencyFindings(setup, {"ram": timing(1, [40, 60])}, sweep=points)
    page = page_of(findings)
    assert findings.as_dict()["ram"]["p50_ms"] == 1.1
    assert b"ram,key to motion,50.00,,,3.00" in page.attachments["latency.csv"]
    assert page.attachments["sweep.csv"].count(b"\n") == 5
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
        monkeypatch.setattr(Page, "plot", lambda *_: None)  # drawing is slow
        games = () if "--games" in options else ("--games", 0)
        return cli("latency", "--agent", "paper", "--out", tmp_path, *games, *options)

    return run


def both(dropped=3):
    return {"ram": timing(1, [30, 50]), "screen": timing(6, [45, 25], dropped)}


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.mark.long
def test_its_first_lines_say_how_late_each_screen_is_and_what_that_costs(latency):
    own = {"ram": timing(1, [30, 30]), "screen": timing(2, [46, 46])}
    stella = {"stella": timing(2, [196, 196])}
    options = ("--games", 2, "--max-frames", 600, "--jobs", 1)
    result = json.loads(latency(own, stella, *options, "--json")[1])
    assert {name: late["delay"] for name, late in result["later_than_ram"].items()} == {"screen": 1, "stella": 10}
    assert result["answer"][0].startswith("The screen is 17 ms later than RAM, or 1.0 frames. That costs ")
    assert result["answer"][1].startswith("Stella's screen is 167 ms later than RAM, or 10.0 frames. That costs ")

    def mean(**fields):
        return sum(play_game(Setup(agent="paper", max_frames=600, **fields), seed).score for seed in (1000, 1001)) / 2

    lost = result["cost"]["from_ram"] - mean(source="pixels", delay=10, compensate=False)
    assert result["cost"]["uncompensated"]["mean"] == lost > 0
    assert latency(own, stella)[1].startswith("The screen is 17 ms later than RAM, or 1.0 frames.\nStella's screen")


def test_a_lucky_run_from_the_screen_is_not_called_a_negative_cost():
    costs = Costs(5, 18_000, {2: Estimate(-188, -2278, 1902)}, Estimate(2000, 1000, 3000))
    line, _ = answer_lines({"stella": Lateness(39)}, costs, Setup())
    assert line.endswith("nothing in these games: she gained 188 points (-1,902 to 2,278), which could be chance.")


def test_a_starved_run_draws_no_conclusion_and_replaces_no_sound_report(latency, tmp_path):
    assert latency(both(), {})[0] == 0
    sound = files_in(tmp_path)
    text = latency(both(dropped=986), {})[1]
    result = json.loads(latency(both(dropped=986), {}, "--json")[1])
    assert text.startswith("The times for screen are void. For screen, 986 of 1,024 frames in play were dropped")
    assert ("slower" in text, "screen (void)" in text) == (False, True)
    assert result["void"] == result["conclusion"] == text.partition("\n")[0]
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
