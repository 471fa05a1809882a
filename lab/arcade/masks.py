"""Makes the masks by which the pixel reader recognises sprites and digits.

python -m lab.arcade.masks ARTWORK > perception/arcade/pixels/masks.txt
"""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import typer

from wakka.perception.arcade.pixels.looks import BODY, FRUIT_INKS, MARKS, SOLID
from wakka.perception.arcade.screen import BLUE, RED, SALMON, WHITE, YELLOW
from wakka.perception.rectifier import Pixels

from .artwork import Artwork

HEADER = """\
# Made by python -m lab.arcade.masks ARTWORK. Masks stand side by side, and each pools several poses.
# A pixel is the sum of 1 (may have the body's ink), 2 (may have the second ink) and 4 (is never black).
"""


def measure(artwork: Artwork) -> str:
    sections = {
        "Her: up, right, down, left, and down as some copies draw it": [
            _pool(poses, [YELLOW], [RED]) for poses in (*artwork.pacman, artwork.turned_round)
        ],
        "A ghost, and a blue one": [_pool(artwork.ghosts[-1], [RED], []), _pool(artwork.blue[0], [BLUE], [SALMON])],
        "Eyes, by heading": [_pool(eyes, [WHITE], [BLUE]) for eyes in artwork.eyes],
        "Fruit": list(_fruit(artwork)),
        "The digits' ink in each 2 by 2 block": [
            artwork.characters[str(digit)].reshape(4, 2, 4, 2).sum((1, 3)) for digit in range(10)
        ],
    }
    return HEADER + "".join(f"\n# {title}\n{_side_by_side(masks)}" for title, masks in sections.items())


def _pool(poses: Pixels, body: list[int], marks: list[int]) -> Pixels:
    poses = poses.reshape(-1, *poses.shape[-2:])
    layers = np.isin(poses, body).any(0), np.isin(poses, marks).any(0), poses.all(0)
    return np.tensordot([BODY, MARKS, SOLID], layers, 1)


def _fruit(artwork: Artwork) -> Iterator[Pixels]:
    """Yield each fruit's mask. Small holes are filled, since copies of the game differ in the details."""
    for sprite, icon, inks in zip(artwork.fruit, artwork.fruit_icons, FRUIT_INKS, strict=True):
        body = np.pad(np.isin([sprite, icon], inks).any(0), 2).view(np.uint8)
        filled = cv2.morphologyEx(body, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))[2:-2, 2:-2]
        yield BODY * filled + SOLID * ((sprite > 0) & (icon > 0))


def _side_by_side(masks: list[Pixels]) -> str:
    lines = (" ".join("".join(map(str, row)) for row in rows) for rows in zip(*masks, strict=True))
    return "".join(f"{line.replace('0', '.')}\n" for line in lines)


def main(artwork: Path) -> None:
    print(measure(Artwork(artwork)), end="")


if __name__ == "__main__":
    typer.run(main)
