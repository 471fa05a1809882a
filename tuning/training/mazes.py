"""Random mazes for training, so that the network doesn't come to rely on the board's four."""

from contextlib import suppress
from itertools import pairwise, product

import numpy as np

from ...game.arcade import TUNNEL, WALL, Drawing, parse_maze
from ...game.errors import InputError
from ...game.maze import DOOR, DOT, PILL, START

GAPS = (3, 3, 3, 4, 5, 6)  # tiles between corridors
CORRIDORS = (5, 10)  # the fewest on each axis, and one more than the most
SHUT = 0.5  # the share of stretches that are walled up, where that leaves no dead end

Place = tuple[int, int]


def random_maze(random: np.random.Generator) -> Drawing:
    """Return a lattice of corridors with some stretches shut, a pill in each corner, and a tunnel."""
    while True:
        with suppress(InputError):  # too large, or cut in two
            return parse_maze(_draw(random))


def _draw(random: np.random.Generator) -> str:
    rows, columns = (np.cumsum([1, *random.choice(GAPS, random.integers(*CORRIDORS) - 1)]).tolist() for _ in range(2))
    tiles = np.full((rows[-1] + 2, columns[-1] + 2), WALL)
    for (top, left), (bottom, right) in _open_stretches(random, rows, columns):
        tiles[top : bottom + 1, left : right + 1] = DOT
    for corner in product((rows[0], rows[-1]), (columns[0], columns[-1])):
        tiles[corner] = PILL
    tiles[random.choice(rows[1:-1]), [0, -1]] = TUNNEL
    tiles[rows[-2], columns[len(columns) // 2]] = START
    tiles[rows[1], columns[len(columns) // 2]] = DOOR
    return "\n".join("".join(row) for row in tiles)


def _open_stretches(random: np.random.Generator, rows: list[int], columns: list[int]) -> list[tuple[Place, Place]]:
    stretches = [((row, left), (row, right)) for row in rows for left, right in pairwise(columns)]
    stretches += [((top, column), (bottom, column)) for column in columns for top, bottom in pairwise(rows)]
    for stretch in [stretches[index] for index in random.permutation(len(stretches))]:
        ways = [sum(end in other for other in stretches) for end in stretch]
        if min(ways) > 2 and random.random() < SHUT:
            stretches.remove(stretch)
    return stretches
