"""The learnt evaluation: its arithmetic, its files, and `wakka train`."""

import json
from itertools import pairwise

import numpy as np
import pytest

from wakka.agents.lookahead import Lookahead
from wakka.agents.lookahead.learnt.encodings import ENCODINGS, ROWS, dot_row, set_baseline
from wakka.agents.lookahead.learnt.features import BIAS, BRANCH_ROWS, OUTPUTS
from wakka.agents.lookahead.learnt.heads import DEATHS, DOTS, FRAMES, FRUIT, GHOSTS, HEADS
from wakka.agents.lookahead.learnt.network import UNITS, USUAL_DEATHS
from wakka.agents.lookahead.learnt.weights import SHIPPED, Weights, read_weights
from wakka.game.arcade import arcade_world
from wakka.game.atari import atari_world
from wakka.game.direction import NONE
from wakka.game.errors import InputError
from wakka.play.teams import BOARD, TEAMS, make_team
from wakka.simulator.rules import advance, new_game
from wakka.support.kernel import kernel
from wakka.tuning.training import rounds
from wakka.tuning.training.curriculum import ATARI_SOURCES, sessions
from wakka.tuning.training.hiding import Hiding, hide
from wakka.tuning.training.learners import new_learner
from wakka.tuning.training.mazes import random_maze
from wakka.tuning.training.rounds import CHECKPOINT, WEIGHTS, train
from wakka.tuning.training.schedule import RECIPES, Training
from wakka.tuning.training.self_play import practise

pytestmark = pytest.mark.long

TINY = Training.of("atari", rounds=3, batches=4)
OPTIONS = ("--rounds", 3, "--batches", 4, "--learners", 2, "--jobs", 1)


def rows_in(path):
    return read_weights(path)[0].rows


def practised(game, rows, level, batches=1, width=0):
    """With a step of 0, so that the weights stay as they are. The learner holds the last stretch played."""
    training = Training.of(game)
    learners = new_learner(
        Weights(game, rows), training.round(training.rounds - 1)._replace(width=width, depth=12, step=0)
    )
    *_, (episodes, machines, _) = sessions(game, 1, np.random.default_rng(0))
    episodes["level"], episodes["delay"], episodes["ghost_count"] = level, 0, 4
    practise(learners, episodes, machines, batches)
    return learners[0], machines[1]


def points_a_frame(learner, heads=(DOTS, GHOSTS, FRUIT)):
    gained = learner.totals["gained"].sum(0)
    return gained[list(heads)].sum() / gained[FRAMES]


@kernel
def parts_of(step, world, chart, dots, baseline):
    set_baseline(baseline, step.game, world, step.activations.features, step.accumulator.runs)
    return [dot_row(step.game, world, chart, dot) for dot in dots]


@pytest.mark.parametrize(("game", "level"), [("atari", 1), ("atari", 9), ("arcade", 1), ("arcade", 6), ("arcade", 21)])
def test_the_estimate_carried_from_move_to_move_is_that_of_plain_numpy(game, level):
    weights = rows_in(SHIPPED[game]).astype(float)
    learner, worlds = practised(game, weights, level)
    steps = [step for step in learner.steps if step.game.dots_left]
    assert len(steps) > 10
    for step in steps:
        dots = np.flatnonzero(np.unpackbits(step.game.dots.view(np.uint8), bitorder="little"))
        features, baseline = step.activations.features, np.zeros(HEADS)
        chart = learner.chooser.evaluation.network.charts[step.game.maze]
        rows = [*features.rows[: features.count], *parts_of(step, worlds[0], chart, dots, baseline)]
        branch = weights[BRANCH_ROWS * features.branch :]
        first = np.maximum(weights[rows].sum(0), 0)
        outputs = branch[OUTPUTS : OUTPUTS + HEADS] @ np.maximum(first @ branch[:BIAS] + branch[BIAS], 0)
        outlook = step.accumulator.outlook
        assert outlook[:DEATHS] == pytest.approx((baseline + UNITS * outputs)[:DEATHS], abs=0.1)
        assert outlook[DEATHS] == pytest.approx(USUAL_DEATHS * (1 + outputs[DEATHS] / 32) ** 32, rel=0.01)
        pairs = np.isin(worlds[0].mazes[step.game.maze].neighbour[dots], dots).sum() // 2
        assert step.accumulator.runs == len(dots) - pairs


def test_with_the_shipped_network_a_small_search_eats_more_ghosts_than_none_and_dies_less():
    alone, searching = (practised("atari", rows_in(SHIPPED["atari"]), 8, 20, width)[0] for width in (0, 6))
    assert points_a_frame(searching) > 1.8
    assert points_a_frame(searching, [GHOSTS]) > max(1.3 * points_a_frame(alone, [GHOSTS]), 0.6)
    assert 2 * searching.totals[1].gained[DEATHS] < alone.totals[1].gained[DEATHS]


@pytest.mark.parametrize("game", RECIPES)
@pytest.mark.parametrize("count", [1, 2, 7, 160, 10_000])
def test_any_training_goes_through_its_stages_in_order_with_a_shrinking_step(game, count):
    schedule = [Training.of(game, rounds=count, batches=1).round(number) for number in range(count)]
    assert all(one.step >= other.step > 0 and one.width <= other.width for one, other in pairwise(schedule))
    assert {this_round.batches for this_round in schedule} == {1}
    assert count < 7 or len({this_round.rate for this_round in schedule}) == len(RECIPES[game].stages)


def test_the_foreign_teams_faults_are_held_out_of_training():
    board, foreign = make_team(BOARD)[0], make_team(TEAMS["foreign"])[0]
    assert foreign.members["late"].all() and foreign.members["clockwise"].all() and foreign.blue_time != board.blue_time
    teams = np.concatenate([each.machines[2] for each in sessions("arcade", 2000, np.random.default_rng(0))])
    assert not teams["members"]["late"].any() and not teams["members"]["clockwise"].any()
    assert (teams["blue_time"] == board.blue_time).all()
    assert teams["members"]["whim"].any() and teams["members"]["speed_error"].any()


@pytest.mark.parametrize("seed", range(10))
def test_a_random_maze_has_four_pills_and_no_dead_end(seed):
    maze = arcade_world(random_maze(np.random.default_rng(seed)))[0].mazes[0]
    assert maze.pill_count == 4
    assert (maze.neighbour[: maze.cell_count] >= 0).sum(1).min() >= 2


def test_no_flipped_bit_gets_past_the_reader_of_weights(tmp_path):
    whole = SHIPPED["atari"].read_bytes()
    weights = rows_in(SHIPPED["atari"])
    for place in (*range(250, 330, 3), 267, *range(len(whole) - 200, len(whole), 9)):
        (tmp_path / "w.npz").write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        try:
            assert np.array_equal(rows_in(tmp_path / "w.npz"), weights)  # the bit meant nothing
        except InputError as error:
            assert "is damaged" in str(error)


def test_a_round_that_clears_no_level_has_no_figures_a_level(cli, tmp_path):
    code, out, err = cli("train", "--rounds", 1, "--batches", 1, "--learners", 1, "--out", tmp_path, "--json")
    assert (code, json.loads(out)["rounds"][0]["late_points"]) == (0, None) and "none cleared" in err


def trained_for(batches, game, level, folder):
    train(Training.of(game, rounds=4, batches=batches, learners=1), folder / str(batches), jobs=1)
    return practised(game, rows_in(folder / str(batches) / WEIGHTS), level, 20)[0]


def test_a_few_seconds_of_training_raise_her_points_a_frame(tmp_path):
    trained, untrained = (points_a_frame(trained_for(batches, "atari", 8, tmp_path)) for batches in (160, 1))
    assert trained > 1.3 * untrained


def test_on_the_arcade_they_lower_her_deaths(tmp_path):
    trained, untrained = (trained_for(batches, "arcade", 21, tmp_path).totals[1].gained for batches in (60, 1))
    assert trained[DEATHS] < 0.7 * untrained[DEATHS]


@pytest.mark.parametrize("game", RECIPES)
def test_a_stopped_training_ends_as_an_unbroken_one_does_and_its_weights_play(cli, tmp_path, game):
    def stop(figures):
        raise KeyboardInterrupt

    training = Training.of(game, rounds=3, batches=4)
    history = train(training, tmp_path / "whole", jobs=1)
    with pytest.raises(KeyboardInterrupt):
        train(training, tmp_path / "broken", jobs=1, finished=stop)
    code, out, _ = cli("train", "--game", game, *OPTIONS, "--out", tmp_path / "broken", "--json")
    assert (code, json.loads(out)["rounds"]) == (0, history)
    assert np.array_equal(*(rows_in(tmp_path / name / WEIGHTS) for name in ("whole", "broken")))

    class Mine(Lookahead):
        weights = tmp_path / "whole" / WEIGHTS

    for encoding, loaded in zip(ENCODINGS, Mine().states[0].evaluation.network.weights, strict=True):
        path = Mine.weights if encoding == game else SHIPPED[encoding]
        assert np.array_equal(loaded[: ROWS[encoding]], rows_in(path))


def test_the_arcades_shipped_weights_name_the_default_training():
    assert read_weights(SHIPPED["arcade"])[1]["command"] == Training.of("arcade").command


def test_a_folder_with_anything_else_in_it_is_refused_and_kept(cli, tmp_path, monkeypatch):
    train(TINY, tmp_path, jobs=1)
    before = (tmp_path / CHECKPOINT).read_bytes()
    code, _, err = cli("train", *OPTIONS, "--rate", 3, "--out", tmp_path)
    assert code == 2 and "different training" in err
    monkeypatch.setattr(rounds, "_versions", lambda game: {"rules": 0})
    with pytest.raises(InputError, match="other rules"):
        train(TINY, tmp_path, jobs=1)
    assert (tmp_path / CHECKPOINT).read_bytes() == before
    (tmp_path / CHECKPOINT).unlink()
    with pytest.raises(InputError, match="not this training's"):
        train(TINY, tmp_path, jobs=1)


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:9000], lambda data: data[:900] + data[950:]])
def test_damaged_weights_are_named(tmp_path, damage):
    (tmp_path / "w.npz").write_bytes(damage(SHIPPED["atari"].read_bytes()))
    with pytest.raises(InputError, match=r"w\.npz is damaged"):
        read_weights(tmp_path / "w.npz")


@pytest.mark.parametrize(
    "option", ["--rounds=0", "--batches=-1", "--learners=65", "--rate=nan", "--seed=-1", "--game=thesis"]
)
def test_a_bad_option_is_named_before_a_folder_is_made(cli, tmp_path, option):
    code, _, err = cli("train", option, "--out", tmp_path / "out")
    assert code == 2 and option.split("=")[0] in err
    assert not (tmp_path / "out").exists()


def test_the_2600_is_learnt_with_ghosts_as_well_hidden_as_they_are_from_pixels():
    def shares_known(place, plan):
        state = new_game(atari_world(), seed=1)
        hiding = Hiding.zeros()[0]
        hiding.place, hiding.plan = place, plan
        known = []
        for _ in range(3000):
            state.game.lives = 3
            advance(state.games, state.worlds, NONE, 8)
            shown = state.copy()
            hide(hiding, shown.game, state.worlds[0], NONE)
            pairs = zip(state.ghosts, shown.ghosts, strict=True)
            known += [(one[1:3] == other[1:3], one.mode == other.mode) for one, other in pairs]
        return np.mean(known, axis=0)

    from_ram, from_pixels, skipping = (shares_known(*source) for source in dict.fromkeys(ATARI_SOURCES))
    assert from_ram[0] == from_ram[1] == from_pixels[0] == 1
    assert 0.8 < from_pixels[1] < 0.99
    assert 0.9 < skipping[0] < 0.995
