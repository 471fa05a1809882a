"""Turns grabs of the arcade's window into frames as the board drew them: undoes the scaling, and repaints."""

from functools import cache, reduce
from typing import NamedTuple

import cv2
import numpy as np

from ...game.arcade import MIDDLE, TILE, WALL
from ...game.world import MAZE_COUNT
from ...support.kernel import kernel
from ...support.record import Array
from ..pixels import Pixels
from ..rectifier import LEAST_PIXELS, MAX_DEVIATION, Learnt, MazeFit, Rect, Rectifier, Scenery, distance, median
from . import screen
from .screen import BLACK, BOTTOM, BROWN, COLOURS, HEIGHT, SCHEMES, SKY, TEAL, TOP, WIDTH, YELLOW, walls

# No actor has the other inks, and a dimmed or blurred one could pass for them: orange for brown, cyan for teal.
SPRITE_INKS = tuple(ink for ink in range(BLACK + 1, len(COLOURS)) if ink not in (BROWN, SKY, TEAL))
CORNER = 15  # columns at each end of the bottom panel, where neither lives nor fruit are drawn
FIRST_SPARE_LIFE = np.s_[BOTTOM:, 16:32]
ROUGH_FIT = 0.7  # of a maze in a plainly shrunk grab, at which its scaling is worth measuring
MAX_DRIFT = 4  # of a learnt colour, before the table of inks is made anew
FLAT = 20  # the most that a pixel in a plain area differs from its neighbours
LEAST_DOT_PIXELS = 80  # that show a level to be still in play
MOST_BLUE_IN_YELLOW = 0.6  # as a share of its red and its green


def _brightest_channel(image: Pixels) -> Pixels:
    """Return the arcade's measure of brightness. Luma would lose its blue walls and their red edges."""
    return reduce(cv2.max, cv2.split(image)[:3])


@cache
def _scenery() -> Scenery:
    """Return the arcade's scenery. The corners of tiles are probed, except at the rim of some maze's wall."""
    y, x = np.mgrid[TOP + TILE : BOTTOM : TILE, TILE:WIDTH:TILE].reshape(2, -1)
    around = np.array([walls()[:, y + down, x + across] for down in (-2, 1) for across in (-2, 1)])
    steady = (around == around[0]).all((0, 1))
    return Scenery(
        "arcade",
        walls(),
        np.logical_or.reduce(screen.dot_places()),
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


class ArcadeRectifier(Rectifier):
    """The arcade's rectifier. Its monitor takes RGB, so colours don't bleed, and a descaled pixel tells its own ink."""

    colours = COLOURS
    wall_inks = tuple(tuple(each.wall for each in SCHEMES if each.maze == maze) for maze in range(MAZE_COUNT))
    scenery = staticmethod(_scenery)

    def __init__(self, box: Rect, palette: Learnt, colour_taps: tuple[float, ...], blends: bool) -> None:
        super().__init__(box, palette, colour_taps, blends)
        self._shown = self._palette.shown  # as `_ink_table` has them
        self._ink_table = screen.ink_table(self._shown, SPRITE_INKS)

    def warm_up(self) -> None:
        super().warm_up()
        _descale(np.zeros((2, 2, CHANNELS), np.uint8), [_inverse(Scaling(0, 2, 2, 1, np.ones(2)))] * 2)

    def _learn_blur(self, grab: Pixels, maze: int) -> None:
        self._grab_shape = grab.shape
        self._taps = [_inverse(scaling) for scaling in _measure_scaling(grab, self._box_in(grab), maze)]

    def _resample(self, grab: Pixels) -> Pixels:
        if self.maze is None or self._grab_shape != grab.shape:
            shrunk = cv2.cvtColor(cv2.resize(grab, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA), cv2.COLOR_BGRA2RGB)
            seen = _scenery().match(_scenery().probes_in(shrunk))
            if seen.fit < ROUGH_FIT:
                return shrunk
            self._learn_blur(grab, seen.maze)
        return _descale(grab, self._taps)

    def _learn_colours(self, picture: Pixels, seen: MazeFit) -> None:
        palette = self._palette
        palette.learn(BLACK, seen.background)
        wall = self._wall_ink(picture, seen, palette.shown)
        if distance(palette.shown[wall], seen.wall) < 2 * MAX_DEVIATION and self._has_dots(picture, seen):
            palette.learn(wall, seen.wall)
        flat = _brightest_channel(cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, np.ones((2, 2)))) < FLAT
        solid = flat & (_brightest_channel(picture) > seen.wall.max() / 2)
        # A pale yellow would pass for orange, so it is learnt from a spare life, which is known by its place.
        if len(icon := picture[FIRST_SPARE_LIFE][solid[FIRST_SPARE_LIFE]]) >= LEAST_PIXELS:
            red, green, blue = colour = median(icon)
            if blue < MOST_BLUE_IN_YELLOW * min(red, green):  # or else it is the word CREDIT
                palette.learn(YELLOW, colour)
        pixels = picture[solid & ~walls()[seen.maze]]
        palette.learn_nearest(SPRITE_INKS, pixels, distance(pixels[:, None], palette.shown.take(SPRITE_INKS, 0)))
        if abs(palette.shown - self._shown).max() > MAX_DRIFT:
            self._shown = palette.shown
            self._ink_table = screen.ink_table(self._shown, SPRITE_INKS)

    def _has_dots(self, picture: Pixels, seen: MazeFit) -> bool:
        return int(np.sum(picture[screen.dot_places()[seen.maze]].max(1) > seen.wall.max() / 2)) >= LEAST_DOT_PIXELS

    def _classify(self, picture: Pixels, seen: MazeFit) -> Pixels:
        inks = self._ink_table.take(cv2.cvtColor(picture, cv2.COLOR_RGB2BGR555).view("<u2")[..., 0])
        inks.put(_fill_pixels(seen.maze), self._wall_ink(picture, seen, self._shown))  # no tint can then change it
        return inks


@cache
def _fill_pixels(maze: int) -> Pixels:
    """Return the flat indices of the walls, less their rims and the pen's gate."""
    return np.flatnonzero(_eroded(walls()[maze] & screen.pixels_of(WALL)[maze], 1, 1))


def _eroded(mask: Pixels, rows: int, columns: int) -> Pixels:
    """Return where a mask also holds for the given rows and columns each way."""
    window = np.ones((2 * rows + 1, 2 * columns + 1), np.uint8)
    return cv2.erode(mask.astype(np.uint8, order="C"), window, borderValue=(0,)) > 0


# Measures how a window scales the game's picture. Scalers treat rows and columns apart, so each axis has its own fit.
# A line is a row or a column of the screen. Strips are brightnesses, as `[game pixel on the other axis, line]`.

SPECTRUM_SIZE = 1 << 15  # fine enough to carry the scanlines' pattern on from the maze into the panels
LONGEST_PERIOD = 8  # of that pattern, in lines, or two game pixels if that is more
HARMONICS = 4
LEAST_DEPTH = 0.02  # a weaker pattern does no harm
LEAST_EXPLAINED = 0.5  # the share of the variance that shows a pattern to be real
RIDGE = 1e-3  # aliasing makes some harmonics coincide
SOFTNESSES = np.array([0.02, 0.2, 0.35, 0.5, 0.65, 0.8, 1.0, 1.2, 1.45])
SHIFT = 1 / 8  # lines; each end of the picture may miss its place in the box by up to four of these
OUTSIDE, INSIDE = 1.5, 0.6  # game pixels of a wall's edge that are fitted; further in, the wall has another colour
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

    def distances(self) -> Pixels:
        """Return the game pixels from each one's middle to each line's, as `[game pixel, line]`."""
        return abs(self.centres - (np.arange(self.pixels)[:, None] + 0.5))

    def lines_at_pixels(self) -> Pixels:
        """Return, for each game pixel, the brightest of the lines that show it."""
        distances = self.distances()
        return np.argmin(distances + (distances < 0.5) * -self.gains, 1)

    def pixels_at_lines(self) -> Pixels:
        return self.centres.astype(int).clip(0, self.pixels - 1)


def _measure_scaling(grab: Pixels, box: Rect, maze: int) -> tuple[Scaling, Scaling]:
    """Return the scaling down and across, from the walls of a maze that fills `box`."""
    gray = _brightest_channel(grab)
    wall = walls()[maze]
    left, top = _scenery().place(box, 0, 0)
    right, bottom = _scenery().place(box, WIDTH, HEIGHT)
    across = Scaling(left, right, WIDTH, 0, np.ones(gray.shape[1]))
    down = Scaling(top, bottom, HEIGHT, 0, np.ones(gray.shape[0]))
    across = _fit_scanlines(across, gray[down.lines_at_pixels()], wall)
    down = _fit_scanlines(down, gray.T[across.lines_at_pixels()], wall.T)
    return _fit_edges(down, across, gray.T, wall.T), _fit_edges(across, down, gray, wall)


def _fit_scanlines(scaling: Scaling, strips: Pixels, wall: Pixels) -> Scaling:
    """Return a scaling with the gains of imitated scanlines, whose period need not be that of the game's pixels."""
    plain = _eroded(wall, 1, MIDDLE)[:, scaling.pixels_at_lines()]  # inside a straight wall, only they vary the light
    shown = strips * plain
    levels = shown.sum(1, keepdims=True) / plain.sum(1, keepdims=True).clip(1)
    expected = (levels * plain).sum(0)
    known = expected > 0
    ripple = np.where(known, shown.sum(0) / expected.clip(1e-9) - 1, 0)
    if not known.any() or ripple[known].std() < LEAST_DEPTH:
        return scaling

    # Fit a Fourier series at the strongest frequency to the known lines, and evaluate it at all.
    frequencies = np.fft.rfftfreq(SPECTRUM_SIZE)
    power = abs(np.fft.rfft(ripple, SPECTRUM_SIZE)) * (frequencies >= 1 / max(LONGEST_PERIOD, 2 * scaling.zoom))
    angles = 2 * np.pi * frequencies[power.argmax()] * np.outer(np.arange(len(ripple)), np.arange(1, HARMONICS + 1))
    basis = np.hstack([np.cos(angles), np.sin(angles)])
    terms = basis[known]
    normal = terms.T @ terms + RIDGE * len(terms) * np.eye(2 * HARMONICS)
    pattern = basis @ np.linalg.solve(normal, terms.T @ ripple[known])
    if (ripple - pattern)[known].var() > (1 - LEAST_EXPLAINED) * ripple[known].var():
        return scaling
    return scaling._replace(gains=((1 + pattern) / np.percentile(1 + pattern, 95)).clip(0))


def _fit_edges(scaling: Scaling, other: Scaling, gray: Pixels, wall: Pixels) -> Scaling:
    """Return a scaling with the ends and softness that best explain how walls fade into corridors, by a grid search."""
    chosen = other.lines_at_pixels()
    strips = gray[chosen] / np.outer(other.gains[chosen], scaling.gains).clip(0.05)  # without the scanlines
    lines, edges, signs, seen = _edge_samples(scaling, strips, wall)
    starts, ends = (SHIFT * (round(edge / SHIFT) + np.arange(-4, 5)) for edge in (scaling.start, scaling.end))
    starts, ends, softnesses = (grid[..., None] for grid in np.ix_(starts, ends, SOFTNESSES))
    distances = signs * ((lines + 0.5 - starts) * scaling.pixels / (ends - starts) - edges)
    expected = _fade(distances, softnesses)  # [start, end, softness, sample]
    # A wall's rim may be brighter or darker than its fill.
    levels = (expected * seen).sum(-1, keepdims=True) / (np.square(expected).sum(-1, keepdims=True) + 1e-9)
    errors = np.minimum(abs(levels.clip(0.7, 1.4) * expected - seen), MAX_ERROR).mean(-1, keepdims=True)
    errors += TIE_BREAK * (softnesses + (starts % 1 != 0) + (ends % 1 != 0))
    start, end, softness, _ = np.unravel_index(errors.argmin(), errors.shape)
    return scaling._replace(start=starts.flat[start], end=ends.flat[end], softness=SOFTNESSES[softness])


def _edge_samples(scaling: Scaling, strips: Pixels, wall: Pixels) -> Pixels:
    """Return, for each line near a straight edge: its index, the edge's place and side, and its brightness up to 1."""
    black = np.median(strips[~wall[:, scaling.pixels_at_lines()]][::7])
    steps = np.diff(wall.astype(np.int8), axis=1, prepend=wall[:, :1])
    samples = []
    peaks = []
    for sign in (1, -1):  # the wall lies after the edge, or before it
        straight = _eroded(steps == sign, MIDDLE, 0)
        for edge in np.flatnonzero(straight.any(0)):
            distances = sign * (scaling.centres - edge)
            near = np.flatnonzero((distances > -OUTSIDE) & (distances < MIDDLE - 1) & (scaling.gains > 0.3))
            light = np.median(strips[np.ix_(straight[:, edge], near)], 0) - black
            peaks.append(light.max(initial=0))
            samples += [(line, edge, sign, light[index]) for index, line in enumerate(near) if distances[line] < INSIDE]
    return np.reshape(samples, (-1, 4)).T / np.array([1, 1, 1, max(np.median(peaks), 1)])[:, None]


def _fade(past: Pixels, softness: float | Pixels) -> Pixels:
    """Return how much of what lies beyond an edge shows at some distances past that edge."""
    return (past / softness + 0.5).clip(0, 1)


# Recovers the game's pixels from a scaled, smoothed and scanlined picture, by a Wiener filter on each axis.
# Plain sampling can't: unless the zoom is a whole odd number, smoothing leaves many pixels with no line of their own.

LINES_A_PIXEL = 2  # that are used; more would cost time at a high zoom, and add little
TAPS = 10
FRACTION_BITS = 6  # of a weight; a sum can then reach twice full brightness
NOISE = 0.003  # its variance, as a share of the picture's
MISPLACEMENT = 0.1  # lines by which the measured scaling may be off
CHANNELS = 4  # of a grab: blue, green, red and a spare


def _inverse(scaling: Scaling) -> tuple[Pixels, Pixels]:
    """Return the lines and weights, `[game pixel, tap]`, whose sum estimates each pixel by least squares."""
    distances = scaling.distances()
    merit = np.where(distances <= 0.5, scaling.gains * (1 - distances), -distances)  # for being bright and central
    lines = np.unique(np.argsort(-merit, 1)[:, :LINES_A_PIXEL])
    lines = lines[(scaling.centres[lines] > 0) & (scaling.centres[lines] < scaling.pixels)]  # not the window's border

    def shares(shift: float) -> Pixels:
        """Return how much of each game pixel each line shows. Scalers repeat the outermost pixels."""
        edges = np.r_[-np.inf, 1 : scaling.pixels, np.inf]
        return -np.diff(_fade((scaling.centres[lines] + shift / scaling.zoom)[:, None] - edges, scaling.softness))

    mixing = shares(0) * scaling.gains[lines, None]
    # A line that lies on a sharp edge could belong to either side, so it is trusted less.
    uncertainty = np.square(shares(MISPLACEMENT) - shares(-MISPLACEMENT)).sum(1) / 8
    covariance = mixing @ mixing.T + np.diag(NOISE + uncertainty)
    near = np.argsort(distances[:, lines], 1)[:, :TAPS]
    wanted = mixing[near, np.arange(scaling.pixels)[:, None], None]
    weights = np.linalg.solve(covariance[near[:, :, None], near[:, None]], wanted)[..., 0]
    weights /= (weights * scaling.gains[lines[near]]).sum(1, keepdims=True).clip(0.2)  # plain areas keep their colour
    totals = (weights.cumsum(1) * (1 << FRACTION_BITS)).round()  # rounding the running total keeps the weights' sum
    return lines[near], np.diff(totals, prepend=0).astype(np.int16)


def _descale(picture: Pixels, taps: list[tuple[Pixels, Pixels]]) -> Pixels:
    """Return the game's picture in RGB from a BGRA grab. Each pass filters the rows, and transposes the result."""
    for lines, weights in taps:
        rows = np.require(picture, requirements=["C", "W"]).reshape(len(picture), -1)
        sums = np.empty((len(lines), rows.shape[1]), np.int16)
        _sum_rows(sums, rows, lines, weights)
        picture = cv2.transpose(sums.reshape(len(sums), -1, CHANNELS))
    return cv2.cvtColor(cv2.convertScaleAbs(cv2.max(picture, (0,) * CHANNELS)), cv2.COLOR_BGRA2RGB)


@kernel
def _sum_rows(sums: Array, rows: Array, lines: Array, weights: Array) -> None:
    """Write weighted sums of the rows in 16-bit fixed point, so that the processor does many pixels at once."""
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
