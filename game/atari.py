"""The Atari 2600 ROM's world, in the coordinates of its RAM."""

from pathlib import Path

from ..support.record import Records
from .direction import DOWN, RIGHT
from .maze import Cell, Geometry, Maze, lay_out
from .world import MAZE_COUNT, World, built_once

CENTRE = 88  # the one column without dots
COLUMNS = (*range(18, 83, 8), CENTRE, *range(94, 159, 8))
ROWS = tuple(range(2, 159, 12))
LEFT_EDGE, WIDTH = 12, 160  # a tunnel leads from x = 12 to x = 171

LAST_LEVEL = 999  # the last that a game may start on; the game itself has no end

WALL = "#"


def drawing(maze: int) -> list[str]:
    """Return the lines of a maze's file. Cells stand on the odd rows and columns, with walls or gaps between them."""
    return (Path(__file__).parent / "mazes" / f"atari-{maze}.txt").read_text(encoding="utf-8").splitlines()


@built_once
def atari_world() -> Records[World]:
    worlds = World.zeros()
    world = worlds[0]
    world.proven = True
    world.last_level = LAST_LEVEL
    world.tile_width, world.tile_height = 8, 12
    world.reach = 5.0
    for index in range(MAZE_COUNT):
        _read_maze(world.mazes[index], drawing(index))
    return worlds


def _read_maze(maze: Maze, lines: list[str]) -> None:
    places = [
        (row, column)
        for row in range(len(ROWS))
        for column in range(len(COLUMNS))
        if lines[2 * row + 1][2 * column + 1] != WALL
    ]
    index = {place: cell for cell, place in enumerate(places)}
    cells = []
    edges = []
    for (row, column), cell in index.items():
        cells.append(Cell(COLUMNS[column], ROWS[row], lines[2 * row + 1][2 * column + 1]))
        if lines[2 * row + 1][2 * column + 2] != WALL:
            edges.append((cell, RIGHT, index[row, (column + 1) % len(COLUMNS)]))
        if lines[2 * row + 2][2 * column + 1] != WALL:
            edges.append((cell, DOWN, index[row + 1, column]))
    lay_out(maze, cells, edges, Geometry(speed_across=0.75, speed_upright=1.0, left=LEFT_EDGE, width=WIDTH))
