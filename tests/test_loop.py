"""The one loop, and its compiled twin."""

from dataclasses import replace

import pytest

from wakka.agents import Direction, make_agent
from wakka.game.platforms import world_named
from wakka.play.compiled import CompiledMatch
from wakka.play.loop import play_game
from wakka.play.outcome import Ending
from wakka.play.setup import SIMULATOR, Setup
from wakka.play.simulated import simulate
from wakka.simulator.rules import new_game


@pytest.mark.parametrize(
    "setup",
    [
        Setup("atari", 9000, agent="paper"),
        Setup("atari", 3000, delay=5, agent="influence"),
        Setup("atari", 1500, delay=3, agent="lookahead"),
        Setup("arcade", 3000, delay=2, ghosts="pincer", agent="paper"),
    ],
    ids=lambda setup: f"{setup.agent}-{setup.game}",
)
@pytest.mark.long
def test_the_compiled_loop_plays_the_python_loops_game(setup):
    compiled, frames = CompiledMatch(make_agent(setup.agent), new_game(world_named(setup.game), 1000), setup), []

    def keep_step(match):
        compiled.play(1)
        assert compiled.state.as_dict() == match.state.as_dict()
        frames.append(match.frames)

    outcome = play_game(replace(setup, emulator=SIMULATOR), 1000, [keep_step])
    assert replace(outcome, accounts=[]) == compiled.outcome(1000) == simulate(setup.agent, {}, 1000, setup)
    assert len(frames) == outcome.frames and outcome.score > 500


class Peeker:
    seen = set()  # noqa: RUF012

    def decide(self, state):
        self.seen.add(int(state.game.dice))
        return Direction.LEFT


@pytest.mark.parametrize("delay", [0, 4])
def test_an_agent_is_shown_dice_that_tell_nothing_of_the_seed(delay, monkeypatch):
    monkeypatch.setattr("wakka.agents.registry.agent_class", lambda _: Peeker)
    true = set()
    Peeker.seen.clear()
    for seed in (1000, 1001):
        setup = Setup(max_frames=900, delay=delay, emulator=SIMULATOR)
        play_game(setup, seed, [lambda match: true.add(int(match.state.game.dice))])
    assert len(true) == 1800
    assert Peeker.seen and not Peeker.seen & true


def test_the_compiled_loop_hides_the_dice_too():
    """With other dice in the game, what the agent is shown and does is the same until a roll comes out otherwise."""
    setup, shown = Setup(max_frames=10, sticky=0.0, agent="influence"), []
    for dice in (1, 2**40):
        state = new_game(world_named("atari"), 1000)
        state.game.dice = dice
        match = CompiledMatch(make_agent(setup.agent), state, setup)
        match.play(10)
        shown.append(match._shown.tobytes())
    assert shown[0] == shown[1]


def test_limits_hold_in_the_simulator_too():
    outcome = simulate("paper", {}, 1000, Setup(max_score=300, frame_skip=4))
    assert (outcome.ending, outcome.score // 100) == (Ending.SCORE_LIMIT, 3)
