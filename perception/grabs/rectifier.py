"""`Rectifier`: turns grabs of the screen into frames as ALE would draw them."""

from functools import cache

import cv2
import numpy as np

from . import colours
from .repaint import CORRIDOR, DOOR, DOT_PLACE, GLOW, WALL, repaint
from .sampler import Sampler, region_of
from .scenery import (
    BOTTOM,
    HEIGHT,
    LUMA,
    PANEL_BOTTOM,
    STRIPES,
    TOP,
    WHOLE,
    WIDTH,
    MazeFit,
    Pixels,
    Rect,
    dot_places,
    match_picture,
    walls,
)
from .sharpener import Sharpener

LIVES_PART, ICON_PART = np.s_[BOTTOM + 1 : 184, :100], np.s_[BOTTOM + 1 : 184, 100:]
SCORE_PART = np.s_[184:PANEL_BOTTOM]
LESSON_EVERY = 31  # frames; odd, so as not to keep step with the ghosts' flicker


class Rectifier:
    """Grab `region` and pass it to `frame`. Then `found` says whether the game was still there."""

    def __init__(self, box: Rect, palette: colours.Learnt, colour_taps: tuple[float, ...]) -> None:
        self.box, self.region, self.colour_taps = box, region_of(box), colour_taps
        self.fit = 0.0  # the share of the last grab's maze that looked as it should
        self.maze = 0
        self.palette = dict(palette)  # grows as play shows more colours
        self._shown = colours.predict(self.palette)
        self._sampler: Sampler | None = None
        self._sharpener: Sharpener | None = None
        self._frames, self._icon = 0, colours.BEAR
        self._indices = np.full((HEIGHT, WIDTH), colours.BLACK, np.uint8)
        # Compile now, not in the middle of a game.
        blank = np.zeros((PANEL_BOTTOM, WIDTH, 3), np.uint8)
        self._repaint(blank, MazeFit(0, 0.0, self._shown[colours.FIRST_WALL], self._shown[colours.BACKGROUND]))

    @property
    def found(self) -> bool:
        """False when the window has been moved, resized, covered or closed, or shows no maze."""
        return self.fit >= WHOLE

    def frame(self, grab: Pixels) -> Pixels:
        """ALE's 210×160 RGB frame from a BGRA grab of `region`, at any grab scale. Black unless `found`."""
        sampled = self._sample(grab)
        picture = self._sharpener.sharpen(sampled) if self._sharpener else sampled
        seen = match_picture(picture)
        self.fit = min(seen.fit, _edges_in_place(picture, seen))
        if not self.found:
            return np.zeros((HEIGHT, WIDTH, 3), np.uint8)
        if self._sharpener is None or seen.maze != self.maze:
            self._sharpener = Sharpener(sampled, seen.maze, self.colour_taps)
            self.colour_taps = self._sharpener.colour_taps
            self.maze, self._frames, picture = seen.maze, 0, self._sharpener.sharpen(sampled)
            seen = match_picture(picture)
        if self._frames % LESSON_EVERY == 0:
            self.palette = colours.learn(picture, seen, self.palette)
            self._shown = colours.predict(self.palette)
            self._icon = colours.icon_colour(picture, self._shown)
        self._frames += 1
        return self._repaint(picture, seen)

    def _sample(self, grab: Pixels) -> Pixels:
        if not (self._sampler and self._sharpener and self._sampler.shape == grab.shape):
            left, top, width, height = self.region
            scale = np.tile((grab.shape[1] / width, grab.shape[0] / height), 2)
            box = (np.array(self.box) - (left, top, left, top)) * scale
            self._sampler = Sampler(tuple(box), grab)
        return self._sampler.sample(grab)

    def _repaint(self, picture: Pixels, seen: MazeFit) -> Pixels:
        wall, shown = colours.wall_colour(seen, self._shown), self._shown.copy()
        shown[wall], shown[colours.BACKGROUND] = seen.wall, seen.background
        luma, plan, out = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), _plans()[seen.maze], self._indices
        repaint(picture, luma, plan, shown, wall, colours.sprite_colours(self._icon), out)
        black = float(shown[colours.BLACK] @ LUMA)
        for part, ink in ((LIVES_PART, colours.LIVES), (ICON_PART, self._icon), (SCORE_PART, colours.SCORE)):
            # Each part of the panel is in one colour, so brightness alone tells its shape.
            light = max(0.55 * (int(luma[part].max()) - black), GLOW)
            out[part] = np.where(luma[part] > int(black + light), ink, colours.BLACK)
        return cv2.cvtColor(_IN_RGBA.take(out)[..., None].view(np.uint8), cv2.COLOR_RGBA2RGB)


_IN_RGBA = np.pad(colours.ALE, ((0, 0), (0, 1))).view(np.uint32).ravel()  # one word a colour is quicker to look up


@cache
def _plans() -> Pixels:
    plans = np.where(walls(), WALL, np.where(dot_places(), DOT_PLACE, CORRIDOR)).astype(np.uint8)
    plans[:, 62:67, 72:88] = DOOR
    return plans


def _edges_in_place(picture: Pixels, seen: MazeFit) -> float:
    """Falls below `WHOLE` once the maze is a game pixel out of place, which the probes alone would miss."""
    bright = (
        picture.reshape(-1, 3).take(_wall_edges(seen.maze), 0) @ LUMA > (0.4 * seen.wall + 0.6 * seen.background) @ LUMA
    )
    return min(float(bright.mean(1).min()) + 0.2, 1.0)


@cache
def _wall_edges(maze: int) -> Pixels:
    """`[side, sample]`: wall pixels that have a corridor on their left, right, top and bottom, as flat indices."""
    wall = walls()[maze]
    inner = np.zeros_like(wall)
    inner[TOP + 2 : BOTTOM - 2, STRIPES + 1 : -1] = True
    sides = [np.flatnonzero(inner & wall & ~np.roll(wall, step, axis)) for axis in (1, 0) for step in (1, -1)]
    return np.array([side[np.linspace(0, len(side) - 1, 100).astype(int)] for side in sides])
