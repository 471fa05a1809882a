"""Looks: the ways that a sprite can appear, each as masks and the inks that fill them."""

from functools import cache
from pathlib import Path
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from ....game.direction import DOWN, LEFT, RIGHT, UP
from ....support.record import Array, Int16, Record, Records
from ..screen import BLUE, BROWN, GHOST_INKS, GREEN, ORANGE, PINK, RED, SALMON, WHITE, YELLOW

SIDE = 16
BODY, MARKS, SOLID = 1, 2, 4  # a mask's bits

# The first look of each kind. She and eyes have one for each heading, ghosts one each, and fruit one for each kind.
HER = 0
GHOST = 5
BLUE_GHOST = 9
WHITE_GHOST = 10
EYES = 11
FRUIT = 15
LOOK_COUNT = 22
HER_HEADINGS = np.array([UP, RIGHT, DOWN, LEFT, DOWN])  # facing down, copies of the game differ in the side of her bow
FRUIT_INKS = ([RED], [RED], [ORANGE], [ORANGE, BROWN, SALMON], [RED], [GREEN], [YELLOW])


class SpriteLook(Record):
    """Masks have a word a row, and a bit a pixel. Inks are sets, a bit an ink."""

    body: Annotated[Array, np.int64, SIDE]
    marks: Annotated[Array, np.int64, SIDE]  # her bow, a blue ghost's face, the pupils of eyes
    solid: Annotated[Array, np.int64, SIDE]  # never black
    body_inks: Int16
    mark_inks: Int16
    size: Int16  # the pixels that it shows at least, when nothing covers it


@cache
def _sections() -> list[NDArray[np.int64]]:
    """Each as `[mask, y, x]`."""
    sections = (Path(__file__).parent / "masks.txt").read_text(encoding="utf-8").split("\n\n")[1:]
    rows = [[line.replace(".", "0").split() for line in section.splitlines()[1:]] for section in sections]
    return [np.array([[list(map(int, word)) for word in row] for row in lines]).swapaxes(0, 1) for lines in rows]


def digit_features() -> NDArray[np.int64]:
    """`[digit, 4, 4]`, with a blank tile after the 9."""
    return np.concatenate([_sections()[-1], np.zeros((1, 4, 4), np.int64)])


@cache
def looks() -> Records[SpriteLook]:
    her, (ghost, blue), eyes, fruit, _ = _sections()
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
    for index, (mask, (body_inks, mark_inks)) in enumerate(zip(masks, inks, strict=True)):
        look = table[index]
        look.body, look.marks, look.solid = (
            ((mask & bit) > 0) @ (1 << np.arange(SIDE)) for bit in (BODY, MARKS, SOLID)
        )
        look.body_inks, look.mark_inks = (sum(1 << ink for ink in layer) for layer in (body_inks, mark_inks))
        look.size = int(np.count_nonzero(mask > SOLID))
    return table
