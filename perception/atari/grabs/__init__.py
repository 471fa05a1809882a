"""The 2600's part in turning grabs of the screen into frames as ALE would draw them."""

from functools import cache

import cv2
import numpy as np

from ...grabs.palette import Learnt
from ...grabs.rectifier import Rectifier
from ...grabs.scenery import MazeFit, Pixels, Rect
from . import colours
from .repaint import CORRIDOR, DOOR, DOT_PLACE, GLOW, SHAPE_THRESHOLD, WALL, repaint
from .sampler import Sampler
from .scenery import BOTTOM, HEIGHT, LUMA, PANEL_BOTTOM, WIDTH, dot_places, scenery, walls
from .sharpener import Sharpener
from .unblend import BlendDetector, unblend, unblend_score

# The panel's parts, and the pen's door.
LIVES_PART = np.s_[BOTTOM + 1 : 184, :100]
ICON_PART = np.s_[BOTTOM + 1 : 184, 100:]
SCORE_PART = np.s_[184:PANEL_BOTTOM]
DOOR_PART = np.s_[:, 62:67, 72:88]


class AtariRectifier(Rectifier):
    colours = colours.PALETTE
    scenery = staticmethod(scenery)

    def __init__(self, box: Rect, palette: Learnt, colour_taps: tuple[float, ...], blends: bool) -> None:
        super().__init__(box, palette, colour_taps, blends)
        self._shown = self.colours.predict(self.palette)
        self._icon = colours.BEAR  # the ink of the panel's icon
        self._sampler: Sampler | None = None
        self._sharpener: Sharpener | None = None
        self._blend_detector = BlendDetector()
        self._last_score = np.zeros((HEIGHT, WIDTH), np.uint8)[SCORE_PART]  # its luma
        self._inks = np.full((HEIGHT, WIDTH), colours.BLACK, np.uint8)

    def warm_up(self) -> None:
        super().warm_up()
        blank = np.zeros((PANEL_BOTTOM, WIDTH, 3), np.uint8)
        unblend(blank, _layouts()[0], self._shown, colours.WHITE, colours.sprite_inks(self._icon), self._inks)

    def _sample(self, grab: Pixels) -> Pixels:
        # Scanlines show only on walls, so a sampler is kept only once a maze has been seen.
        if self.maze is None or not self._sampler or self._sampler.shape != grab.shape:
            self._sampler = Sampler(self._box_in(grab), grab)
        return self._sampler.sample(grab)

    def _learn_blur(self, grab: Pixels, maze: int) -> None:
        self._sharpener = Sharpener(self._sample(grab), maze, self.colour_taps)
        self.colour_taps = self._sharpener.colour_taps

    def _resample(self, grab: Pixels) -> Pixels:
        sampled = self._sample(grab)
        return self._sharpener.sharpen(sampled) if self._sharpener else sampled

    def _learn_colours(self, picture: Pixels, seen: MazeFit) -> None:
        self.palette = colours.learn(picture, seen, self.palette)
        self._shown = self.colours.predict(self.palette)
        self._icon = colours.icon_ink(picture, self._shown)

    def _classify(self, picture: Pixels, seen: MazeFit) -> Pixels:
        wall = colours.wall_ink(picture, seen, self._shown)
        shown = self._shown.copy()
        shown[wall] = seen.wall
        shown[colours.BACKGROUND] = seen.background
        layout = _layouts()[seen.maze]
        sprite_inks = colours.sprite_inks(self._icon)

        self.blends = self._blend_detector.watch(picture, seen, self.blends)
        if self.blends:
            picture = picture.copy()  # colours are learnt from the original, or a wrong one would confirm itself
            unblend(picture, layout, shown, wall, sprite_inks, self._inks)
        luma = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
        repaint(picture, luma, layout, shown, wall, sprite_inks, self._inks)
        self._classify_panel(luma, float(shown[colours.BLACK] @ LUMA))
        return self._inks

    def _classify_panel(self, luma: Pixels, black: float) -> None:
        """Each part of the panel is in one colour, so brightness alone tells its shape."""
        if self.blends:
            score = luma[SCORE_PART].copy()
            luma[SCORE_PART] = unblend_score(score, self._last_score)
            self._last_score = score
        for part, ink in ((LIVES_PART, colours.LIVES), (ICON_PART, self._icon), (SCORE_PART, colours.SCORE)):
            threshold = max(SHAPE_THRESHOLD * (int(luma[part].max()) - black), GLOW)
            self._inks[part] = np.where(luma[part] > int(black + threshold), ink, colours.BLACK)


@cache
def _layouts() -> Pixels:
    """`[maze, y, x]`: what each pixel is part of."""
    layouts = np.where(walls(), WALL, np.where(dot_places(), DOT_PLACE, CORRIDOR)).astype(np.uint8)
    layouts[DOOR_PART] = DOOR
    return layouts
