"""The arcade's part in turning grabs of the screen into frames as the board drew them."""

from functools import cache

import cv2
import numpy as np

from ....game.arcade import WALL
from ...grabs.palette import LEAST_PIXELS, MAX_DEVIATION, Learnt, Palette
from ...grabs.rectifier import Rectifier
from ...grabs.scenery import MazeFit, Pixels, Rect, median
from ..screen import (
    BLACK,
    BOTTOM,
    BROWN,
    COLOURS,
    HEIGHT,
    SCHEMES,
    SKY,
    TEAL,
    WHITE,
    WIDTH,
    YELLOW,
    colour_codes,
    dot_places,
    ink_table,
    pixels_of,
    walls,
)
from .descaler import Descaler
from .scaling import Scaling, measure_scaling
from .scenery import brightest_channel, scenery

# No actor has the other inks, and a dimmed or blurred one could pass for them: orange for brown, cyan for teal.
SPRITE_INKS = tuple(ink for ink in range(BLACK + 1, len(COLOURS)) if ink not in (BROWN, SKY, TEAL))
ROUGH_FIT = 0.7  # of a maze in a plainly shrunk grab, at which its scaling is worth measuring
MAX_DRIFT = 4  # of a learnt colour, before the table of inks is made anew
FLAT = 20  # the most that a pixel in a plain area differs from its neighbours
LEAST_DOT_PIXELS = 80  # that show a level to be still in play
FIRST_SPARE_LIFE = np.s_[BOTTOM:, 16:32]
MOST_BLUE_IN_YELLOW = 0.6  # as a share of its red and its green


class ArcadeRectifier(Rectifier):
    """The board's monitor takes RGB, so colours don't bleed: once descaled, a pixel's colour is enough to name it."""

    colours = Palette(COLOURS)
    scenery = staticmethod(scenery)

    def __init__(self, box: Rect, palette: Learnt, colour_taps: tuple[float, ...], blends: bool) -> None:
        super().__init__(box, palette, colour_taps, blends)
        self._shown = self.colours.predict(self.palette)
        self._ink_table = ink_table(self._shown, SPRITE_INKS)
        self._descaler: Descaler | None = None

    def warm_up(self) -> None:
        super().warm_up()
        unscaled = Scaling(0, 2, 2, 1, np.ones(2))
        descaler = Descaler(unscaled, unscaled)
        descaler.descale(np.zeros(descaler.shape, np.uint8))

    def _learn_blur(self, grab: Pixels, maze: int) -> None:
        self._descaler = Descaler(*measure_scaling(grab, self._box_in(grab), maze))

    def _resample(self, grab: Pixels) -> Pixels:
        if self.maze is None or not self._descaler or self._descaler.shape != grab.shape:
            shrunk = cv2.cvtColor(cv2.resize(grab, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA), cv2.COLOR_BGRA2RGB)
            seen = scenery().match_picture(shrunk)
            if seen.fit < ROUGH_FIT:
                return shrunk
            self._learn_blur(grab, seen.maze)
        assert self._descaler
        return self._descaler.descale(grab)

    def _learn_colours(self, picture: Pixels, seen: MazeFit) -> None:
        self.colours.update(self.palette, BLACK, seen.background)
        expected = self.colours.predict(self.palette)
        wall = _wall_ink(seen, expected)
        if _distance(expected[wall], seen.wall) < 2 * MAX_DEVIATION and _has_dots(picture, seen):
            self.colours.update(self.palette, wall, seen.wall)

        flat = brightest_channel(cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, np.ones((2, 2)))) < FLAT
        bright = brightest_channel(picture) > seen.wall.max() / 2
        self._learn_yellow(picture[FIRST_SPARE_LIFE][(flat & bright)[FIRST_SPARE_LIFE]])
        solid = picture[flat & bright & ~walls()[seen.maze]]
        distances = _distance(solid[:, None], self.colours.predict(self.palette).take(SPRITE_INKS, 0))
        for index, ink in enumerate(SPRITE_INKS):
            own = solid[(distances.argmin(1) == index) & (distances[:, index] < MAX_DEVIATION)]
            if len(own) >= LEAST_PIXELS:
                self.colours.update(self.palette, ink, median(own))

        shown = self.colours.predict(self.palette)
        if abs(shown - self._shown).max() > MAX_DRIFT:
            self._shown = shown
            self._ink_table = ink_table(shown, SPRITE_INKS)

    def _learn_yellow(self, icon: Pixels) -> None:
        """From a spare life, which is known by its place. By colour alone, a pale yellow would pass for orange."""
        if len(icon) >= LEAST_PIXELS:
            red, green, blue = colour = median(icon)
            if blue < MOST_BLUE_IN_YELLOW * min(red, green):  # or else it is the word CREDIT
                self.colours.update(self.palette, YELLOW, colour)

    def _classify(self, picture: Pixels, seen: MazeFit) -> Pixels:
        """The walls' fill is painted from what is known of the maze, so that no tint can make it another's."""
        inks = self._ink_table.take(colour_codes(picture))
        wall = _wall_ink(seen, self._shown)
        pale = _distance(self._shown[WHITE], seen.wall) < _distance(self._shown[wall], seen.wall)
        flashing = pale and not _has_dots(picture, seen)
        inks.put(_fill_pixels(seen.maze), WHITE if flashing else wall)
        return inks


def _wall_ink(seen: MazeFit, shown: Pixels) -> int:
    """The likeliest of those that this maze's walls can have."""
    inks = [scheme.wall for scheme in SCHEMES if scheme.maze == seen.maze]
    return min(inks, key=lambda ink: _distance(shown[ink], seen.wall))


def _has_dots(picture: Pixels, seen: MazeFit) -> bool:
    """Walls flash white only once the dots are gone."""
    lit = picture[dot_places()[seen.maze]].max(1) > seen.wall.max() / 2
    return int(lit.sum()) >= LEAST_DOT_PIXELS


@cache
def _fill_pixels(maze: int) -> Pixels:
    """Flat indices of the walls, less their rims and the pen's gate."""
    wall = walls()[maze] & pixels_of(WALL)[maze]
    return np.flatnonzero(cv2.erode(wall.view(np.uint8), np.ones((3, 3), np.uint8), borderValue=(0,)))


def _distance(one: Pixels, other: Pixels) -> Pixels:
    return np.linalg.norm(one - other, axis=-1)
