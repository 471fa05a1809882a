"""`Artwork`: the arcade's pictures as inks (palette indices). We may not ship them, so the user supplies them."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np

from wakka.calibration.pictures import read_screenshot
from wakka.game.arcade import TILE
from wakka.game.direction import DOWN, UP
from wakka.game.errors import InputError
from wakka.game.world import MAZE_COUNT
from wakka.perception.arcade.pixels.looks import SIDE
from wakka.perception.arcade.screen import BOTTOM, COLOURS, HEIGHT, WIDTH
from wakka.perception.rectifier import Pixels

SHEET = (160, 222)
SHEET_HEADINGS = [2, 0, 3, 1]  # where up, right, down and left are on the sprite sheet
# Where characters can be cut out: the picture, its row and column of tiles, and the text there.
TEXTS = (
    ("no-walls-12540", 1, 2, "12540     29480"),
    ("no-walls-4230", 1, 3, "4230"),
    ("no-walls-7690", 1, 3, "7690"),
    ("title", 0, 3, "1UP   HIGH SCORE"),
    ("title", 16, 13, "PINKY"),
    ("title", 31, 10, "NAMCO LTD"),
)


class Artwork:
    """The mazes, characters and 16 by 16 sprites of one folder. Headings come in the order of `Direction`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.mazes = np.array([self._inks(f"maze-{maze}") for maze in range(MAZE_COUNT)])
        self.title = self._inks("title")
        sheet = np.pad(self._inks("sprites", SHEET), ((0, 0), (0, 2))).reshape(10, SIDE, 14, SIDE).swapaxes(1, 2).copy()
        self.pacman = sheet[SHEET_HEADINGS, :3]  # [heading, mouth]
        # The sheet rotates Ms. Pac-Man to face down, but frames captured from the game show her flipped instead.
        self.turned_round = self.pacman[DOWN].copy()
        self.pacman[DOWN] = self.pacman[UP, :, ::-1]
        self.ghosts = sheet[7:3:-1, :8].reshape(4, 4, 2, SIDE, SIDE)[:, SHEET_HEADINGS]  # [ghost, heading, feet]
        self.blue = sheet[4, 8:12].reshape(2, 2, SIDE, SIDE)  # [flashing, feet]
        self.eyes = sheet[5, 8:12][SHEET_HEADINGS]
        self.fruit = sheet[3, 3:10]
        self.fruit_points = sheet[9, :7]
        self.ghost_points = sheet[8, :4]
        # The row below the last maze shows all seven fruits, some a little differently.
        self.fruit_icons = self.mazes[-1, BOTTOM:, 96:208].reshape(SIDE, 7, SIDE).swapaxes(0, 1)[::-1]
        self.life = self.mazes[0, BOTTOM:, SIDE : 2 * SIDE]
        self.characters = _missing_characters()
        for name, row, first, text in TEXTS:
            line = self._inks(name)[TILE * row :][:TILE] > 0
            self.characters |= {mark: line[:, TILE * column :][:, :TILE] for column, mark in enumerate(text, first)}

    def _inks(self, name: str, shape: tuple[int, int] = (HEIGHT, WIDTH)) -> Pixels:
        path = self._folder / f"{name}.png"
        if not path.is_file():
            raise InputError(f"There is no {path}. Name a folder with the pictures in docs/internals/perception.md.")
        picture = read_screenshot(path)
        if picture.shape[:2] != shape:
            raise InputError(f"{path} must be {shape[1]} by {shape[0]} pixels. Give it at the game's own size.")
        return np.square(picture[:, :, None] - np.array([*COLOURS.values()])).sum(3).argmin(2).astype(np.uint8)


@cache
def artwork_in(folder: Path) -> Artwork:
    return Artwork(folder)


def _missing_characters() -> dict[str, Pixels]:
    """Draw the characters that none of the pictures shows."""
    vee, bang = np.zeros((2, TILE, TILE), np.uint8)
    cv2.polylines(vee, [np.array([(1, 0), (1, 3), (4, 6), (7, 3), (7, 0)])], False, 1, 2)
    bang[:4, 3:6] = bang[6, 2:4] = 1
    return {"V": vee > 0, "!": bang > 0}
