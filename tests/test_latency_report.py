"""The latency report says what was found, and no more than its samples bear."""

import csv
from collections import defaultdict

from wakka.evaluation.latency.findings import Findings
from wakka.evaluation.latency.timing import MOTION, Timing
from wakka.play.setup import Setup
from wakka.screen.stopwatch import TOTAL


def timing(read_ms, motion_ms):
    reads = [(read_ms + index / 100) / 1000 for index in range(21)]
    stages = {"read": reads, "decide": [0.001] * 100, TOTAL: reads, MOTION: [ms / 1000 for ms in motion_ms]}
    return Timing(defaultdict(list, stages))


def test_it_opens_with_which_source_is_slower_and_omits_ranks_that_it_cant_bear(tmp_path):
    findings = Findings(Setup(), {"ram": timing(1, [30, 50, 40]), "screen": timing(6, [45, 25, 35])})
    assert findings.conclusion() == (
        "From read to key, the screen is 5.00 ms slower than RAM, or 0.30 of a frame: medians of 6.10 and 1.10 ms, "
        "from 21 and 21 samples. The stage in which they differ most is read, by 5.00 ms. "
        "From key to motion, the screen is 5.00 ms faster than RAM, or 0.30 of a frame: medians of 35.00 and 40.00 ms, "
        "from 3 and 3 samples. That could be chance."
    )
    findings.write(tmp_path)
    assert f"</h1>\n<p>{findings.conclusion()}" in (tmp_path / "report.html").read_text()
    rows = {row[1]: row[2:5] for row in csv.reader((tmp_path / "latency.csv").open()) if row[0] == "ram"}
    assert (rows[MOTION], rows[TOTAL], rows["decide"]) == (["40.00", "", ""], ["1.10", "1.19", ""], ["1.00"] * 3)
    assert findings.as_dict()["ram"]["p99_ms"] is None


def test_one_trial_settles_nothing():
    findings = Findings(Setup(), {"ram": timing(1, [30]), "screen": timing(6, [45])})
    assert findings.conclusion().endswith(
        "From key to motion there are too few samples to compare the screen with RAM."
    )
