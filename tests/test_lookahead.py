"""The look-ahead agent, on the ROM and in set positions."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from wakka.agents import make_agent
from wakka.agents.lookahead import Lookahead
from wakka.agents.lookahead.moves import LIKELY_DICE
from wakka.game.atari import atari_world
from wakka.game.direction import DOWN, LEFT, RIGHT, Direction
from wakka.game.platforms import world_named
from wakka.game.state import STRIDE, Mode, Phase
from wakka.perception.tracker import Tracker
from wakka.play import Player
from wakka.play.loop import play_game
from wakka.play.setup import Setup
from wakka.simulator.dice import roll
from wakka.simulator.rules import advance, new_game


def play(agent, state, frames):
    for _ in range(frames):
        advance(state.games, state.worlds, int(agent.decide(state)), 1)
        if state.phase == Phase.DYING:
            break
    return state


def in_play(seed=1000, level=1):
    state = new_game(atari_world(), seed, level=level)
    advance(state.games, state.worlds, LEFT, 280)
    return state


def test_it_is_the_default():
    assert isinstance(Player().agent, Lookahead)


@pytest.mark.parametrize("conditions", [{}, {"frame_skip": 4}, {"delay": 5}], ids=str)
@pytest.mark.long
def test_it_clears_levels_and_hunts_ghosts_on_the_rom(conditions):
    outcome = play_game(Setup(agent="lookahead", max_frames=7000, **conditions), 1000)
    assert outcome.levels >= 1
    assert outcome.accounts[0].ghosts >= 5000


def test_the_beam_plans_for_middling_rolls():
    game = in_play().game
    game.dice = LIKELY_DICE
    assert all(40 <= roll(game, 100) < 55 for _ in range(4))


def test_work_is_counted_so_a_seed_repeats():
    setup = Setup(agent="lookahead", max_frames=1500)
    assert play_game(setup, 1001) == play_game(setup, 1001)


def test_at_strength_0_it_is_the_influence_map():
    setup = Setup(agent="lookahead", params={"strength": 0}, max_frames=2500)
    assert play_game(setup, 1000) == play_game(replace(setup, agent="influence", params={}), 1000)


def test_it_falls_back_on_the_map_when_too_slow_and_recovers():
    agent, state = make_agent("lookahead"), in_play()
    agent.deadline = 0.0
    dots = play(agent, state, 100).dots_left
    assert not agent.thoughts(state).route
    assert play(agent, state, 100).dots_left < dots
    agent.deadline = np.inf
    play(agent, state, 600)
    assert agent.thoughts(state).route


def test_in_real_time_most_searches_wait_until_the_key_has_gone():
    agent, state, searches = make_agent("lookahead"), in_play(), Counter()
    agent.deadline, memory = np.inf, agent.states[0]
    for _ in range(3000):
        reviews = int(memory.reviews)
        stick = agent.decide(state)
        searches.update(deciding=int(memory.reviews) - reviews)
        reviews = int(memory.reviews)
        agent.ponder(state)
        searches.update(pondering=int(memory.reviews) - reviews)
        advance(state.games, state.worlds, int(stick), 1)
    assert searches["pondering"] > max(10 * searches["deciding"], 300)
    assert state.score > 4000


def test_a_player_that_stops_pondering_searches_as_it_decides():
    agent, state = make_agent("lookahead"), in_play()
    agent.deadline = np.inf
    agent.decide(state)
    agent.ponder(state)
    for _ in range(200):
        play(agent, state, 1)
        assert agent.states[0].plan.age <= agent.states[0].style.plan_life


def test_a_spare_life_is_cheap_only_when_the_game_will_be_cut_off():
    def price(max_frames, lives):
        player = Player(max_frames=max_frames)
        state = in_play()
        state.game.lives = lives
        player.agent.decide(state)
        return float(player.agent.states[0].evaluation.prices.life) / player.params["death_cost"]

    assert price(108_000, 4) < 0.1 < price(108_000, 1) == 1
    assert price(108_000, 4) < price(200_000, 4) < price(None, 4) == price(0, 4) == price(0, 1)


@pytest.mark.parametrize("seed", range(5))
def test_it_gets_out_from_between_two_chasing_ghosts(seed):
    state = in_play(seed)
    game = state.game
    game.pacman.x, game.pacman.y, game.pacman.heading = 88, 158, LEFT
    for ghost, x, heading in ((game.ghosts[3], 42, RIGHT), (game.ghosts[2], 142, LEFT)):
        ghost.x, ghost.y, ghost.heading, ghost.mode = x, 158, heading, Mode.CHASE
    assert play(make_agent("lookahead"), state, 300).phase != Phase.DYING


def test_the_tracker_guesses_both_ways_for_a_ghost_in_doubt():
    state = in_play()
    red = state.game.ghosts[3]
    red.x, red.y, red.heading, red.mode, red.atari.corner = 67, 50, LEFT, Mode.SCATTER, 0
    red.atari.other_plans = 1 << 3  # or it is making for the bottom left

    def headings():
        guesses = Tracker(Lookahead.guesses).predict(state, 6).games
        return [game.ghosts[3].heading for game in guesses]

    assert headings()[0] != DOWN
    assert DOWN in headings()
    red.atari.other_plans = 0
    assert DOWN not in headings()


def danger_of_going_on(distance, late, lives=3):
    """Toward a ghost that is so far ahead. It takes 48 scenarios for one to have her second key four frames late."""
    state = in_play()
    her, red = state.game.pacman, state.game.ghosts[3]
    her.x, her.y, her.heading = 110, 158, LEFT
    red.x, red.y, red.heading, red.mode = 110 - distance, 158, RIGHT, Mode.CHASE
    state.game.rates.late, state.game.lives = late, lives
    state.game.dots[:], state.game.clock = 0, state.game.clock // 8 * 8
    lured = type("Lured", (Lookahead,), {"layer": lambda self, state: -20.0 * state.graph.places[:, 0]})
    agent = lured(futures=48, network=0)  # so that all danger comes from the scenarios
    agent.set_frame_limit(108_000)
    agent.decide(state)
    return -agent.thoughts(state).moves[Direction.LEFT]["danger"]


def test_going_on_toward_a_ghost_is_a_risk_if_only_a_prompt_reversal_would_save_her():
    def nearest_without_risk(late):
        return 1 + max(distance for distance in range(8, 40) if danger_of_going_on(distance, late))

    assert nearest_without_risk(late=2) >= nearest_without_risk(late=0) + 4


def test_the_same_risk_costs_more_on_her_last_life():
    distance = max(distance for distance in range(8, 40) if danger_of_going_on(distance, 2))
    assert danger_of_going_on(distance, 2, lives=1) > 5 * danger_of_going_on(distance, 2, lives=3) > 0


@pytest.mark.parametrize("off", [{"depth": 1}, {"network": 0}, {"futures": 0}], ids=str)
def test_each_part_can_be_switched_off_by_itself(off):
    def way(params):
        agent, state = make_agent("lookahead", params), in_play(level=8)  # earlier, she is seldom at risk
        state.game.rates.late = 2
        return [(play(agent, state, 8).pacman, state.score) for _ in range(900)]

    without = way(off)
    assert without != way({})
    assert without[299][1] >= 200


def test_there_are_few_parameters():
    assert len(Lookahead.parameters) <= 15


def test_the_route_that_the_viewer_draws_is_the_one_she_takes():
    agent = make_agent("lookahead")
    state = play(agent, in_play(), 200)
    play(agent, state, -state.game.clock % STRIDE)  # to a move's start, since the next may bring a better plan
    agent.decide(state)
    thoughts = agent.thoughts(state)
    assert len(thoughts.ghost_routes) == 4
    play(agent, state, 4)
    assert state.pacman == tuple(thoughts.route[3])
    assert [(ghost.x, ghost.y) for ghost in state.ghosts] == [tuple(route[3]) for route in thoughts.ghost_routes]


def test_a_plan_is_kept_only_while_all_goes_as_foreseen():
    def ages(disturb):
        agent, state, seen = make_agent("lookahead"), in_play(), set()
        for _ in range(200):
            play(agent, state, 1)
            seen.add(int(agent.states[0].plan.age))
            if disturb and state.game.clock % 8 == 0:
                red = state.game.ghosts[3]
                red.mode, red.atari.corner = Mode.SCATTER, (red.atari.corner + 1) % 4
        return seen

    assert ages(disturb=False) == set(range(Lookahead().states[0].style.plan_life))
    assert ages(disturb=True) == {0}


@pytest.mark.long
def test_a_line_that_eats_a_pill_in_the_arcade_leaves_the_ghosts_corners_alone():
    agent, state = make_agent("lookahead"), new_game(world_named("arcade"), 1000)
    lines = agent.states[0].beam.generations[0].lines
    while not lines["pills"].any() and state.game.clock < 3000:
        play(agent, state, 8)
    assert lines["pills"].any()
    assert not lines["position"]["game"]["ghosts"]["atari"]["corner"].any()


def test_she_says_what_share_of_her_decisions_had_a_search():
    agent, state = make_agent("lookahead"), in_play()
    play(agent, state, 100)
    assert agent.search_share == 1
    agent.deadline = 0.0
    play(agent, state, 100)
    assert 0.5 < agent.search_share < 0.6
    assert make_agent("lookahead", {"strength": 0}).search_share == 0
