"""The 2600's part in turning grabs of the screen into frames as ALE would draw them."""

from functools import cache

import cv2
import numpy as np

from ...grabs.palette import Learnt
from ...grabs.rectifier import Rectifier
from ...grabs.scenery import MazeFit, Pixels, Rect
from . import colours
from .repaint import CORRIDOR, DOOR, DOT_PLACE, GLOW, WALL, repaint
from .scenery import BOTTOM, HEIGHT, LUMA, PANEL_BOTTOM, WIDTH, dot_places, scenery, walls
from .sharpener import Sharpener
from .unblend import BlendDetector, unblend, unblend_score

LIVES_PART, ICON_PART = np.s_[BOTTOM + 1 : 184, :100], np.s_[BOTTOM + 1 : 184, 100:]
SCORE_PART = np.s_[184:PANEL_BOTTOM]


class AtariRectifier(Rectifier):
    colours = colours.PALETTE
    scenery = staticmethod(scenery)

    def __init__(self, box: Rect, palette: Learnt, colour_taps: tuple[float, ...], blends: bool) -> None:
        super().__init__(box, palette, colour_taps, blends)
        self._shown, self._icon = self.colours.predict(self.palette), colours.BEAR
        self._sharpener: Sharpener | None = None
        self._blending, self._score = BlendDetector(), np.zeros((HEIGHT, WIDTH), np.uint8)[SCORE_PART]
        self._indices = np.full((HEIGHT, WIDTH), colours.BLACK, np.uint8)

    def _focus(self, sampled: Pixels, maze: int) -> None:
        self._sharpener = Sharpener(sampled, maze, self.colour_taps)
        self.colour_taps = self._sharpener.colour_taps

    def _sharpen(self, sampled: Pixels) -> Pixels:
        return self._sharpener.sharpen(sampled) if self._sharpener else sampled

    def _learn(self, picture: Pixels, seen: MazeFit) -> None:
        self.palette = colours.learn(picture, seen, self.palette)
        self._shown = self.colours.predict(self.palette)
        self._icon = colours.icon_colour(picture, self._shown)

    def warm_up(self) -> None:
        super().warm_up()
        blank, inks = np.zeros((PANEL_BOTTOM, WIDTH, 3), np.uint8), colours.sprite_colours(self._icon)
        unblend(blank, _plans()[0], self._shown, colours.WHITE, inks, self._indices)

    def _repaint(self, picture: Pixels, seen: MazeFit) -> Pixels:
        wall, shown = colours.wall_colour(picture, seen, self._shown), self._shown.copy()
        shown[wall], shown[colours.BACKGROUND] = seen.wall, seen.background
        plan, inks, out = _plans()[seen.maze], colours.sprite_colours(self._icon), self._indices
        self.blends = self._blending.watch(picture, seen, self.blends)
        if self.blends:
            unblend(picture, plan, shown, wall, inks, out)
        luma = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
        repaint(picture, luma, plan, shown, wall, inks, out)
        if self.blends:
            luma[SCORE_PART], self._score = unblend_score(luma[SCORE_PART], self._score), luma[SCORE_PART].copy()
        black = float(shown[colours.BLACK] @ LUMA)
        for part, ink in ((LIVES_PART, colours.LIVES), (ICON_PART, self._icon), (SCORE_PART, colours.SCORE)):
            # Each part of the panel is in one colour, so brightness alone tells its shape.
            light = max(0.55 * (int(luma[part].max()) - black), GLOW)
            out[part] = np.where(luma[part] > int(black + light), ink, colours.BLACK)
        return out


@cache
def _plans() -> Pixels:
    plans = np.where(walls(), WALL, np.where(dot_places(), DOT_PLACE, CORRIDOR)).astype(np.uint8)
    plans[:, 62:67, 72:88] = DOOR
    return plans
