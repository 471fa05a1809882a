"""The arcade's part in turning grabs of the screen into frames as the board drew them."""

from functools import cache, reduce

import cv2
import numpy as np

from ...game.arcade import TILE
from ..grabs.palette import REACH, Learnt, Palette
from ..grabs.rectifier import Rectifier
from ..grabs.scenery import MazeFit, Pixels, Rect, Scenery, median
from .screen import BLACK, BOTTOM, COLOURS, HEIGHT, SCHEMES, TOP, WIDTH, dot_places, ink_table, walls

LEAST_PIXELS = 8
DRIFT = 4  # of a colour, before the table is made anew
BOOSTS = (0.0, 0.25, 0.5, 0.75, 1.0)  # strengths of sharpening to choose from


@cache
def scenery() -> Scenery:
    """Probes are at the corners of tiles, where no dot is, except those at the rim of some maze's wall."""
    y, x = (grid.ravel() for grid in np.mgrid[TOP + TILE : BOTTOM : TILE, TILE:WIDTH:TILE])
    around = np.array([walls()[:, y + down, x + across] for down in (-2, 1) for across in (-2, 1)])
    steady = (around == around[0]).all((0, 1))
    return Scenery(
        "arcade",
        walls(),
        np.logical_or.reduce(dot_places()),
        top=TOP,
        bottom=BOTTOM,
        view_top=0,
        view_bottom=HEIGHT,
        margin=2,
        panels=(np.s_[: TOP - 1], np.s_[BOTTOM + 1 :, :15], np.s_[BOTTOM + 1 :, -15:]),
        probe_y=y[steady],
        probe_x=x[steady],
        gray=lambda image: reduce(cv2.max, cv2.split(image)),  # luma would lose the blue walls and the red edges
    )


class ArcadeRectifier(Rectifier):
    """The board's monitor takes RGB, so colours don't bleed: a pixel's own colour is enough to name it."""

    colours = Palette(COLOURS)
    scenery = staticmethod(scenery)

    def __init__(self, box: Rect, palette: Learnt, colour_taps: tuple[float, ...], blends: bool) -> None:
        super().__init__(box, palette, colour_taps, blends)
        self._shown = self.colours.predict(self.palette)
        self._table = ink_table(self._shown)
        self._boost = 0.0

    def _focus(self, sampled: Pixels, maze: int) -> None:
        """Sharpen just enough to turn the pixels beside the walls black again."""
        wall = walls()[maze]
        beside = (cv2.dilate(wall.view(np.uint8), np.ones((3, 3))) > 0) & ~wall
        black = scenery().match_picture(sampled).background
        for self._boost in BOOSTS:
            if scenery().brightness(self._sharpen(sampled)[beside] - black).mean() < 8:
                break

    def _sharpen(self, sampled: Pixels) -> Pixels:
        if not self._boost:
            return sampled
        taps = np.array([-0.25, 0.5, -0.25]) * self._boost + (0, 1, 0)
        return cv2.sepFilter2D(sampled, -1, taps, taps)

    def _learn(self, picture: Pixels, seen: MazeFit) -> None:
        self.colours.note(self.palette, BLACK, seen.background)
        expected = self.colours.predict(self.palette)
        wall = min((s.wall for s in SCHEMES if s.maze == seen.maze), key=lambda ink: _gap(expected[ink], seen.wall))
        if _gap(expected[wall], seen.wall) < 2 * REACH:
            self.colours.note(self.palette, wall, seen.wall)
        # Pixels that are like their neighbours are not blurred.
        flat = scenery().gray(cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, np.ones((2, 2)))) < 20
        solid = picture[flat & ~walls()[seen.maze] & (scenery().gray(picture) > scenery().brightness(seen.wall) / 2)]
        gaps = _gap(solid[:, None], self.colours.predict(self.palette))
        for ink in range(BLACK + 1, len(COLOURS)):
            own = solid[(gaps.argmin(1) == ink) & (gaps[:, ink] < REACH)]
            if len(own) >= LEAST_PIXELS:
                self.colours.note(self.palette, ink, median(own))
        if abs((shown := self.colours.predict(self.palette)) - self._shown).max() > DRIFT:
            self._shown, self._table = shown, ink_table(shown)

    def _repaint(self, picture: Pixels, seen: MazeFit) -> Pixels:
        return self._table.take(cv2.cvtColor(picture, cv2.COLOR_RGB2BGR555).view("<u2")[..., 0])


def _gap(one: Pixels, other: Pixels) -> Pixels:
    return np.linalg.norm(one - other, axis=-1)
