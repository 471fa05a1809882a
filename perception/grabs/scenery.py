"""`Scenery`: what never moves in a game's picture, in its own pixels, and how well a picture agrees with it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[Any]
Rect = tuple[float, float, float, float]  # left, top, right, bottom: edges, not pixel centres

LEAST_CONTRAST = 25.0  # in brightness, between walls and corridors
FULL_FIT = 0.96  # the least fit of a maze in plain view; leaves room for a mouse pointer
SPRITE_SHARE = 0.06  # of the corridors, at most
COLOUR_TOLERANCE = 0.4  # of the distance between the walls' colour and the corridors'
EDGE_SAMPLES = 100  # for each of the walls' four sides
DARK_EDGE_SHARE = 0.2  # of those, which rounded corners and sprites may darken
INSET = 0.4  # game pixels by which a grab stays inside the picture, so as not to leave the screen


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
    """A probe is a pixel that is well inside a wall or a corridor in every maze, and off the dots."""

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
        """`[maze, probe]`."""
        return self.walls[:, self.probe_y, self.probe_x]

    def place(self, box: Rect, x: Any, y: Any) -> tuple[Any, Any]:
        """Where the game's coordinates lie in an image whose maze fills `box`."""
        left, top, right, bottom = box
        return left + x * (right - left) / self.width, top + (y - self.top) * (bottom - top) / (self.bottom - self.top)

    def region(self, box: Rect) -> Region:
        """What to grab: the maze and its panels."""
        left, top = map(floor, self.place(box, INSET, self.view_top + INSET))
        right, bottom = map(ceil, self.place(box, self.width - INSET, self.view_bottom - INSET))
        return Region(left, top, right - left, bottom - top)

    def brightness(self, colours: Pixels) -> Pixels:
        """The brightness of RGB colours, which lie along the last axis."""
        return self.gray(colours.astype(np.float32).reshape(1, -1, 3)).reshape(colours.shape[:-1])

    def match(self, colours: Pixels, in_view: Pixels | slice = slice(None)) -> MazeFit:
        """The maze that best explains the RGB `colours` seen at the probes, whatever the palette."""
        colours = colours[in_view]
        is_wall = self.is_wall[:, in_view]
        light = self.brightness(colours)
        correlations = is_wall @ (light - light.mean()) / np.sqrt(is_wall.sum(1))
        maze = int(np.argmax(correlations))
        on_walls = colours[is_wall[maze]]
        off_walls = colours[~is_wall[maze]]
        wall = median(on_walls)
        background = median(off_walls)
        if self.brightness(wall) - self.brightness(background) < LEAST_CONTRAST:
            return MazeFit(maze, 0.0, wall, background)
        tolerance = COLOUR_TOLERANCE**2 * np.square(wall - background).sum()
        walls_seen = np.mean(np.square(on_walls - wall).sum(1) < tolerance)
        corridors_seen = np.mean(np.square(off_walls - background).sum(1) < tolerance)
        return MazeFit(maze, float(min(walls_seen, corridors_seen + SPRITE_SHARE)), wall, background)

    def match_picture(self, picture: Pixels) -> MazeFit:
        """As `match`, for a picture in the game's own geometry."""
        return self.match(self.probes_in(picture).astype(np.float32))

    def probes_in(self, picture: Pixels) -> Pixels:
        return picture.reshape(-1, 3).take(self.probe_y * self.width + self.probe_x, 0)

    def edges_in_place(self, picture: Pixels, seen: MazeFit) -> float:
        """A fit that falls below `FULL_FIT` once the maze is a game pixel out of place, which probes would miss."""
        light = self.brightness(picture.reshape(-1, 3).take(self._wall_edges[seen.maze], 0))
        bright = light > self.brightness(COLOUR_TOLERANCE * seen.wall + (1 - COLOUR_TOLERANCE) * seen.background)
        return min(float(bright.mean(1).min()) + DARK_EDGE_SHARE, 1.0)

    @cached_property
    def _wall_edges(self) -> Pixels:
        """`[maze, side, sample]`: flat indices of wall pixels with a corridor on their left, right, top and bottom."""
        inner = np.zeros_like(self.dot_places)
        inner[self.top + 2 : self.bottom - 2, self.margin + 1 : -1] = True
        sides = [
            np.flatnonzero(inner & wall & ~np.roll(wall, step, axis))
            for wall in self.walls
            for axis in (1, 0)
            for step in (1, -1)
        ]
        samples = [side[np.linspace(0, len(side) - 1, EDGE_SAMPLES).astype(int)] for side in sides]
        return np.reshape(samples, (len(self.walls), 4, -1))


def median(colours: Pixels) -> Pixels:
    """The median along the first axis. It is several times quicker than `np.median` on so few."""
    return np.sort(colours, 0)[len(colours) // 2].astype(np.float32)
