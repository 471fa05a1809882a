"""Turns grabs of the 2600's window into frames as ALE would draw them: samples, sharpens and repaints."""

from functools import cache
from math import floor

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...rectifier import NO_TAPS, Learnt, MazeFit, Pixels, Rect, Rectifier, median
from . import colours
from .repaint import (
    CORRIDOR,
    DOOR,
    DOT_PLACE,
    GLOW,
    SHAPE_THRESHOLD,
    WALL,
    BlendDetector,
    repaint,
    unblend,
    unblend_score,
)
from .scenery import BLOCK_HEIGHT, BOTTOM, HEIGHT, LUMA, PANEL_BOTTOM, STRIPES, WIDTH, dot_places, scenery, walls

# `Sampler`: picks the 2600's pixels out of a grab of the screen.

MOST_ROWS = 3  # of the screen, averaged for one of the game's, to even out scanlines
LEAST_SPACING = 0.2  # between those, in game pixels
LEAST_SCANLINE_DEPTH = 2  # in levels of a channel


class Sampler:
    """Works on BGRA images like the one given, in which the maze fills `box`."""

    def __init__(self, box: Rect, bgra: Pixels) -> None:
        self.shape = bgra.shape
        zoom = (box[3] - box[1]) / (scenery().bottom - scenery().top)
        count = min(max(floor(zoom + 0.02), 1), MOST_ROWS)
        offsets = (np.arange(count) - (count - 1) / 2) * max(1 / zoom, LEAST_SPACING)
        self._places = self._places_at(box, 0.5 + offsets)
        # Without scanlines the middle row is enough, and is the least likely to stray into the next pixel.
        probed = bgra.reshape(-1, 4)[self._places[:, scenery().probe_y, scenery().probe_x]]
        if np.median(np.ptp(probed, axis=0).max(1)) < LEAST_SCANLINE_DEPTH:
            self._places = self._places_at(box, np.array([0.5]))

    def _places_at(self, box: Rect, heights: Pixels) -> Pixels:
        """`[height, y, x]`: flat indices of the screen's pixels at these heights within the game's."""
        x, y = scenery().place(box, np.arange(WIDTH) + 0.5, heights[:, None] + np.arange(PANEL_BOTTOM))
        rows = y.astype(np.intp).clip(0, self.shape[0] - 1)
        columns = x.astype(np.intp).clip(0, self.shape[1] - 1)
        return rows[..., None] * self.shape[1] + columns

    def sample(self, bgra: Pixels) -> Pixels:
        """The game's rows down to the end of its view, in RGB, with the screen's own colours."""
        pixels = np.ascontiguousarray(bgra).view(np.uint32)
        mean, *others = (pixels.take(places)[..., None].view(np.uint8) for places in self._places)
        for count, other in enumerate(others, 2):
            mean = cv2.addWeighted(mean, 1 - 1 / count, other, 1 / count, 0)
        return cv2.cvtColor(mean, cv2.COLOR_BGRA2RGB)


# Undoes the sideways smear of television filters and smooth scaling. The walls' edges show what it is.

RADIUS = len(NO_TAPS) // 2  # pixels each way
ROWS = slice(11, BOTTOM - 2, BLOCK_HEIGHT)  # no dots here, and no pills
# Ridge penalties, which keep thin lines from overshooting. Edges are much stronger in brightness than in colour.
LUMA_RIDGE = 400.0
COLOUR_RIDGE = 16.0
NEGLIGIBLE = 0.03  # a tap's weight
MOST_BLUR = 0.45  # of the walls' contrast; a greater error is a sprite


class Sharpener:
    """Two filters, fitted by ridge regression: a television smears colour much further than brightness.

    The blue maze has too little colour at its edges to show that, so the fit leans on earlier `colour_taps`.
    """

    def __init__(self, picture: Pixels, maze: int, colour_taps: tuple[float, ...]) -> None:
        seen, ideal = _examples(picture, maze)
        steps = seen - seen[:, RADIUS, None]  # from each pixel to its neighbours
        errors = ideal - seen[:, RADIUS]
        luma_steps = steps @ LUMA
        luma_errors = errors @ LUMA
        self._luma = _fit(luma_steps, luma_errors, NO_TAPS, LUMA_RIDGE)
        self._chroma = _fit(
            np.vstack(list(np.moveaxis(steps, 2, 0) - luma_steps)),
            (errors.T - luma_errors).ravel(),
            colour_taps,
            COLOUR_RIDGE,
        )
        self.colour_taps: tuple[float, ...] = tuple(round(tap, 3) for tap in self._chroma[0].tolist())
        self._needed = abs(np.hstack([self._luma, self._chroma])).max() > NEGLIGIBLE

    def sharpen(self, picture: Pixels) -> Pixels:
        if not self._needed:
            return picture
        luma = cv2.filter2D(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), cv2.CV_16S, self._luma - self._chroma)
        change = cv2.add(cv2.filter2D(picture, cv2.CV_16S, self._chroma), cv2.merge([luma] * 3))
        return cv2.add(picture, change, dtype=cv2.CV_8U)


def _examples(picture: Pixels, maze: int) -> tuple[Pixels, Pixels]:
    """Runs of pixels with no sprite in them, as `[run, x, channel]`, and the true colour of each one's middle."""
    length = 2 * RADIUS + 1
    is_wall = sliding_window_view(walls()[maze, ROWS, STRIPES:], length, 1).reshape(-1, length)
    seen = sliding_window_view(picture[ROWS, STRIPES:], (length, 3), (1, 2)).reshape(-1, length, 3)
    wall, background = (median(seen[side.all(1), RADIUS]) for side in (is_wall, ~is_wall))
    ideal = np.where(is_wall[..., None], wall, background)
    spriteless = abs((seen - ideal) @ LUMA).max(1) < MOST_BLUR * (wall - background) @ LUMA
    return seen[spriteless].astype(np.float32), ideal[spriteless, RADIUS]


def _fit(steps: Pixels, errors: Pixels, prior: tuple[float, ...], ridge: float) -> Pixels:
    """The filter that gives a pixel's error from its neighbours. Its taps sum to 0, so plain areas stay as they are."""
    ridge *= len(steps) + 1
    taps = np.linalg.solve(steps.T @ steps + ridge * np.eye(len(prior)), steps.T @ errors + ridge * np.array(prior))
    taps[RADIUS] -= taps.sum()
    return taps[None].astype(np.float32)


# The 2600's part in turning grabs of the screen into frames as ALE would draw them.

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
