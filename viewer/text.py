"""Words and numbers on a picture."""

from functools import cache, lru_cache

import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from .scene import Image

Colour = tuple[int, int, int]

BACKGROUND = (16, 16, 24)
WHITE = (255, 255, 255)
GREY = (175, 175, 190)
YELLOW = (255, 225, 80)
LINE = 18  # pixels: the height of text at the usual size
FONT_SIZE = 14
MOST_CHARACTERS = 80


def write(picture: Image, text: str, x: int, y: int, colour: Colour, align: float = 0, size: int = FONT_SIZE) -> int:
    """Returns where the text ends. `y` is its top. With `align` at 0.5, `x` is its middle; at 1, its end."""
    cover = _cover(text, size)
    left = max(x - int(align * cover.shape[1]), 0)
    patch = picture[y : y + len(cover), left : left + cover.shape[1]]
    cover = cover[: patch.shape[0], : patch.shape[1]]
    patch[:] = patch + cover * (np.array(colour, np.float32) - patch)
    return left + cover.shape[1]


def number(value: float, largest: float) -> str:
    """In as few figures as tell apart values up to `largest`, since agents' units differ."""
    if abs(value) >= 10_000:
        return f"{value / 1000:,.0f}k"
    decimals = 0 if largest >= 100 else 1 if largest >= 10 else 2
    return f"{value:z,.{decimals}f}"


@lru_cache(2048)
def _cover(text: str, size: int) -> np.ndarray:
    """How much of each pixel the text covers."""
    text = " ".join(text[:MOST_CHARACTERS].splitlines())
    image = Pillow.new("L", (int(_font(size).getlength(text)) + 1, LINE * size // FONT_SIZE))
    ImageDraw.Draw(image).text((0, 0), text, 255, _font(size))
    return np.asarray(image, np.float32)[..., None] / 255


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
