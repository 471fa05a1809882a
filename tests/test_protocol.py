"""Results, recordings, tables and folders say what really played, and no game that can't be repeated is lost."""

import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import gymnasium
import pytest
from computer import Computer, Console
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from wakka.bridge.ale import load_rom
from wakka.bridge.keys import Keys
from wakka.evaluation import score_documents
from wakka.evaluation.summary import result_of
from wakka.game.direction import Direction
from wakka.game.errors import InputError
from wakka.play import recorder
from wakka.play.emulators import new_player
from wakka.play.emulators.replay import open_replay
from wakka.play.loop import Match, play_game
from wakka.play.recorder import open_recorder
from wakka.play.recordings import COLUMNS, load_recording, pack, unpack
from wakka.play.setup import Setup
from wakka.play.simulated import Conditions
from wakka.screen.emulator import WindowEmulator

EXAMPLES = Path(__file__).parents[1] / "examples"
PAPER = "--agent", "paper", "--max-frames", 30
ARCADE = "--launch", "simulator", "--game", "arcade"
ONE = "--games", 1, "--jobs", 1
HUMAN = Setup(agent="paper", max_frames=20, human=True)
FILES = {
    "mine.py": "from helper import WAY\nclass Mine:\n    version = 1\n    weights = 'model.bin'\n"
    "    def decide(self, state): return WAY\n",
    "helper.py": "from wakka.agents import Direction\nWAY = Direction.LEFT\n",
    "model.bin": "1",
    "spooks.py": "class Spooks:\n    def choose(self, state, ghost, ways): return ways[0]\n",
    "team.toml": "whim = 0.1",
    "maze.txt": "########\n#P....G#\n#.####.#\n#......#\n########",
    "p.toml": "p_run = 71",
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def result(cli):
    def run(*arguments):
        code, out, err = cli(*arguments, "--json")
        assert code == 0, err
        return json.loads(out)

    return run


def record(setup, name, *spectators):
    with open_recorder(Path(name)) as recorder:
        return play_game(setup, 0, [recorder, *spectators])


@pytest.mark.parametrize(
    ("options", "edited", "old", "new", "words"),
    [
        ("--ghosts team.toml", "team.toml", "0.1", "0.9", "ghosts team.toml of version"),
        ("--ghosts spooks:Spooks", "spooks.py", "[0]", "[-1]", "ghosts spooks:Spooks of version"),
        ("--maze maze.txt", "maze.txt", "P.", ".P", "custom maze"),
        ("--agent mine:Mine", "mine.py", "return WAY", "return state.heading", "agent of version"),
        ("--agent mine:Mine", "helper.py", "LEFT", "RIGHT", "agent of version"),
        ("--agent mine:Mine", "model.bin", "1", "22", "agent of version"),
        ("--params p.toml", "p.toml", "71", "72", "p_run=7"),
    ],
)
def test_a_table_says_where_two_runs_of_one_command_differ(cli, options, edited, old, new, words, monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())
    for name, text in FILES.items():
        Path(name).write_text(text)
    agent = () if "--agent" in options else ("--agent", "paper")
    for name in ("a.json", "b.json"):
        Path(name).write_text(cli("eval", *agent, *ARCADE, *ONE, "--max-frames", 3, *options.split(), "--json")[1])
        Path(edited).write_text(FILES[edited].replace(old, new))
        for module in ("mine", "helper", "spooks"):
            sys.modules.pop(module, None)
    assert cli("compare", "a.json", "b.json", "--table", "t.csv")[1].count(words) == 2
    first, second = (line.split(",")[-1] for line in Path("t.csv").read_text().splitlines()[1:])
    assert first != second and words in first
    assert words not in cli("compare", "b.json", "b.json")[1]


def test_teams_of_one_name_from_an_earlier_release_are_not_taken_for_one(cli, shared):
    out = cli("compare", *(shared / "cases" / "inputs" / name for name in ("easy.json", "hard.json")))[1]
    assert out.count("ghosts team.toml of unknown version") == 2


def test_games_that_differ_within_a_run_each_say_how():
    setup = Setup(agent="paper", max_frames=2, emulator="simulator")
    summary = result_of(setup, [play_game(replace(setup, mode=mode), mode) for mode in (1, 2)], 2)
    assert summary["protocol"]["mode"] is None
    assert [game["protocol"] for game in summary["games"]] == [{"mode": 1}, {"mode": 2}]


class Hurried:
    search_share = 0.25

    def decide(self, state):
        return Direction.LEFT


def test_a_low_share_of_searches_is_kept_and_shown(cli, result):
    hurried = "--agent", f"{__name__}:Hurried", "--max-frames", 3
    assert "searched in 25% of decisions" in cli("play", *hurried, "--record", "g.json")[1]
    assert "searched in 25% of decisions" in cli("eval", *hurried, *ONE, "--table", "t.md")[1]
    assert "searched in 25%" in Path("t.md").read_text()
    evaluated = result("eval", *hurried, *ONE)
    assert result("replay", "g.json")["search_share"] == evaluated["games"][0]["search_share"] == 0.25
    assert evaluated["search_share"] == 0.25 and result("play", *PAPER)["search_share"] is None


def test_the_mode_is_the_one_on_the_screen(monkeypatch):
    console = Console(Keys(start="f2"))
    console.ale = load_rom(sticky=0, mode=2)
    setup = Setup(agent="paper", emulator="window", source="pixels", sticky=0.0, max_frames=400)
    game = play_game(setup, 0, emulator=WindowEmulator(setup, Computer(monkeypatch, console).window()))
    protocol = result_of(setup, [game], 1)["protocol"]
    assert (protocol["mode"], protocol["level"], protocol["source"], protocol["sticky"]) == (2, 1, "screen", None)


@pytest.mark.parametrize("launch", ["simulator", "gymnasium"])
def test_a_replay_has_the_conditions_of_its_game(result, launch):
    options = "--launch", launch, "--mode", 2, "--delay", 3, "--frame-skip", 2, "--sticky", 0.5
    played = result("play", *PAPER, *options, "--record", "m.json")
    replayed = result("replay", "m.json")
    assert all(replayed[name] == played[name] for name in ("protocol", "agent", "params", "agent_version"))
    assert [replayed["protocol"][name] for name in ("mode", "delay", "frame_skip", "sticky")] == [2, 3, 2, 0.5]


@pytest.mark.parametrize(("name", "sticky"), [("states", None), ("v5", 0.25)])
def test_an_earlier_recording_has_null_for_what_it_does_not_say(result, fixtures, name, sticky):
    replayed = result("replay", fixtures / "released" / "85adab8" / name / "recording.json")
    assert [replayed["protocol"][each] for each in ("sticky", "delay", "frame_skip")] == [sticky, None, None]
    assert replayed["params"] is None and replayed["player"] in ("paper", "influence")


def test_a_replay_tells_of_a_slow_emulator_and_a_saved_state(cli):
    record(Setup(agent="paper", emulator="simulator", max_frames=30), "g.json")
    recording = load_recording(Path("g.json"))
    recording.protocol = replace(recording.protocol, speed=0.5, jumps=((5, 20),))
    Path("g.json").write_text(recording.as_text())
    out = cli("replay", "g.json")[1]
    assert "ran at 50%" in out and "loaded at frame 20." in out
    assert (recording.protocol.until(19).jumps, recording.protocol.until(20).jumps) == ((), ((5, 20),))


def test_a_retry_of_a_real_game_is_simulated_from_its_frame(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    record(Setup(agent="paper", emulator="own_emulator:Cartridge", max_frames=30), "0.json")
    for number, frame in enumerate((20, 25, 10), 1):
        replay = open_replay(Path(f"{number - 1}.json"))
        replay.start()
        match = Match(replace(replay.setup, agent="paper"), 0, replay, new_player(Setup(agent="paper"), replay))
        replay.seek(frame)
        match.restart_at(frame)
        replay.retry()
        match.person.steers = True
        with open_recorder(Path(f"{number}.json")) as recorder:
            for _ in range(10):
                match.step([recorder])
    first, second, third = (load_recording(Path(f"{number}.json")).protocol for number in (1, 2, 3))
    assert (first.simulated, first.emulator, first.agent, first.retry_from) == (True, "simulator", "human", 20)
    assert (first.retried.simulated, first.retried.emulator) == (False, "own_emulator:Cartridge")
    assert (second.retried, third.retried) == (first, first.retried)


@pytest.mark.parametrize(("game", "sticky"), [("atari", 0.25), ("arcade", 0), ("thesis", 0)])
def test_only_the_2600_has_sticky_actions_unless_they_are_asked_for(result, game, sticky):
    command = "play", *PAPER, "--launch", "simulator", "--game", game
    assert result(*command)["protocol"]["sticky"] == Setup(game).sticky == Conditions(game).sticky == sticky
    assert gymnasium.make("wakka.envs:wakka/MsPacman-v0", game=game).unwrapped.options.setup().sticky == sticky
    assert result(*command, "--sticky", 0.5)["protocol"]["sticky"] == 0.5


def test_no_table_or_recording_names_the_users_folders(cli, tmp_path):
    for name in ("team.toml", "p.toml"):
        Path(name).write_text(FILES[name])
    options = *PAPER, *ARCADE, "--ghosts", tmp_path / "team.toml"
    cli("compare", tmp_path / "p.toml", *options, *ONE, "--table", "t.md")
    cli("play", *options, "--record", "g.json")
    for text in (Path("t.md").read_text(), Path("g.json").read_text()):
        assert "team.toml" in text and "/" not in text.partition("blocks")[0]


def test_rows_have_distinct_names(result, fixtures):
    for folder in ("x/a", "x/b"):
        os.makedirs(folder)
        shutil.copy(fixtures / "released" / "85adab8" / "result.json", folder)
    rows = "x/a/result.json", "x/b/result.json", "paper", "paper", "paper (1)=paper"
    names = [agent["name"] for agent in result("compare", *rows, "--max-frames", 1, *ONE)["agents"]]
    assert names[:2] == ["a/result", "b/result"] and len(set(names)) == 5


def test_each_saved_row_costs_the_same_however_many_there_are(cli, fixtures, monkeypatch):
    described = []
    describe = score_documents._conditions
    monkeypatch.setattr(score_documents, "_conditions", lambda row: described.append(1) or describe(row))
    assert cli("compare", *[fixtures / "released" / "85adab8" / "result.json"] * 200, "--table", "t.md")[0] == 0
    assert 200 <= len(described) < 10 * 200


def test_a_stopped_comparison_reports_and_writes_the_one_game_that_ended(cli, monkeypatch):
    def play(setup, seed):
        if setup.agent == "influence":
            raise KeyboardInterrupt
        return play_game(setup, seed)

    monkeypatch.setattr("wakka.evaluation.entries.play_game", play)
    code, out, _ = cli("compare", "paper", "influence", "--jobs", 1, "--max-frames", 400, "--table", "t.csv")
    (_, row) = Path("t.csv").read_text().splitlines()
    assert code == 130 and f"mean {row.split(',')[2]} " in out and row.startswith("paper,")


@pytest.mark.parametrize("second", [HUMAN, replace(HUMAN, human=False)])
def test_a_persons_game_is_never_replaced(second, capsys, monkeypatch):
    monkeypatch.setattr(recorder.notes, "quiet", False)
    record(HUMAN, "mine.json")
    first = Path("mine.json").read_bytes()
    record(replace(second, max_frames=30), "mine.json")
    assert Path("mine.earlier.json").read_bytes() == first and load_recording(Path("mine.json")).frame_count == 30
    assert "mine.earlier.json" in capsys.readouterr().err


def test_an_agents_game_replaces_an_agents():
    for _ in range(2):
        record(replace(HUMAN, human=False), "g.json")
    assert os.listdir() == ["g.json"]


def test_a_persons_game_is_on_disk_as_it_goes_and_gives_way_to_another_writer(monkeypatch):
    monkeypatch.setattr(recorder, "SAVING_INTERVAL", 0.01)
    path = Path("mine.json")

    def pause(match):
        if match.frames == 10:
            given_up = time.monotonic() + 30
            while not (path.exists() and load_recording(path).frame_count == 10):
                assert time.monotonic() < given_up
            record(replace(HUMAN, max_frames=5), path)

    record(HUMAN, path, pause)
    assert {5, 20} <= {load_recording(each).frame_count for each in Path().iterdir()}


@pytest.fixture
def other_process():
    with subprocess.Popen([sys.executable, "-S", "-c", "input()"], stdin=subprocess.PIPE) as process:
        yield process
        process.kill()


def test_a_folder_in_use_takes_only_more_of_the_same_games(cli, other_process):
    command = "eval", *PAPER, *ONE, "--record", "both"
    cli(*command)
    label = Path("both/.wakka-run")
    busy = label.read_text().replace(f": {os.getpid()}}}", f": {other_process.pid}}}")
    assert cli(*command, "--seed", 1)[0] == 0
    for path in Path("both").glob("seed-*"):  # as before the other run's first game ends
        path.unlink()
    label.write_text(busy)
    code, _, err = cli(*command, "--delay", 1)
    assert code == 2 and "Another run is using both" in err
    other_process.communicate(b"\n")
    assert cli(*command, "--delay", 1)[0] == 0


def test_a_folder_of_an_earlier_release_takes_more_of_its_games(cli, result, fixtures):
    played = json.loads((fixtures / "released" / "85adab8" / "result.json").read_text())
    now = result("play", *PAPER)
    versions = {"rules": now["protocol"]["rules_version"], "agent": int(now["agent_version"])}
    label = {name: played[name] for name in ("format", "agent", "params", "protocol")} | {"versions": versions}
    Path(".wakka-run").write_text(json.dumps(label))
    Path("seed-7.json").touch()
    command = "eval", "--agent", "paper", *ONE, "--record", ".", "--max-frames"
    assert (cli(*command, 901)[0], cli(*command, 900)[0]) == (2, 0)


def test_a_killed_runs_draft_is_cleared_and_a_live_ones_is_not(cli, other_process):
    drafts = [Path(f".v.wakka-{other_process.pid}.gif"), Path(".v.99999999.gif")]
    for draft in drafts:
        draft.touch()
    command = "play", *PAPER, "--video", "v.gif"
    assert cli(*command)[0] == 0 and drafts[0].exists()
    other_process.communicate(b"\n")
    assert cli(*command)[0] == 0 and [draft.exists() for draft in drafts] == [False, True]


def test_a_recording_with_a_negative_seed_is_ours(cli):
    command = "eval", *PAPER, "--protocol", "v5", *ONE, "--record", "r"
    assert cli(*command)[0] == cli(*command)[0] == 0
    assert load_recording(Path("r/seed-0.json")).seed < 0


def without_ghosts(stored):
    frames = unpack(stored["blocks"][0], COLUMNS, stored["frames"])
    frames["game"]["ghost_count"] = 0
    return {"blocks": [pack(frames)]}


@pytest.mark.parametrize(
    ("where", "change", "message"),
    [
        ((), lambda _: {"actions": [], "score": 999_999}, "no frame"),
        (ARCADE, lambda _: {"blocks": [], "frames": 0}, "frames: "),
        (ARCADE, lambda _: {"score": 999_999}, "claims a score of 999,999"),
        (ARCADE, without_ghosts, "ghost_count"),
    ],
)
def test_a_recording_that_cannot_be_true_is_refused(cli, where, change, message):
    cli("play", *PAPER, *where, "--record", "g.json")
    stored = json.loads(Path("g.json").read_text())
    Path("g.json").write_text(json.dumps(stored | change(stored)))
    code, out, err = cli("replay", "g.json")
    assert (code, out) == (2, "") and message in err


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [('"seed": 2', '"seed": 2147483648', "seed 2,147,483,648"), ('"p_run": 70', '"p_run": 1e999', "1e999")],
)
def test_a_result_that_cannot_be_gone_on_with_is_refused(cli, fixtures, old, new, message):
    Path("r.json").write_text((fixtures / "released" / "85adab8" / "result.json").read_text().replace(old, new))
    code, out, err = cli("compare", "r.json", "paper", "--json")
    assert (code, out) == (2, "") and message in err


ODD_VALUES = st.sampled_from([None, -1, 0, 1.5, 1e400, 10**30, True, "", "x", "a:b", "\udcff", [], ["#"], [[1]], {}])


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(["ale", "simulator"]), st.data())
def test_a_recording_with_any_entry_spoilt_opens_or_is_refused(emulator, data):
    if not os.path.exists(emulator):
        record(Setup(agent="paper", max_frames=3, emulator=emulator), emulator)
    stored = json.loads(Path(emulator).read_text())
    stored[data.draw(st.sampled_from(list(stored)))] = data.draw(ODD_VALUES)
    Path("g.json").write_text(json.dumps(stored))
    try:
        replay = open_replay(Path("g.json"))
    except InputError:
        return
    assert replay.length == 3 and json.dumps(replay.recording.protocol.as_result(), allow_nan=False)


@settings(max_examples=100, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data())
def test_a_result_with_any_condition_spoilt_gives_a_table_or_a_message(cli, data):
    if not os.path.exists("whole.json"):
        Path("whole.json").write_text(cli("eval", *PAPER, *ONE, "--json")[1])
    stored = json.loads(Path("whole.json").read_text())
    part = data.draw(st.sampled_from([stored, stored["protocol"], stored["params"], stored["games"][0]]))
    part[data.draw(st.sampled_from(list(part)))] = data.draw(ODD_VALUES)
    Path("r.json").write_text(json.dumps(stored))
    code, _, err = cli("compare", "whole.json", "r.json", "--table", "t.md", "--table", "t.csv")
    assert code == 0 or (code == 2 and "r.json" in err)
