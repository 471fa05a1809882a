"""`Rectifier`: turns grabs of the screen into frames as the game drew them. Each platform has a subclass."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np

from ...game.platforms import PLATFORMS, part
from .palette import Learnt, Palette
from .scenery import FULL_FIT, MazeFit, Pixels, Rect, Scenery

LEARN_EVERY = 31  # frames; odd, so as not to keep step with the ghosts' flicker
MOST_CHANGED = 0.03  # the share of the probes that may change before the maze is matched again
NO_TAPS = (0.0,) * 9

GAMES = tuple(name for name, platform in PLATFORMS.items() if platform.rectifier)


class Rectifier(ABC):
    """Grab `region` and pass it to `frame`. Then `found` says whether the game was still there."""

    colours: ClassVar[Palette]

    def __init__(self, box: Rect, palette: Learnt, colour_taps: tuple[float, ...], blends: bool) -> None:
        self.box = box
        self.region = self.scenery().region(box)
        # What is known of the screen, which grows as play shows more.
        self.palette = dict(palette)
        self.colour_taps = colour_taps
        self.blends = blends
        self.fit = 0.0  # the share of the last grab's maze that looked as it should
        self.maze: int | None = None  # the last that was in plain view
        self._frames_in_maze = 0
        self._to_study: tuple[Pixels, MazeFit] | None = None
        self._matched: tuple[Pixels, MazeFit] | None = None  # the probes at the last match, and its result

    @staticmethod
    @abstractmethod
    def scenery() -> Scenery: ...

    @property
    def found(self) -> bool:
        """False when the window has been moved, resized, covered or closed, or shows no maze."""
        return self.fit >= FULL_FIT

    @property
    def learnt(self) -> dict[str, Any]:
        """What is known of the screen, as a profile's fields."""
        return {"palette": self.palette, "colour_taps": self.colour_taps, "blends": self.blends}

    def frame(self, grab: Pixels) -> Pixels:
        """The game's RGB frame from a BGRA grab of `region`, at any grab scale. Black unless `found`."""
        self.study()
        scenery = self.scenery()
        picture = self._resample(grab)
        seen = self._match(picture)
        self.fit = min(seen.fit, scenery.edges_in_place(picture, seen))
        if not self.found:
            return np.zeros((scenery.height, scenery.width, 3), np.uint8)
        self._frames_in_maze += 1
        if seen.maze != self.maze:
            picture, seen = self.adapt(grab, seen.maze)
        elif self._frames_in_maze % LEARN_EVERY == 0:
            self._to_study = picture, seen
        return self.colours.paint(self._classify(picture, seen))

    def study(self) -> None:
        """Learn colours from the last frame, if that is due. Call it in spare time, or the next frame will have to."""
        if self._to_study:
            self._learn_colours(*self._to_study)
            self._to_study = None

    def adapt(self, grab: Pixels, maze: int) -> tuple[Pixels, MazeFit]:
        """Learn the screen's blur and colours from the first grab of a maze. Returns its picture and fit."""
        self.maze = maze
        self._frames_in_maze = 0
        self._learn_blur(grab, maze)
        picture = self._resample(grab)
        seen = self.scenery().match_picture(picture)
        self._learn_colours(picture, seen)
        return picture, seen

    def warm_up(self) -> None:
        """Compile the kernels now, not in the middle of a game."""
        scenery = self.scenery()
        blank = np.zeros((scenery.view_bottom, scenery.width, 3), np.uint8)
        self._classify(blank, scenery.match_picture(blank))

    def _box_in(self, grab: Pixels) -> Rect:
        """`box` in the grab's own pixels, of which a Retina screen has two to each of its own."""
        left, top, width, height = self.region
        scale = np.tile((grab.shape[1] / width, grab.shape[0] / height), 2)
        return tuple((np.array(self.box) - (left, top, left, top)) * scale)

    def _match(self, picture: Pixels) -> MazeFit:
        """Which maze it shows. To save time, a good match stands until more probes change than sprites can cover."""
        probes = self.scenery().probes_in(picture)
        if not self._matched or np.count_nonzero(probes != self._matched[0]) > MOST_CHANGED * probes.size:
            self._matched = probes, self.scenery().match_picture(picture)
        seen = self._matched[1]
        if seen.fit < FULL_FIT + MOST_CHANGED:
            self._matched = None
        return seen

    @abstractmethod
    def _learn_blur(self, grab: Pixels, maze: int) -> None:
        """Work out from the walls how this screen blurs, for `_resample` to undo."""

    @abstractmethod
    def _resample(self, grab: Pixels) -> Pixels:
        """An RGB picture in the game's geometry, down to the end of its view, but still in the screen's colours."""

    @abstractmethod
    def _learn_colours(self, picture: Pixels, seen: MazeFit) -> None:
        """Bring `palette` up to date."""

    @abstractmethod
    def _classify(self, picture: Pixels, seen: MazeFit) -> Pixels:
        """For each pixel of the frame, an index into `colours`."""


def rectifier_of(game: str) -> type[Rectifier]:
    """The class for one of `GAMES`."""
    return part(PLATFORMS[game].rectifier)
