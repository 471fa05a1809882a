"""Hedging over the blue ghosts' hidden plans."""

import numpy as np
import pytest

from wakka.agents.lookahead import Lookahead
from wakka.game.atari import atari_world
from wakka.game.game_state import GameState
from wakka.game.state import Mode, Phase
from wakka.simulator.rules import advance, new_game

CORNERS = 4


@pytest.fixture(scope="module")
def hunts():
    """Moments of her own play, at which some blue ghost is making for a corner."""
    agent, state, found = Lookahead(strength=0.3), new_game(atari_world(), 1000), []
    while len(found) < 150:
        advance(state.games, state.worlds, int(agent.decide(state)), 1)
        if state.phase == Phase.PLAY and state.game.clock % 16 == 0 and fleeing(state.game):
            found.append(state.copy())
    return found


def fleeing(game):
    return [ghost for ghost in game.ghosts if ghost.edible and ghost.mode == Mode.SCATTER]


def misread(state, doubted=True):
    """The likeliest game has the opposite corners, and every other guess has the true ones."""
    guessed = GameState(np.repeat(state.games, Lookahead.guesses).view(type(state.games)), state.worlds)
    for ghost in fleeing(guessed.game):
        ghost.atari.other_plans = doubted << int(ghost.atari.corner)
        ghost.atari.corner = (ghost.atari.corner + 2) % CORNERS
    return guessed


def first_move(state, **params):
    agent = Lookahead(**params)
    agent.decide(state)
    return agent.states[0].plan.route.moves[0]


def test_she_goes_the_way_that_suits_most_guesses(hunts):
    misled = [(hunt, move) for hunt in hunts if (move := first_move(hunt)) != first_move(misread(hunt), hedges=0)]
    assert len(misled) >= 8
    assert sum(first_move(misread(hunt)) == move for hunt, move in misled) > 0.6 * len(misled)


def values(agent, state):
    agent.decide(state)
    return agent.thoughts(state).moves


def test_nothing_is_hedged_without_doubt(hunts):
    in_doubt, sure = misread(hunts[0]), misread(hunts[0], doubted=False)
    assert values(Lookahead(), in_doubt) != values(Lookahead(hedges=0), in_doubt)
    assert values(Lookahead(), sure) == values(Lookahead(hedges=0), sure)


def test_in_real_time_no_key_waits_for_it(hunts):
    agents, state = (Lookahead(), Lookahead(hedges=0)), misread(hunts[0])
    for agent in agents:
        agent.deadline = 60
        agent.ponder(state)
    assert values(agents[0], state) == values(agents[1], state)
    for agent in agents:
        agent.ponder(state)
    assert agents[0].thoughts(state).moves != agents[1].thoughts(state).moves
