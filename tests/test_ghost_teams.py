import math

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wakka.game.arcade import parse_maze
from wakka.game.direction import DOWN, LEFT, NONE, RIGHT, UP
from wakka.game.errors import InputError
from wakka.game.platforms import world_named
from wakka.game.state import Mode, Phase
from wakka.play.emulators.simulator import Simulator
from wakka.play.setup import Setup
from wakka.play.teams import TEAMS, load_team, make_team
from wakka.simulator.arcade.ghosts import CYAN, ORANGE, PINK, RED
from wakka.simulator.arcade.teamplay import acceptance, choose
from wakka.simulator.rules import new_game

CORRIDOR = parse_maze("#P" + "." * 20 + "G#")
DRAWS = 40_000


@numba.njit
def tally(games, worlds, teams, index, iteration, draws):
    ways = np.zeros(5)
    for _ in range(draws):
        teams[0].members[index].iteration = iteration
        teams[0].colony.planned_at[:] = -1
        ways[choose(games[0], worlds[0], teams[0], index)] += 1 / draws
    return ways


def scene(her, ghosts, game="thesis", maze=None):
    """Ghosts are (column, row, heading). The first is the one whose choices are counted."""
    state = new_game(world_named(game, maze), 1, len(ghosts))
    state.game.pacman.x, state.game.pacman.y = 8 * her[0] + 4, 8 * her[1] + 4
    for ghost, (column, row, heading) in zip(state.game.ghosts[: len(ghosts)], ghosts, strict=True):
        ghost.x, ghost.y, ghost.heading, ghost.mode = 8 * column + 4, 8 * row + 4, heading, Mode.CHASE
    return state


def shares(state, settings, index=ORANGE, iteration=1, draws=DRAWS):
    return tally(state.games, state.worlds, make_team(settings), index, iteration, draws)


def eager(distance, cooling=0.98):
    return 1 / (1 + math.exp(-6 * distance / (1000 * cooling ** (1 + (distance - 1) * 999 / 49))))


PRINTED = 1 / (1 + math.exp(-48 / (1000 * 0.98**256)))


@pytest.mark.parametrize(
    ("settings", "distance", "iteration", "better", "worse"),
    [
        ({"acceptance": "hill-climb"}, 5, 0, 1, 0),
        ({"acceptance": "vsa"}, 5, 9, 1, math.exp(-1 / 10)),
        ({"acceptance": "vsa"}, 5, 119, 1, math.exp(-1 / (10 * 0.98**110))),
        ({"acceptance": "reverse-vsa"}, 5, 0, 1, 0),
        ({"acceptance": "reverse-vsa"}, 5, 300, 1, math.exp(-1 / (10 * 0.98**100))),
        ({"acceptance": "reverse-vsa"}, 5, 9000, 1, math.exp(-1 / 10)),
        *(({}, distance, 0, eager(distance), 1 - eager(distance)) for distance in (1, 6, 8, 10, 15)),
        ({"cooling": 0.985}, 10, 0, eager(10, 0.985), 1 - eager(10, 0.985)),
        ({"acceptance": "msa-printed"}, 8, 0, PRINTED, 1 - PRINTED),
        ({"acceptance": "blocking"}, 8, 0, eager(8) - 0.4, 0.4),
        ({"acceptance": "blocking", "epsilon": 0.9}, 2, 0, 0, 0.9),
    ],
)
def test_acceptance_rates_follow_the_formulas(settings, distance, iteration, better, worse):
    state = scene((1, 0), [(1 + distance, 0, LEFT)], maze=CORRIDOR)
    ways = shares(state, settings | {"proposal": "random"}, iteration=iteration)
    assert (2 * ways[LEFT], 2 * ways[RIGHT]) == pytest.approx((better, worse), abs=0.02)


def test_msa_matches_the_thesiss_plots():
    member = load_team("msa")[0].members[RED]
    assert [round(acceptance(member, distance, True), 2) for distance in (6, 8, 10)] == [0.57, 0.71, 0.92]


@given(
    st.sampled_from(["vsa", "reverse-vsa", "msa", "msa-printed", "blocking"]),
    st.integers(0, 62),
    st.integers(0, 2**31 - 1),
    st.booleans(),
)
def test_acceptance_is_always_a_probability(rule, distance, iteration, better):
    member = make_team({"acceptance": rule})[0].members[RED]
    member.iteration = iteration
    assert 0 <= acceptance(member, distance, better) <= 1


@pytest.mark.parametrize(("proposal", "turns_back"), [("memoryless", 1), ("memory-based", 0), ("both", 0.5)])
def test_who_turns_back_in_a_corridor(proposal, turns_back):
    state = scene((1, 0), [(9, 0, RIGHT)], maze=CORRIDOR)
    assert shares(state, {"proposal": proposal, "acceptance": "always"})[LEFT] == pytest.approx(turns_back, abs=0.01)


def test_under_the_arcades_rules_none_does():
    state = scene((1, 0), [(9, 0, RIGHT)], "arcade", CORRIDOR)
    assert shares(state, {"proposal": "memoryless"})[RIGHT] == pytest.approx(1)


@pytest.mark.parametrize(("her", "way"), [((3, 14), DOWN), ((21, 8), RIGHT), ((6, 1), UP), ((9, 29), DOWN)])
def test_the_larger_offset_comes_first(her, way):
    assert shares(scene(her, [(6, 4, LEFT)]), {"acceptance": "always"})[way] == pytest.approx(1)


def test_behind_a_wall_only_worse_moves_are_proposed():
    state = scene((13, 23), [(13, 11, LEFT)])
    assert shares(state, {"acceptance": "hill-climb"})[NONE] == pytest.approx(1)
    assert shares(state, {"acceptance": "always", "proposal": "memoryless"})[[LEFT, RIGHT]] == pytest.approx(
        0.5, abs=0.01
    )


@pytest.mark.parametrize(("separation", "gap", "follows"), [(0, 1, 1), (1, 1, 0), (1, 2, 1), (3, 3, 0)])
def test_separation(separation, gap, follows):
    state = scene((1, 0), [(9, 0, LEFT), (9 - gap, 0, LEFT)], maze=CORRIDOR)
    assert shares(state, {"acceptance": "always", "separation": separation})[LEFT] == pytest.approx(follows)


def test_a_second_ghost_of_the_colony_takes_the_other_way_round():
    ring = parse_maze("#########\n#...P...#\n#.#####.#\n#...G...#\n#########")
    greedy = TEAMS["ant-colony"] | {"greed": 1}
    alone = shares(scene((3, 1), [(4, 3, UP)], maze=ring), greedy, draws=200)
    second = shares(scene((3, 1), [(4, 3, UP), (4, 3, UP)], maze=ring), greedy, CYAN, draws=200)
    assert alone[LEFT] == pytest.approx(1)
    assert second[RIGHT] == pytest.approx(1)


def test_a_refused_move_holds_a_ghost_for_a_tiles_time():
    state = scene((13, 23), [(13, 11, LEFT)])
    state.game.phase, state.game.pacman.heading = Phase.PLAY, UP

    simulator = Simulator(Setup("thesis", ghosts="hill-climb", sticky=0.0))
    simulator.resume(state)
    for _ in range(80):
        simulator.hold(state.heading)
    assert (state.ghosts[0].x, state.ghosts[0].y) == (108, 92)
    assert simulator.teams[0].members[ORANGE].iteration == 10


def test_a_pincer_is_two_flankers_and_two_blockers():
    members = load_team("pincer")[0].members
    flanking, blocking = load_team("flanking")[0].members, load_team("blocking")[0].members
    assert [members[RED], members[CYAN]] == [flanking[RED], flanking[CYAN]]
    assert [members[PINK], members[ORANGE]] == [blocking[RED], blocking[CYAN]]
    assert (blocking[CYAN].cooling, blocking[CYAN].epsilon, blocking[RED].epsilon) == (0.985, 0.3, 0.4)


def test_a_team_file_as_people_save_it(tmp_path):
    warm = "cooling = 0.985\nepsilon = 0.3\n\n"
    text = f'\ufeffformat = 1\nacceptance = "blocking"\n[cyan]\n{warm}[orange]\n{warm}'
    (tmp_path / "mine.toml").write_bytes(text.replace("\n", "\r\n").encode())
    assert load_team(str(tmp_path / "mine.toml")).tobytes() == load_team("blocking").tobytes()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[red]\nepsilon = 0.2\n# epsilon = 7\n[cyan]\nepsilon = 1.5", "line 5: epsilon is 1.5, out of range.*0 to 1"),
        ("\ngreed = -0.1", "line 2: greed is -0.1"),
        ("red.cooling = 0.9\nred.epsilon = nan", "line 2: epsilon is nan"),
        ('epsilon = "0.4"', "line 1: .*not a number"),
        ('[pink]\nacceptance = "sa"', "line 2: there is no acceptance called 'sa'"),
        ("proposal = [1]", "line 1: there is no proposal"),
        ("[red]\nepsilom = 0.1", "line 2: .*Did you mean epsilon"),
        ("[red]\nants = 3", "line 2: .*called 'ants' here"),
        ("\n[Red]\nepsilon = 0.1", "line 2: .*Did you mean red"),
        ("red = 3", r"line 1: .*Write \[red\]"),
        ("epsilon = = 1", "not valid TOML.*line 1"),
        ("", "sets nothing"),
        ("format = 2", "format 2.*Upgrade"),
    ],
)
def test_a_bad_team_file_names_the_line_and_the_cause(text, message, tmp_path):
    (tmp_path / "team.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        load_team(str(tmp_path / "team.toml"))


@pytest.mark.parametrize("name", ["pinser", "", "x" * 5000])
def test_an_unknown_team_lists_the_others(name):
    with pytest.raises(InputError, match=r"no team called.*pincer"):
        load_team(name)
