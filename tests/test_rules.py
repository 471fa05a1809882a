"""The 2600 simulator: against the ROM, and what must hold in any game."""

import itertools
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wakka.bridge.ale import ACTIONS
from wakka.experiments.fidelity import Fidelity, measure_fidelity, traces
from wakka.game.atari import atari_world
from wakka.game.maze import onward_exits
from wakka.game.state import Mode, Phase
from wakka.play.emulators.replay import replay_of
from wakka.play.loop import play_game
from wakka.play.recorder import Recorder
from wakka.play.recordings import Recording, load_actions
from wakka.play.setup import Setup
from wakka.simulator.atari.fruit import CORRIDOR_X, CORRIDOR_Y, PLACES, X, Y, move_fruit, release_fruit
from wakka.simulator.atari.ghosts import WHIM_X, WHIM_Y, toward
from wakka.simulator.atari.rules import start_level
from wakka.simulator.rules import advance, new_game


def record(path, setup):
    recorder = Recorder()
    play_game(setup, 1000, [recorder])
    recording = recorder.recording
    path.write_text(recording.as_text())
    return path


@pytest.mark.parametrize("sticky", [0.0, 0.25])
def test_simulator_is_true_to_the_rom(tmp_path, sticky):
    figures = measure_fidelity([record(tmp_path / "game.json", Setup(agent="paper", sticky=sticky, max_frames=20_000))])
    assert figures["deaths"] >= 2
    assert figures["frame_exact"] > 0.999
    assert figures["pacman_exact"] >= 0.99
    assert figures["ghost_exact"] >= 0.97
    assert figures["ghost_choice_covered"] >= 0.995
    assert figures["log_loss"] < figures["uniform_log_loss"] / 4
    assert figures["fruit_exact"] > 0.85 and figures["fruit_error"] < 3


@pytest.mark.parametrize("mode", [1, 2, 3])
def test_simulator_is_true_to_the_modes_with_fewer_ghosts(tmp_path, mode):
    setup = Setup(agent="influence", sticky=0.0, mode=mode, max_frames=5000)
    figures = measure_fidelity([record(tmp_path / "game.json", setup)])
    assert figures["ghost_exact"] >= 0.97
    assert not {"score", "ghosts_eaten", "lives"} & set(figures["disagreements"])


@pytest.fixture(scope="module")
def states(fixtures):
    """The ROM's, through all four mazes."""
    return np.asarray(next(traces(load_actions(fixtures / "21-levels.json"))).states)


def test_every_fruit_on_the_rom_keeps_to_a_route_pixel_for_pixel(states):
    fruit, mazes = states["fruit"], set()
    edges = np.flatnonzero(np.diff(fruit["present"])) + 1
    for first, end in zip(edges[::2], edges[1::2], strict=False):
        seen = fruit[first:end]
        moves, maze, route = seen["atari"]["moves"], states["maze"][first], seen["atari"]["route"][-1]
        assert moves[0] == 0 and set(np.diff(moves)) <= {0, 1}
        assert np.array_equal(PLACES[maze, route, moves][:, [X, Y]], np.stack([seen["x"], seen["y"]], 1))
        mazes.add(maze)
    assert len(mazes) == 4


@pytest.mark.parametrize("level", [1, 3, 5, 7])
@pytest.mark.long
def test_a_simulated_fruit_takes_each_route_as_often_and_keeps_to_the_corridors(level):
    state, taken = new_game(atari_world(), level), []
    start_level(state.game, state.worlds[0], level)
    game, maze = state.game, state.layout
    for _ in range(240):
        release_fruit(game, maze)
        while game.fruit.present:
            move_fruit(game, maze)
        taken.append(game.fruit.atari.route)
        assert game.fruit.x in (12, 163)
    assert np.bincount(taken) == pytest.approx([15] * 16, abs=12)
    places = PLACES[game.maze][PLACES[game.maze, ..., X] > 0]
    assert maze.exits[places[:, CORRIDOR_Y], places[:, CORRIDOR_X]].all()


def test_a_wanderers_whims_are_the_roms(states):
    """The ROM has a whim for each of eight beats of its clock, and the dice draw from the same eight."""
    whims = list(zip(WHIM_X.tolist(), WHIM_Y.tolist(), strict=True))
    fitting, ghosts = [set(whims) for _ in range(8)], states["ghosts"]
    wandering = ghosts["mode"] == Mode.WANDER
    thought = wandering[:-1] & wandering[1:] & (ghosts["atari"]["count"][1:] < ghosts["atari"]["count"][:-1])
    for frame, index in np.argwhere(thought).tolist():
        ghost, exits = ghosts[frame, index], atari_world()[0].mazes[states["maze"][frame]].exits
        ways = onward_exits(exits[ghost["y"], ghost["x"]], ghost["heading"])
        if ways & ways - 1:
            beat, turn = states["clock"][frame] >> 1 & 7, ghosts["heading"][frame + 1, index]
            fitting[beat] = {whim for whim in fitting[beat] if toward(ways, *whim, 0) == turn}
    assert sorted(whims) in [sorted(beats) for beats in itertools.product(*fitting)]
    assert sum(map(len, fitting)) <= 10  # or too few turns were seen to tell


def random_recording():
    dice = random.Random(1)
    return Recording(1, 0.0, actions=[[dice.choice(ACTIONS).value, dice.randint(1, 20)] for _ in range(300)])


def test_diagonals_and_letting_go_are_true_too():
    fidelity = Fidelity()
    fidelity.add("random", next(traces(random_recording())))
    assert fidelity.summary()["pacman_exact"] == 1


def test_fidelity_names_the_first_frame_of_a_disagreement():
    trace, fidelity = next(traces(random_recording())), Fidelity()
    trace.states[400].ghosts[3].x += 1
    fidelity.add("altered", trace)
    assert fidelity.summary()["disagreements"]["ghost.x"]["first_frame"] == 400
    assert fidelity.summary()["ghost_exact"] < 1


def test_a_simulated_game_opens_like_the_roms():
    trace, ours = next(traces(random_recording())), new_game(atari_world())
    for stick in trace.sticks[:300].tolist():
        advance(ours.games, ours.worlds, stick, 1)
    theirs = trace.states[300]
    assert (ours.pacman, ours.score) == ((theirs.pacman.x, theirs.pacman.y), theirs.score)
    replay = replay_of(random_recording())
    replay.start()
    replay.seek(300)
    assert ours.score == replay.state.score


def test_a_late_levels_fruit_is_the_banana_one_time_in_four():
    state, kinds = new_game(atari_world()), []
    for _ in range(4000):
        start_level(state.game, state.worlds[0], 9)
        kinds.append(state.game.fruit.kind)
    assert np.bincount(kinds) / 4000 == pytest.approx([1 / 8] * 6 + [1 / 4], abs=0.02)


MOVES = st.lists(st.tuples(st.integers(0, 8), st.integers(1, 120)), min_size=20, max_size=60)


@given(seed=st.integers(0, 2**31), level=st.integers(1, 12), moves=MOVES)
def test_any_play_keeps_the_rules(seed, level, moves):
    state = new_game(atari_world(), seed)
    start_level(state.game, state.worlds[0], level)
    for stick, frames in moves:
        before, twin = state.copy(), state.copy()
        advance(state.games, state.worlds, stick, frames)
        advance(twin.games, twin.worlds, stick, frames)
        assert twin.as_dict() == state.as_dict()
        assert state.exits
        assert state.dots_left == len(state.dots) + len(state.pills)
        assert state.score - before.score >= 10 * (before.dots_left - state.dots_left)
        assert (state.lives == 0) == (state.phase == Phase.OVER)
        for ghost in state.ghosts:
            assert ghost.mode in (Mode.PEN, Mode.LEAVING, Mode.ENTERING) or state.layout.exits[ghost.y, ghost.x]
            assert not ghost.edible or state.blue_frames


@pytest.mark.parametrize("index", range(4))
def test_travel_is_a_metric_that_no_ghost_beats(index):
    maze = atari_world()[0].mazes[index]
    count = maze.cell_count
    travel = maze.travel[:count, :count]
    assert np.allclose(travel, travel.T, atol=1e-3)
    assert (travel[:, None, :] <= travel[:, :, None] + travel[None] + 1e-3).all()
    assert (maze.onward[:count, :, :count] >= travel[:, None, :]).all()
    assert travel.max() < 400
