"""The sampler of scenarios, the rates that the tracker measures for it, and how she plays when things go wrong."""

import gzip
import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from wakka.agents import make_agent
from wakka.agents.lookahead.learnt.chart import Chart, keep_drawn
from wakka.agents.lookahead.learnt.escapes import Escapes, flood, list_threats
from wakka.agents.lookahead.moves import is_fatal
from wakka.game.direction import DOWN, LEFT, NONE, RIGHT, UP, Direction
from wakka.game.platforms import world_named
from wakka.game.state import HER, STRIDE, WHOLE_STEP, Game, Mode, Phase
from wakka.perception.tracker import Tracker
from wakka.play import Player
from wakka.play.loop import CompiledMatch, play_game
from wakka.play.setup import Setup
from wakka.play.teams import load_team
from wakka.simulator.arcade.teamplay import step_against
from wakka.simulator.rules import advance, new_game
from wakka.simulator.scenarios import LATE_RATES, MOST_LATE, chance_of_lateness, disturb, draw_lateness

pytestmark = pytest.mark.long


def played(agent, setup):
    match = CompiledMatch(agent, new_game(world_named(setup.game), 1000, level=setup.level), setup)
    match.play(setup.max_frames)
    return match


def measured(game, **conditions):
    return played(make_agent("influence"), Setup(game, 6000, delay=4, **conditions)).history.seen[0].rates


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


@pytest.mark.parametrize("band", range(len(LATE_RATES)))
def test_keys_are_drawn_as_late_as_their_weights_say(band):
    game = Game.zeros()[0]
    game.rates.late = band
    counts = Counter(draw_lateness(game) for _ in range(4000))
    chances = [chance_of_lateness(LATE_RATES[band], late) for late in range(MOST_LATE + 1)]
    assert sum(chances) == pytest.approx(1)
    assert [counts[late] / 4000 for late in range(MOST_LATE + 1)] == pytest.approx(chances, abs=0.025)


@pytest.mark.parametrize("game", ["atari", "arcade", "thesis"])
def test_with_no_rates_nothing_is_disturbed(game):
    state = new_game(world_named(game), 1000)
    for move in range(200):
        advance(state.games, state.worlds, move // 5 % 4, 8)
        before = state.games.tobytes()
        disturb(state.game, state.worlds[0])
        assert state.games.tobytes() == before


@pytest.mark.parametrize(("game", "sticky"), [("arcade", 0), ("arcade", 0.25), ("arcade", 0.65), ("atari", 0)])
def test_the_rate_of_late_keys_is_taken_to_be_the_true_one_or_the_next_above(game, sticky):
    assert measured(game, sticky=sticky).late - LATE_RATES.tolist().index(sticky) in (0, 1)


def test_the_rate_of_stray_turns_follows_how_the_ghosts_behave():
    classic, erratic, blocking = (
        measured("arcade", sticky=0.25, ghosts=team) for team in ("classic", "erratic", "blocking")
    )
    assert 0 == classic.stray == classic.slip < erratic.stray < blocking.stray


def test_the_2600s_rules_are_trusted():
    rates = measured("atari")
    assert (rates.slip, rates.stray) == (0, 0)


@pytest.mark.parametrize(("slip", "stray"), [(0, 3), (0, 5), (2, 0), (3, 2)])
def test_the_tracker_measures_about_the_rates_at_which_scenarios_are_drawn(slip, stray):
    state, tracker, agent = new_game(world_named("arcade"), 1000, level=21), Tracker(), make_agent("influence")
    state.game.rates.slip, state.game.rates.stray = slip, stray
    for frame in range(20_000):
        state.game.lives, seen = 3, state.copy()
        tracker.learn(seen, 0, 1)
        tracker.sent(stick := agent.decide(seen))
        if frame % 8 == 0:
            disturb(state.game, state.worlds[0])
        advance(state.games, state.worlds, int(stick), 1)
    assert seen.game.rates.slip == pytest.approx(slip, abs=1 if slip else 0)
    assert seen.game.rates.stray == pytest.approx(stray, abs=2 if slip else 1)


def test_she_tries_another_key_when_one_does_not_move_her():
    state, player = scene((9, 4, RIGHT), (1, 29, LEFT)), Player(source=None, game="arcade", delay=4)
    state.game.dots[:] = state.layout.dots
    sticks = []
    for _ in range(60):
        state.game.clock += 1
        sticks.append(player.steer(state.copy()))
    assert player.state.pacman == state.pacman
    assert set(sticks) >= set(state.exits)


@pytest.mark.parametrize("case", ["stands-by-the-last-dot", "wedged-in-a-corner"])
def test_she_notices_in_half_a_second_that_a_remake_has_stopped_her(shared, case):
    with gzip.open(shared / f"cases/second-remake-deaths/{case}.jsonl.gz", "rt") as file:
        rows = [row for row in map(json.loads, file) if row["read"]["phase"] == "PLAY"]
    stopped = next(one["frame"] for one, other in zip(rows, rows[20:], strict=False) if has_stopped(one, other))
    state, tracker = scene((1, 1, RIGHT), (13, 11, LEFT)), Tracker()
    state.game.maze, her, noticed = 2, state.game.pacman, []
    for row in rows:
        her.x, her.y, her.heading = *row["read"]["her"][:2], "URDL".index(row["read"]["her"][2])
        tracker.learn(state, row["delay"], 1)
        tracker.sent(Direction[(row["key"] or "none").upper()])
        noticed += [row["frame"]] * bool(state.game.rates.stuck)
    assert stopped < noticed[0] < stopped + 30


def has_stopped(one, other):
    return one["truth"]["her"][:2] == other["truth"]["her"][:2]


def test_a_corridor_that_two_ghosts_could_shut_is_no_safe_route():
    """She is in the top row's middle stretch, which has a junction at each end, in row 4."""
    shut, open_ = (scene((13, 1, RIGHT), (9, 3, UP), other) for other in ((21, 4, LEFT), (21, 29, LEFT)))
    assert escapes_from(shut).lead < 0 < escapes_from(open_).lead
    assert escapes_from(shut).safe == 0 < escapes_from(open_).safe


def test_she_can_follow_a_ghost_but_not_meet_one():
    leaving, coming = (escapes_from(scene((10, 1, RIGHT), (16, 1, heading))) for heading in (RIGHT, LEFT))
    assert (leaving.blocked, coming.blocked) == (False, True)
    assert coming.safe == 0 < leaving.safe


def test_she_doesnt_count_on_going_through_a_ghost():
    before = scene((12, 4, RIGHT), (13, 4, LEFT))
    assert is_fatal(before.game, scene((13, 4, RIGHT), (12, 4, LEFT)).game, before.worlds[0])
    assert not is_fatal(before.game, scene((11, 4, LEFT), (12, 4, LEFT)).game, before.worlds[0])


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
    state = played(make_agent("lookahead", {"strength": 0.25}), Setup("arcade", 12_000, sticky=0.0, ghosts=team)).state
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


def test_slips_put_her_both_ahead_and_behind_by_as_much():
    def reached(slip, seed):
        state = scene((3, 29, RIGHT), (26, 1, LEFT))
        state.game.rates.slip, state.game.dice = slip, seed
        for _ in range(8):
            disturb(state.game, state.worlds[0])
            advance(state.games, state.worlds, RIGHT, 8)
        return int(state.game.pacman.x)

    errors = np.array([reached(3, seed) for seed in range(300)]) - reached(0, 0)
    assert errors.min() < -2 < 2 < errors.max()
    assert errors.mean() == pytest.approx(0, abs=1)


def test_she_goes_on_thinking_when_a_catch_that_she_expected_does_not_come():
    def chase(clock, gap):
        state = scene((9, 29, RIGHT), (9 + gap, 29, LEFT))
        state.game.dots[:], state.game.clock = state.layout.dots, clock
        state.game.blue_ticks, state.game.ghosts[0].edible = 30, True
        return state

    agent = make_agent("lookahead")
    agent.decide(chase(0, 0))  # so close that every move catches it
    plan = agent.states[0].plan
    assert plan.frames_left > 4 * STRIDE  # the catch freezes the game
    agent.decide(chase(1, 9))
    assert plan.frames_left <= STRIDE


def test_the_ghosts_are_still_predicted_while_she_is_stuck():
    state, player = scene((9, 4, RIGHT), (20, 29, LEFT)), Player("influence", None, game="arcade", delay=4)
    state.game.dots[:] = state.layout.dots
    for _ in range(60):
        state.game.clock += 1
        player.steer(state.copy())
    assert player.state.game.rates.stuck
    assert player.state.game.ghosts[0].x < state.game.ghosts[0].x - 2
