"""Looks: the ways that a sprite can appear, each as masks and the inks that fill them."""

from functools import cache
from pathlib import Path
from typing import Annotated

import numpy as np

from ....game.direction import DOWN, LEFT, RIGHT, UP
from ....support.record import Array, Int16, Record, Records
from ..screen import BLUE, BROWN, GHOST_INKS, GREEN, ORANGE, PINK, RED, SALMON, WHITE, YELLOW

SIDE = 16
BODY, MARKS, SOLID = 1, 2, 4  # a mask's bits

# The first look of each kind. Ms. Pac-Man and eyes have one for each heading, and ghosts and fruit one each.
HER, GHOST, BLUE_GHOST, WHITE_GHOST, EYES, FRUIT, LOOK_COUNT = 0, 5, 9, 10, 11, 15, 22
HER_HEADINGS = np.array([UP, RIGHT, DOWN, LEFT, DOWN])  # facing down, copies of the game differ in the side of her bow
FRUIT_INKS = ([RED], [RED], [ORANGE], [ORANGE, BROWN, SALMON], [RED], [GREEN], [YELLOW])


class SpriteLook(Record):
    """One look. A mask has a word for each row and a bit for each pixel; a set of inks has a bit for each ink."""

    body: Annotated[Array, np.int64, SIDE]
    marks: Annotated[Array, np.int64, SIDE]  # her bow, a blue ghost's face, the pupils of eyes
    solid: Annotated[Array, np.int64, SIDE]  # never black
    body_inks: Int16
    mark_inks: Int16
    size: Int16  # the pixels that it shows at least, when nothing covers it


@cache
def load_looks() -> tuple[Records[SpriteLook], Array]:
    """Return what masks.txt holds: the sprites' looks, and the lit pixels in each 2 by 2 block of each digit."""
    sections = []  # each is [mask, y, x]
    for text in (Path(__file__).parent / "masks.txt").read_text(encoding="utf-8").split("\n\n")[1:]:
        rows = [line.replace(".", "0").split() for line in text.splitlines()[1:]]
        sections.append(np.array([[list(map(int, word)) for word in row] for row in rows]).swapaxes(0, 1))
    her, (ghost, blue), eyes, fruit, digits = sections
    masks = [*her, *[ghost] * len(GHOST_INKS), blue, blue, *eyes, *fruit]
    inks = [
        *[([YELLOW], [RED])] * len(her),
        *[([ink], []) for ink in GHOST_INKS],
        ([BLUE], [SALMON, PINK]),
        ([WHITE], [RED]),
        *[([WHITE], [BLUE])] * len(eyes),
        *[(kind, []) for kind in FRUIT_INKS],
    ]
    table = SpriteLook.zeros(LOOK_COUNT)
    for look, mask, (body_inks, mark_inks) in zip(table, masks, inks, strict=True):
        look.body, look.marks, look.solid = (
            ((mask & bit) > 0) @ (1 << np.arange(SIDE)) for bit in (BODY, MARKS, SOLID)
        )
        look.body_inks, look.mark_inks = (sum(1 << ink for ink in layer) for layer in (body_inks, mark_inks))
        look.size = int(np.count_nonzero(mask > SOLID))
    return table, digits
