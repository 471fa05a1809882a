"""How the influence agent carries herself through simulated games."""

import random
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from simulating import simulate

from wakka.agents import GameState, make_agent
from wakka.game.direction import NONE, opposite
from wakka.game.platforms import world_named
from wakka.game.state import Phase
from wakka.perception.tracker import Tracker
from wakka.play.setup import Setup
from wakka.simulator.rules import advance, new_game

FRAMES = 14_000
STYLES = {
    "every frame": {},
    "frame skip 4": {"skip": 4},
    "latency of 3 to 5 frames, taken for 4": {"lags": (3, 4, 5)},
    "one ghost": {"ghosts": 1},
}


@cache
def watch(skip=1, lags=(0,), ghosts=4, **params):
    """The frames of play at which she turned back, those at which she ate, and the levels that she cleared."""
    state, dice = new_game(world_named("atari"), 1000, ghosts), random.Random(1)
    agent, tracker, past = make_agent("influence", params), Tracker(), []
    game, wanted, stick, played = state.game, NONE, NONE, 0
    reversals, meals = [], [0]
    for frame in range(FRAMES):
        past = [*past[-max(lags) - 1 :], GameState(state.games.copy(), state.worlds)]
        if frame % skip == 0:
            seen = past[max(len(past) - 1 - dice.choice(lags), 0)]
            wanted = int(agent.decide(tracker.predict(seen, lags[len(lags) // 2])))
            tracker.sent(wanted, skip)
        stick = stick if dice.random() < 0.25 else wanted
        heading, score = game.pacman.heading, game.score
        advance(state.games, state.worlds, stick, 1)
        if game.phase in (Phase.PLAY, Phase.EATING):
            played += 1
            reversals += [played] * int(game.pacman.heading == opposite(heading))
            meals += [played] * int(game.score > score)
    return reversals, [*meals, played], state.levels_cleared


def shakes(reversals):
    """How often she turned back twice within a fifth of a second."""
    return sum(later - earlier <= 12 for earlier, later in pairwise(reversals))


@pytest.mark.parametrize("style", STYLES)
def test_she_does_not_oscillate(style):
    reversals, _, _ = watch(**STYLES[style])
    assert shakes(reversals) < FRAMES / 500


@pytest.mark.parametrize("style", STYLES)
def test_she_does_not_stall(style):
    _, meals, levels = watch(**STYLES[style])
    assert max(np.diff(meals)) < 15 * 60
    assert levels >= 2


def test_it_is_resolve_and_momentum_that_steady_her():
    reversals, _, _ = watch(resolve=5, momentum=0, scent_weight=0.6)
    assert shakes(reversals) > FRAMES / 500


def test_she_keeps_her_score_under_delay():
    prompt, late = (
        sum(simulate("influence", {}, seed, Setup(max_frames=20_000, delay=delay)).score for seed in range(1000, 1008))
        for delay in (0, 6)
    )
    assert late > 0.85 * prompt > 8 * 20_000


def test_every_layer_is_named_and_finite():
    state, agent = new_game(world_named("atari"), 1000), make_agent("influence")
    for _ in range(400):
        advance(state.games, state.worlds, int(agent.decide(state)), 1)
    layers = agent.layers(state)
    assert list(layers) == ["dots", "pills", "prey", "fruit", "danger", "escape", "scent"]
    assert np.count_nonzero(layers["dots"]) + np.count_nonzero(layers["pills"]) == pytest.approx(state.dots_left, abs=1)
    assert np.isfinite(agent.thoughts(state).influence).all()
