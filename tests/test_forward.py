"""The public forward model, and the Monte Carlo agent that is written on it."""

import json
import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from wakka.agents import Direction, Mode, Phase
from wakka.bridge.ale import ACTIONS, load_rom
from wakka.game.errors import InputError
from wakka.game.platforms import world_named
from wakka.perception import Reader
from wakka.simulator import rollouts, step
from wakka.simulator.rules import new_game

EXAMPLES = Path(__file__).parents[1] / "examples"
GAMES = ["atari", pytest.param("arcade", marks=pytest.mark.long)]


def in_play(game):
    return step(new_game(world_named(game)), Direction.LEFT, 330, seed=0)


@pytest.mark.parametrize("source", ["ram", "pixels"])
def test_a_step_from_the_roms_state_puts_her_where_the_rom_does(source):
    ale, reader = load_rom(1000, sticky=0), Reader(source)

    def hold(stick, frames):
        for _ in range(frames):
            ale.act(ACTIONS[stick])
            state = reader.follow(ale.getRAM() if source == "ram" else ale.getScreenRGB(), 1, stick)
        return state.copy()

    state = hold(Direction.LEFT, 290)
    for stick in (Direction.RIGHT, Direction.RIGHT, Direction.DOWN, Direction.LEFT):
        foreseen, before = step(state, stick, 16, seed=3), state
        state = hold(stick, 16)
        assert (foreseen.pacman, foreseen.score) == (state.pacman, state.score) != (before.pacman, before.score)


@pytest.mark.parametrize("game", GAMES)
def test_the_seed_alone_rolls_the_dice_and_the_state_is_unchanged(game):
    state = in_play(game)
    other, before = state.copy(), state.games.tobytes()
    other.game.dice += np.uint64(1)

    def ghosts(start, seed):
        return tuple(step(start, Direction.RIGHT, frames, seed).ghosts[-1] for frames in range(0, 1500, 100))

    assert all(ghosts(state, seed) == ghosts(other, seed) for seed in range(10))
    assert len({ghosts(state, seed) for seed in range(10)}) > 1 < len({ghosts(state, None) for _ in range(20)})
    unseeded = [(random.seed(4), [ghosts(state, None) for _ in range(5)]) for _ in range(2)]
    assert unseeded[0] == unseeded[1]
    assert state.games.tobytes() == before


@pytest.mark.parametrize("game", GAMES)
def test_rollouts_follow_their_plans_and_then_wander_until_she_dies(game):
    state = in_play(game)
    plans = np.random.default_rng(0).integers(4, size=(30, 3))
    planned = rollouts(state, plans, 24, seed=1)
    for index, plan in enumerate(plans):
        stepped = state
        for move in plan:
            stepped = step(stepped, Direction(move), seed=0)
        assert (planned.state(index).pacman, planned.points[index]) == (stepped.pacman, stepped.score - state.score)

    wandered = rollouts(state, [[]] * 200, 600, seed=1)
    assert np.array_equal(wandered.points, rollouts(state, [[]] * 200, 600, seed=1).points)
    assert 0 < wandered.died.mean() < 1 and np.median(wandered.points) >= 150
    assert [wandered.state(index).phase == Phase.DYING for index in range(200)] == wandered.died.tolist()
    assert (wandered.frames[~wandered.died] == 600).all() and wandered.frames[wandered.died].min() < 500


def next_choice(state, index, order):
    """Plays frame by frame until the ghost has used its order up. Returns its heading then, unless it was upset."""
    name = state.ghosts[index].name
    later = step(state, Direction.NONE, 0, seed=0, ghosts={name: order})
    while later.game.ghosts[index].order:
        before, later = later, step(later, Direction.NONE, 1, seed=0)
        assume(later.phase == Phase.PLAY and later.blue_frames <= before.blue_frames)
        assume(later.game.ghosts[index].arcade.reversing <= before.game.ghosts[index].arcade.reversing)
    return later.ghosts[index].heading


@pytest.mark.parametrize("game", GAMES)
@given(st.integers(1, 15), st.integers(0, 10**6), st.integers(100, 900), st.integers(0, 3))
def test_a_ghost_takes_each_of_its_ways_when_told_and_no_other(game, level, seed, frames, index):
    start = step(new_game(world_named(game), level=level), Direction.LEFT, 270, seed)
    state = rollouts(start, [[]], frames, seed).state(0)
    ways = state.ways[state.ghosts[index].name]
    assume(state.phase == Phase.PLAY)
    assert bool(ways) == (state.ghosts[index].mode <= Mode.CHASE)
    before = state.games.tobytes()
    for order in map(Direction, range(4) if ways else ()):
        taken = next_choice(state, index, order)
        assert taken == order if order in ways else taken in ways
    assert state.games.tobytes() == before


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.long
def test_the_expectimax_example_is_short_and_dies_less_than_without_its_fear(cli, game, monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    command = "eval", "--launch", "simulator", "--game", game, "--seed", 1000, "--games", 2, "--jobs", 1, "--json"
    command += "--agent", "expectimax:Expectimax", "--max-frames", 1500

    def played():
        games = json.loads(cli(*command)[1])["games"]
        return sum(game["score"] for game in games), sum(game["accounts"][0]["deaths"] for game in games)

    score, deaths = played()
    monkeypatch.setattr("expectimax.DEATH", 0)
    assert score > 1200 and deaths < played()[1]
    assert len((EXAMPLES / "expectimax.py").read_text(encoding="utf-8").splitlines()) < 60


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda state: step(None, Direction.UP), "takes a GameState, not NoneType"),
        (lambda state: step(state.as_dict(), Direction.UP), "takes a GameState, not dict"),
        (lambda state: rollouts(load_rom().getRAM(), [[0]], 8), "takes a GameState, not ndarray"),
        (lambda state: step(state, 3), "takes a Direction"),
        (lambda state: step(state, ACTIONS[0]), "takes a Direction"),
        (lambda state: step(state, Direction.UP, -1), "frames is -1"),
        (lambda state: step(state, Direction.UP, seed=0.5), "seed is 0.5"),
        (lambda state: step(state, Direction.UP, ghosts={"blinky": Direction.UP}), "no ghost called 'blinky'"),
        (lambda state: step(state, Direction.UP, ghosts={"red": Direction.NONE}), "red can't go"),
        (lambda state: step(state, Direction.UP, ghosts=[Direction.UP]), "Write it like"),
        (lambda state: rollouts(state, [[0], [1, 2]], 8), "of one length"),
        (lambda state: rollouts(state, [[9]], 8), "list of Directions"),
        (lambda state: rollouts(state, 100, 8), "list of plans"),
    ],
)
def test_a_wrong_argument_is_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call(new_game(world_named("atari")))


@pytest.mark.exhaustive
def test_the_monte_carlo_example_is_short_and_beats_the_paper_on_the_rom(cli, monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    options = ("--games", 2, "--max-frames", 5000, "--jobs", 1, "--json")
    assert json.loads(cli("compare", "paper", "mcts:Mcts", *options)[1])["difference"] > 1000
    assert len((EXAMPLES / "mcts.py").read_text(encoding="utf-8").splitlines()) < 80


@pytest.mark.long
@pytest.mark.parametrize("rate", ["slip", "stray"])
def test_rollouts_go_wrong_at_the_rates_that_the_state_has(rate):
    state = step(in_play("arcade"), Direction.LEFT, 400, seed=0)

    def places_of_red():
        ends = rollouts(state, [[Direction.RIGHT] * 8] * 50, 64, seed=1)
        return {(ghost.x, ghost.y) for index in range(50) for ghost in ends.state(index).ghosts if ghost.name == "red"}

    assert len(places_of_red()) == 1
    state.game.rates[rate] = 3
    assert len(places_of_red()) > 1
