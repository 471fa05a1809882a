import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wakka.game.arcade import arcade_world, drawing, parse_maze, read_maze, thesis_world
from wakka.game.direction import LEFT
from wakka.game.errors import InputError
from wakka.game.maze import NEVER

SMALL = """\
#######
#o...G#
~.#.#.~
#..P..#
#######
"""


@pytest.mark.parametrize(("index", "dots"), list(enumerate((220, 240, 238, 234))))
def test_the_four_mazes(index, dots):
    rows, maze = drawing(index), arcade_world()[0].mazes[index]
    assert (len(rows), {len(row) for row in rows}) == (31, {28})
    assert (maze.dot_count - maze.pill_count, maze.pill_count) == (dots, 4)
    plain = [row.replace("P", " ").replace("G", " ") for row in rows]
    assert plain == [row[::-1] for row in plain]
    assert maze.travel[: maze.cell_count, : maze.cell_count].max() < NEVER
    assert ((maze.neighbour[: maze.cell_count] >= 0).sum(1) >= 2).all(), "the arcade has no dead ends"


@pytest.mark.parametrize(("thesis", "pixels"), [(False, 40), (True, 8)])
def test_the_boards_tunnels_hide_32_pixels(thesis, pixels):
    maze = (thesis_world if thesis else arcade_world)()[0].mazes[0]
    left, right = maze.cell_at[68, 4], maze.cell_at[68, 220]
    assert maze.neighbour[left, LEFT] == right
    assert maze.travel[left, right] == pixels


def test_the_thesis_has_dots_for_pills():
    maze = thesis_world()[0].mazes[0]
    assert (maze.dot_count, maze.pill_count) == (224, 0)


@pytest.mark.parametrize(
    "saved",
    [
        SMALL.replace("\n", "\r\n"),
        SMALL.replace("\n", "\r"),
        SMALL + "\n  \n\r\n",
        "\n\n" + SMALL.rstrip(),
        "\ufeff" + SMALL,
        SMALL.replace("\n", " \t\n"),
        "format = 1\n" + SMALL,
    ],
)
def test_a_maze_as_people_save_it(saved, tmp_path):
    (tmp_path / "maze.txt").write_bytes(saved.encode())
    assert read_maze(tmp_path / "maze.txt") == tuple(SMALL.splitlines())


def test_a_tunnel_may_be_drawn_with_spaces():
    assert parse_maze(SMALL.replace("~", " "))[2] == " .#.#. "


def test_without_a_start_of_their_own_the_ghosts_get_the_farthest_tile():
    assert parse_maze("######\n#P...#\n######")[1] == "#P..G#"


def test_the_ghosts_start_never_replaces_the_only_dot():
    assert parse_maze("######\n#P  .#\n######")[1] == "#P G.#"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SMALL.replace("#..P..#", "#..P.#"), "line 4: ragged row of 6"),
        (SMALL.replace("#######", "########", 1), "line 1: ragged row of 8"),
        ("\n" + SMALL.replace("\n~", "\n\n~"), "line 4: ragged row of 0"),
        (SMALL.replace("o", "x"), "line 2: unknown character 'x' in column 2"),
        (SMALL.replace("o", "\t"), r"line 2: unknown character '\\t'"),
        (SMALL + "#.#####\n", "line 6: the dot in column 2 is unreachable"),
        (SMALL.replace("P", "."), "lines 1 to 5: there is no start"),
        (SMALL.replace("o", "P"), "line 4: one P too many"),
        ("#PG" + "o" * 9, "line 1: one o too many, in column 12"),
        ("#PG #", "line 1: .* no dots"),
        ("#P.#", "line 1: .* no room for the ghosts"),
        (" \n\n", "line 1: there is no maze"),
        ("P" + "." * 32, "line 1: the rows are 33 wide"),
        ("#P#\n" + "#.#\n" * 32, "line 33: too many rows"),
        ("P" + "." * 31 + ("\n" + "." * 32) * 20, "line 17: .* 512 open tiles"),
        ("format = 2\n" + SMALL, "format 2.*Upgrade"),
    ],
)
def test_a_bad_maze_names_the_line_and_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse_maze(text)


def test_a_huge_file_is_refused_quickly(tmp_path):
    (tmp_path / "huge.txt").write_text("#" * 5_000_000)
    began = time.process_time()
    with pytest.raises(InputError, match="over 16,000 bytes"):
        read_maze(tmp_path / "huge.txt")
    assert time.process_time() - began < 0.5


@given(st.text("#.o P~G=_\n\r\tx", max_size=40))
def test_any_text_is_a_maze_or_a_message(text):
    try:
        rows = parse_maze(text)
    except InputError as error:
        assert str(error).startswith("line")
    else:
        assert "".join(rows).count("P") == "".join(rows).count("G") == 1


@pytest.mark.parametrize("index", range(4))
def test_the_fruits_routes_keep_to_the_corridors_from_tunnel_to_tunnel(index):
    world = arcade_world()[0]
    for route, legs in zip(world.fruit_routes[index], world.fruit_legs[index], strict=True):
        assert 19 + 29 + 18 <= legs <= 42 + 29 + 44
        assert {route[0, 0], route[legs, 0]} <= {-4, 228}
        assert all(world.mazes[index].exits[y, x] for x, y in route[: legs + 1])


@pytest.mark.parametrize("margin", ["    ", " ", "\t"])
def test_an_indented_maze_is_the_same_maze(margin):
    rows = ["#######", " .P.G. ", "#.###.#", "#.....#", "#######"]
    assert parse_maze("\n".join(margin + row for row in rows)) == parse_maze("\n".join(rows))
