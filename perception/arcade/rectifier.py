"""Turns grabs of the arcade's window into frames as the board drew them: undoes the scaling, and repaints."""

from functools import cache, reduce
from typing import NamedTuple

import cv2
import numpy as np

from ...game.arcade import MIDDLE, TILE, WALL
from ...support.kernel import kernel
from ...support.record import Array
from ..rectifier import LEAST_PIXELS, MAX_DEVIATION, Learnt, MazeFit, Palette, Pixels, Rect, Rectifier, Scenery, median
from .screen import (
    BLACK,
    BOTTOM,
    BROWN,
    COLOURS,
    HEIGHT,
    SCHEMES,
    SKY,
    TEAL,
    TOP,
    WHITE,
    WIDTH,
    YELLOW,
    colour_codes,
    dot_places,
    ink_table,
    pixels_of,
    walls,
)

# What never moves in the arcade's picture.

CORNER = 15  # columns at each end of the bottom panel, where neither lives nor fruit are drawn


def _brightest_channel(image: Pixels) -> Pixels:
    """The arcade's measure of brightness. Luma would lose its blue walls and their red edges."""
    return reduce(cv2.max, cv2.split(image)[:3])


@cache
def _scenery() -> Scenery:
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
        panels=(np.s_[: TOP - 1], np.s_[BOTTOM + 1 :, :CORNER], np.s_[BOTTOM + 1 :, -CORNER:]),
        probe_y=y[steady],
        probe_x=x[steady],
        probe_radius=(1.5, 1.5),  # the monitor stands on its side, so its scanlines may be imitated either way
        gray=_brightest_channel,
    )


# Measures imitated scanlines: a pattern of dark lines, whose period need not be that of the game's pixels.

SPECTRUM_SIZE = 1 << 15  # fine enough to carry the pattern on from the maze into the panels
LONGEST_PERIOD = 8  # lines, or two game pixels if that is more
HARMONICS = 4
LEAST_DEPTH = 0.02  # a weaker pattern does no harm
LEAST_EXPLAINED = 0.5  # the share of the variance that shows a pattern to be real
RIDGE = 1e-3  # aliasing makes some harmonics coincide


def _scanline_gains(strips: Pixels, plain: Pixels, zoom: float) -> Pixels:
    """Each line's brightness, with 1 for the brightest.

    `strips` is `[strip, line]`, and `plain` marks where a strip would be of one brightness but for scanlines.
    """
    shown = strips * plain
    levels = shown.sum(1, keepdims=True) / plain.sum(1, keepdims=True).clip(1)
    expected = (levels * plain).sum(0)
    known = expected > 0
    ripple = np.where(known, shown.sum(0) / expected.clip(1e-9) - 1, 0)
    if not known.any() or ripple[known].std() < LEAST_DEPTH:
        return np.ones(len(ripple))
    pattern = _periodic_part(ripple, known, max(LONGEST_PERIOD, 2 * zoom))
    if (ripple - pattern)[known].var() > (1 - LEAST_EXPLAINED) * ripple[known].var():
        return np.ones(len(ripple))
    return ((1 + pattern) / np.percentile(1 + pattern, 95)).clip(0)


def _periodic_part(values: Pixels, known: Pixels, longest_period: float) -> Pixels:
    """A Fourier series at the strongest frequency, fitted to the known values and evaluated everywhere."""
    frequencies = np.fft.rfftfreq(SPECTRUM_SIZE)
    power = abs(np.fft.rfft(values, SPECTRUM_SIZE)) * (frequencies >= 1 / longest_period)
    angles = 2 * np.pi * frequencies[power.argmax()] * np.outer(np.arange(len(values)), np.arange(1, HARMONICS + 1))
    basis = np.hstack([np.cos(angles), np.sin(angles)])
    terms = basis[known]
    normal = terms.T @ terms + RIDGE * len(terms) * np.eye(2 * HARMONICS)
    return basis @ np.linalg.solve(normal, terms.T @ values[known])


# Measures how a window scales the game's picture. Scalers treat rows and columns apart, so each axis has its own fit.
# A line is a row or a column of the screen. The functions work along the last axis of their arrays.

SOFTNESSES = np.array([0.02, 0.2, 0.35, 0.5, 0.65, 0.8, 1.0, 1.2, 1.45])
SHIFTS = np.linspace(-0.5, 0.5, 9)  # lines by which each end of the picture may miss its place in the box
OUTSIDE, INSIDE = 1.5, 0.5  # game pixels of a wall's edge that are fitted; further in, the wall has another colour
MAX_ERROR = 0.3  # of one sample, as a share of the walls' brightness, so that a sprite can't outweigh the rest
TIE_BREAK = 0.002  # of the mean error, in favour of sharp pictures that end on whole lines


class Scaling(NamedTuple):
    """How one axis of the game's picture falls on the screen's lines."""

    start: float  # the picture's edges, in lines
    end: float
    pixels: int  # the game's, between those
    softness: float  # game pixels over which one fades into the next: 0 for nearest-neighbour, and 1 for bilinear
    gains: Pixels  # each line's brightness, which scanlines bring below 1

    @property
    def zoom(self) -> float:
        return (self.end - self.start) / self.pixels

    @property
    def centres(self) -> Pixels:
        """The middle of each line, in game pixels."""
        return (np.arange(len(self.gains)) + 0.5 - self.start) / self.zoom

    def lines_at_pixels(self) -> Pixels:
        """For each game pixel, the brightest of the lines that show it."""
        distances = abs(self.centres - (np.arange(self.pixels)[:, None] + 0.5))
        return np.argmin(distances + (distances < 0.5) * -self.gains, 1)


def _fade(distance: Pixels, softness: float | Pixels) -> Pixels:
    """How much of what lies beyond an edge shows at a distance past that edge."""
    return (distance / softness + 0.5).clip(0, 1)


def _measure_scaling(grab: Pixels, box: Rect, maze: int) -> tuple[Scaling, Scaling]:
    """The scaling across and down, from the walls of a maze that fills `box`."""
    gray = _brightest_channel(grab)
    wall = walls()[maze]
    left, top = _scenery().place(box, 0, 0)
    right, bottom = _scenery().place(box, WIDTH, HEIGHT)
    across = Scaling(left, right, WIDTH, 0, np.ones(gray.shape[1]))
    down = Scaling(top, bottom, HEIGHT, 0, np.ones(gray.shape[0]))
    across = _with_scanlines(across, gray[down.lines_at_pixels()], wall)
    down = _with_scanlines(down, gray.T[across.lines_at_pixels()], wall.T)
    return _fit_edges(across, _evened(gray, across, down), wall), _fit_edges(
        down, _evened(gray.T, down, across), wall.T
    )


def _with_scanlines(scaling: Scaling, strips: Pixels, wall: Pixels) -> Scaling:
    """`strips` is `[game pixel on the other axis, line]`. Inside a straight wall, only scanlines vary the light."""
    inside = _eroded(wall, 1, MIDDLE)
    pixel_of_line = scaling.centres.astype(int).clip(0, scaling.pixels - 1)
    return scaling._replace(gains=_scanline_gains(strips, inside[:, pixel_of_line], scaling.zoom))


def _evened(gray: Pixels, scaling: Scaling, other: Scaling) -> Pixels:
    """`[game pixel on the other axis, line]`: the brightness without scanlines."""
    chosen = other.lines_at_pixels()
    return gray[chosen] / np.outer(other.gains[chosen], scaling.gains).clip(0.05)


def _fit_edges(scaling: Scaling, strips: Pixels, wall: Pixels) -> Scaling:
    """A grid search for the two ends and the softness that best explain how walls fade into corridors."""
    lines, edges, signs, seen = _edge_samples(scaling, strips, wall)
    starts = _candidates(scaling.start)[:, None, None, None]
    ends = _candidates(scaling.end)[:, None, None]
    softnesses = SOFTNESSES[:, None]
    distances = signs * ((lines + 0.5 - starts) * scaling.pixels / (ends - starts) - edges)
    expected = _fade(distances, softnesses)  # [start, end, softness, sample]
    # A wall's rim may be brighter or darker than its fill.
    levels = (expected * seen).sum(-1, keepdims=True) / (np.square(expected).sum(-1, keepdims=True) + 1e-9)
    errors = np.minimum(abs(levels.clip(0.7, 1.4) * expected - seen), MAX_ERROR).mean(-1, keepdims=True)
    errors += TIE_BREAK * (softnesses + (starts % 1 != 0) + (ends % 1 != 0))
    start, end, softness, _ = np.unravel_index(errors.argmin(), errors.shape)
    return scaling._replace(start=starts.flat[start], end=ends.flat[end], softness=SOFTNESSES[softness])


def _candidates(edge: float) -> Pixels:
    """Places near an edge, on a grid that includes the whole lines."""
    step = SHIFTS[1] - SHIFTS[0]
    return round(edge / step) * step + SHIFTS


def _edge_samples(scaling: Scaling, strips: Pixels, wall: Pixels) -> Pixels:
    """For each line near a straight edge: its index, the edge's place, its side, and its brightness from 0 to 1."""
    black = np.median(strips[~wall[:, scaling.centres.astype(int).clip(0, scaling.pixels - 1)]][::7])
    steps = np.diff(wall.astype(np.int8), axis=1, prepend=wall[:, :1])
    samples = []
    peaks = []
    for sign in (1, -1):  # the wall lies after the edge, or before it
        straight = _eroded(steps == sign, MIDDLE, 0)
        for edge in np.flatnonzero(straight.any(0)):
            distances = sign * (scaling.centres - edge)
            near = np.flatnonzero((distances > -OUTSIDE) & (distances < MIDDLE - 1) & (scaling.gains > 0.3))
            brightness = np.median(strips[np.ix_(straight[:, edge], near)], 0) - black
            peaks.append(brightness.max(initial=0))
            samples += [
                (line, edge, sign, value)
                for line, value in zip(near, brightness, strict=True)
                if distances[line] < INSIDE + 0.1
            ]
    return np.reshape(samples, (-1, 4)).T / np.array([1, 1, 1, max(np.median(peaks), 1)])[:, None]


def _eroded(mask: Pixels, rows: int, columns: int) -> Pixels:
    """Where the mask also holds for so many rows and columns each way."""
    kernel = np.ones((2 * rows + 1, 2 * columns + 1), np.uint8)
    return cv2.erode(mask.astype(np.uint8, order="C"), kernel, borderValue=(0,)) > 0


# Recovers the game's pixels from a scaled, smoothed and scanlined picture, by a Wiener filter on each axis.
# Plain sampling can't: unless the zoom is a whole odd number, smoothing leaves many pixels with no line of their own.

LINES_A_PIXEL = 2  # that are used; more would cost time at a high zoom, and add little
TAPS = 10
FRACTION_BITS = 6  # of a weight; a sum can then reach twice full brightness
NOISE = 0.003  # its variance, as a share of the picture's
MISPLACEMENT = 0.1  # lines by which the measured scaling may be off
CHANNELS = 4  # of a grab: blue, green, red and a spare


class Taps(NamedTuple):
    """`[game pixel, tap]`: a pixel is a weighted sum of the screen's lines, with weights in fixed point."""

    lines: Pixels
    weights: Pixels


class Descaler:
    def __init__(self, across: Scaling, down: Scaling) -> None:
        self.shape = (len(down.gains), len(across.gains), CHANNELS)  # of the grabs that it takes
        self._across = _inverse(across)
        self._down = _inverse(down)

    def descale(self, grab: Pixels) -> Pixels:
        """The game's picture in RGB, from a BGRA grab."""
        picture = _filtered(_filtered(grab, self._down), self._across)
        return cv2.cvtColor(cv2.convertScaleAbs(cv2.max(picture, (0,) * CHANNELS)), cv2.COLOR_BGRA2RGB)


def _inverse(scaling: Scaling) -> Taps:
    """For each game pixel, the sum of nearby lines that estimates it with the least squared error."""
    lines = _best_lines(scaling)
    centres = scaling.centres[lines]
    mixing = _mixing(scaling, centres) * scaling.gains[lines, None]
    # A line that lies on a sharp edge could belong to either side, so it is trusted less.
    slack = MISPLACEMENT / scaling.zoom
    uncertainty = np.square(_mixing(scaling, centres + slack) - _mixing(scaling, centres - slack)).sum(1) / 8
    covariance = mixing @ mixing.T + np.diag(NOISE + uncertainty)

    pixels = np.arange(scaling.pixels)[:, None]
    near = np.argsort(abs(centres - (pixels + 0.5)), 1)[:, :TAPS]
    weights = np.linalg.solve(covariance[near[:, :, None], near[:, None]], mixing[near, pixels, None])[..., 0]
    weights /= (weights * scaling.gains[lines[near]]).sum(1, keepdims=True).clip(0.2)  # plain areas keep their colour
    # Rounding the running total keeps the sum of the weights.
    totals = (weights.cumsum(1) * (1 << FRACTION_BITS)).round()
    return Taps(lines[near], np.diff(totals, prepend=0).astype(np.int16))


def _best_lines(scaling: Scaling) -> Pixels:
    """The brightest and most central lines of each game pixel."""
    distances = abs(scaling.centres - (np.arange(scaling.pixels)[:, None] + 0.5))
    merit = np.where(distances <= 0.5, scaling.gains * (1 - distances), -distances)
    lines = np.unique(np.argsort(-merit, 1)[:, :LINES_A_PIXEL])
    return lines[(scaling.centres[lines] > 0) & (scaling.centres[lines] < scaling.pixels)]  # not the window's border


def _mixing(scaling: Scaling, centres: Pixels) -> Pixels:
    """`[line, game pixel]`: how much of each pixel a line shows. Scalers repeat the outermost pixels."""
    edges = np.r_[-np.inf, 1 : scaling.pixels, np.inf]
    return -np.diff(_fade(centres[:, None] - edges, scaling.softness), axis=1)


def _filtered(picture: Pixels, taps: Taps) -> Pixels:
    """A new picture, each of whose rows is a weighted sum of this one's, and which lies on its side."""
    rows = np.require(picture, requirements=["C", "W"]).reshape(len(picture), -1)
    sums = np.empty((len(taps.lines), rows.shape[1]), np.int16)
    _sum_rows(sums, rows, taps.lines, taps.weights)
    return cv2.transpose(sums.reshape(len(sums), -1, CHANNELS))


@kernel
def _sum_rows(sums: Array, rows: Array, lines: Array, weights: Array) -> None:
    """In 16-bit fixed point, so that the processor does many pixels at once."""
    for y in range(len(sums)):
        total = sums[y]
        total[:] = 1 << (FRACTION_BITS - 1)  # rounds to the nearest
        for tap in range(lines.shape[1]):
            weight = weights[y, tap]
            row = rows[lines[y, tap]]
            for x in range(len(total) if weight else 0):
                total[x] += weight * row[x]
        for x in range(len(total)):
            total[x] >>= FRACTION_BITS


# The arcade's part in turning grabs of the screen into frames as the board drew them.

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
    scenery = staticmethod(_scenery)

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
        self._descaler = Descaler(*_measure_scaling(grab, self._box_in(grab), maze))

    def _resample(self, grab: Pixels) -> Pixels:
        if self.maze is None or not self._descaler or self._descaler.shape != grab.shape:
            shrunk = cv2.cvtColor(cv2.resize(grab, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA), cv2.COLOR_BGRA2RGB)
            seen = _scenery().match_picture(shrunk)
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

        flat = _brightest_channel(cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, np.ones((2, 2)))) < FLAT
        bright = _brightest_channel(picture) > seen.wall.max() / 2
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
