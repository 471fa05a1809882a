"""`Rectifier`: turns grabs of the screen into frames as the game drew them. Each platform has its own kind."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np

from ...game.platforms import PLATFORMS, part
from .palette import Learnt, Palette
from .sampler import Sampler, region_of
from .scenery import WHOLE, MazeFit, Pixels, Rect, Scenery

LESSON_EVERY = 31  # frames; odd, so as not to keep step with the ghosts' flicker
MOST_CHANGED = 0.03  # of the probes
NO_TAPS = (0.0,) * 9

GAMES = tuple(name for name, platform in PLATFORMS.items() if platform.rectifier)


class Rectifier(ABC):
    """Grab `region` and pass it to `frame`. Then `found` says whether the game was still there."""

    colours: ClassVar[Palette]

    def __init__(self, box: Rect, palette: Learnt, colour_taps: tuple[float, ...], blends: bool) -> None:
        self.box, self.region = box, region_of(self.scenery(), box)
        # What is known of the screen, which grows as play shows more.
        self.palette, self.colour_taps, self.blends = dict(palette), colour_taps, blends
        self.fit = 0.0  # the share of the last grab's maze that looked as it should
        self.maze: int | None = None
        self._sampler: Sampler | None = None
        self._frames = 0
        self._lesson: tuple[Pixels, MazeFit] | None = None
        self._matched: tuple[Pixels, MazeFit] | None = None  # the probes at the last match, and its result

    @staticmethod
    @abstractmethod
    def scenery() -> Scenery: ...

    @property
    def found(self) -> bool:
        """False when the window has been moved, resized, covered or closed, or shows no maze."""
        return self.fit >= WHOLE

    @property
    def learnt(self) -> dict[str, Any]:
        """As a profile's fields."""
        return {"palette": self.palette, "colour_taps": self.colour_taps, "blends": self.blends}

    def frame(self, grab: Pixels) -> Pixels:
        """The game's RGB frame from a BGRA grab of `region`, at any grab scale. Black unless `found`."""
        self.study()
        scenery, sampled = self.scenery(), self._sample(grab)
        picture = self._sharpen(sampled)
        seen = self._match(picture)
        self.fit = min(seen.fit, scenery.edges_in_place(picture, seen))
        if not self.found:
            return np.zeros((scenery.height, scenery.width, 3), np.uint8)
        self._frames += 1
        if seen.maze != self.maze:
            picture, seen = self.meet(sampled, seen.maze)
        elif self._frames % LESSON_EVERY == 0:
            self._lesson = picture, seen
        return self.colours.paint(self._repaint(picture, seen))

    def study(self) -> None:
        """Learn from the last frame, if that is due. Call it in spare time, or the next frame will have to."""
        if self._lesson:
            self._learn(*self._lesson)
            self._lesson = None

    def meet(self, sampled: Pixels, maze: int) -> tuple[Pixels, MazeFit]:
        """Learn from the first sampled picture of a maze. Returns it sharpened, with its fit."""
        self.maze, self._frames = maze, 0
        self._focus(sampled, maze)
        picture = self._sharpen(sampled)
        seen = self.scenery().match_picture(picture)
        self._learn(picture, seen)
        return picture, seen

    def warm_up(self) -> None:
        """Compile now, not in the middle of a game."""
        scenery = self.scenery()
        blank = np.zeros((scenery.view_bottom, scenery.width, 3), np.uint8)
        self._repaint(blank, scenery.match_picture(blank))

    def _match(self, picture: Pixels) -> MazeFit:
        """A match stands while its probes stay as they were, but for the few that sprites cover."""
        probes = self.scenery().probes_in(picture)
        if not self._matched or np.count_nonzero(probes != self._matched[0]) > MOST_CHANGED * probes.size:
            self._matched = probes, self.scenery().match_picture(picture)
        seen = self._matched[1]
        self._matched = self._matched if seen.fit >= WHOLE + MOST_CHANGED else None
        return seen

    def _sample(self, grab: Pixels) -> Pixels:
        if self.maze is None or not self._sampler or self._sampler.shape != grab.shape:
            left, top, width, height = self.region
            scale = np.tile((grab.shape[1] / width, grab.shape[0] / height), 2)
            box = (np.array(self.box) - (left, top, left, top)) * scale
            self._sampler = Sampler(self.scenery(), tuple(box), grab)
        return self._sampler.sample(grab)

    @abstractmethod
    def _focus(self, sampled: Pixels, maze: int) -> None:
        """Work out how this screen blurs."""

    @abstractmethod
    def _sharpen(self, sampled: Pixels) -> Pixels: ...

    @abstractmethod
    def _learn(self, picture: Pixels, seen: MazeFit) -> None:
        """Bring `palette` up to date."""

    @abstractmethod
    def _repaint(self, picture: Pixels, seen: MazeFit) -> Pixels:
        """For each pixel of the frame, an index into `colours`."""


def rectifier_of(game: str) -> type[Rectifier]:
    """For one of `GAMES`."""
    return part(PLATFORMS[game].rectifier)
