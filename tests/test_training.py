"""The learnt evaluation: its arithmetic, its files, and `wakka train`."""

import csv
import json
from itertools import pairwise

import numpy as np
import pytest

from wakka.agents.lookahead import Lookahead
from wakka.agents.lookahead.learnt.encodings import ENCODINGS, ROWS, dot_row, set_baseline
from wakka.agents.lookahead.learnt.features import (
    BIAS,
    BRANCH_ROWS,
    DEATHS,
    DOTS,
    FIRST_INPUT,
    FRAMES,
    FRUIT,
    GATE_OFFSET,
    GHOSTS,
    HEADS,
    OUTPUTS,
)
from wakka.agents.lookahead.learnt.network import UNITS, USUAL_DEATHS
from wakka.agents.lookahead.learnt.weights import SHIPPED, Weights, branches_of, read_weights
from wakka.game.arcade import arcade_world
from wakka.game.atari import atari_world
from wakka.game.errors import InputError
from wakka.play.loop import CompiledMatch
from wakka.play.setup import Setup
from wakka.simulator.rules import new_game
from wakka.simulator.scenarios import LATE_RATES, SLIP_RATES, STRAY_RATES
from wakka.support import progress
from wakka.support.kernel import kernel
from wakka.tuning.training import rounds
from wakka.tuning.training.curriculum import sessions
from wakka.tuning.training.curve import SEEDS
from wakka.tuning.training.descent import propagate
from wakka.tuning.training.learners import new_learner, random_weights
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
    *_, (episodes, worlds, _) = sessions(game, 1, np.random.default_rng(0))
    episodes["level"], episodes["doubt"], episodes["ghost_count"] = level, 0, 4
    episodes["truth"]["game"]["rates"]["late"] = 2
    practise(learners, episodes, worlds, batches)
    return learners[0], worlds


def points_a_frame(learner, heads=(DOTS, GHOSTS, FRUIT)):
    gained = learner.totals["gained"].sum(0)
    return gained[list(heads)].sum() / gained[FRAMES]


@kernel
def propagate_errors(descent, weights, activations, errors):
    propagate(descent, weights, activations, errors)


@kernel
def parts_of(step, world, chart, dots, baseline):
    set_baseline(baseline, step.position.game, world, step.activations.features, step.position.accumulator.runs)
    return [dot_row(step.position.game, world, chart, dot) for dot in dots]


@pytest.mark.parametrize(("game", "level"), [("atari", 1), ("atari", 9), ("arcade", 1), ("arcade", 6), ("arcade", 21)])
def test_the_estimate_carried_from_move_to_move_is_that_of_plain_numpy(game, level):
    weights = rows_in(SHIPPED[game]) + np.random.default_rng(0).normal(0, 0.002, (ROWS[game], 1))  # so that all count
    learner, worlds = practised(game, weights, level)
    steps = [step for step in learner.steps if step.position.game.dots_left and not step.fatal]
    assert len(steps) > 10
    for step in steps:
        dots = np.flatnonzero(np.unpackbits(step.position.game.dots.view(np.uint8), bitorder="little"))
        features, baseline = step.activations.features, np.zeros(HEADS)
        chart = learner.evaluation.network.charts[step.position.game.maze]
        rows = np.array([*features.rows[: features.count], *parts_of(step, worlds[0], chart, dots, baseline)])
        branch = weights[BRANCH_ROWS * features.branch :]
        first = np.maximum(weights[rows].sum(0), 0) * np.maximum(1 + weights[rows + GATE_OFFSET].sum(0), 0)
        outputs = branch[OUTPUTS : OUTPUTS + HEADS] @ np.maximum(first @ branch[:BIAS] + branch[BIAS], 0)
        outlook = step.position.accumulator.outlook
        assert outlook[:DEATHS] == pytest.approx((baseline + UNITS * outputs)[:DEATHS], abs=0.1)
        usual = USUAL_DEATHS * branch[OUTPUTS + DEATHS].any()
        assert outlook[DEATHS] == pytest.approx(usual * (1 + outputs[DEATHS] / 32) ** 32, rel=0.01)
        pairs = np.isin(worlds[0].mazes[step.position.game.maze].neighbour[dots], dots).sum() // 2
        assert step.position.accumulator.runs == len(dots) - pairs


def test_the_gradient_is_the_slope_of_the_estimate():
    weights = random_weights("atari", 0).rows
    learner, _ = practised("atari", weights, 8)
    activations = learner.steps[0].activations
    learner.descent.gradient[:] = 0
    errors = np.eye(HEADS)[GHOSTS]
    propagate_errors(learner.descent, weights, activations, errors)
    rows = activations.features.rows[: activations.features.count].astype(int)
    dots = learner.steps[0].position.accumulator.dots

    def output(weights):
        units, gates = (np.maximum(dots[part] + weights[rows + part].sum(0), 0) for part in (0, GATE_OFFSET))
        branch = weights[BRANCH_ROWS * activations.features.branch :]
        return branch[OUTPUTS + GHOSTS] @ np.maximum(units * gates @ branch[:BIAS] + branch[BIAS], 0)

    for part in (slice(FIRST_INPUT), slice(FIRST_INPUT, None, 2), slice(FIRST_INPUT + GATE_OFFSET, None, 2)):
        nudge = np.zeros(weights.shape)
        nudge[part] = np.random.default_rng(0).normal(0, 1e-8, nudge[part].shape)
        slope = (learner.descent.gradient[: len(weights)] * nudge).sum()
        assert output(weights + nudge) - output(weights.astype(float)) == pytest.approx(slope, rel=0.01, abs=0)


@pytest.mark.parametrize("game", RECIPES)
def test_the_shipped_weights_come_from_the_default_training_and_have_every_head(game):
    weights, arrays = read_weights(SHIPPED[game])
    about = json.loads(arrays["about"].item()) if "about" in arrays else arrays  # a checkpoint, or finished weights
    assert about["command"] == Training.of(game).command
    assert branches_of(weights.rows)[0, OUTPUTS:].any(axis=1).all()


def test_a_hidden_corner_misleads_her_and_not_the_ghost():
    weights = Weights("atari", rows_in(SHIPPED["atari"]))
    learners = new_learner(weights, Training.of("atari").round(0)._replace(step=0))
    ((episodes, worlds, _),) = sessions("atari", 1, np.random.default_rng(0))
    episodes["doubt"] = 0.9
    seen = []
    for _ in range(20):
        practise(learners, episodes, worlds, 1)
        seen.append(learners[0].steps["position"]["game"]["ghosts"]["atari"]["other_plans"].any())
        assert not episodes["truth"]["game"]["ghosts"]["atari"]["other_plans"].any()
    assert any(seen)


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
    assert count < 160 or len({(each.rate, each.width) for each in schedule}) == len(RECIPES[game].stages)


@pytest.mark.parametrize("game", RECIPES)
def test_every_rate_is_met_in_training_but_the_foreign_teams_faults_are_not(game):
    random = np.random.default_rng(0)
    games = np.concatenate([each.episodes for _ in range(3) for each in sessions(game, 2000, random)])["truth"]["game"]
    tables = {"late": LATE_RATES} | ({"slip": SLIP_RATES, "stray": STRAY_RATES} if game == "arcade" else {})
    for name, rates in tables.items():
        assert set(games["rates"][name]) == set(range(len(rates)))
    dynamics = games["arcade"]["dynamics"]
    assert dynamics["haste"].any() == dynamics["square_turns"].any() == (game == "arcade")
    assert not dynamics["late"].any() and not dynamics["extra_blue"].any()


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
    assert (code, json.loads(out)["rounds"][0]["early_points"]) == (0, None) and "none cleared" in err


def trained_for(batches, game, level, folder, width=0):
    train(Training.of(game, rounds=4, batches=batches, learners=1), folder / str(batches), jobs=1)
    return practised(game, rows_in(folder / str(batches) / WEIGHTS), level, 20, width)[0]


def test_a_few_seconds_of_training_raise_her_points_a_frame(tmp_path):
    trained, untrained = (points_a_frame(trained_for(batches, "atari", 8, tmp_path)) for batches in (160, 1))
    assert trained > 1.3 * untrained


def test_on_the_arcade_they_lower_her_deaths(tmp_path):
    trained, untrained = (trained_for(batches, "arcade", 21, tmp_path, 3).totals[1].gained for batches in (60, 1))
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


def test_a_resumed_training_takes_its_pace_from_the_new_rounds_alone(tmp_path, monkeypatch, capsys):
    def stop(figures):
        if figures["round"] == 2:
            raise KeyboardInterrupt

    def take_ten_minutes(figures):
        now[0] += 600

    now = [0.0]
    training = Training.of("atari", rounds=5, batches=4, learners=1)
    with pytest.raises(KeyboardInterrupt):
        train(training, tmp_path, jobs=1, finished=stop)
    monkeypatch.setattr(progress, "monotonic", lambda: now[0])
    monkeypatch.setattr(progress.notes, "quiet", False)
    train(training, tmp_path, jobs=1, finished=take_ten_minutes)
    assert capsys.readouterr().err.splitlines() == [
        "Rounds: 3 of 5, about 20 min left.",
        "Rounds: 4 of 5, about 10 min left.",
    ]


def test_a_folder_with_anything_else_in_it_is_refused_and_kept(cli, tmp_path):
    train(TINY, tmp_path, jobs=1)
    before = (tmp_path / CHECKPOINT).read_bytes()
    code, _, err = cli("train", *OPTIONS, "--rate", 3, "--out", tmp_path)
    assert code == 2 and "different training" in err
    assert (tmp_path / CHECKPOINT).read_bytes() == before
    (tmp_path / CHECKPOINT).unlink()
    with pytest.raises(InputError, match="not this run's"):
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


def test_a_training_that_was_begun_under_other_rules_goes_on_and_says_so(tmp_path, monkeypatch, caplog):
    history = train(TINY, tmp_path, jobs=1)
    monkeypatch.setattr(rounds, "_versions", lambda game: {"rules": 0})
    assert train(TINY, tmp_path, jobs=1) == history
    assert "other rules" in caplog.text


def test_the_curve_has_the_real_agents_score_at_each_doubling(tmp_path):
    history = train(Training.of("atari", rounds=5, batches=30, learners=1), tmp_path, jobs=1)
    with (tmp_path / "curve.csv").open() as file:
        curve = list(csv.DictReader(file))
    assert [int(point["round"]) for point in curve] == [1, 2, 4, 5]
    assert (tmp_path / "curve.png").exists()

    class Mine(Lookahead):
        weights = tmp_path / CHECKPOINT

    matches = [CompiledMatch(Mine(), new_game(atari_world(), seed), Setup(max_frames=600)) for seed in SEEDS]
    scores = [(match.play(600), match.state.score)[1] for match in matches]
    assert int(curve[-1]["agent_score"]) == history[-1]["agent_score"] == round(np.mean(scores)) > 0
