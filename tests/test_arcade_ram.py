import numpy as np
import pytest
from arcade_memory import FRUIT, from_row, from_state
from arcade_traces import rows_of

from wakka.agents import make_agent
from wakka.game.arcade import arcade_world
from wakka.game.direction import LEFT, NONE
from wakka.game.state import Mode, Phase
from wakka.perception.arcade.ram import ArcadeRamReader
from wakka.simulator.arcade.ghosts import gait_of
from wakka.simulator.arcade.levels import Gait, pause_left
from wakka.simulator.arcade.rules import start_level
from wakka.simulator.rules import advance, new_game


def started(level=1, frames=130):
    state = new_game(arcade_world(), level)
    start_level(state.game, state.worlds[0], level)
    advance(state.games, state.worlds, NONE, frames)
    return state


def changed(state, **bytes_at):
    ram = from_state(state)
    for address, value in bytes_at.items():
        ram[int(address[1:], 16) - 0x4000] = value
    return ram


@pytest.mark.parametrize("level", [1, 3, 6, 10, 14, 21])
def test_along_the_traces(shared, level):
    reader, dots, left = ArcadeRamReader(), [], 0
    for row in rows_of(shared / "arcade" / "traces" / f"from-level-{level}.csv.gz"):
        if int(row["dots_left"]) > left:
            fresh = started(int(row["level"]), 0)
            dots = fresh.dots + fresh.pills
        elif int(row["dots_left"]) < left:
            dots.remove(min(dots, key=lambda dot: abs(dot[0] - int(row["x"])) + abs(dot[1] - int(row["y"]))))
        left = int(row["dots_left"])
        if int(row["frame"]) % 17 or (row["phase"] == "intro" and not left):
            continue
        state = reader.read(from_row(row, dots), 17)
        told = state.as_dict()
        assert (told["pacman"], told["heading"]) == ([int(row["x"]), int(row["y"])], row["heading"])
        assert [told[key] for key in ("level", "score", "dots_left")] == [int(row["level"]), int(row["score"]), left]
        assert (told["lives"], told["phase"][:5]) == (int(row["spare_lives"]) + 1, row["phase"][:5])
        assert sorted(state.dots + state.pills) == sorted(dots)
        for ghost in state.ghosts:
            x, y, heading, mode, blue = (row[f"{ghost.name}_{key}"] for key in ("x", "y", "heading", "mode", "blue"))
            assert (ghost.x, ghost.y, ghost.heading.name.lower(), ghost.edible) == (
                int(x),
                int(y),
                heading,
                blue == "1",
            )
            assert max(ghost.mode, Mode.CHASE).name.lower() == {"out": "chase", "eaten": "eyes"}.get(mode, mode)
        fruit = state.fruit and [*state.fruit, FRUIT[state.game.fruit.kind]]
        assert (fruit or [""] * 3) == [row[key] and int(row[key]) for key in ("fruit_x", "fruit_y", "fruit_points")]


@pytest.mark.parametrize("level", [1, 5, 21])
def test_a_simulated_game_read_from_memory_goes_on_the_same(level):
    state, reader, agent = started(level), ArcadeRamReader(), make_agent("influence")
    same = compared = 0
    for frame in range(1500):
        advance(state.games, state.worlds, stick := int(agent.decide(state)), 1)
        if frame % 8 > 2 or state.phase != Phase.PLAY:
            continue
        read, true = reader.read(from_state(state), 1 if frame % 8 else 6).copy(), state.copy()
        assert read.as_dict() == true.as_dict()
        if frame % 8 == 2:
            read.game.dice = true.game.dice
            for each in (read, true):
                advance(each.games, each.worlds, stick, 30)
            same, compared = same + (read.as_dict() == true.as_dict()), compared + 1
    assert same / compared > 0.97  # memory doesn't say in which frames the pen moves, and the fruit's route isn't read


@pytest.mark.parametrize("mode", [0, 1, 2])
def test_the_attract_modes_demo_is_no_game(mode):
    state = ArcadeRamReader().read(changed(started(), x4E00=mode))
    assert (state.phase, state.lives) == (Phase.OVER, 0)


def test_each_of_the_games_states():
    state = started()
    letters = "".join(ArcadeRamReader().read(changed(state, x4E04=byte)).phase.name[0] for byte in range(0x26))
    assert letters == "IIIPDDDOOIII" + "L" * 22 + "IIII"


def test_neither_the_random_state_nor_the_fruits_route_is_read():
    state = started()
    state.game.fruit.present, state.game.fruit.x, state.game.fruit.y = True, 20, 140
    secret = changed(state, x4DC9=7, x4DCA=9, x4C40=3, x4C41=5, x4C42=0x8B, x4C43=0x8C)
    one, other = (ArcadeRamReader().read(ram).games for ram in (from_state(state), secret))
    assert one[0].fruit.present
    assert one.tobytes() == other.tobytes()


def test_the_score_counts_roll_overs_until_another_game():
    state, reader, scores = started(), ArcadeRamReader(), []
    for score, stage in ((12_540, 3), (999_950, 3), (1_000_150, 3), (1_990_000, 3), (0, 1)):
        state.game.score = score
        scores.append(reader.read(changed(state, x4E04=stage)).score)
    assert scores == [12_540, 999_950, 1_000_150, 990_000, 0]


def test_level_3s_slow_tiles_are_read_from_their_colours():
    state = started(3)
    red, gaits = state.game.ghosts[3], []
    for red.x, red.y in ((12, 12), (12, 188)):
        ram = from_state(state)
        ram[0x400:0x800] = 0x16
        ram[0x7A1 - 32 * 1 + 23] |= 0x40
        read = ArcadeRamReader().read(ram)
        gaits.append(gait_of(read.game, read.worlds[0], 3))
    assert gaits == [Gait.PLAIN, Gait.TUNNEL]
    assert arcade_world()[0].tiles[1, 1, 1] == ord("~"), "other games keep the usual ones"


def test_any_bytes_give_a_state_that_can_be_played():
    dice, reader, agents = np.random.default_rng(0), ArcadeRamReader(), [make_agent("influence"), make_agent("paper")]
    real = from_state(started())
    for _ in range(300):
        ram = np.where(dice.random(4096) < dice.choice([0.02, 0.3, 1]), dice.integers(256, size=4096), real)
        ram[0xE00], ram[0xE04] = 3, dice.choice([3, 3, 3, ram[0xE04]])
        ram[0xDA4:0xDA6] *= dice.random() < 0.2
        state = reader.read(ram.astype(np.uint8)).copy()
        for agent in agents:
            agent.decide(state)
        advance(state.games, state.worlds, LEFT, 300)
        assert all(-15 <= x <= 240 and 0 <= y < 256 for x, y in (state.pacman, *(each[1:3] for each in state.ghosts)))
        assert state.as_dict()["dots_left"] == len(state.dots) + len(state.pills)


@pytest.mark.parametrize("clock", range(6))
def test_a_catch_is_expected_to_end_on_the_boards_clock(clock):
    state, reader = started(), ArcadeRamReader()
    reader.read(from_state(state), 77)
    read = reader.read(changed(state, x4DA4=1, x4C86=0x30 + clock))
    assert (read.phase, pause_left(read.game)) == (Phase.EATING, 60 - clock)


def test_a_fruit_that_comes_out_just_after_a_catch_is_expected_to_go():
    state, reader = started(), ArcadeRamReader()
    for place in (state.pacman, None, (20, 140)):
        state.game.fruit.present, (state.game.fruit.x, state.game.fruit.y) = bool(place), place or (0, 0)
        read = reader.read(from_state(state)).copy()
    advance(read.games, read.worlds, NONE, 110)
    assert read.fruit
    advance(read.games, read.worlds, NONE, 10)
    assert not read.fruit


def test_no_dot_is_lost_while_the_maze_is_drawn_anew_after_a_death():
    state, reader = started(frames=200), ArcadeRamReader()
    dots = reader.read(from_state(state)).dots
    ram = changed(state, x4E04=0x0A)
    ram[:0x200] = 0x40
    assert reader.read(ram).dots == dots != started(frames=0).dots
