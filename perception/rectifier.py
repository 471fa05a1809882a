"""Turns a grab of the screen, at any zoom and in any colours, into a frame as the game drew it, on any platform."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor
from typing import Any, ClassVar, NamedTuple

import cv2
import numpy as np

from ..game.platforms import PLATFORMS, part
from .pixels import Pixels

GAMES = tuple(name for name, platform in PLATFORMS.items() if platform.rectifier)

Rect = tuple[float, float, float, float]  # left, top, right, bottom: edges, not pixel centres
Learnt = dict[str, tuple[float, float, float]]  # each colour seen so far, by name, as the screen shows it in RGB

LEAST_CONTRAST = 25.0  # in brightness, between walls and corridors
FULL_FIT = 0.96  # the least fit of a maze in plain view; leaves room for a mouse pointer
SPRITE_SHARE = 0.06  # of the corridors, at most
COLOUR_TOLERANCE = 0.4  # of the distance between the walls' colour and the corridors'
EDGE_SAMPLES = 100  # for each of the walls' four sides
DARK_EDGE_SHARE = 0.2  # of those, which rounded corners and sprites may darken
INSET = 0.4  # game pixels by which a grab stays inside the picture, so as not to leave the screen
MAX_DEVIATION = 50  # the farthest that a colour is believed to lie from its prediction
LEARNING_RATE = 0.25  # how far one picture moves a colour that is known already
LEAST_PIXELS = 8  # from which a colour is learnt
LEARN_EVERY = 31  # frames; odd, so as not to keep step with the ghosts' flicker
MOST_CHANGED = 0.03  # the share of the probes that may change before the maze is matched again
NO_TAPS = (0.0,) * 9


class Region(NamedTuple):
    """A rectangle of the screen."""

    left: int
    top: int
    width: int
    height: int


class MazeFit(NamedTuple):
    maze: int
    fit: float  # the share of the maze that looks as it should
    wall: Pixels  # colours as they were seen
    background: Pixels


@dataclass(frozen=True, eq=False)
class Scenery:
    """What never moves in a game's picture, in its own pixels, and how well a picture agrees with that.

    A probe is a pixel that is well inside a wall or a corridor in every maze, and off the dots.
    """

    game: str  # the platform's name
    walls: Pixels  # [maze, y, x], over the whole frame
    dot_places: Pixels  # [y, x]: where a dot or a pill is drawn in some maze, unless it is eaten
    top: int  # the outer wall's edges; it spans the frame's width
    bottom: int
    view_top: int  # the rows that hold the maze, the score and the lives
    view_bottom: int
    margin: int  # columns on the left that emulators draw differently
    panels: tuple[Any, ...]  # slices of the frame that are mostly black
    probe_y: Pixels
    probe_x: Pixels
    probe_radius: tuple[float, float]  # how far across and down a probe's colour may be averaged, against scanlines
    gray: Callable[[Pixels], Pixels]  # an RGB image's brightness, by a measure in which all walls stand out

    @property
    def width(self) -> int:
        return self.walls.shape[2]

    @property
    def height(self) -> int:
        return self.walls.shape[1]

    @cached_property
    def is_wall(self) -> Pixels:
        """Whether each probe is on a wall, as `[maze, probe]`."""
        return self.walls[:, self.probe_y, self.probe_x]

    def place(self, box: Rect, x: Any, y: Any) -> tuple[Any, Any]:
        """Return where the game's coordinates lie in an image whose maze fills `box`."""
        left, top, right, bottom = box
        return left + x * (right - left) / self.width, top + (y - self.top) * (bottom - top) / (self.bottom - self.top)

    def region(self, box: Rect) -> Region:
        """Return the part of the screen to grab: the maze and its panels."""
        left, top = map(floor, self.place(box, INSET, self.view_top + INSET))
        right, bottom = map(ceil, self.place(box, self.width - INSET, self.view_bottom - INSET))
        return Region(left, top, right - left, bottom - top)

    def brightness(self, colours: Pixels) -> Pixels:
        """Return the brightness of RGB colours, which lie along the last axis."""
        return self.gray(colours.astype(np.float32).reshape(1, -1, 3)).reshape(colours.shape[:-1])

    def match(self, colours: Pixels, in_view: Pixels | slice = slice(None)) -> MazeFit:
        """Return the maze that best explains the RGB `colours` seen at the probes, whatever the palette."""
        colours = colours[in_view].astype(np.float32)
        is_wall = self.is_wall[:, in_view]
        light = self.brightness(colours)
        correlations = is_wall @ (light - light.mean()) / np.sqrt(is_wall.sum(1))
        maze = int(np.argmax(correlations))
        on_walls, off_walls = colours[is_wall[maze]], colours[~is_wall[maze]]
        wall, background = median(on_walls), median(off_walls)
        if self.brightness(wall) - self.brightness(background) < LEAST_CONTRAST:
            return MazeFit(maze, 0.0, wall, background)
        tolerance = COLOUR_TOLERANCE**2 * np.square(wall - background).sum()
        walls_seen = np.mean(np.square(on_walls - wall).sum(1) < tolerance)
        corridors_seen = np.mean(np.square(off_walls - background).sum(1) < tolerance)
        return MazeFit(maze, float(min(walls_seen, corridors_seen + SPRITE_SHARE)), wall, background)

    def probes_in(self, picture: Pixels) -> Pixels:
        """Return the colours at the probes of a picture in the game's own geometry."""
        return picture.reshape(-1, 3).take(self.probe_y * self.width + self.probe_x, 0)

    def edges_in_place(self, picture: Pixels, seen: MazeFit) -> float:
        """Return a fit that falls below `FULL_FIT` once the maze is a pixel out of place, which probes would miss."""
        light = self.brightness(picture.reshape(-1, 3).take(self._wall_edges[seen.maze], 0))
        bright = light > self.brightness(COLOUR_TOLERANCE * seen.wall + (1 - COLOUR_TOLERANCE) * seen.background)
        return min(float(bright.mean(1).min()) + DARK_EDGE_SHARE, 1.0)

    @cached_property
    def _wall_edges(self) -> Pixels:
        """Flat indices, `[maze, side, sample]`, of wall pixels with a corridor to the left, right, top and bottom."""
        inner = np.zeros_like(self.dot_places)
        inner[self.top + 2 : self.bottom - 2, self.margin + 1 : -1] = True
        steps = ((1, 1), (-1, 1), (1, 0), (-1, 0))  # each is a shift and its axis
        sides = [np.flatnonzero(inner & wall & ~np.roll(wall, *step)) for wall in self.walls for step in steps]
        samples = [side[np.linspace(0, len(side) - 1, EDGE_SAMPLES).astype(int)] for side in sides]
        return np.reshape(samples, (len(self.walls), 4, -1))


def median(colours: Pixels) -> Pixels:
    """Return the median along the first axis. It is several times quicker than `np.median` on so few."""
    return np.sort(colours, 0)[len(colours) // 2].astype(np.float32)


def distance(one: Pixels, other: Pixels) -> Pixels:
    """Return the distance between colours, which lie along the last axis."""
    return np.linalg.norm(one - other, axis=-1)


class Palette:
    """A game's colours on one screen. From those that the screen has shown, it predicts the others."""

    def __init__(self, colours: Mapping[str, tuple[int, int, int]], learnt: Learnt) -> None:
        self.learnt = dict(learnt)
        self._names = list(colours)
        self._true = np.array(list(colours.values()), np.uint8)  # as the pixel reader expects them
        self._words = np.pad(self._true, ((0, 0), (0, 1))).view(np.uint32).ravel()  # quicker to look up than triples
        # The prior on how a screen changes colours, `[channel, ink, ink]`, is a sum of the usual causes.
        true = self._true / 255
        offset = 0.1
        channel_mixing = 0.3 * true @ true.T
        similar_colours = 0.1 * np.exp(-np.square(true[:, None] - true).sum(2) / 0.15)
        noise = 0.003 * np.eye(len(true))
        gains = np.array([np.outer(channel, channel) for channel in true.T])
        self._covariances = offset + channel_mixing + similar_colours + noise + gains

    @cached_property
    def shown(self) -> Pixels:
        """Each ink's colour as this screen should show it, by Gaussian-process regression of the change."""
        known = [self._names.index(name) for name in self.learnt]
        change = np.reshape(list(self.learnt.values()), (-1, 3)) - self._true[known]
        expected = self._true.astype(np.float32)
        for channel, covariance in enumerate(self._covariances):
            weights = np.linalg.solve(covariance[np.ix_(known, known)], change[:, channel])
            expected[:, channel] += covariance[:, known] @ weights
        return expected.clip(0, 255)

    def learn(self, ink: int, seen: Pixels) -> None:
        """Move an ink's colour toward how it was just seen."""
        before = np.array(self.learnt.get(self._names[ink], seen), float)
        self.learnt[self._names[ink]] = tuple((before + LEARNING_RATE * (seen - before)).round(1).tolist())
        vars(self).pop("shown", None)  # so that it is worked out anew

    def learn_nearest(self, inks: Any, pixels: Pixels, distances: Pixels, glow: Pixels | int = 0) -> None:
        """Learn each of `inks` from the `pixels` that are nearest to it by `distances`, which are `[pixel, ink]`.

        A channel that is no brighter than `glow` may show the corridor, and so can only lower what was expected.
        """
        expected = self.shown
        for index, ink in enumerate(inks):
            own = pixels[(distances.argmin(1) == index) & (distances[:, index] < MAX_DEVIATION)]
            if len(own) >= LEAST_PIXELS:
                colour = median(own)
                self.learn(ink, np.where(colour > glow, colour, np.minimum(colour, expected[ink])))

    def paint(self, inks: Pixels) -> Pixels:
        """Return an RGB picture of some inks in their true colours."""
        return cv2.cvtColor(self._words.take(inks)[..., None].view(np.uint8), cv2.COLOR_RGBA2RGB)


class Rectifier(ABC):
    """One platform's rectifier. Grab `region` and pass it to `frame`; then `found` tells whether the game was there."""

    colours: ClassVar[Mapping[str, tuple[int, int, int]]]  # by name, in the order of their inks
    wall_inks: ClassVar[tuple[tuple[int, ...], ...]]  # that each maze's walls can have

    def __init__(self, box: Rect, palette: Learnt, colour_taps: tuple[float, ...], blends: bool) -> None:
        self.box = box
        self.region = self.scenery().region(box)
        # What is known of the screen, which grows as play shows more.
        self._palette = Palette(self.colours, palette)
        self.palette = self._palette.learnt
        self.colour_taps = colour_taps
        self.blends = blends
        self.found = False  # in the last grab. A window that is moved, resized, covered or closed is not found
        self.maze: int | None = None  # the last that was in plain view
        self._grab_shape: tuple[int, ...] = ()  # that `_resample` is ready for
        self._frames_in_maze = 0
        self._to_study: tuple[Pixels, MazeFit] | None = None
        self._matched: tuple[Pixels, MazeFit] | None = None  # the probes at the last match, and its result

    @staticmethod
    @abstractmethod
    def scenery() -> Scenery: ...

    @property
    def learnt(self) -> dict[str, Any]:
        """What is known of the screen, as a profile's fields."""
        return {"palette": dict(self.palette), "colour_taps": self.colour_taps, "blends": self.blends}

    def frame(self, grab: Pixels) -> Pixels:
        """Return the game's RGB frame from a BGRA grab of `region`, at any scale. It is black unless `found`."""
        self.study()
        scenery = self.scenery()
        picture = self._resample(grab)
        # To save time, a good match stands until more probes change than sprites can cover.
        probes = scenery.probes_in(picture)
        if not self._matched or np.count_nonzero(probes != self._matched[0]) > MOST_CHANGED * probes.size:
            self._matched = probes, scenery.match(probes)
        seen = self._matched[1]
        if seen.fit < FULL_FIT + MOST_CHANGED:
            self._matched = None
        self.found = min(seen.fit, scenery.edges_in_place(picture, seen)) >= FULL_FIT
        if not self.found:
            return np.zeros((scenery.height, scenery.width, 3), np.uint8)
        self._frames_in_maze += 1
        if seen.maze != self.maze:
            picture, seen = self.adapt(grab, seen.maze)
        elif self._frames_in_maze % LEARN_EVERY == 0:
            self._to_study = picture, seen
        return self._palette.paint(self._classify(picture, seen))

    def study(self) -> None:
        """Learn colours from the last frame, if that is due. Call it in spare time, or the next frame will have to."""
        if self._to_study:
            self._learn_colours(*self._to_study)
            self._to_study = None

    def adapt(self, grab: Pixels, maze: int) -> tuple[Pixels, MazeFit]:
        """Learn the screen's blur and colours from the first grab of a maze. Return its picture and fit."""
        self.maze = maze
        self._frames_in_maze = 0
        self._learn_blur(grab, maze)
        picture = self._resample(grab)
        seen = self.scenery().match(self.scenery().probes_in(picture))
        self._learn_colours(picture, seen)
        return picture, seen

    def warm_up(self) -> None:
        """Compile the kernels now, not in the middle of a game."""
        scenery = self.scenery()
        blank = np.zeros((scenery.view_bottom, scenery.width, 3), np.uint8)
        self._classify(blank, scenery.match(scenery.probes_in(blank)))

    def _box_in(self, grab: Pixels) -> Rect:
        """Return `box` in the grab's own pixels, of which a Retina screen has two to each of its own."""
        left, top, width, height = self.region
        scale = np.tile((grab.shape[1] / width, grab.shape[0] / height), 2)
        return tuple((np.array(self.box) - (left, top, left, top)) * scale)

    def _wall_ink(self, picture: Pixels, seen: MazeFit, shown: Pixels) -> int:
        """Return the walls' likeliest ink. It is white while they flash, which they do only once the dots are gone."""
        distances = distance(shown, seen.wall)
        own = min(self.wall_inks[seen.maze], key=lambda ink: distances[ink])
        white = list(self.colours).index("white")
        return white if distances[white] < distances[own] and not self._has_dots(picture, seen) else own

    @abstractmethod
    def _has_dots(self, picture: Pixels, seen: MazeFit) -> bool: ...

    @abstractmethod
    def _learn_blur(self, grab: Pixels, maze: int) -> None:
        """Work out from the walls how this screen blurs, for `_resample` to undo."""

    @abstractmethod
    def _resample(self, grab: Pixels) -> Pixels:
        """Return an RGB picture in the game's geometry, to the end of its view, but still in the screen's colours."""

    @abstractmethod
    def _learn_colours(self, picture: Pixels, seen: MazeFit) -> None:
        """Bring `palette` up to date."""

    @abstractmethod
    def _classify(self, picture: Pixels, seen: MazeFit) -> Pixels:
        """Return the ink of each pixel of the frame."""


def rectifier_of(game: str) -> type[Rectifier]:
    """Return the class for one of `GAMES`."""
    return part(PLATFORMS[game].rectifier)
