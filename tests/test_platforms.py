"""What every platform offers: any starting level, a graph of its maze, and a way to add another platform."""

import pickle

import numpy as np
import pytest

from wakka.game.direction import STEPS, Direction
from wakka.game.errors import InputError
from wakka.game.platforms import PLATFORMS, world_named
from wakka.game.state import Phase
from wakka.simulator.rules import advance, new_game


@pytest.mark.parametrize(
    ("game", "level", "maze", "dots"),
    [("atari", 1, 0, 154), ("atari", 9, 2, 158), ("arcade", 3, 1, 244), ("arcade", 133, 3, 238), ("thesis", 6, 2, 242)],
)
def test_a_game_starts_on_any_level(game, level, maze, dots):
    state = new_game(world_named(game), 1, level=level)
    assert (state.level, state.maze, state.dots_left, state.score, state.lives) == (level, maze, dots, 0, 3)
    start_x = state.pacman[0]
    while state.phase == Phase.INTRO:
        advance(state.games, state.worlds, Direction.LEFT, 16)
    assert (state.phase, state.level) == (Phase.PLAY, level)
    assert state.pacman[0] < start_x


@pytest.mark.parametrize(("game", "level"), [("atari", 0), ("atari", 40_000), ("arcade", 134), ("arcade", 2.5)])
def test_a_level_that_it_lacks_is_refused(game, level):
    with pytest.raises(InputError, match=f"level is {level}.*from 1 to"):
        new_game(world_named(game), level=level)


@pytest.mark.parametrize("game", PLATFORMS)
@pytest.mark.parametrize("level", [1, 3, 6, 10])
def test_the_graph_agrees_with_itself_and_with_the_state(game, level):
    state = new_game(world_named(game), level=level)
    graph, cells = state.graph, int(state.layout.cell_count)
    assert (graph.places.shape, graph.distances.shape) == ((cells, 2), (cells, cells))
    assert {*state.dots, *state.pills} <= set(map(tuple, graph.places.tolist()))
    assert set(graph.neighbours(graph.cell(*state.pacman))) == set(state.exits)
    for cell, (x, y) in enumerate(graph.places):
        assert graph.cell(x + 1, y - 1.5) == cell
        neighbours = graph.neighbours(cell)
        shortest = np.min([graph.distances[cell, each] + graph.distances[each] for each in neighbours.values()], axis=0)
        shortest[cell] = 0
        np.testing.assert_allclose(graph.distances[cell], shortest, rtol=1e-5)
        for way, neighbour in neighbours.items():
            step = np.sign(graph.places[neighbour] - (x, y))
            through_tunnel = abs(graph.places[neighbour, 0] - x) > 100
            assert tuple(-step if through_tunnel else step) == STEPS[way]


def test_the_graphs_distances_are_her_frames():
    state = new_game(world_named("arcade"), ghost_count=0)
    state.game.phase, state.game.dots[:] = Phase.PLAY, 0
    state.game.pacman.x = 108
    start = state.graph.cell(*state.pacman)
    advance(state.games, state.worlds, Direction.LEFT, 32)
    assert state.graph.distances[start][state.graph.cell(*state.pacman)] == 32


def test_a_mazes_graph_is_built_once_and_cannot_be_changed():
    state = new_game(world_named("atari"))
    assert state.graph is pickle.loads(pickle.dumps(state)).graph
    assert state.graph is not new_game(state.worlds, level=3).graph
    state.graph.neighbours(0).clear()
    assert state.graph.neighbours(0)
    for array in (state.graph.places, state.graph.distances[0]):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0
