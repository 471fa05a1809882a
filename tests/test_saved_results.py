"""`wakka compare` on the JSON of earlier runs."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from wakka.evaluation.statistics import unpaired_ci95

QUICK = ("--launch", "simulator", "--max-frames", 1500, "--jobs", 1)


@pytest.fixture
def save(cli, tmp_path):
    def run(name, *options, encoding="utf-8"):
        (tmp_path / name).write_text(cli("eval", "--agent", "paper", *QUICK, *options, "--json")[1], encoding)
        return tmp_path / name

    return run


def test_a_new_row_is_played_on_the_saved_seeds_and_the_table_is_that_of_playing_both(cli, save, tmp_path):
    saved = save("paper.json", "--seed", 1003, "--games", 4, encoding="utf-16")  # as PowerShell's > writes it
    cli("compare", saved, "influence", *QUICK, "--table", tmp_path / "saved.md")
    cli("compare", "paper", "influence", *QUICK, "--seed", 1003, "--games", 4, "--table", tmp_path / "played.md")
    assert (tmp_path / "saved.md").read_text() == (tmp_path / "played.md").read_text()


def test_seeds_are_paired_only_where_they_match_and_each_row_keeps_its_protocol(cli, save, tmp_path):
    first = save("a.json", "--seed", 1000, "--games", 6)
    overlapping = save("b.json", "--seed", 1003, "--games", 5, "--delay", 9, "--no-compensation")
    apart = save("c.json", "--seed", 2000, "--games", 4, "--level", 3)
    rows = (f"Ours={first}", f"<late>={overlapping}", apart)
    a, b, c = json.loads(cli("compare", *rows, "--table", tmp_path / "table.md", "--json")[1])["agents"]
    assert [(each["name"], len(each["scores"])) for each in (a, b, c)] == [("Ours", 6), ("<late>", 5), ("c", 4)]
    assert b["lead"]["differences"] == [late - ours for late, ours in zip(b["scores"], a["scores"][3:], strict=False)]
    assert (c["lead"]["differences"], c["lead"]["difference"]) == ([], c["mean"] - a["mean"])

    _, _, *lines, _, caption = (tmp_path / "table.md").read_text().splitlines()
    assert "paired on 3 seeds" in lines[1] and "9 frames late" in lines[1] and "\\<late" in lines[1]
    assert "not paired" in lines[2] and "starting on level 3" in lines[2] and "seeds 2000 to 2003" in lines[2]
    assert "seeds" not in caption and "1,500 frames" in caption
    assert "not paired" in cli("compare", *rows)[1]


def test_a_saved_comparison_gives_all_its_rows(cli, tmp_path):
    out = cli("compare", "paper", "influence", *QUICK, "--games", 2, "--json")[1]
    (tmp_path / "both.json").write_text(out)
    again = json.loads(cli("compare", tmp_path / "both.json", "--json")[1])
    assert [agent["name"] for agent in again["agents"]] == ["paper", "influence"]
    assert again["differences"] == json.loads(out)["differences"]


def test_a_released_result_opens(cli, fixtures):
    path = fixtures / "released" / "0734acb" / "eval.json"
    (agent,) = json.loads(cli("compare", path, "--json")[1])["agents"]
    assert agent["scores"] == json.loads(path.read_text())["scores"] and agent["versions"]["wakka"] == "0.1.0"


def test_welchs_interval():
    # The variances of the means are 1/2 and 2, which make 5.9 degrees of freedom. Student's t at 5 is 2.571.
    assert unpaired_ci95([1, 2, 3, 4, 5], [2, 4, 6, 8, 10]) == pytest.approx([-3 - 4.065, -3 + 4.065], abs=0.01)


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data())
def test_a_damaged_result_gives_a_table_or_a_message(cli, fixtures, tmp_path, data):
    result = part = json.loads((fixtures / "released" / "0734acb" / "eval.json").read_text())
    while True:
        key = data.draw(st.sampled_from(list(part) if isinstance(part, dict) else range(len(part))))
        if not (isinstance(part[key], dict | list) and part[key] and data.draw(st.booleans())):
            break
        part = part[key]
    part[key] = data.draw(st.sampled_from([None, -1, 1e400, "x", [], {}, [[]], 10**30]))
    (tmp_path / "r.json").write_text(json.dumps(result))
    code, _, err = cli("compare", tmp_path / "r.json", tmp_path / "r.json", "--table", tmp_path / "t.tex", "--json")
    assert code == 0 or (code == 2 and "r.json" in err)
