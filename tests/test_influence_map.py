"""The map is what decides, and a user's layer is part of it."""

from pathlib import Path

import numpy as np
import pytest

from wakka.agents import Direction
from wakka.agents.influence import Influence
from wakka.agents.lookahead import Lookahead
from wakka.game.errors import InputError
from wakka.game.platforms import world_named
from wakka.game.state import STRIDE, Phase
from wakka.play.loop import play_game
from wakka.play.setup import Setup
from wakka.simulator import step
from wakka.simulator.rules import advance, new_game

ON_ARCADE = pytest.param(Lookahead, "arcade", marks=pytest.mark.long)
each_agent_and_game = pytest.mark.parametrize(
    ("kind", "game"), [(Influence, "atari"), (Influence, "arcade"), (Lookahead, "atari"), ON_ARCADE]
)


def decisions(agent, game, frames):
    """Each state in play, with the move that she makes in it."""
    state = new_game(world_named(game), 1000)
    for _ in range(frames):
        stick = agent.decide(state)
        if state.phase == Phase.PLAY:
            yield state, stick
        advance(state.games, state.worlds, int(stick), 1)


@each_agent_and_game
def test_every_open_move_has_a_value_and_she_takes_the_best(kind, game):
    agent = kind()
    distinct = []
    for state, stick in decisions(agent, game, 1500):
        thoughts = agent.thoughts(state)
        values = {way: sum(causes.values()) for way, causes in thoughts.moves.items()}
        assert set(state.exits) <= set(values)
        assert thoughts.choice == stick == max(values, key=values.get)
        assert np.isfinite(thoughts.influence).all() and len(thoughts.influence) == len(state.graph.places)
        assert thoughts.influence.max() == pytest.approx(values[stick])
        assert np.sum(list(thoughts.causes.values()), axis=0) == pytest.approx(thoughts.influence)
        distinct.append(len(set(values.values())) > 1)
    assert np.mean(distinct) > 0.9


def rows_of(agent, ways):
    """The best entries, from the map's own numbers and not from anything that reports her choice."""
    influence, _ = agent._deciding_map()
    return {way: influence.values[way, : influence.cell_count].max() for way in ways}


@each_agent_and_game
def test_she_goes_the_way_whose_row_of_the_map_is_best(kind, game):
    agent, went = kind(), []
    for state, stick in decisions(agent, game, 1500):
        rows = rows_of(agent, {*state.exits, state.heading, stick})
        best = [way for way in rows if rows[way] == max(rows.values())]
        frames = 2 if kind is Influence else STRIDE - state.game.clock % STRIDE  # to the end of her move
        places = [step(state, way, int(frames), seed=0).pacman for way in (stick, *best)]
        went.append(places[0] in places[1:])
    # Just past a junction, `influence` goes on for a frame or two before it turns back.
    assert np.mean(went) > 0.98 if kind is Influence else all(went)


@each_agent_and_game
def test_the_causes_add_up_to_the_values_that_the_controller_reads(kind, game):
    agent = kind()
    for state, stick in decisions(agent, game, 900):
        moves = agent.thoughts(state).moves
        rows = rows_of(agent, moves)
        assert sum(moves.pop(stick).values()) == pytest.approx(max(rows.values()))
        for way, causes in moves.items():
            assert sum(causes.values()) == pytest.approx(rows[way])


def test_editing_the_map_between_two_searches_changes_the_move():
    agent = Lookahead()
    edits = 0
    for state, stick in decisions(agent, "atari", 600):
        others = set(state.exits) - {stick, Direction(agent.states[0].plan.route.moves[0])}
        if state.game.clock % 64 == 2 and others:
            other = min(others)
            edited = Lookahead()
            edited.states[:] = agent.states
            edited.states[0].map.values[other, 0] = 1e6
            written = edited.states[0].map.values.copy()
            assert step(state, edited.decide(state), 2).pacman == step(state, other, 2).pacman
            assert np.array_equal(edited.states[0].map.values, written)
            edits += 1
    assert edits >= 4


@pytest.mark.parametrize("kind", [Influence, Lookahead])
def test_asking_for_her_thoughts_changes_no_move(kind):
    asked = kind()
    moves = [(asked.thoughts(state), stick)[1] for state, stick in decisions(asked, "atari", 700)]
    assert moves == [stick for _, stick in decisions(kind(), "atari", 700)]


def with_layer(kind, layer):
    return type("Layered", (kind,), {"layer": lambda self, state: layer(state)})()


@each_agent_and_game
def test_a_layer_draws_her_to_its_side_of_the_maze(kind, game):
    def mean_x(slope):
        agent = with_layer(kind, lambda state: slope * state.graph.places[:, 0])
        return np.mean([state.pacman[0] for state, _ in decisions(agent, game, 1200)])

    assert mean_x(-2) + 40 < mean_x(2)


@pytest.mark.parametrize("kind", [Influence, Lookahead])
def test_a_flat_layer_changes_nothing_and_is_shown_as_a_cause(kind):
    agent = with_layer(kind, lambda state: np.full(len(state.graph.places), 500))
    played = [(agent.thoughts(state).moves[stick]["layer"], stick) for state, stick in decisions(agent, "atari", 600)]
    assert played == [(0, stick) for _, stick in decisions(kind(), "atari", 600)]


@pytest.mark.parametrize(
    ("layer", "cause"),
    [
        (lambda _: [1, 2], "one value for each"),
        (lambda _: "up", "str"),
        (lambda s: s.graph.distances[0] * np.nan, "NaN"),
    ],
)
def test_a_bad_layer_gets_one_message(layer, cause):
    with pytest.raises(InputError, match=cause):
        with_layer(Influence, layer).decide(new_game(world_named("atari")))


def test_the_example_keeps_her_nearer_home_and_can_be_tuned(cli, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "examples")

    def distance_from_home(homesickness):
        distances = []

        def note(match):
            graph = match.state.graph
            distances.append(graph.distances[graph.cell(0, 255), graph.cell(*match.state.pacman)])

        params = {} if homesickness is None else {"homesickness": homesickness}
        play_game(Setup(agent="homebody:Homebody", params=params, emulator="simulator", max_frames=1500), 1000, [note])
        return np.mean(distances[264:])

    assert distance_from_home(None) < 0.8 * distance_from_home(0)
    search = "--only homesickness --method random --trials 2 --games 1 --max-frames 400 --fresh-games 0 --rom-games 0"
    assert cli("tune", "--agent", "homebody:Homebody", *search.split(), "--jobs", 1, "--out", tmp_path)[0] == 0
    assert "homesickness" in (tmp_path / "best.toml").read_text()


def test_a_map_of_another_maze_is_not_drawn():
    state = step(new_game(world_named("atari")), Direction.LEFT, 300, seed=0)
    agent = Lookahead()
    agent.decide(state)
    state.game.maze = 3
    influence = agent.thoughts(state).influence
    assert len(influence) == state.layout.cell_count and not influence.any()
