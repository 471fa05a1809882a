"""Turns grabs of the 2600's window into frames as ALE would draw them: samples, sharpens, learns colours, repaints."""

from functools import cache
from math import floor

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...pixels import BLACK, Pixels
from ...rectifier import LEAST_PIXELS, MAX_DEVIATION, NO_TAPS, Learnt, MazeFit, Rect, Rectifier, distance, median
from ..palette import COLOURS
from ..pixels import art
from ..pixels.art import HEIGHT, WIDTH
from . import repaint
from .repaint import ACTORS, AFTERGLOW, DISTANCE_WEIGHTS, GLOW, SHAPE_THRESHOLD
from .scenery import BLOCK_HEIGHT, BOTTOM, LUMA, PANEL_BOTTOM, PEN_INSIDE, STRIPES, dot_places, scenery, walls

# Parts of the picture.
LIVES_PART, ICON_PART = np.s_[BOTTOM + 1 : 184, :100], np.s_[BOTTOM + 1 : 184, 100:]
SCORE_PART, DIGITS = np.s_[184:PANEL_BOTTOM], np.s_[186:PANEL_BOTTOM, 56:104]
LIFE, BLANK = np.s_[174:182, 10:22], np.s_[174:182, 70:90]
ICON, FIRST_BEAR = np.s_[174:182, 126:134], np.s_[174:182, 139:146]
PILLS = ([18, 18, 150, 150], [10, 149, 10, 149])

FRUITS = np.unique(art.FRUIT_INKS)
BEAR = art.GHOST_INKS[0]  # the easier modes show bears in place of the level's fruit, and then any fruit may come
LEAST_DOT_PIXELS = 40  # five dots, and more than a sprite covers of them
DOT_TOLERANCE = 0.25  # of the distance between the walls' colour and the corridors'
LIT = 30  # the luma by which something drawn stands out from what is behind it
FLAT = 30  # the most that a pixel in a plain area differs from its neighbours
CRISP_PIXELS, CRISP = 12, 3  # a shape that isn't blurred has this many pixels of one colour, to within this many levels
DARK, HALF_LIT_FROM, HALF_LIT_TO = 0.15, 0.35, 0.65  # a pill's brightness, as a share of the walls'
MAX_TINT = 25  # more shows that a sprite is over the pill
# Blinks in a row that change `blends`. A dropped frame hides the half brightness, so its absence proves less.
BLINKS_TO_START, BLINKS_TO_STOP = 3, 30


class AtariRectifier(Rectifier):
    colours = COLOURS
    wall_inks = tuple((ink,) for ink in art.WALL_INKS)
    scenery = staticmethod(scenery)

    def __init__(self, box: Rect, palette: Learnt, colour_taps: tuple[float, ...], blends: bool) -> None:
        super().__init__(box, palette, colour_taps, blends)
        self._filters: tuple[Pixels, Pixels] | None = None  # for brightness and for colour, if the screen smears
        self._icon = BEAR  # the ink of the panel's icon
        self._last_pills = np.ones(4)  # their brightness
        self._contrary_blinks = 0
        self._last_score = np.zeros((HEIGHT, WIDTH), np.uint8)[SCORE_PART]  # its luma
        self._inks = np.full((HEIGHT, WIDTH), BLACK, np.uint8)

    def warm_up(self) -> None:
        super().warm_up()
        blank = np.zeros((PANEL_BOTTOM, WIDTH, 3), np.uint8)
        repaint.unblend(blank, repaint.layouts()[0], self._palette.shown, art.WHITE, ACTORS, self._inks)

    def _resample(self, grab: Pixels) -> Pixels:
        if self.maze is None or self._grab_shape != grab.shape:  # scanlines show only on walls, so wait for a maze
            self._grab_shape = grab.shape
            self._places = _places_to_sample(self._box_in(grab), grab)
        pixels = np.ascontiguousarray(grab).view(np.uint32)
        mean, *others = (pixels.take(places)[..., None].view(np.uint8) for places in self._places)
        for count, other in enumerate(others, 2):
            mean = cv2.addWeighted(mean, 1 - 1 / count, other, 1 / count, 0)
        picture = cv2.cvtColor(mean, cv2.COLOR_BGRA2RGB)
        if not self._filters:
            return picture
        for_luma, for_colour = self._filters
        luma = cv2.filter2D(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), cv2.CV_16S, for_luma - for_colour)
        change = cv2.add(cv2.filter2D(picture, cv2.CV_16S, for_colour), cv2.merge([luma] * 3))
        return cv2.add(picture, change, dtype=cv2.CV_8U)

    def _learn_blur(self, grab: Pixels, maze: int) -> None:
        self._filters = None
        filters = _fit_filters(self._resample(grab), maze, self.colour_taps)
        self.colour_taps = tuple(round(tap, 3) for tap in filters[1][0].tolist())
        self._filters = filters if abs(np.hstack(filters)).max() > NEGLIGIBLE else None

    def _learn_colours(self, picture: Pixels, seen: MazeFit) -> None:
        """Learn first the colours that are known by their places. They predict the sprites' well enough to tell."""
        palette = self._palette
        black = median(picture[BLANK].reshape(-1, 3))
        palette.learn(BLACK, black)
        palette.learn(art.BACKGROUND, seen.background)
        palette.learn(self._wall_ink(picture, seen, palette.shown), seen.wall)
        for ink, part in ((art.LIVES, picture[LIFE]), (art.SCORE, picture[DIGITS])):
            colour = _drawn_colour(part, black)
            if colour is not None and (_is_crisp(part, colour) or distance(colour, palette.shown[ink]) < MAX_DEVIATION):
                palette.learn(ink, colour)
        self._icon = _icon_ink(picture, palette.shown)
        colour = _drawn_colour(picture[ICON], black)
        if self._icon != BEAR and colour is not None and _is_crisp(picture[ICON], colour):
            palette.learn(self._icon, colour)

        # Then the actors', from bright pixels in the open that are like their neighbours, and so not blurred.
        pixels = picture.reshape(-1, 3)
        _, places = _clear_of_walls(seen.maze)
        places = places[pixels.take(places, 0) @ LUMA > seen.background @ LUMA + LIT]
        around = pixels[places + np.array([[0], [-1], [1], [-WIDTH]])].astype(np.float32)
        solid = around[0, abs(around - around[0]).max((0, 2), initial=0) < FLAT]
        glow = AFTERGLOW * seen.background  # below this, a channel may show the corridor and not the sprite
        inks = self._sprite_inks()
        distances = distance(np.maximum(solid, glow)[:, None], np.maximum(palette.shown[inks], glow))
        distances[:, inks == art.SCORE] = np.inf  # Ms. Pac-Man is always there, and could pass for the rare banana
        blends = (palette.shown[ACTORS] + seen.background) / 2  # a flickering cyan ghost's looks like a blue ghost
        distances[distance(solid[:, None], blends).min(1) < distances.min(1)] = np.inf
        palette.learn_nearest(ACTORS, solid, distances * DISTANCE_WEIGHTS[inks], glow)
        self._icon = _icon_ink(picture, palette.shown)  # again, by all that is now known

    def _sprite_inks(self) -> Pixels:
        return np.array([*ACTORS, *(FRUITS if self._icon == BEAR else [self._icon])])

    def _has_dots(self, picture: Pixels, seen: MazeFit) -> bool:
        dots = picture.reshape(-1, 3).take(_clear_of_walls(seen.maze)[0], 0)
        lit = distance(dots, seen.wall) < DOT_TOLERANCE * distance(seen.background, seen.wall)
        return int(lit.sum()) >= LEAST_DOT_PIXELS

    def _classify(self, picture: Pixels, seen: MazeFit) -> Pixels:
        shown = self._palette.shown.copy()
        wall = self._wall_ink(picture, seen, shown)
        shown[wall] = seen.wall
        shown[art.BACKGROUND] = seen.background
        layout = repaint.layouts()[seen.maze]
        self._watch_for_blending(picture, seen)
        if self.blends:
            picture = picture.copy()  # colours are learnt from the original, or a wrong one would confirm itself
            repaint.unblend(picture, layout, shown, wall, self._sprite_inks(), self._inks)
        luma = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
        repaint.repaint(picture, luma, layout, shown, wall, self._sprite_inks(), self._inks)

        # Each part of the panel is in one colour, so brightness alone tells its shape.
        if self.blends:
            score = luma[SCORE_PART].copy()
            luma[SCORE_PART] = repaint.unblend_score(score, self._last_score)
            self._last_score = score
        black = float(shown[BLACK] @ LUMA)
        for part, ink in ((LIVES_PART, art.LIVES), (ICON_PART, self._icon), (SCORE_PART, art.SCORE)):
            threshold = max(SHAPE_THRESHOLD * (int(luma[part].max()) - black), GLOW)
            self._inks[part] = np.where(luma[part] > int(black + threshold), ink, BLACK)
        return self._inks

    def _watch_for_blending(self, picture: Pixels, seen: MazeFit) -> None:
        """Update `blends` by the blinking pills: only if frames are mixed does one light up by way of half lit."""
        span = seen.wall - seen.background
        pills = picture[PILLS] - seen.background
        brightness = pills @ LUMA / max(span @ LUMA, 1)
        uncovered = abs(pills - brightness[:, None] * span).max(1) < MAX_TINT
        rising = (self._last_pills < DARK) & (brightness > HALF_LIT_FROM) & uncovered
        self._last_pills = brightness
        if rising.any():
            half_lit = brightness[rising].max() < HALF_LIT_TO
            self._contrary_blinks = self._contrary_blinks + 1 if half_lit != self.blends else 0
        if self._contrary_blinks >= (BLINKS_TO_STOP if self.blends else BLINKS_TO_START):
            self._contrary_blinks = 0
            self.blends = not self.blends


# Sampling and sharpening. The walls' edges show the sideways smear of a television filter or of smooth scaling.

MOST_ROWS = 3  # of the screen, averaged for one of the game's, to even out scanlines
LEAST_SPACING = 0.2  # between those, in game pixels
LEAST_SCANLINE_DEPTH = 2  # in levels of a channel
RADIUS = len(NO_TAPS) // 2  # of a filter, in pixels
DOTLESS_ROWS = slice(11, BOTTOM - 2, BLOCK_HEIGHT)
# Ridge penalties, which keep thin lines from overshooting. Edges are much stronger in brightness than in colour.
LUMA_RIDGE, COLOUR_RIDGE = 400.0, 16.0
NEGLIGIBLE = 0.03  # a tap's weight
MOST_BLUR = 0.45  # of the walls' contrast; a greater error is a sprite


def _places_to_sample(box: Rect, grab: Pixels) -> Pixels:
    """Return the flat indices, `[sample, y, x]`, of the grab's pixels that are averaged for each of the game's."""

    def places_at(heights: Pixels) -> Pixels:
        x, y = scenery().place(box, np.arange(WIDTH) + 0.5, heights[:, None] + np.arange(PANEL_BOTTOM))
        return np.asarray(np.ravel_multi_index((y.astype(int)[..., None], x.astype(int)), grab.shape[:2], "clip"))

    zoom = (box[3] - box[1]) / (scenery().bottom - scenery().top)
    count = min(max(floor(zoom + 0.02), 1), MOST_ROWS)
    places = places_at(0.5 + (np.arange(count) - (count - 1) / 2) * max(1 / zoom, LEAST_SPACING))
    probed = grab.reshape(-1, 4)[places[:, scenery().probe_y, scenery().probe_x]]
    # Without scanlines the middle row is enough, and is the least likely to stray into the next pixel.
    return places if np.median(np.ptp(probed, axis=0).max(1)) >= LEAST_SCANLINE_DEPTH else places_at(np.array([0.5]))


def _fit_filters(picture: Pixels, maze: int, colour_taps: tuple[float, ...]) -> tuple[Pixels, Pixels]:
    """Return filters for brightness and for colour, which a television smears much further, by ridge regression.

    The blue maze has too little colour at its edges to show that, so the fit leans on earlier `colour_taps`.
    """
    length = 2 * RADIUS + 1
    is_wall = sliding_window_view(walls()[maze, DOTLESS_ROWS, STRIPES:], length, 1).reshape(-1, length)
    runs = sliding_window_view(picture[DOTLESS_ROWS, STRIPES:], (length, 3), (1, 2)).reshape(-1, length, 3)
    wall, background = (median(runs[side.all(1), RADIUS]) for side in (is_wall, ~is_wall))
    ideal = np.where(is_wall[..., None], wall, background)
    spriteless = abs((runs - ideal) @ LUMA).max(1) < MOST_BLUR * (wall - background) @ LUMA
    runs = runs[spriteless].astype(np.float32)  # [run, x, channel]
    steps = runs - runs[:, RADIUS, None]  # from each run's middle to its neighbours
    errors = ideal[spriteless, RADIUS] - runs[:, RADIUS]
    colour_steps = np.vstack(list(np.moveaxis(steps, 2, 0) - steps @ LUMA))
    for_colour = _fit(colour_steps, (errors.T - errors @ LUMA).ravel(), colour_taps, COLOUR_RIDGE)
    return _fit(steps @ LUMA, errors @ LUMA, NO_TAPS, LUMA_RIDGE), for_colour


def _fit(steps: Pixels, errors: Pixels, prior: tuple[float, ...], ridge: float) -> Pixels:
    """Return the filter that gives a pixel's error from its neighbours. Its taps sum to 0, to spare plain areas."""
    ridge *= len(steps) + 1
    taps = np.linalg.solve(steps.T @ steps + ridge * np.eye(len(prior)), steps.T @ errors + ridge * np.array(prior))
    taps[RADIUS] -= taps.sum()
    return taps[None].astype(np.float32)


# Reading colours.


def _icon_ink(picture: Pixels, shown: Pixels) -> int:
    """Return the ink of the panel's fruit, or BEAR. It goes by hue, which best survives blur in so small a thing."""
    colour = _drawn_colour(picture[ICON], shown[BLACK])
    if colour is None or _drawn_colour(picture[FIRST_BEAR], shown[BLACK]) is not None:
        return BEAR
    chroma = (np.vstack([colour, shown[FRUITS]]) - shown[BLACK]) @ np.exp(2j * np.pi * np.arange(3) / 3)
    hues = chroma / (abs(chroma) + 1e-6)  # as complex numbers of length 1
    return int(FRUITS[abs(hues[1:] - hues[0]).argmin()])


def _drawn_colour(part: Pixels, black: Pixels) -> Pixels | None:
    """Return the colour of what is drawn on black, if anything is. Blur only dims, so the brightest pixels tell."""
    pixels = part.reshape(-1, 3)
    light = (pixels - black) @ LUMA
    return median(pixels[light > 0.75 * light.max()]) if np.count_nonzero(light > LIT) >= LEAST_PIXELS else None


def _is_crisp(part: Pixels, colour: Pixels) -> bool:
    """Tell whether a shape is unblurred. A blurred cherry would be learnt as pale as the red ghost."""
    return np.sum(abs(part - colour).max(2) < CRISP) >= CRISP_PIXELS


@cache
def _clear_of_walls(maze: int) -> tuple[Pixels, Pixels]:
    """Return the flat indices of the pixels that touch no wall: those of dots, and those that touch no dot either."""
    by_wall, by_dot = (cv2.dilate(mask.astype(np.uint8), np.ones((3, 3))) > 0 for mask in (walls()[maze], dot_places()))
    by_dot[BOTTOM:] = by_dot[:, :STRIPES] = True
    by_dot[PEN_INSIDE[1:]] = True  # ghosts wait there on one spot, and orange mixed with pink passes for red
    return np.flatnonzero(dot_places() & ~by_wall), np.flatnonzero(~by_dot & ~by_wall)
