"""A platform and an emulator that are added by the manual's recipes, and played from the command line."""

import json
from pathlib import Path

import pytest
from PIL import Image

pytestmark = pytest.mark.long

RING = "--game", "ring:RING", "--launch", "simulator"
CARTRIDGE = "--launch", "own_emulator:Cartridge"


@pytest.fixture(autouse=True)
def in_examples(monkeypatch):
    monkeypatch.chdir(examples := Path(__file__).parents[1] / "examples")
    monkeypatch.syspath_prepend(examples)


def result(cli, *arguments):
    code, out, err = cli(*arguments, "--json")
    assert code == 0, err
    return json.loads(out)


@pytest.mark.parametrize("agent", ["influence", pytest.param("lookahead", marks=pytest.mark.slow)])
def test_an_agent_clears_a_toy_platforms_levels(cli, agent):
    game = result(cli, "play", *RING, "--agent", agent, "--max-frames", 1500)
    assert game["levels"] >= 2 and game["score"] >= 380 * game["levels"]


def test_a_toy_platform_is_filmed(cli, tmp_path):
    result(cli, "play", *RING, "--agent", "influence", "--max-frames", 30, "--video", tmp_path / "ring.gif")
    assert Image.open(tmp_path / "ring.gif").n_frames == 10


def test_a_toy_emulator_plays_the_game_that_ale_does(cli):
    options = "play", "--agent", "influence", "--sticky", 0, "--max-frames", 1200
    assert result(cli, *options, *CARTRIDGE)["accounts"] == result(cli, *options)["accounts"]


@pytest.mark.parametrize(
    ("name", "value"),
    [("sources", ()), ("sources", "ram"), ("games", 3), ("games", ()), ("honours", None), ("honours", ("stiky",))],
)
def test_an_emulator_that_declares_nonsense_is_refused(cli, monkeypatch, name, value):
    monkeypatch.setattr(f"own_emulator.Cartridge.{name}", value)
    code, _, err = cli("play", *CARTRIDGE)
    assert code == 2 and f"Write it like: {name} = " in err


def test_a_toy_emulator_is_evaluated_on_seeds_that_differ(cli):
    figures = result(cli, "eval", *CARTRIDGE, "--agent", "paper", "--games", 3, "--max-frames", 1500, "--jobs", 1)
    assert len(set(figures["scores"])) > 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ((*CARTRIDGE, "--mode", 1), "only mode 0"),
        ((*CARTRIDGE, "--level", 3), "only on level 1"),
        ((*CARTRIDGE, "--source", "pixels"), "no source called 'pixels'"),
        ((*CARTRIDGE, "--game", "arcade"), "plays only --game atari"),
        ((*RING, "--ghosts", "pincer"), "its own ghosts only"),
        (("--game", "ring:RING"), "--launch simulator"),
        (("--game", "ring:SIDE", "--launch", "simulator"), "is not a game"),
        (("--launch", "ring:RING"), "is not an emulator"),
    ],
)
def test_what_cant_be_honoured_is_refused(cli, options, cause):
    code, out, err = cli("play", "--agent", "paper", *options)
    assert (code, out) == (2, "") and cause in " ".join(err.split())


def test_a_team_is_scored_over_many_simulated_games(cli):
    options = "--launch simulator --game arcade --ghosts pincer --agent paper --games 5 --jobs 1"
    figures = result(cli, "eval", *options.split())
    assert figures["ci95"][0] < figures["mean"] < figures["ci95"][1] and figures["protocol"]["ghosts"] == "pincer"


def test_a_game_on_ones_own_platform_replays_once_that_is_named(cli, tmp_path):
    played = json.loads(cli("play", "--agent", "paper", *RING, "--record", tmp_path / "game.json", "--json")[1])
    assert "name it in --game" in " ".join(cli("replay", tmp_path / "game.json")[2].split())
    replayed = json.loads(cli("replay", tmp_path / "game.json", "--game", "ring:RING", "--json")[1])
    assert (replayed["score"], replayed["frames"]) == (played["score"], played["frames"])
