"""The player, the tracker and evaluation, on the real ROM."""

import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from ale_py import Action, ALEInterface, roms

from wakka.agents import make_agent
from wakka.agents.paper import influence_at
from wakka.bridge.ale import load_rom
from wakka.evaluation.statistics import estimate
from wakka.game.atari import atari_world
from wakka.game.errors import InputError
from wakka.game.state import Phase
from wakka.play import Player
from wakka.play.loop import play_game
from wakka.play.outcome import Ending
from wakka.play.recorder import Recorder
from wakka.play.setup import Setup
from wakka.simulator.rules import advance, new_game

EXAMPLES = Path(__file__).parents[1] / "examples"
SHORT = Setup(agent="influence", max_frames=2500)


@pytest.mark.parametrize("example", ["own_ale.py", "own_gymnasium.py"])
def test_examples_play_well(example):
    assert runpy.run_path(str(EXAMPLES / example))["points"] > 1000


def test_reset_gives_the_same_game_again():
    player, games = Player("influence", delay=3), []
    for _ in range(2):
        ale, actions = load_rom(1000), []
        for _ in range(700):
            actions.append(player.act(ale.getRAM()))
            ale.act(actions[-1])
        player.reset()
        games.append(actions)
    assert games[0] == games[1]
    assert set(games[0]) >= {Action.UP, Action.DOWN}


def prediction_errors(setup):
    """In each frame of play, how far from her true place the agent believed her to be."""
    errors, truth = [], []

    def watch(match):
        if truth and truth[-1].phase == Phase.PLAY:
            errors.append(np.abs(np.subtract(match.player.state.pacman, truth[-1].pacman)).sum())
        truth.append(match.state.copy())

    play_game(setup, 1000, [watch])
    return np.array(errors)


def test_tracker_predicts_where_input_lands():
    setup = replace(SHORT, delay=6, sticky=0.0)
    assert (prediction_errors(setup) == 0).mean() > 0.99
    assert (prediction_errors(replace(setup, compensate=False)) >= 3).mean() > 0.6


def test_accounts_add_up_and_ale_alone_confirms_the_recording():
    recorder = Recorder()
    outcome = play_game(Setup(agent="paper"), 1000, [recorder])
    recording = recorder.recording
    assert outcome.ending == Ending.GAME_OVER
    assert sum(level.dots + level.ghosts + level.fruit for level in outcome.accounts) == outcome.score
    assert sum(level.frames for level in outcome.accounts) == outcome.frames
    assert sum(level.deaths for level in outcome.accounts) == 3 + (outcome.score >= 10_000)
    assert all(level.dots == level.most_dots for level in outcome.accounts[:-1])
    ale = recording.start()
    assert sum(ale.act(action) for action in recording.frames()) // 10 * 10 == recording.score == outcome.score


def test_paper_is_the_papers_equation():
    state, agent = new_game(atari_world(), 3), make_agent("paper", {"p_dots": 7, "p_run": 60, "p_chase": 31})
    advance(state.games, state.worlds, 3, 330)
    state.game.ghosts[0].edible = True
    assert state.dots_left < 154

    def tiles(x, y):
        return np.hypot((x - 42) / 8, (y - 2) / 12) or 0.5

    expected = sum(7 * (154 - state.dots_left) / tiles(*dot) for dot in state.dots + state.pills)
    expected += 31 / tiles(state.ghosts[0].x, state.ghosts[0].y)
    expected -= 60 * state.dots_left / tiles(state.ghosts[3].x, state.ghosts[3].y)  # the other two are in the pen
    assert influence_at(agent.states[0], state.game, state.worlds[0], state.layout.cell_at[2, 42]) == pytest.approx(
        expected
    )


@pytest.mark.parametrize(("count", "t"), [(2, 12.706), (6, 2.571), (10, 2.262), (30, 2.045)])
def test_intervals_are_students(count, t):
    mean, _, high = estimate(range(count))
    assert high - mean == pytest.approx(t * np.std(range(count), ddof=1) / count**0.5, rel=1e-3)


@pytest.mark.parametrize(
    "observation", [np.zeros((210, 160, 3), np.uint8), np.zeros(127, np.uint8), np.zeros(128), None]
)
def test_a_wrong_observation_is_named(observation):
    with pytest.raises(InputError, match=r"shape \(128,\)"):
        Player("influence").act(observation)


@pytest.mark.parametrize("agent", ["paper", "influence", "lookahead"])
def test_once_the_game_is_recognised_any_128_bytes_give_an_action(agent):
    player, dice = Player(agent, delay=2), np.random.default_rng(0)
    player.act(load_rom().getRAM())
    for _ in range(300):
        ram = dice.integers(0, 256, 128, np.uint8)
        ram[39] = 255
        if dice.random() < 0.5:
            ram[10], ram[16] = 88, 98
        assert isinstance(player.act(ram), Action)


@pytest.mark.parametrize(
    "options", [{"delay": -1}, {"delay": 1.5}, {"frame_skip": 0}, {"source": "radio"}, {"agent": "x"}]
)
def test_bad_arguments_are_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        Player(**options)


@pytest.mark.parametrize("game", ["pong", "pacman", "breakout", "alien", "amidar"])
def test_another_games_ram_is_refused(game):
    ale = ALEInterface()
    ale.loadROM(roms.get_rom_path(game))
    with pytest.raises(InputError, match="not that of a game of Ms"):
        Player("paper").act(ale.getRAM())


@pytest.mark.parametrize("wrong", [300, -1])
def test_values_that_are_not_bytes_are_refused(wrong):
    ram = load_rom().getRAM().astype(int)
    assert isinstance(Player("paper").act(ram), Action)
    ram[120] = wrong
    with pytest.raises(InputError, match="0 to 255"):
        Player("paper").act(ram)
