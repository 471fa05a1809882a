"""Generates ways for the game to look on a desktop, each with its true maze box, for testing calibration."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from wakka.perception.arcade.screen import HEIGHT, WIDTH
from wakka.perception.atari.palette import BACKGROUND, WALLS
from wakka.perception.atari.rectifier.scenery import BOTTOM, STRIPES
from wakka.perception.rectifier import Pixels, Rect, Scenery, rectifier_of

TO_YIQ = np.array([[0.299, 0.587, 0.114], [0.596, -0.274, -0.322], [0.211, -0.523, 0.312]])
INTERPOLATIONS = {
    "nearest": cv2.INTER_NEAREST_EXACT,
    "linear": cv2.INTER_LINEAR,
    "cubic": cv2.INTER_CUBIC,
    "lanczos": cv2.INTER_LANCZOS4,
    "area": cv2.INTER_AREA,
}
TELEVISION_SCALINGS = ("nearest", "linear", "cubic")
# "prescaled" is nearest-neighbour to a whole zoom and bilinear from there, as in MAME and RetroArch.
# "twice" is bilinear in the emulator and again on a desktop that is scaled to 150%.
SCALINGS = (*INTERPOLATIONS, "prescaled", "twice")
COMMON_ZOOMS = (1, 1.1, 1.25, 1.5, 1.75, 1.9, 2, 2.5, 3)
DESKTOPS = ((1280, 800), (1600, 1000), (1920, 1080), (2560, 1440))
BEZEL = (150, 160, 190)
BEZEL_WIDTH = 40  # screen pixels
CORNER_RADIUS = 8  # game pixels
VIGNETTE = 0.2  # how much darker a bezel makes the corners


class Scanlines(NamedTuple):
    depth: float  # how much they darken
    upright: bool = False  # they run down, as on the arcade's monitor, which stands on its side
    period: int = 0  # screen pixels, as in an overlay; 0 for one line to each of the game's pixels
    hard: bool = False  # the lines have sharp edges


@dataclass(frozen=True)
class Look:
    """One way for a window to show the game. The defaults change nothing but the size."""

    desktop: tuple[int, int] = (800, 600)
    corner: tuple[int, int] = (90, 70)  # of the game's frame
    size: tuple[int, int] = (480, 420)
    scaling: str = "nearest"
    hue: float = 0.0  # degrees
    saturation: float = 1.0
    gamma: float = 1.0
    gains: tuple[float, float, float] = (1.0, 1.0, 1.0)
    bleed: float = 0.0  # a television's blur of colour, in game pixels; it blurs brightness a quarter as much
    scanlines: Scanlines | None = None
    bezel: bool = False  # a lit frame that touches the picture, rounds its corners, and shades it toward its edges
    phosphor: float = 0.0  # how much of the last frame lingers
    stripes: bool = False
    clutter: int = 0  # the seed of the desktop around the window
    game: str = "atari"

    @classmethod
    def random(cls, seed: int, game: str = "atari") -> "Look":
        dice = np.random.default_rng(seed)
        return replace(_random_television(dice) if game == "atari" else _random_monitor(dice), clutter=seed)

    @property
    def scenery(self) -> Scenery:
        return rectifier_of(self.game).scenery()

    @property
    def box(self) -> Rect:
        left, top = self.corner
        width, height = self.size
        zoom = height / self.scenery.height
        return left, top + zoom * self.scenery.top, left + width, top + zoom * self.scenery.bottom

    def window(self, frame: Pixels, before: Pixels | None = None) -> Pixels:
        """Return a frame as this look shows it, in RGB. With phosphor, the frame `before` lingers in it."""
        picture = self._recolour(frame)
        if self.phosphor and before is not None:
            picture = np.maximum(picture, self._recolour(before) * self.phosphor)
        if self.stripes:
            picture[6:BOTTOM:6, :STRIPES] = 0
        if self.bleed:
            yiq = cv2.transform(picture, TO_YIQ)
            blurred = cv2.GaussianBlur(yiq, (15, 1), self.bleed)
            blurred[..., 0] = cv2.GaussianBlur(yiq[..., 0], (5, 1), self.bleed / 4)
            picture = cv2.transform(blurred, np.linalg.inv(TO_YIQ))
        window = self._scale(picture.clip(0, 255).astype(np.uint8))
        if self.scanlines or self.bezel:
            window = cv2.multiply(window, self._shade, scale=1 / 255)
        if self.bezel:
            window[self._corners] = BEZEL
        return window

    def _scale(self, picture: Pixels) -> Pixels:
        if self.scaling == "prescaled":
            zoom = max(self.size[1] // len(picture), 1)
            picture = picture.repeat(zoom, 0).repeat(zoom, 1)
        elif self.scaling == "twice" and self.size[1] / 1.5 > len(picture):
            picture = cv2.resize(picture, (round(self.size[0] / 1.5), round(self.size[1] / 1.5)))
        return cv2.resize(picture, self.size, interpolation=INTERPOLATIONS.get(self.scaling, cv2.INTER_LINEAR))

    @cached_property
    def _shade(self) -> Pixels:
        """The brightness that the scanlines and the bezel leave to each pixel, out of 255."""
        width, height = self.size
        shade = np.full((height, width), 255.0)
        if lines := self.scanlines:
            count, pixels = (width, self.scenery.width) if lines.upright else (height, self.scenery.height)
            phase = (np.arange(count) + 0.5) * pixels / count
            if lines.period:
                phase = (np.arange(count) + 0.5) / lines.period
            darkness = phase % 1 > 2 / 3 if lines.hard else 0.5 - 0.5 * np.sin(2 * np.pi * phase)
            shade *= np.expand_dims(1 - lines.depth * darkness, 0 if lines.upright else 1)
        if self.bezel:
            shade *= 1 - VIGNETTE * np.add.outer(np.linspace(-1, 1, height) ** 2, np.linspace(-1, 1, width) ** 2) / 2
        return shade.astype(np.uint8)[..., None].repeat(3, 2)

    @cached_property
    def _corners(self) -> Pixels:
        """The pixels of the window that the bezel hides."""
        radius = CORNER_RADIUS * self.size[1] / self.scenery.height
        x, y = ((abs(np.arange(side) + 0.5 - side / 2) - side / 2 + radius).clip(0) for side in self.size)
        return np.hypot(x, y[:, None]) > radius

    def screenshot(self, frame: Pixels) -> Pixels:
        """Return a cluttered desktop with the window on it, cut off at the desktop's edges."""
        margin = max(self.size)
        left, top = np.add(self.corner, margin)
        width, height = self.size
        desktop = cv2.copyMakeBorder(self.clutter_alone(), margin, margin, margin, margin, cv2.BORDER_CONSTANT)
        if self.bezel:
            desktop[top - BEZEL_WIDTH : top + height + BEZEL_WIDTH, left - BEZEL_WIDTH : left + width + BEZEL_WIDTH] = (
                BEZEL
            )
        desktop[top : top + height, left : left + width] = self.window(frame)
        return desktop[margin:-margin, margin:-margin].copy()

    def clutter_alone(self) -> Pixels:
        """Draw wallpaper, text, and decoy windows in the game's own colours. One decoy touches the tunnels."""
        dice = np.random.default_rng(self.clutter)
        desktop = cv2.resize(dice.integers(256, size=(6, 9, 3), dtype=np.uint8), self.desktop)
        decoys = self._recolour(np.array([[BACKGROUND, *WALLS, (30, 30, 30), (245, 245, 245)]], np.uint8))[0]
        for _ in range(dice.integers(4, 14)):
            left, top = dice.integers(self.desktop).tolist()
            width, height = dice.integers(40, 600, 2).tolist()
            fill, ink = dice.permutation(decoys)[:2].tolist()
            cv2.rectangle(desktop, (left, top, width, height), fill, cv2.FILLED)
            cv2.rectangle(desktop, (left, top, width, height), ink, int(dice.integers(1, 14)))
            for y in range(top + 24, top + height * int(dice.integers(2)), 22):
                cv2.putText(desktop, f"$ make {dice.integers(1 << 60):x}", (left + 9, y), 0, 0.6, ink, 1, cv2.LINE_AA)
        beside = (self.corner[0] - 60, self.corner[1] + 20, self.size[0] + 120, self.size[1] // 2)
        return cv2.rectangle(desktop, beside, decoys[dice.integers(len(decoys))].tolist(), cv2.FILLED)

    def _recolour(self, frame: Pixels) -> Pixels:
        cos, sin = self.saturation * np.cos(np.radians(self.hue)), self.saturation * np.sin(np.radians(self.hue))
        tint = np.linalg.inv(TO_YIQ) @ [[1, 0, 0], [0, cos, -sin], [0, sin, cos]] @ TO_YIQ
        curve = (255 * np.linspace(0, 1, 256)[:, None] ** self.gamma * self.gains).clip(0, 255)
        return cv2.LUT(cv2.transform(frame, tint), curve.astype(np.float32)[None])


def _random_television(dice: np.random.Generator) -> Look:
    """Draw a random look for the 2600, whose pixels are wide and whose colours pass through a television's signal."""
    desktop = DESKTOPS[dice.integers(len(DESKTOPS))]
    zoom = dice.uniform(1, (desktop[1] - 60) / 210)
    size = min(round(160 * zoom * dice.uniform(1, 2.2)), desktop[0] - 20), round(210 * zoom)
    corner = _random_corner(dice, desktop, size)
    gains = _random_gains(dice)
    return Look(
        desktop,
        corner,
        size,
        scaling=str(dice.choice(TELEVISION_SCALINGS)),
        hue=dice.uniform(-15, 15),
        saturation=dice.uniform(0.75, 1.25),
        gamma=dice.uniform(0.8, 1.25),
        gains=gains,
        bleed=_sometimes(dice, 0.8, 2.0),
        scanlines=Scanlines(depth) if (depth := _sometimes(dice, 0.1, 0.5)) and zoom >= 2 else None,
        phosphor=_sometimes(dice, 0.3, 0.6),
        stripes=dice.random() < 0.5,
    )


def _random_monitor(dice: np.random.Generator) -> Look:
    """Draw a random look for the arcade's RGB monitor. Its pixels are square, or 3.7% off as in a 3:4 window."""
    zoom = dice.choice(COMMON_ZOOMS) if dice.random() < 0.5 else 5 ** dice.random()
    size = round(WIDTH * zoom * dice.choice([1, 1.037, 1 / 1.037 if zoom > 1.04 else 1])), round(HEIGHT * zoom)
    desktop = size[0] + 300, size[1] + 100
    lines = Scanlines(
        depth=dice.uniform(0.15, 0.8),
        upright=dice.random() < 0.5,
        period=dice.choice([0, 0, 2, 3]),
        hard=dice.random() < 0.5,
    )
    return Look(
        desktop,
        _random_corner(dice, desktop, size),
        size,
        scaling=str(dice.choice(SCALINGS)),
        saturation=dice.uniform(0.75, 1.25),
        gamma=dice.uniform(0.8, 1.25),
        gains=_random_gains(dice),
        scanlines=lines if dice.random() < 0.7 and zoom >= 2 else None,
        bezel=dice.random() < 0.3,
        game="arcade",
    )


def _random_corner(dice: np.random.Generator, desktop: tuple[int, int], size: tuple[int, int]) -> tuple[int, int]:
    left, top = (int(dice.integers(room - side + 1)) for room, side in zip(desktop, size, strict=True))
    return left, top


def _random_gains(dice: np.random.Generator) -> tuple[float, float, float]:
    red, green, blue = (dice.uniform(0.9, 1.1, 3) * dice.uniform(0.8, 1.05)).tolist()
    return red, green, blue


def _sometimes(dice: np.random.Generator, low: float, high: float) -> float:
    return dice.uniform(low, high) if dice.random() < 0.3 else 0.0
