import json
import math
from dataclasses import replace

import numpy as np
import pytest
from simulating import simulate

from wakka.agents import make_agent
from wakka.agents.paper import PathPaper
from wakka.game.arcade import parse_maze
from wakka.game.errors import InputError
from wakka.game.platforms import world_named
from wakka.game.state import Mode
from wakka.play.loop import CompiledMatch
from wakka.play.setup import Setup
from wakka.play.teams import TEAMS
from wakka.simulator.rules import new_game

ARCADE = Setup("arcade", sticky=0.0)


def test_fruit_comes_twice_a_level_by_a_tunnel():
    match = CompiledMatch(PathPaper(), new_game(world_named("arcade"), 1, 0), ARCADE)
    entries = []
    while match.play(1) and match.state.level == 1:
        if match.state.fruit:
            entries.append((224 - match.state.dots_left, abs(match.state.fruit[0] - 112)))
            match.state.game.fruit.present = False
    assert entries == [(64, 116), (176, 116)]


def test_a_seed_fixes_a_game_and_the_ghosts_turn_at_random():
    results = [simulate("paper", {}, seed, ARCADE) for seed in (1, 1, 2, 3)]
    assert results[0] == results[1]
    assert len({result.score for result in results}) == 3
    assert all(result.ending == "game over" and result.score > 1000 for result in results)


def test_the_frame_limit_is_reported():
    result = simulate("paper", {}, 1, replace(ARCADE, max_frames=300))
    assert (result.frames, result.ending) == (300, "frame limit")


@pytest.mark.long
def test_the_whole_game_ends_when_level_133_is_cleared(cli):
    conditions = ("--launch", "simulator", "--game", "arcade", "--agent", "paper", "--json")
    state = new_game(world_named("arcade"), 1, 0, level=132)
    match = CompiledMatch(make_agent("influence"), state, replace(ARCADE, max_frames=0, level=132))
    assert not match.play(20_000)
    assert (match.outcome().levels, match.outcome().ending) == (2, "last level cleared")
    assert json.loads(cli("eval", *conditions, "--games", 1, "--jobs", 1)[1])["protocol"]["max_frames"] == 0


@pytest.mark.parametrize("conditions", [Setup(ghosts="msa"), Setup(maze=("#PG.#",)), Setup("nes", sticky=0)])
def test_what_the_2600_cant_play(conditions):
    with pytest.raises(InputError):
        simulate("paper", {}, 1, conditions)


def random_maze(seed):
    dice = np.random.default_rng(seed)
    while True:
        tiles = dice.choice(list("###....  ~o=_"), dice.integers((1, 3), 7))
        tiles.flat[dice.integers(tiles.size)] = "P"
        try:
            return parse_maze("\n".join(map("".join, tiles)))
        except InputError:
            continue


@pytest.mark.parametrize("game", ["arcade", "thesis"])
@pytest.mark.parametrize("seed", range(6))
def test_everyone_keeps_to_the_corridors(game, seed):
    worlds = world_named(game, random_maze(seed) if seed else None)
    for team in TEAMS:
        state = new_game(worlds, seed)
        match = CompiledMatch(make_agent("paper"), state, Setup(game, 1500, sticky=0.5, ghosts=team))
        while match.play(13):
            places = [(ghost.x, ghost.y) for ghost in state.ghosts if ghost.mode in (*range(3), Mode.EYES)]
            assert all(state.layout.exits[y, x] for x, y in (state.pacman, *places))
            assert state.dots_left == len(state.dots) + len(state.pills)


def test_the_papers_map_is_its_equation_however_much_it_remembers():
    agent = make_agent("paper", {"p_dots": 7, "p_run": 60, "p_chase": 30})
    match = CompiledMatch(agent, state := new_game(world_named("arcade"), 5), replace(ARCADE, max_frames=3000))
    while match.play(600):
        maze, expected = state.layout, []
        for place in zip(maze.cell_x[: maze.cell_count].tolist(), maze.cell_y.tolist(), strict=False):
            terms = [(7 * (maze.dot_count - state.dots_left), dot) for dot in state.dots + state.pills]
            terms += [
                (30 if g.edible else -60 * state.dots_left, (g.x, g.y)) for g in state.ghosts if g.mode <= Mode.CHASE
            ]
            expected.append(sum(weight / max(math.dist(place, other) / 8, 0.5) for weight, other in terms))
        assert agent.thoughts(state).influence == pytest.approx(expected, abs=1e-6)
