"""The arcade's world: mazes of 8-pixel tiles, its own four or one from a user's file, and the fruit's routes."""

import re
from pathlib import Path
from statistics import mode
from typing import Annotated

import numpy as np

from ..support.files import read_text
from ..support.kernel import kernel
from ..support.record import Array, Bool, Int16, Records
from .direction import DOWN, RIGHT, step_x, step_y
from .errors import InputError
from .maze import DOOR, DOT, MAX_CELLS, MAX_PILLS, MAX_PIXELS, NO_CELL, PILL, START, Cell, Geometry, Maze, lay_out
from .world import MAZE_COUNT, World, built_once

# The fruit's routes: one of four ways in, once round the pen, and one of four ways out.

ROUTES = 16
MAX_LEGS = 120
Place = tuple[int, int]  # row, column

# By maze. A way in starts at a row, just off the screen. Each letter is a heading, with its count of tiles.
# The board's routes are known from Shaun Williams's remake.
WAYS_IN = (
    ((17, "L4 D3 L9 U3"), (17, "R4 D6 R15 U3 L3 U3"), (8, "R4 U4 R3 D4 R3 D3 R9 D6 L3"), (8, "L4 D9 L3 U3 L3 D3 L3")),
    ((23, "L4 U3 L8 U3 L1"), (23, "R4 U3 R8 D3 R5 U6 L1"), (1, "R7 D3 R3 D7 R9 D6 L3"), (1, "L7 D3 L3 D13 L3")),
    ((9, "L5 D2 L5 D6 L3"), (9, "R5 D2 R14 D6 L3"), (9, "R5 D2 R14 D6 L3"), (9, "L2 D5 L3 D3 L8")),
    (
        (16, "L4 D2 L3 D2 L6 U3"),
        (16, "R4 D2 R3 D2 R6 D3 R3 U6"),
        (13, "R4 U5 R3 U3 R3 D3 R3 D3 R6 D6 L3"),
        (13, "L4 U2 L3 D3 L3 D3 L3"),
    ),
)
ROUND_THE_PEN = "L6 U6 R9 D6 L2"
WAYS_OUT = (
    ("L1 D3 R9 U3 R4", "L4 D3 L9 U3 L4", "L7 U6 L6 U3 L4", "L1 D3 R9 U12 R4"),
    ("D3 R8 D3 R4", "D6 L5 U3 L8 D3 L4", "L7 U13 L3 U3 L7", "D3 R5 U10 R5 U6 L5 U3 R7"),
    (
        "L1 D3 R3 D3 R3 U3 R5 U11 R2",
        "L4 D3 L3 D3 L3 U3 L5 U11 L2",
        "L4 D3 L3 D3 L3 U3 L5 U11 L2",
        "L1 D3 R3 D3 R3 U6 L3 U6 R5 U2 R5",
    ),
    ("L1 D3 R6 U2 R3 U2 R4", "L4 D3 L6 U2 L3 U2 L4", "L7 U3 L3 U3 L3 D2 L4", "L1 D3 R6 U9 R3 D2 R4"),
)
COLUMNS = 28
STEPS = {"U": (-1, 0), "R": (0, 1), "D": (1, 0), "L": (0, -1)}


def _board_routes(maze: int) -> list[list[Place]]:
    return [
        _walk((row, -1 if way_in[0] == "R" else COLUMNS), f"{way_in} {ROUND_THE_PEN} {way_out}")
        for row, way_in in WAYS_IN[maze]
        for way_out in WAYS_OUT[maze]
    ]


def _board_idle_legs(maze: int) -> list[tuple[int, int]]:
    """Return, for each route, the legs on which it starts round the pen and starts its way out."""
    ways_in = [way_in for _, way_in in WAYS_IN[maze] for _ in WAYS_OUT[maze]]
    return [(_legs(way_in), _legs(way_in) + _legs(ROUND_THE_PEN)) for way_in in ways_in]


def _legs(moves: str) -> int:
    return len(_walk((0, 0), moves)) - 1


def _walk(start: Place, moves: str) -> list[Place]:
    route = [start]
    for letter, tiles in re.findall(r"(\w)(\d+)", moves):
        (row, column) = route[-1]
        (down, across) = STEPS[letter]
        route += [(row + down * gone, column + across * gone) for gone in range(1, int(tiles) + 1)]
    return route


def _shortest_routes(places: list[Place], width: int, start: Place, door: Place) -> list[list[Place]]:
    """Return the fruit's routes in a user's maze: from a side edge, or else her start, to the pen's door and back."""
    to_door = {door: [door]}
    unseen = set(places) - {door}
    queue = [door]
    for row, column in queue:
        for down, across in STEPS.values():
            if (place := (row + down, column + across)) in unseen:
                unseen.remove(place)
                queue.append(place)
                to_door[place] = [place, *to_door[row, column]]
    mouths = [place for place in queue[1:] if place[1] in (0, width - 1)] or [start if start in to_door else door]
    ways = [to_door[mouths[index % len(mouths)]][-MAX_LEGS // 2 :] for index in range(4)]
    return [way_in + way_out[-2::-1] for way_in in ways for way_out in ways]


# The world and its mazes.

TILE = 8  # pixels a side
MIDDLE = TILE // 2
MAX_TILES = 32  # a side
HIDDEN = 32  # pixels of a tunnel that lie off the screen
BEAT = 6  # frames: the board's timers count by a free-running clock with this period
LAST_LEVEL = 133  # the board breaks after this one
PEN_DEPTH = 3  # tiles from the cell outside a full-sized pen to its middle

WALL = "#"
EMPTY = " "
TUNNEL = "~"
GATE = "="
VOID = "_"
OPEN = (DOT, PILL, EMPTY, TUNNEL, START, DOOR)
LEGEND = "# wall, . dot, o pill, space corridor, ~ tunnel, P her start, G the ghosts', = the pen's gate, _ nothing"
FORMAT = 1
MAX_BYTES = 16_000

Drawing = tuple[str, ...]


class ArcadeWorld(World):
    """The world of the arcade board, and of the simpler game in Hoque's thesis."""

    # The rules in which the two differ.
    equal_speeds: Bool  # everyone goes a pixel a frame: dots and tunnels slow nobody, and there is no Elroy
    has_fruit: Bool
    hides_tunnels: Bool  # they run on off the screen, and ghosts choose nothing in their mouths
    ghosts_reverse: Bool  # a team's ghosts choose at every tile, and may turn back
    beat: Int16  # pauses end on a multiple of this many frames

    custom: Bool  # a user's maze
    width: Int16  # pixels on the screen
    height: Int16
    left: Int16  # the least x, and the greatest: a tunnel leads from one to the other
    right: Int16
    start_x: Int16  # where Ms. Pac-Man starts
    pen_x: Int16  # the pen's middle, straight below its way out
    pen_y: Int16
    roomy: Bool  # the pen holds three ghosts abreast
    tiles: Annotated[Array, np.uint8, MAZE_COUNT, MAX_TILES, MAX_TILES]  # each maze's characters
    # Targets in a life's opening, as column and row: orange's, cyan's, then the four that red and pink draw from.
    corners: Annotated[Array, np.int16, MAZE_COUNT, 6, 2]
    fruit_routes: Annotated[Array, np.int16, MAZE_COUNT, ROUTES, MAX_LEGS + 1, 2]  # x and y of each tile's centre
    fruit_legs: Annotated[Array, np.int16, MAZE_COUNT, ROUTES]
    fruit_idle_legs: Annotated[Array, np.int16, MAZE_COUNT, ROUTES, 2]  # it idles before these, and before the first


def drawing(maze: int) -> Drawing:
    return parse_maze((Path(__file__).parent / "mazes" / f"arcade-{maze}.txt").read_text(encoding="utf-8"))


def read_maze(path: Path) -> Drawing:
    text = read_text(path, "maze", MAX_BYTES)
    try:
        return parse_maze(text)
    except InputError as error:
        raise InputError(f"In {path}, {error}") from None


def parse_maze(text: str) -> Drawing:
    """Return the rows of a playable maze, or refuse the text. Corridors that she can't reach are left out."""
    lines = list(enumerate(re.split(r"\r\n?|\n", text.rstrip("\r\n")), 1))
    if version := re.fullmatch(r"\s*format\s*=\s*(\S+)\s*", lines[0][1]):
        if version[1] != str(FORMAT):
            raise InputError(f"line 1: the maze has format {version[1]}, and this wakka reads {FORMAT}. Upgrade wakka.")
        del lines[0]
    drawn = [index for index, (_, line) in enumerate(lines) if line.strip()]
    if not drawn:
        raise InputError(f"line 1: there is no maze. Draw one with: {LEGEND}.")
    first = lines[drawn[0]][0]
    rows = [line for _, line in lines[drawn[0] : drawn[-1] + 1]]
    rows = _squared(_unindented(rows), first)
    _check_counts(rows, first)
    reached = _reach(rows)
    for row, column in _find(rows, DOT, PILL, DOOR):
        if (row, column) not in reached:
            what = {DOT: "dot", PILL: "pill", DOOR: "ghosts' start"}[rows[row][column]]
            raise InputError(f"line {first + row}: the {what} in column {column + 1} is unreachable. Open a way to it.")
    if len(reached) > MAX_CELLS:
        line = first + sorted(reached)[MAX_CELLS][0]
        raise InputError(f"line {line}: the maze passes the limit of {MAX_CELLS} open tiles. Wall some up.")
    tiles = [list(row) for row in rows]
    for row, column in set(_find(rows, *OPEN)) - set(reached):
        tiles[row][column] = VOID
    dots = _find(rows, DOT, PILL)
    if not dots:
        raise InputError(f"line {first}: the maze that starts here has no dots to eat. Add some, as {DOT}")
    if not _find(rows, DOOR):
        # The ghosts' start may replace a dot, but not the only one.
        free = [place for place in reached[1:] if [place] != dots]
        if not free:
            raise InputError(f"line {first}: the maze has no room for the ghosts. Add a tile for them, as {DOOR}")
        row, column = free[-1]  # the farthest from her
        tiles[row][column] = DOOR
    return tuple("".join(row) for row in tiles)


def _unindented(rows: list[str]) -> list[str]:
    """Remove the margin that all the rows share, as they do when a maze is copied from a page or a script."""
    margin = min(len(row) - len(row.lstrip()) for row in rows if row.strip())
    return [row[margin:] for row in rows]


def _squared(rows: list[str], first: int) -> list[str]:
    """Cut spaces past the maze's right edge. Refuse ragged rows, unknown characters and a maze that is too large."""
    width = mode(len(row.rstrip()) for row in rows if row.strip())
    limit = f"A maze is 3 to {MAX_TILES} tiles wide and at most {MAX_TILES} high."
    if len(rows) > MAX_TILES:
        raise InputError(f"line {first + MAX_TILES}: too many rows. {limit}")
    if not 3 <= width <= MAX_TILES:
        raise InputError(f"line {first}: the rows are {width} wide. {limit}")
    for line, row in enumerate(rows, first):
        for column, mark in enumerate(row.rstrip().ljust(1) + row[len(row.rstrip()) : width], 1):
            if mark not in (*OPEN, WALL, GATE, VOID):
                raise InputError(f"line {line}: unknown character {mark!r} in column {column}. Use: {LEGEND}.")
        if not len(row.rstrip()) <= width <= len(row):
            raise InputError(
                f"line {line}: ragged row of {len(row)} characters, where most have {width}. Make them equal. "
                f"If your editor trims spaces, end a tunnel with {TUNNEL}."
            )
    return [row[:width] for row in rows]


def _check_counts(rows: list[str], first: int) -> None:
    if not _find(rows, START):
        raise InputError(f"lines {first} to {first + len(rows) - 1}: there is no start. Mark hers with {START}.")
    for mark, most in ((START, 1), (DOOR, 1), (PILL, MAX_PILLS)):
        for row, column in _find(rows, mark)[most:]:
            raise InputError(f"line {first + row}: one {mark} too many, in column {column + 1}. The limit is {most}.")


def _find(rows: list[str] | Drawing, *marks: str) -> list[Place]:
    return [(row, column) for row, line in enumerate(rows) for column, mark in enumerate(line) if mark in marks]


def _reach(rows: list[str]) -> list[Place]:
    """Return the tiles that she can reach, the nearest first."""
    reached = _find(rows, START)
    unseen = set(_find(rows, *OPEN)) - set(reached)
    width = len(rows[0])
    for row, column in reached:
        for place in ((row - 1, column), (row + 1, column), (row, (column - 1) % width), (row, (column + 1) % width)):
            if place in unseen:
                unseen.remove(place)
                reached.append(place)
    return reached


@built_once
def thesis_world(custom: Drawing | None = None) -> Records[ArcadeWorld]:
    """Build the simpler game of Hoque's thesis: equal speeds, no pills or fruit, and no cornering."""
    worlds = _blank_world(custom)
    world = worlds[0]
    world.equal_speeds = world.ghosts_reverse = True
    world.beat = 1
    for index in range(MAZE_COUNT):
        rows = tuple(row.replace(PILL, DOT) for row in custom or drawing(index))
        _build(world, index, rows, cuts_corners=False)
    return worlds


@built_once
def arcade_world(custom: Drawing | None = None) -> Records[ArcadeWorld]:
    """Build the board's game. With `custom`, every level is played on that maze."""
    worlds = _blank_world(custom)
    world = worlds[0]
    world.has_fruit = world.hides_tunnels = True
    world.beat = BEAT
    for index in range(MAZE_COUNT):
        _build(world, index, custom or drawing(index), cuts_corners=True)
    return worlds


def _blank_world(custom: Drawing | None) -> Records[ArcadeWorld]:
    worlds = ArcadeWorld.zeros()
    world = worlds[0]
    world.custom = bool(custom)
    world.last_level = LAST_LEVEL
    world.has_end = True
    world.tile_width = world.tile_height = TILE
    world.reach = 5.0
    return worlds


def _build(world: ArcadeWorld, index: int, rows: Drawing, cuts_corners: bool) -> None:
    height, width = len(rows), len(rows[0])
    world.height, world.width = TILE * height, TILE * width
    hidden = HIDDEN if world.hides_tunnels and TILE * width + HIDDEN <= MAX_PIXELS else 0
    world.right = min(TILE * width + hidden // 2, MAX_PIXELS - 1)
    world.left = world.right + 1 - TILE * width - hidden
    world.tiles[index, :height, :width] = [list(row.encode()) for row in rows]
    cell_of = {place: cell for cell, place in enumerate(_find(rows, *OPEN))}
    cells = [Cell(TILE * column + MIDDLE, TILE * row + MIDDLE, rows[row][column]) for row, column in cell_of]
    edges = [
        (cell, heading, cell_of[place])
        for (row, column), cell in cell_of.items()
        for heading, place in ((RIGHT, (row, (column + 1) % width)), (DOWN, (row + 1, column)))
        if place in cell_of
    ]
    maze = world.mazes[index]
    lay_out(maze, cells, edges, Geometry(1.0, 1.0, int(world.left), TILE * width + hidden))
    maze.cuts_corners = cuts_corners
    _widen(maze)
    unseen = np.r_[world.left : 1, world.width + 1 : world.right + 1][:hidden]
    for table in (maze.exits, maze.cell_at, maze.ahead, maze.ahead_frames):  # she may leave the screen mid-corner
        table[:, unseen] = table[MIDDLE::TILE, unseen].repeat(TILE, 0)

    (start,) = _find(rows, START)
    (door,) = _find(rows, DOOR)
    astride = 2 * start[1] + 2 == width and (start[0], start[1] + 1) in cell_of
    world.start_x = TILE * start[1] + (TILE if astride else MIDDLE)
    _place_pen(world, rows, door)
    low_left, low_right = (0, height), (width - 1, height)
    drawn = (width // 2, height) if index == 2 and not world.custom else low_left
    world.corners[index] = low_left, low_right, drawn, low_right, (2, -4), (width - 3, -4)
    routes = _shortest_routes(list(cell_of), width, start, door) if world.custom else _board_routes(index)
    world.fruit_idle_legs[index] = 0 if world.custom else _board_idle_legs(index)
    for number, route in enumerate(routes):
        world.fruit_legs[index, number] = len(route) - 1
        world.fruit_routes[index, number, : len(route)] = TILE * np.array(route)[:, ::-1] + MIDDLE


def _place_pen(world: ArcadeWorld, rows: Drawing, door: Place) -> None:
    row, column = door
    below = "".join(line[column] for line in rows[row + 1 :])
    depth = len(below) - len(below.lstrip(GATE + VOID)) if below.startswith(GATE) else 0
    wide = depth and rows[row + 1][column : column + 2] == 2 * GATE and rows[row][column + 1] in OPEN
    world.pen_x = TILE * column + (TILE if wide else MIDDLE)
    world.pen_y = TILE * (row + min(depth, PEN_DEPTH)) + MIDDLE
    world.roomy = depth >= PEN_DEPTH and 2 * TILE < world.pen_x < world.width - 2 * TILE


@kernel
def _widen(maze: Maze) -> None:
    """Give every pixel of a tile to its cell. If she may cut corners, each has the cell's exits too."""
    for cell in range(maze.cell_count):
        centre_x, centre_y = maze.cell_x[cell], maze.cell_y[cell]
        for down in range(-MIDDLE, MIDDLE):
            for across in range(1 - MIDDLE, 1 + MIDDLE):  # the board's columns start a pixel late
                x, y = (centre_x + across) % MAX_PIXELS, centre_y + down
                maze.cell_at[y, x] = cell
                if not maze.cuts_corners or across == down == 0:
                    continue
                maze.exits[y, x] = maze.exits[centre_y, centre_x]
                for way in range(4):
                    past = across * step_x(way) + down * step_y(way)
                    if past < 0:
                        maze.ahead[y, x, way] = cell
                        maze.ahead_frames[y, x, way] = -past
                    elif maze.neighbour[cell, way] != NO_CELL:
                        maze.ahead[y, x, way] = maze.neighbour[cell, way]
                        maze.ahead_frames[y, x, way] = maze.edge_frames[cell, way] - past
