"""The commands, as users run them."""

import itertools
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import cv2
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image
from typer.main import get_command

from wakka.agents.registry import load_params
from wakka.cli.app import WAKKA, build
from wakka.experiments import bench
from wakka.play.recordings import Recording, load_actions
from wakka.play.setup import Setup
from wakka.tuning.space import PLAYER, Side

QUICK = ("--agent", "influence", "--max-frames", 500)
VALID = {"format": 1, "seed": 1, "sticky": 0.0, "score": 0, "actions": [[0, 10]]}
reusing_tmp_path = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def refused(result, cause):
    code, out, err = result
    return code == 2 and not out and cause in " ".join(err.split())


@pytest.mark.parametrize("command", WAKKA.commands)
def test_an_option_given_twice_is_refused_unless_it_is_a_list(cli, command):
    for option in get_command(build([command])).commands[command].params:
        if option.param_type_name == "option":
            given = option.opts[:1] if option.is_flag else [option.opts[0], "1"]
            result = cli(command, *given, *given, "--help")
            assert result[0] == 0 if option.multiple else refused(result, f"{given[0]} is given 2 times")


def test_play_records_and_replay_checks(cli, tmp_path):
    path = tmp_path / "game.json"
    code, out, _ = cli("play", *QUICK, "--mode", 2, "--record", path, "--json")
    played = json.loads(out)
    assert (code, played["frames"], played["levels"]) == (0, 500, 0)
    assert json.loads(cli("replay", path, "--json")[1])["score"] == played["score"] > 0
    path.write_text(json.dumps(json.loads(path.read_text()) | {"score": 99_990}))
    assert refused(cli("replay", path), "claims a score of 99,990")


@pytest.mark.long
def test_eval_reports_each_game_and_its_deaths(cli, tmp_path):
    arguments = "eval", "--agent", "paper", "--games", 2, "--jobs", 1, "--seed", 1000, "--max-frames"
    assert "2 of 2 games reached the frame limit" in cli(*arguments, 300, "--by-level")[1]
    (tmp_path / "reckless.toml").write_text("p_run = 0")
    out = cli(*arguments, 1200, "--params", tmp_path / "reckless.toml", "--deaths", tmp_path, "--json")[1]
    games = json.loads(out)["games"]
    deaths = sorted(tmp_path.glob("seed-*-frame-*.json"))
    assert len(deaths) == sum(level["deaths"] for game in games for level in game["accounts"]) > 0
    assert [state["phase"] for state in json.loads(deaths[0].read_text())["states"][-2:]] == ["play", "dying"]
    assert Image.open(deaths[0].with_suffix(".gif")).n_frames > 20


@pytest.mark.long
def test_compare_takes_an_agent_and_a_parameter_file(cli, tmp_path):
    (tmp_path / "off.toml").write_text("strength = 0")
    arguments = "compare", "influence", tmp_path / "off.toml", "--games", 2, "--jobs", 1, "--max-frames", 500
    compared = json.loads(cli(*arguments, "--json")[1])
    assert compared["differences"] == [0, 0]
    assert compared["first"]["mean"] > 0
    assert "interval" in cli(*arguments)[1]


@pytest.mark.long
def test_fidelity_reads_what_play_records(cli, tmp_path):
    path = tmp_path / "game.json"
    cli("play", *QUICK, "--sticky", 0, "--record", path)
    assert json.loads(cli("fidelity", path, "--json")[1])["pacman_exact"] == 1
    assert "Level 1" in cli("fidelity", path)[1]
    path.write_text(json.dumps(VALID))
    assert refused(cli("fidelity", path), "too little play")


@pytest.mark.long
def test_bench_gives_ratios_of_frames_a_second(cli, monkeypatch):
    """By a clock on which every contender takes a second, so that the ratios are those of their frames."""
    for name, frames in (("ROM_FRAMES", 400), ("RULES_FRAMES", 2000), ("TRIAL_FRAMES", 400)):
        monkeypatch.setattr(bench, name, frames)
    for name in ("FILMED_FRAMES", "STEPS", "ALE_STEPS"):
        monkeypatch.setattr(bench, name, 6)
    monkeypatch.setattr(bench.time, "process_time", map(float, itertools.count()).__next__)
    monkeypatch.setattr(bench.time, "thread_time", map(float, itertools.count()).__next__)
    figures = json.loads(cli("bench", "--rounds", 2, "--max-frames", 1000, "--json")[1])
    assert (figures["play_vs_ale"], figures["simulator_vs_ale"], figures["frames_a_second"]["ale"]) == (1, 5, 400)
    assert list(figures["agents"]) == ["paper", "influence", "lookahead"]
    assert figures["pixel_reader_in_ale_frames"] == 1
    assert list(figures["thinking"]) == ["pixels", "frame skip 4", "pixels, frame skip 4"]
    assert figures["thinking"]["frame skip 4"]["mean_ale_frames"] == 1
    assert figures["agents"]["paper"]["p99_ale_frames"] == figures["agents"]["paper"]["mean_ms"] / 1000 == 1


@pytest.mark.parametrize("name", [pytest.param("median", marks=pytest.mark.exhaustive), "best"])
@pytest.mark.long
def test_the_published_games_replay(cli, name):
    root = Path(__file__).parents[1]
    score = json.loads(cli("replay", root / "docs" / "recordings" / f"{name}.json", "--json")[1])["score"]
    assert f"{score:,}" in (root / "docs" / "results.md").read_text(encoding="utf-8")


def test_own_agent(cli, monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[1] / "examples")
    assert json.loads(cli("play", "--agent", "greedy:Greedy", "--max-frames", 600, "--json")[1])["score"] > 100


@pytest.mark.parametrize("suffix", [".webm", ".mp4"])
def test_video_shows_the_cloud(cli, tmp_path, suffix):
    path = tmp_path / f"game{suffix}"
    assert cli("play", *QUICK, "--video", path, "--video-from", 481)[0] == 0
    video = cv2.VideoCapture(str(path))
    assert video.get(cv2.CAP_PROP_FRAME_COUNT) == 10
    blue, green, red = video.read()[1].astype(int).transpose(2, 0, 1)
    assert ((blue > 170) & (green > red + 60)).mean() > 0.02  # brighter than the floor, and no wall or word
    assert os.listdir(tmp_path) == [path.name]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--agent", "clever"), "no agent called 'clever'"),
        (("--agent", "nowhere:Agent"), "No module named 'nowhere'"),
        (("--agent", "json:dumps"), "not an agent"),
        (("--source", "radio"), "no source called 'radio'"),
        (("--watch",), "no display"),
        (("--record", "/no/such/folder/game.json"), "Can't write"),
        (("--record", "."), "folder"),
        (("--video", "game.avi"), ".webm"),
        (("--params", "missing.toml"), "Can't read"),
        (("--mode", "4"), "--mode"),
        (("--sticky", "nan"), "sticky"),
    ],
)
def test_bad_options_are_refused_before_the_game(cli, monkeypatch, arguments, cause):
    monkeypatch.setattr("wakka.play.emulators.ale.load_rom", lambda *_: pytest.fail("the game began"))
    assert refused(cli("play", *arguments), cause)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"p_dot = 3", "Did you mean p_dots?"),
        (b"p_dots = 101", "out of range"),
        (b"p_dots = nan", "out of range"),
        (b"p_dots = 'many'", "not a number"),
        (b"p_dots = true", "not a number"),
        (b"p_dots = 1.5", "whole number"),
        (b"p_dots: 3", "line 1"),
        (b"p_dots = " + b"9" * 5000, "not valid TOML"),
        (b"format = 2", "Upgrade"),
        (b"agent = 'influence'", "for the agent 'influence'"),
        (b"format = '1'\np_dots = 101", "out of range"),
        ("p_dots = 3".encode("utf-16"), "UTF-8"),
        (b"#" * 70_000, "too large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_parameter_files(cli, tmp_path, content, cause):
    (tmp_path / "p.toml").write_bytes(content)
    assert refused(cli("play", "--agent", "paper", "--params", tmp_path / "p.toml"), cause)


@reusing_tmp_path
@given(st.integers(0, 100), st.sampled_from(["\n", "\r\n"]), st.sampled_from(["", "\ufeff"]))
def test_parameter_files_as_people_save_them(tmp_path, value, newline, mark):
    path = tmp_path / "p.toml"
    Side(PLAYER, "paper", "atari", "classic").write(path, Setup(params={"p_run": value}), "tuned\nby me")
    path.write_bytes((mark + path.read_text().replace("\n", newline)).encode())
    assert load_params("paper", path) == load_params("paper", None) | {"p_run": value}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps(VALID)[:-9], "cut off"),
        ("[" * 100_000, "not JSON"),
        ("[]", "not a recording"),
        (json.dumps(VALID | {"format": 2}), "Upgrade"),
        (json.dumps(VALID | {"actions": [[99, 1]]}), "actions.0.0"),
        (json.dumps(VALID | {"actions": [[0, 10**12]]}), "over the limit"),
        (json.dumps(VALID | {"seed": 2**40}), "seed"),
        (" " * 33_000_000, "too large"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_recordings(cli, tmp_path, content, cause):
    (tmp_path / "r.json").write_text(content)
    assert refused(cli("replay", tmp_path / "r.json"), cause)


@reusing_tmp_path
@given(st.lists(st.integers(0, 17), max_size=50))
def test_recordings_keep_every_action(tmp_path, actions):
    recording = Recording(5, 0.25, mode=2)
    for action in actions:
        recording.add(action)
    (tmp_path / "r.json").write_text(recording.as_text())
    assert load_actions(tmp_path / "r.json") == recording
    assert list(recording.frames()) == actions


def start(*arguments):
    command = [sys.executable, "-m", "wakka.cli", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, start_new_session=True)


def interrupt(process):
    os.killpg(process.pid, signal.SIGINT)  # as a terminal does
    out, err = process.communicate(timeout=60)
    assert process.returncode == 130
    assert "Traceback" not in err
    return json.loads(out)


@pytest.mark.long
def test_ctrl_c_keeps_a_valid_recording(cli, tmp_path):
    process = start("play", "--agent", "influence", "--record", tmp_path / "game.json", "--json")
    assert any("frame 6,000" in line for line in process.stderr)
    played = interrupt(process)
    assert played["ending"] == "interrupted"
    assert json.loads(cli("replay", tmp_path / "game.json", "--json")[1])["score"] == played["score"]


@pytest.mark.long
def test_ctrl_c_keeps_finished_games(tmp_path):
    process = start("eval", *QUICK, "--games", 5000, "--jobs", 2, "--record", tmp_path, "--json")
    while len(list(tmp_path.glob("seed-*"))) < 6 and process.poll() is None:
        time.sleep(0.05)
    assert 1 <= len(interrupt(process)["scores"]) < 5000


@pytest.mark.long
def test_workers_end_when_their_parent_is_killed(tmp_path):
    process = start("eval", *QUICK, "--games", 5000, "--jobs", 2, "--record", tmp_path)
    while len(list(tmp_path.glob("seed-*"))) < 20 and process.poll() is None:
        time.sleep(0.05)
    process.kill()
    process.communicate(timeout=60)  # a live worker would hold the pipes open
    assert process.returncode == -signal.SIGKILL


def test_ram_play_imports_nothing_that_needs_a_desktop():
    code = "import sys, wakka.cli.play; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "numba" in loaded
    assert not {"cv2", "mss", "pynput", "pygame", "matplotlib", "distributed", "pydantic"} & set(loaded)
