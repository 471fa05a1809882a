"""She measures the game that she is playing: its speeds, her cornering, the blue time and the keys' delay."""

import csv
import gzip
from collections import deque

import numpy as np
import pytest

from wakka.agents import make_agent
from wakka.game.direction import Direction
from wakka.game.platforms import world_named
from wakka.game.state import HER, WHOLE_STEP, Phase
from wakka.perception.tracker import Tracker
from wakka.play import Player
from wakka.play.emulators.simulator import Simulator
from wakka.play.loop import CompiledMatch
from wakka.play.setup import Setup
from wakka.simulator.rules import new_game

pytestmark = pytest.mark.long


@pytest.fixture
def match_with(tmp_path):
    """A game on the board, but for these settings of a team."""

    def start(seed=1000, **faults):
        lines = ['proposal = "classic"', "waves = 1", *(f"{name} = {value}" for name, value in faults.items())]
        (tmp_path / "team.toml").write_text("\n".join(lines))
        setup = Setup("arcade", delay=4, sticky=0.0, ghosts=str(tmp_path / "team.toml"))
        return CompiledMatch(make_agent("influence"), new_game(world_named("arcade"), seed), setup)

    return start


def test_the_board_itself_is_measured_as_the_board(match_with):
    match = match_with()
    while match.play(50) and match.frames < 9000:
        assert not any(match.history.tracks[0].estimator.dynamics.tobytes())


@pytest.mark.parametrize("seed", range(1000, 1004))
def test_each_movers_speed_is_measured_to_within_a_per_cent(match_with, seed):
    match = match_with(seed, speed_error=0.05, her_speed=0.9 + 0.05 * (seed % 4))
    while match.frames < 300 or (match.state.phase <= Phase.EATING and match.frames < 2500):
        match.play(1)
    true, measured = (
        each.dynamics.haste / WHOLE_STEP for each in (match.state.game.arcade, match.history.tracks[0].estimator)
    )
    assert np.abs(true[:HER]).max() > 0.02
    assert measured == pytest.approx(true, abs=0.01)


@pytest.mark.parametrize("share", [0.7, 1.25])
def test_the_blue_time_is_measured(match_with, share):
    match = match_with(blue_time=share)
    match.play(4000)
    assert match.history.tracks[0].estimator.dynamics.extra_blue == pytest.approx(100 * (share - 1), abs=2)


def test_square_turns_are_found_out_within_seconds(match_with):
    match = match_with(cornering=0)
    match.play(900)
    assert match.history.tracks[0].estimator.dynamics.square_turns


@pytest.mark.parametrize("late", [0, 3, 7])
def test_keys_that_land_later_than_she_was_told_raise_her_delay(late):
    simulator = Simulator(Setup("arcade", sticky=0.0))
    simulator.start(1000)
    player = Player("influence", None, game="arcade")
    player.measures_delay = True
    in_flight = deque([Direction.NONE] * late)
    for _ in range(5000):
        in_flight.append(player.steer(simulator.observe()))
        simulator.hold(in_flight.popleft())
    assert player.delay == pytest.approx(late, abs=late > 0)


@pytest.mark.parametrize("case", ["stands-at-a-wall", "run-down-from-behind", "turns-back-into-red"])
def test_a_remakes_square_turns_are_found_in_the_seconds_before_a_death(shared, case):
    with gzip.open(shared / f"cases/remake-deaths/{case}.csv.gz", "rt") as file:
        rows = list(csv.DictReader(file))
    state, tracker = new_game(world_named("arcade")), Tracker()
    state.game.phase, her = Phase.PLAY, state.game.pacman
    for row in rows:
        state.game.maze = int(row["read_maze"]) - 1  # these files count the mazes from 1
        her.x, her.y, her.heading = int(row["read_x"]), int(row["read_y"]), Direction[row["read_heading"]]
        tracker.sent(Direction[row["stick"]])
        tracker.learn(state, 0, 1)
    assert state.game.arcade.dynamics.square_turns


def test_late_keys_are_not_taken_for_square_turns():
    match = CompiledMatch(make_agent("influence"), new_game(world_named("arcade"), 1000), Setup("arcade", sticky=0.5))
    while match.play(10) and match.frames < 9000:
        assert not match.history.tracks[0].estimator.dynamics.square_turns


@pytest.mark.parametrize(("faults", "late"), [({"late": 1}, 8), ({"whim": 0.2, "aim_error": 2}, 0)], ids=str)
def test_ghosts_that_choose_at_the_junction_are_told_from_those_that_choose_wrongly(match_with, faults, late):
    match = match_with(**faults)
    match.play(15_000)
    assert match.history.tracks[0].estimator.dynamics.late == late
