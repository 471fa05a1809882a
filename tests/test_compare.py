"""`wakka compare` as someone who marks a class would use it: many agents, several teams, and some of each broken."""

import csv
import json
import re
import tomllib
from itertools import product
from pathlib import Path

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wakka.agents.registry import BUILT_IN, load_params
from wakka.evaluation.entries import Forfeit
from wakka.evaluation.summary import comparison_of, result_of
from wakka.play.outcome import Ending, Outcome, Protocol

ARCADE = "--launch", "simulator", "--game", "arcade", "--max-frames", 420
ENTRIES = """\
import os, random, sys, time
from wakka.agents import Direction

class Good:
    whim = 0

    def __init__(self):
        self.dice, self.way, self.frames = random.Random(self.whim), Direction.LEFT, 0

    def decide(self, state):
        self.frames += 1
        if self.frames % 20 == 0:
            self.way = self.dice.choice(state.exits or [Direction.LEFT])
        return self.fail() if self.frames == 400 and hasattr(self, "fail") else self.way

globals().update({f"Good{whim}": type("Good", (Good,), {"whim": whim}) for whim in range(20)})

class Raises(Good):
    def fail(self): return [][0]
class Exits(Good):
    def fail(self): sys.exit(0)
class Dies(Good):
    def fail(self): os._exit(0)
class Hangs(Good):
    def fail(self): return 10 ** 10 ** 10  # which keeps the interpreter's lock
class Late(Good):
    def fail(self): time.sleep(0.6); return self.way
class Wrong(Good):
    def fail(self): os.chdir(os.pardir); return "left"

class Team:
    def choose(self, state, ghost, ways): return ways[0]
class BadTeam:
    def choose(self, state, ghost, ways): raise KeyError(ghost.name)
class HungTeam:
    def choose(self, state, ghost, ways): time.sleep(1000)
"""


@pytest.fixture(autouse=True)
def in_a_class_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("entries.py").write_text(ENTRIES)
    Path("unfinished.py").write_text("class Mine:\n  def decide(self")


def compared(cli, agents, teams, *options):
    ghosts = [word for team in teams for word in ("--ghosts", team)]
    code, out, err = cli("compare", *agents, *ghosts, *ARCADE, "--move-time", 500, *options, "--json")
    assert code == 0, err
    return json.loads(out)


@pytest.mark.long
def test_twenty_agents_of_which_three_are_broken_play_three_teams(cli):
    broken = {"entries:Raises": "IndexError", "entries:Dies": "exited or crashed", "entries:Hangs": "took too long"}
    agents = [*broken, *(f"entries:Good{whim}" for whim in range(17))]
    teams = "classic", "pincer", "entries:Team"
    outputs = "--table", "t.md", "--table", "t.csv", "--plot", "t.png"
    result = compared(cli, agents, teams, "--games", 1, "--jobs", 2, *outputs)
    rows = {(row["name"], row["ghosts"]): row for row in result["agents"]}
    assert list(rows) == list(product(agents, teams))
    for (name, team), row in rows.items():
        assert row["seeds"] == result["seeds"] and row["scores"][0] > 0
        assert [game["seed"] for game in row["forfeits"]] == (result["seeds"] if name in broken else [])
        assert all(broken[name] in game["reason"] for game in row["forfeits"])
        if name in broken:  # each plays as Good0 does, until it fails
            assert row["scores"] == rows["entries:Raises", team]["scores"] <= rows["entries:Good0", team]["scores"]
    table = Path("t.md").read_text()
    assert len(re.findall(r"^\| entries:\w+ \| \d+ (\| \d[^|]*){4}\|", table, re.MULTILINE)) == 20
    assert all(reason in table for reason in broken.values()) and "/" not in table
    games = list(csv.DictReader(Path("t.csv").read_text().splitlines()))
    assert (len(games), sum(bool(game["forfeit"]) for game in games)) == (60, 9)
    assert Path("t.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.long
def test_with_one_job_each_kind_of_fault_costs_only_its_own_games(cli):
    faults = {
        "entries:Exits": "SystemExit",
        "entries:Wrong": "must return a Direction",
        "entries:Late": "over its time limit of 500 ms",
        "entries:Hangs": "took too long",
        "unfinished:Mine": "SyntaxError",
        "entries:Missing": "AttributeError",
    }
    before = set(psutil.Process().children(recursive=True))
    *bad, good = compared(cli, [*faults, "entries:Good"], ["classic"], "--games", 1, "--jobs", 1)["agents"]
    assert [faults[row["name"]] in row["forfeits"][0]["reason"] for row in bad] == [True] * len(faults)
    alone = json.loads(cli("eval", "--agent", "paper", *ARCADE, "--games", 1, "--json")[1])
    assert (good["forfeits"], good["games"][0]["frames"], good["protocol"]) == ([], 420, alone["protocol"])
    assert not [each for each in set(psutil.Process().children(True)) - before if "Loky" in str(each.cmdline())]


@pytest.mark.long
def test_a_broken_team_forfeits_and_ranks_last(cli):
    teams = "entries:BadTeam", "entries:HungTeam", "unfinished:Mine", "entries:Team"
    result = compared(cli, ["entries:Good"], teams, "--games", 1, "--jobs", 1, "--table", "t.tex")
    assert [[game["by"] for game in row["forfeits"]] for row in result["agents"]] == [["ghosts"]] * 3 + [[]]
    assert (result["teams"][0]["name"], result["ranking"][0]["mean"]) == ("entries:Team", result["agents"][-1]["mean"])
    assert all(
        word in Path("t.tex").read_text()
        for word in ("team entries:BadTeam raised KeyError", "team took too long", "SyntaxError")
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        pytest.param(("absent:Mine",), "No module named 'absent'", marks=pytest.mark.long),
        (("paper", "--ghosts", "entries:Team"), "has its own ghosts only"),
        (("paper", *ARCADE, "--ghosts", "pinser"), "no team called"),
        (("paper", "--plot", "t.bmp"), ".png, .svg or .pdf"),
        (("paper", "--plot", "mine.png"), "would overwrite"),
    ],
)
def test_a_slip_in_the_command_is_no_forfeit(cli, arguments, cause):
    Path("mine.png").write_bytes(b"\x89PNG of my own")
    code, out, err = cli("compare", *arguments)
    assert (code, out) == (2, "") and cause in err


def test_a_saved_cross_table_gives_the_same_table_and_each_figure_replaces_its_own(cli):
    Path("$\\x$.toml").write_text("agent = 'paper'\np_run = 5")
    options = "--games", 2, "--jobs", 1, "--table", "played.md"
    result = compared(cli, ["paper", "$\\x$.toml"], ["classic", "pincer"], *options)
    assert [row["lead"] is None for row in result["agents"]] == [True, True, False, False]
    assert result["agents"][3]["lead"]["difference"] == result["agents"][3]["mean"] - result["agents"][1]["mean"]
    Path("all.json").write_text(json.dumps(result))
    for figure in ("t.svg", "t.svg", "t.pdf", "t.pdf", "t.png", "t.png"):
        code, out, _ = cli("compare", "all.json", "--table", "saved.md", "--plot", figure)
        assert code == 0 and "Team's rank" in out
    assert Path("saved.md").read_text() == Path("played.md").read_text()


@given(st.lists(st.lists(st.integers(0, 5), min_size=3, max_size=3), min_size=2, max_size=5))
def test_agents_rank_by_their_means_and_teams_by_the_reverse_whatever_a_broken_team_does(scores):
    def row(agent, team, game):
        return {"name": str(agent), "ghosts": str(team)} | result_of(Protocol(), [game], 1)

    rows = []
    for agent, own in enumerate(scores):
        games = [Outcome(0, score, 1, 0, Ending.GAME_OVER) for score in own]
        games.append(Forfeit("ghosts", "It raised.").of(Outcome(0, 100 * agent, 1, 0, Ending.GAME_OVER)))
        rows += [row(agent, team, game) for team, game in enumerate(games)]
    result = comparison_of(rows)
    totals, conceded = list(map(sum, scores)), list(map(sum, zip(*scores, strict=True)))
    for entry in result["ranking"]:
        assert entry["rank"] == 1 + sum(total > totals[int(entry["name"])] for total in totals)
    *sound, broken = result["teams"]
    assert (broken["name"], broken["rank"], broken["forfeited"]) == ("3", 4, len(scores))
    assert all(team["rank"] == 1 + sum(each < conceded[int(team["name"])] for each in conceded) for team in sound)


@pytest.mark.parametrize(("agent", "game"), list(product(BUILT_IN, ["atari", "arcade"])))
def test_an_agents_parameters_are_printed_as_a_file_that_it_takes(cli, caplog, agent, game):
    code, out, _ = cli("play", "--agent", agent, "--game", game, "--show-params")
    Path("p.toml").write_text(out, encoding="ascii")
    assert code == 0 and load_params(agent, Path("p.toml"), game) == load_params(agent, None) and not caplog.text
    for each in BUILT_IN[agent].parameters:
        assert re.search(
            rf"# {re.escape(each.meaning)} .*from {each.low:g} to {each.high:g}\)\n(# )?{each.name} =", out
        )
    name = next(iter(tomllib.loads(out)["params"]))
    low = next(each.low for each in BUILT_IN[agent].parameters if each.name == name)
    Path("p.toml").write_text(f"{name} = {low}")
    again = cli("eval", "--agent", agent, "--game", game, "--params", "p.toml", "--show-params")[1]
    assert tomllib.loads(again)["params"][name] == low
