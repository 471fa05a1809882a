"""The learnt evaluation: its arithmetic, its files, and `wakka train`."""

import json
from itertools import pairwise

import numpy as np
import pytest

from wakka.agents.lookahead import Lookahead
from wakka.agents.lookahead.learnt.chart import CELLS
from wakka.agents.lookahead.learnt.features import INPUTS
from wakka.agents.lookahead.learnt.network import BIAS, OUTPUT, UNIT, WORDS
from wakka.agents.lookahead.learnt.weights import SHIPPED, make_network, read_weights
from wakka.game.atari import atari_world
from wakka.game.errors import InputError
from wakka.game.state import Game
from wakka.tuning.training import rounds
from wakka.tuning.training.choosing import set_search
from wakka.tuning.training.rounds import CHECKPOINT, WEIGHTS, train
from wakka.tuning.training.schedule import STAGES, Training
from wakka.tuning.training.self_play import Learner, practise

pytestmark = pytest.mark.long

TINY = Training(rounds=3, batches=4, learners=2)
OPTIONS = ("--rounds", 3, "--batches", 4, "--learners", 2, "--jobs", 1)


def practised(weights, level, batches=1, width=0):
    """With a step of 0, so that the weights stay as they are. The learner holds the last stretch played."""
    learners, games = Learner.zeros(), Game.zeros()
    learners[0].chooser.learnt.network, games[0].level = make_network(weights)[0], level
    set_search(learners[0].chooser, width, 12, Training.rate)
    practise(learners, games, atari_world(), batches)
    return learners[0]


def dots_of(game):
    return np.flatnonzero(np.unpackbits(game.dots[:WORDS].view(np.uint8), bitorder="little"))


@pytest.mark.parametrize("level", [1, 4, 8, 9])
def test_the_estimate_carried_from_move_to_move_is_that_of_plain_numpy(level):
    weights = read_weights(SHIPPED)["weights"].astype(float)
    for step in practised(weights, level).steps:
        if step.game.dots_left:
            features, head, dots = step.activations.features, step.activations.head, dots_of(step.game)
            rows = [*features.rows[: features.count], *(int(step.game.maze) * CELLS + dots)]
            first = np.maximum(weights[rows].sum(0), 0)
            second = np.maximum(first @ weights[head : head + BIAS] + weights[head + BIAS], 0)
            assert step.accumulator.residual == pytest.approx(UNIT * second @ weights[head + OUTPUT], abs=0.1)
            pairs = np.isin(atari_world()[0].mazes[step.game.maze].neighbour[dots], dots).sum() // 2
            assert step.accumulator.runs == len(dots) - pairs
            assert max(rows) < INPUTS


def test_with_the_shipped_network_a_small_search_eats_more_ghosts_than_none_and_dies_less():
    alone, searching = (practised(read_weights(SHIPPED)["weights"], 8, 20, width).totals[1] for width in (0, 6))
    assert searching.points / searching.frames > 1.8
    assert searching.ghost_points / searching.frames > max(1.3 * alone.ghost_points / alone.frames, 0.6)
    assert 2 * searching.deaths < alone.deaths


@pytest.mark.parametrize("count", [1, 2, 7, 160, 10_000])
def test_any_training_goes_through_its_stages_in_order_with_a_shrinking_step(count):
    schedule = [Training(rounds=count, batches=1).round(number) for number in range(count)]
    assert all(one.step >= other.step > 0 and one.width <= other.width for one, other in pairwise(schedule))
    assert {this_round.batches for this_round in schedule} == {1}
    assert count < 7 or len({this_round.rate for this_round in schedule}) == len(STAGES)


def test_no_flipped_bit_gets_past_the_reader_of_weights(tmp_path):
    whole = SHIPPED.read_bytes()
    weights = read_weights(SHIPPED)["weights"]
    for place in (*range(250, 330, 3), 267, *range(len(whole) - 200, len(whole), 9)):
        (tmp_path / "w.npz").write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        try:
            assert np.array_equal(read_weights(tmp_path / "w.npz")["weights"], weights)  # the bit meant nothing
        except InputError as error:
            assert "is damaged" in str(error)


def test_a_round_that_clears_no_level_has_no_figures_a_level(cli, tmp_path):
    code, out, err = cli("train", "--rounds", 1, "--batches", 1, "--learners", 1, "--out", tmp_path, "--json")
    assert (code, json.loads(out)["rounds"][0]["late_points"]) == (0, None) and "none cleared" in err


def test_a_few_seconds_of_training_raise_her_points_a_frame(tmp_path):
    def points_a_frame(training):
        train(training, tmp_path / str(training.batches), jobs=1)
        totals = practised(read_weights(tmp_path / str(training.batches) / WEIGHTS)["weights"], 8, 20).totals[1]
        return totals.points / totals.frames

    assert points_a_frame(Training(4, batches=160, learners=1)) > 1.3 * points_a_frame(Training(4, 1, learners=1))


def test_a_stopped_training_ends_as_an_unbroken_one_does_and_its_weights_play(cli, tmp_path):
    def stop(figures):
        raise KeyboardInterrupt

    history = train(TINY, tmp_path / "whole", jobs=1)
    with pytest.raises(KeyboardInterrupt):
        train(TINY, tmp_path / "broken", jobs=1, finished=stop)
    code, out, _ = cli("train", *OPTIONS, "--out", tmp_path / "broken", "--json")
    assert (code, json.loads(out)["rounds"]) == (0, history)
    whole, broken = (read_weights(tmp_path / name / WEIGHTS) for name in ("whole", "broken"))
    assert np.array_equal(whole["weights"], broken["weights"])

    class Mine(Lookahead):
        weights = tmp_path / "whole" / WEIGHTS

    assert np.array_equal(Mine().states[0].learnt.network.weights, whole["weights"])


def test_the_shipped_weights_name_the_default_training():
    assert read_weights(SHIPPED)["command"] == Training().command


def test_a_folder_with_anything_else_in_it_is_refused_and_kept(cli, tmp_path, monkeypatch):
    train(TINY, tmp_path, jobs=1)
    before = (tmp_path / CHECKPOINT).read_bytes()
    code, _, err = cli("train", *OPTIONS, "--rate", 3, "--out", tmp_path)
    assert code == 2 and "different training" in err
    monkeypatch.setitem(rounds.VERSIONS, "rules", 0)
    with pytest.raises(InputError, match="other rules"):
        train(TINY, tmp_path, jobs=1)
    assert (tmp_path / CHECKPOINT).read_bytes() == before
    (tmp_path / CHECKPOINT).unlink()
    with pytest.raises(InputError, match="not this training's"):
        train(TINY, tmp_path, jobs=1)


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:9000], lambda data: data[:900] + data[950:]])
def test_damaged_weights_are_named(tmp_path, damage):
    (tmp_path / "w.npz").write_bytes(damage(SHIPPED.read_bytes()))
    with pytest.raises(InputError, match=r"w\.npz is damaged"):
        read_weights(tmp_path / "w.npz")


@pytest.mark.parametrize("option", ["--rounds=0", "--batches=-1", "--learners=65", "--rate=nan", "--seed=-1"])
def test_a_bad_option_is_named_before_a_folder_is_made(cli, tmp_path, option):
    code, _, err = cli("train", option, "--out", tmp_path / "out")
    assert code == 2 and option.split("=")[0] in err
    assert not (tmp_path / "out").exists()
