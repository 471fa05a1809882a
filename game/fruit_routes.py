"""The arcade's fruit routes: one of four ways in, once round the pen, and one of four ways out."""

import re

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


def board_routes(maze: int) -> list[list[Place]]:
    return [
        _walk((row, -1 if way_in[0] == "R" else COLUMNS), f"{way_in} {ROUND_THE_PEN} {way_out}")
        for row, way_in in WAYS_IN[maze]
        for way_out in WAYS_OUT[maze]
    ]


def board_idle_legs(maze: int) -> list[tuple[int, int]]:
    """Returns, for each route, the legs on which it starts round the pen and starts its way out."""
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


def shortest_routes(places: list[Place], width: int, start: Place, door: Place) -> list[list[Place]]:
    """For a user's maze: from its side edges, or else from her start, to the pen's door and back."""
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
