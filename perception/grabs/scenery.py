"""`Scenery`: what never moves in a game's picture, in its own pixels, and how well a picture agrees with it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[Any]
Rect = tuple[float, float, float, float]  # left, top, right, bottom: edges, not pixel centres


LEAST_CONTRAST = 25.0  # in brightness, between walls and corridors
WHOLE = 0.96  # the least fit of a maze in plain view; leaves room for a mouse pointer
SPRITE_SHARE = 0.06  # of the corridors, at most


class MazeFit(NamedTuple):
    maze: int
    fit: float  # the share of the maze that looks as it should
    wall: Pixels  # colours as they were seen
    background: Pixels


@dataclass(frozen=True, eq=False)
class Scenery:
    game: str  # the platform's name
    walls: Pixels  # [maze, y, x], over the whole frame
    dot_places: Pixels  # [y, x]: where a dot or a pill is drawn in some maze, unless it is eaten
    top: int  # the outer wall's edges; it spans the frame's width
    bottom: int
    view_top: int  # the rows that hold the maze, the score and the lives
    view_bottom: int
    margin: int  # columns on the left that emulators draw differently
    panels: tuple[Any, ...]  # slices of the frame that are mostly black
    probe_y: Pixels  # pixels that are well inside a wall or a corridor in every maze, and off the dots
    probe_x: Pixels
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

    def brightness(self, colours: Pixels) -> Pixels:
        """Of RGB colours along the last axis."""
        return self.gray(colours.astype(np.float32).reshape(1, -1, 3)).reshape(colours.shape[:-1])

    def match(self, colours: Pixels, in_view: Pixels | slice = slice(None)) -> MazeFit:
        """The maze that best explains the RGB `colours` seen at the probes, whatever the palette."""
        colours, is_wall = colours[in_view], self.is_wall[:, in_view]
        light = self.brightness(colours)
        maze = int(np.argmax(is_wall @ (light - light.mean()) / np.sqrt(is_wall.sum(1))))
        on_walls, off_walls = colours[is_wall[maze]], colours[~is_wall[maze]]
        wall, background = median(on_walls), median(off_walls)
        if self.brightness(wall) - self.brightness(background) < LEAST_CONTRAST:
            return MazeFit(maze, 0.0, wall, background)
        reach = 0.4**2 * np.square(wall - background).sum()
        walls_seen = np.mean(np.square(on_walls - wall).sum(1) < reach)
        corridors_seen = np.mean(np.square(off_walls - background).sum(1) < reach)
        return MazeFit(maze, float(min(walls_seen, corridors_seen + SPRITE_SHARE)), wall, background)

    def match_picture(self, picture: Pixels) -> MazeFit:
        """For a picture in the game's own geometry."""
        return self.match(self.probes_in(picture).astype(np.float32))

    def probes_in(self, picture: Pixels) -> Pixels:
        return picture.reshape(-1, 3).take(self.probe_y * self.width + self.probe_x, 0)

    def edges_in_place(self, picture: Pixels, seen: MazeFit) -> float:
        """Falls below `WHOLE` once the maze is a game pixel out of place, which the probes alone would miss."""
        light = self.brightness(picture.reshape(-1, 3).take(self._wall_edges[seen.maze], 0))
        bright = light > self.brightness(0.4 * seen.wall + 0.6 * seen.background)
        return min(float(bright.mean(1).min()) + 0.2, 1.0)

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
        samples = [side[np.linspace(0, len(side) - 1, 100).astype(int)] for side in sides]
        return np.reshape(samples, (len(self.walls), 4, -1))


def median(colours: Pixels) -> Pixels:
    """Along the first axis; several times quicker than `np.median` on so few."""
    return np.sort(colours, 0)[len(colours) // 2].astype(np.float32)
