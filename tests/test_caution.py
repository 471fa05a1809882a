"""The look-ahead's prediction error for the ghosts, and the caution that follows from it."""

from dataclasses import replace

import numpy as np
import pytest

from wakka.agents import make_agent
from wakka.agents.lookahead.caution import HUNTERS_SLACK, Caution, goes_through
from wakka.agents.lookahead.forecast import PRIOR_ERROR, PRIOR_FORECASTS
from wakka.agents.lookahead.learnt.chart import Chart, keep_drawn
from wakka.agents.lookahead.learnt.escapes import Escapes, flood, list_threats
from wakka.game.direction import DOWN, LEFT, NONE, RIGHT, UP
from wakka.game.platform_state import HER, WHOLE_STEP
from wakka.game.platforms import world_named
from wakka.game.state import Mode, Phase
from wakka.play.compiled import CompiledMatch
from wakka.play.loop import play_game
from wakka.play.setup import Setup
from wakka.play.teams import load_team
from wakka.simulator.arcade.steering import choices, classic_turn, hunting_turn
from wakka.simulator.arcade.teamplay import step_against
from wakka.simulator.rules import new_game

pytestmark = pytest.mark.long

QUICK = {"strength": 0.15, "futures": 4, "depth": 24}


def played(ghosts, frames=3000, game="arcade", params=QUICK):
    agent = make_agent("lookahead", params)
    match = CompiledMatch(agent, new_game(world_named(game), 1000), Setup(game, frames, sticky=0.0, ghosts=ghosts))
    match.play(frames)
    return agent.states[0].risk.caution, match.state


def scene(her, *ghosts):
    """Each as column, row and heading, in the first maze, with no dots."""
    state = new_game(world_named("arcade"), 0, len(ghosts))
    state.game.dots[:], state.game.phase = 0, Phase.PLAY
    for actor, (column, row, heading) in zip((state.game.pacman, *state.game.ghosts), (her, *ghosts), strict=False):
        actor.x, actor.y, actor.heading = 8 * column + 4, 8 * row + 4, heading
    state.game.ghosts["mode"], state.game.ghosts["arcade"]["turn"] = Mode.CHASE, NONE
    return state


def escapes_from(state):
    escapes, chart = Escapes.zeros()[0], Chart.zeros()[0]
    keep_drawn(chart, state.layout)
    list_threats(escapes, state.game, state.worlds[0], chart)
    flood(escapes, state.game, state.layout, chart, state.game.pacman.heading)
    return escapes


def test_the_prediction_error_follows_how_the_ghosts_behave():
    classic, erratic, blocking = (played(team)[0] for team in ("classic", "erratic", "blocking"))
    misses = classic.forecast.errors["missed"] * classic.forecast.errors["count"]
    assert misses == pytest.approx(PRIOR_ERROR * PRIOR_FORECASTS)  # not one forecast has missed
    assert blocking.forecast.errors["missed"].mean() > 0.2
    # Their speeds are measured, so erratic ghosts drift only until that is done, and when they turn at random.
    assert classic.forecast.errors["drifted"].max() == 0 < 0.1 < erratic.forecast.errors["drifted"].mean()
    assert classic.berth < 1 < 3 < erratic.berth


def test_it_is_measured_ghost_by_ghost(tmp_path):
    (tmp_path / "team.toml").write_text(
        'proposal = "classic"\nwaves = 1\n[pink]\nproposal = "random"\nacceptance = "always"'
    )
    missed = played(str(tmp_path / "team.toml"))[0].forecast.errors["missed"]
    assert missed[2] > 3 * np.delete(missed, 2).max()


def test_the_2600s_rules_are_trusted():
    caution, _ = played("classic", 600, "atari")
    assert (caution.watching, caution.error, caution.berth) == (False, 0, 0)


def test_a_corridor_that_two_ghosts_could_shut_is_no_safe_route():
    """She is in the top row's middle stretch, which has a junction at each end, in row 4."""
    shut, open_ = (scene((13, 1, RIGHT), (9, 3, UP), other) for other in ((21, 4, LEFT), (21, 29, LEFT)))
    assert escapes_from(shut).lead < 0 < escapes_from(open_).lead
    assert escapes_from(shut).safe == 0 < escapes_from(open_).safe


def test_she_can_follow_a_ghost_but_not_meet_one():
    leaving, coming = (escapes_from(scene((10, 1, RIGHT), (16, 1, heading))) for heading in (RIGHT, LEFT))
    assert (leaving.blocked, coming.blocked) == (False, True)
    assert coming.safe == 0 < leaving.safe


def test_more_slack_turns_ever_more_choices_against_her():
    state = scene((6, 29, LEFT), *[(5, 4, RIGHT)] * 4)
    game, red, world = state.game, state.game.ghosts[3], state.worlds[0]
    red.x, changed = 45, np.zeros(4, int)
    for game.pacman.x, game.pacman.y in state.graph.places.tolist():
        turns = []
        for game.arcade.slack[3] in (0, 1, 4, HUNTERS_SLACK):
            turns.append(classic_turn(game, world, state.layout, 3))
        worst = hunting_turn(game, world, red, choices(red, world, state.layout))
        against = [turn == worst for turn in turns]
        assert against == sorted(against) and against[-1] and set(turns) <= {turns[0], worst}
        changed += np.array(turns) != turns[0]
    assert 0 < changed[1] < changed[2] < changed[3]


def test_she_doesnt_count_on_going_through_a_ghost():
    caution = Caution.zeros()[0]
    caution.watching, before = True, scene((12, 4, RIGHT), (13, 4, LEFT))
    assert goes_through(caution, before.game, scene((13, 4, RIGHT), (12, 4, LEFT)).game)
    assert not goes_through(caution, before.game, scene((11, 4, LEFT), (12, 4, LEFT)).game)


@pytest.mark.slow
def test_erratic_ghosts_are_off_by_up_to_5_percent_and_one_choice_in_ten():
    state, team, hastes = new_game(world_named("arcade"), 1000), load_team("erratic")[0], []
    for _ in range(200):
        step_against(state.game, state.worlds[0], team, NONE)
        hastes += (state.game.arcade.dynamics.haste[:HER] / WHOLE_STEP).tolist()
    assert (min(hastes), max(hastes), np.mean(hastes)) == pytest.approx((-0.05, 0.05, 0), abs=0.004)

    turns, pixels = [], 0
    for seed in range(1500):
        state = scene((6, 29, DOWN), (5, 4, RIGHT))
        state.game.dice, state.game.ghosts[0].x, state.game.ghosts[0].arcade.rotations[0] = seed, 45, seed % 32
        dynamics = state.game.arcade.dynamics
        dynamics.haste[0], dynamics.lead[0] = 0.05 * WHOLE_STEP, seed * WHOLE_STEP // 1500
        step_against(state.game, state.worlds[0], team, NONE)
        turns.append(state.game.ghosts[0].arcade.turn)
        pixels += state.game.ghosts[0].x - 45
    assert np.mean(np.array(turns) != DOWN) == pytest.approx(
        0.1 * 2 / 3, abs=0.02
    )  # one of its three ways is the usual
    assert pixels / 1500 == pytest.approx(1.05 * 15 / 16, abs=0.005)


@pytest.mark.slow
@pytest.mark.parametrize("team", ["msa", "ant-colony", "erratic"])
def test_she_outlives_ghosts_that_she_cant_foretell(team):
    _, state = played(team, 12_000, params={"strength": 0.25})
    assert state.lives > 0
    assert state.score > 15_000


@pytest.mark.long
def test_under_the_thesiss_rules_she_does_not_hide_from_stuck_ghosts():
    setup = Setup("thesis", 12_000, sticky=0.0, emulator="simulator", ghosts="hill-climb")
    scores = [
        play_game(replace(setup, agent=agent, params=params), 3000).score
        for agent, params in (("influence", {}), ("lookahead", {"strength": 0.5}))
    ]
    assert scores[1] > 1.3 * scores[0]
