"""Made-up ways for the game to look on a desktop, each with its true box, to measure calibration against."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from wakka.perception.atari.grabs.scenery import BOTTOM, STRIPES
from wakka.perception.atari.palette import BACKGROUND, WALLS
from wakka.perception.grabs.rectifier import rectifier_of
from wakka.perception.grabs.scenery import Pixels, Rect, Scenery

TO_YIQ = np.array([[0.299, 0.587, 0.114], [0.596, -0.274, -0.322], [0.211, -0.523, 0.312]])
SCALINGS = {"nearest": cv2.INTER_NEAREST_EXACT, "linear": cv2.INTER_LINEAR, "cubic": cv2.INTER_CUBIC}
DESKTOPS = ((1280, 800), (1600, 1000), (1920, 1080), (2560, 1440))


@dataclass(frozen=True)
class Look:
    """The defaults change nothing but the size."""

    desktop: tuple[int, int] = (800, 600)
    corner: tuple[int, int] = (90, 70)  # of the game's frame
    size: tuple[int, int] = (480, 420)
    scaling: str = "nearest"
    hue: float = 0.0  # degrees
    saturation: float = 1.0
    gamma: float = 1.0
    gains: tuple[float, float, float] = (1.0, 1.0, 1.0)
    bleed: float = 0.0  # a television's blur of colour, in game pixels; it blurs brightness a quarter as much
    scanlines: float = 0.0  # how much they darken
    phosphor: float = 0.0  # how much of the last frame lingers
    stripes: bool = False
    clutter: int = 0  # a seed
    game: str = "atari"

    @classmethod
    def random(cls, seed: int, game: str = "atari") -> "Look":
        dice, scenery = np.random.default_rng(seed), rectifier_of(game).scenery()
        television = game == "atari"  # the arcade's monitor takes RGB, and its pixels are nearly square

        def sometimes(low: float, high: float) -> float:
            return dice.uniform(low, high) if dice.random() < 0.3 else 0.0

        desktop = DESKTOPS[dice.integers(len(DESKTOPS))]
        zoom = dice.uniform(1, (desktop[1] - 60) / scenery.height)
        aspect = dice.uniform(1, 2.2) if television else dice.uniform(0.96, 1.04)
        size = min(round(scenery.width * zoom * aspect), desktop[0] - 20), round(scenery.height * zoom)
        left, top = (int(dice.integers(room - side + 1)) for room, side in zip(desktop, size, strict=True))
        red, green, blue = (dice.uniform(0.9, 1.1, 3) * dice.uniform(0.8, 1.05)).tolist()
        return cls(
            desktop,
            (left, top),
            size,
            scaling=str(dice.choice(list(SCALINGS))),
            hue=dice.uniform(-15, 15) * television,
            saturation=dice.uniform(0.75, 1.25),
            gamma=dice.uniform(0.8, 1.25),
            gains=(red, green, blue),
            bleed=sometimes(0.8, 2.0) * television,
            scanlines=sometimes(0.1, 0.5) * (zoom >= 2),
            phosphor=sometimes(0.3, 0.6) * television,
            stripes=dice.random() < 0.5 and television,
            clutter=seed,
            game=game,
        )

    @property
    def scenery(self) -> Scenery:
        return rectifier_of(self.game).scenery()

    @property
    def box(self) -> Rect:
        (left, top), (width, height) = self.corner, self.size
        zoom = height / self.scenery.height
        return left, top + zoom * self.scenery.top, left + width, top + zoom * self.scenery.bottom

    def window(self, frame: Pixels, before: Pixels | None = None) -> Pixels:
        """One of the game's frames as this look shows it, in RGB, with the frame `before` lingering."""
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
        window = cv2.resize(picture.clip(0, 255).astype(np.uint8), self.size, interpolation=SCALINGS[self.scaling])
        return cv2.multiply(window, self._shade, scale=1 / 255) if self.scanlines else window

    @cached_property
    def _shade(self) -> Pixels:
        phase = (np.arange(self.size[1]) + 0.5) * self.scenery.height / self.size[1]
        rows = 255 * (1 - self.scanlines * (0.5 - 0.5 * np.sin(2 * np.pi * phase)))
        return np.tile(rows.astype(np.uint8)[:, None, None], (1, self.size[0], 3))

    def screenshot(self, frame: Pixels) -> Pixels:
        """The window on a cluttered desktop. Any part of it that is past the edges is cut off."""
        margin = max(self.size)
        (left, top), (width, height) = np.add(self.corner, margin), self.size
        desktop = cv2.copyMakeBorder(self.clutter_alone(), margin, margin, margin, margin, cv2.BORDER_CONSTANT)
        desktop[top : top + height, left : left + width] = self.window(frame)
        return desktop[margin:-margin, margin:-margin].copy()

    def clutter_alone(self) -> Pixels:
        """Wallpaper, text, and windows in the game's own colours, one of them touching the tunnels."""
        dice = np.random.default_rng(self.clutter)
        desktop = cv2.resize(dice.integers(256, size=(6, 9, 3), dtype=np.uint8), self.desktop)
        decoys = self._recolour(np.array([[BACKGROUND, *WALLS, (30, 30, 30), (245, 245, 245)]], np.uint8))[0]
        for _ in range(dice.integers(4, 14)):
            (left, top), (width, height) = dice.integers(self.desktop).tolist(), dice.integers(40, 600, 2).tolist()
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
