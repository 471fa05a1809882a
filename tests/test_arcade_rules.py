import math
from dataclasses import replace

import numpy as np
import pytest

from wakka.agents import make_agent
from wakka.agents.paper import PathPaper
from wakka.game.arcade import parse_maze
from wakka.game.direction import DOWN, LEFT, NONE, RIGHT, UP
from wakka.game.errors import InputError
from wakka.game.platforms import world_named
from wakka.game.state import Mode, Phase
from wakka.play.compiled import CompiledMatch
from wakka.play.setup import Setup
from wakka.play.simulated import simulate
from wakka.play.teams import TEAMS
from wakka.simulator.arcade.ghosts import CYAN, ORANGE, PINK, RED, target
from wakka.simulator.arcade.rules import maze_of_level
from wakka.simulator.rules import advance, new_game

ARCADE = Setup("arcade", sticky=0.0)


def playing(game="arcade", ghosts=4, seed=1):
    state = new_game(world_named(game), seed, ghosts)
    while state.phase != Phase.PLAY:
        run(state, NONE, 1)
    if ghosts == 1:
        state.game.ghosts[ORANGE] = state.game.ghosts[RED]  # out of the pen
    return state


def run(state, stick, frames):
    advance(state.games, state.worlds, stick, frames)


def put(actor, column, row, heading):
    actor.x, actor.y, actor.heading = 8 * column + 4, 8 * row + 4, heading


def test_the_order_of_mazes():
    assert [maze_of_level(level) for level in range(1, 23)] == [0] * 2 + [1] * 3 + ([2] * 4 + [3] * 4) * 2 + [2]


@pytest.mark.parametrize(
    ("game", "level", "pixels"), [("arcade", 1, 64), ("arcade", 2, 72), ("arcade", 5, 80), ("thesis", 5, 64)]
)
def test_her_speed(game, level, pixels):
    state = playing(game, ghosts=0)
    state.game.level = level
    put(state.game.pacman, 4, 11, RIGHT)
    run(state, RIGHT, 64)
    assert state.pacman == (36 + pixels, 92)


@pytest.mark.parametrize(("game", "pixels"), [("arcade", 16), ("thesis", 32)])
def test_only_the_arcade_slows_ghosts_in_a_tunnel(game, pixels):
    state = playing(game, ghosts=1)
    put(state.game.ghosts[ORANGE], 2, 8, LEFT)
    run(state, NONE, 32)
    assert state.ghosts[0].x == (20 - pixels) % 224


def test_each_ghosts_target():
    state = playing()
    game, world = state.game, state.worlds[0]
    put(game.pacman, 10, 20, RIGHT)
    put(game.ghosts[RED], 6, 17, UP)
    put(game.ghosts[ORANGE], 10, 12, UP)
    game.ghosts.view(np.recarray).mode = Mode.CHASE
    assert [target(game, world, ghost) for ghost in (RED, PINK, CYAN, ORANGE)] == [
        (10, 20),
        (14, 20),
        (18, 23),
        (10, 20),
    ]
    game.pacman.heading = UP
    put(game.ghosts[ORANGE], 10, 13, UP)
    assert [target(game, world, ghost) for ghost in (PINK, ORANGE)] == [(6, 16), (0, 31)]


def test_a_pill_turns_ghosts_blue_and_an_eaten_one_comes_back():
    state = playing(ghosts=1)
    ghost = state.game.ghosts[ORANGE]
    put(state.game.pacman, 1, 2, DOWN)
    put(ghost, 1, 4, DOWN)
    ghost.y -= 4
    run(state, DOWN, 1)
    assert (state.score, state.blue_frames, ghost.edible, ghost.heading) == (50, 360, True, UP)
    modes = []
    while not modes or modes[-1] > Mode.CHASE or ghost.edible:
        run(state, DOWN, 1)
        modes.append(ghost.mode)
    assert list(dict.fromkeys(modes)) == [Mode.WANDER, Mode.EYES, Mode.ENTERING, Mode.LEAVING, Mode.SCATTER]
    assert (state.score, state.lives) == (50 + 200 + 20, 3)


def test_she_cant_slip_past_a_ghost_in_the_tunnel():
    state = playing(ghosts=1)
    put(state.game.pacman, 0, 8, LEFT)
    put(state.game.ghosts[ORANGE], 27, 8, RIGHT)
    run(state, LEFT, 8)
    assert state.phase == Phase.DYING


def test_standing_still_costs_three_lives():
    state, lives = playing(), []
    while state.phase != Phase.OVER:
        run(state, NONE, 8)
        lives.append(state.lives)
    assert list(dict.fromkeys(lives)) == [3, 2, 1, 0]


def test_fruit_comes_twice_a_level_by_a_tunnel():
    match = CompiledMatch(PathPaper(), new_game(world_named("arcade"), 1, 0), ARCADE)
    entries, before = [], None
    while match.play(1) and match.state.level == 1:
        if match.state.fruit and not before:
            entries.append((224 - match.state.dots_left, min(match.state.fruit[0], 224 - match.state.fruit[0]) <= 5))
        before = match.state.fruit
    assert entries == [(64, True), (176, True)]


def test_a_seed_fixes_a_game_and_the_ghosts_turn_at_random():
    results = [simulate("paper", {}, seed, ARCADE) for seed in (1, 1, 2, 3)]
    assert results[0] == results[1]
    assert len(set(results)) == 3
    assert all(result.ending == "game over" and result.score > 1000 for result in results)


def test_the_frame_limit_is_reported():
    result = simulate("paper", {}, 1, replace(ARCADE, max_frames=300))
    assert (result.frames, result.ending) == (300, "frame limit")


@pytest.mark.parametrize("conditions", [Setup(ghosts="msa"), Setup(maze=("#PG.#",)), Setup("nes")])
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
            assert all(state.layout.exits[y, x] for x, y in (state.pacman, state.fruit or state.pacman, *places))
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
        assert agent.thoughts(state).influence == pytest.approx(expected - np.median(expected), abs=1e-6)
