"""Reads screenshots, and draws on one what was found in it."""

import io
import warnings
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps

from ..game.errors import InputError
from ..perception.rectifier import Pixels, Scenery
from ..support import files
from .finder import Candidate
from .profile import Profile

MAX_BYTES = 150_000_000
MAX_PIXELS = 40_000_000  # an 8K screen has 33 million
FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "TIFF", "GIF", "PPM")
GREEN = (0, 255, 0)
YELLOW = (255, 255, 0)
WHITE = (255, 255, 255)
DARK_GRAY = (40, 40, 40)
# The legend's layout, in pixels.
LEGEND_WIDTH = 290
LINE_HEIGHT = 22
SWATCH = 16
MARGIN = 8


def read_screenshot(path: Path) -> Pixels:
    """Return the image in RGB, turned upright if a camera has marked it as turned."""
    content = io.BytesIO(files.read_bytes(path, "screenshot", MAX_BYTES))
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(content, formats=FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            return np.asarray(ImageOps.exif_transpose(image).convert("RGB"))
    except Image.DecompressionBombError:
        raise InputError(f"{path} is too large: over {MAX_PIXELS:,} pixels. Crop it to one monitor.") from None
    except (OSError, ValueError, SyntaxError):  # Pillow raises all three for broken files
        raise InputError(f"{path} is not an image, or is damaged. Give a screenshot in PNG or JPEG.") from None


def _is_annotated(path: Path) -> bool:
    """Tell whether `write_annotated` drew this file, going by the strip of its legend."""
    try:
        picture = read_screenshot(path)
    except InputError:
        return False
    if picture.shape[1] <= LEGEND_WIDTH:
        return False
    legend = picture[:, -LEGEND_WIDTH:]
    return bool((legend[:MARGIN] == DARK_GRAY).all() and (legend[MARGIN, MARGIN] == GREEN).all())


ANNOTATED = files.FileKind("calibration picture", _is_annotated)


def write_annotated(path: Path, image: Pixels, candidate: Candidate, profile: Profile) -> None:
    """Save the image with the walls as found in green, the region to grab in yellow, and the colours learnt."""
    picture = np.array(image)
    left, top, width, height = profile.scenery.region(candidate.box)
    cv2.rectangle(picture, (left - 3, top - 3), (left + width + 2, top + height + 2), YELLOW, 2)
    _outline_walls(picture, profile.scenery, candidate)
    lines = [(f"{candidate.game}, maze {candidate.maze}", GREEN), (f"at {candidate}", GREEN), *profile.palette.items()]
    legend = _legend(lines, len(picture))
    picture = np.hstack([np.pad(picture, ((0, len(legend) - len(picture)), (0, 0), (0, 0))), legend])
    files.make_folder(path.parent)
    with files.whole(path, ANNOTATED) as draft:
        draft.write_bytes(cv2.imencode(".png", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR))[1].tobytes())


def _outline_walls(picture: Pixels, scenery: Scenery, candidate: Candidate) -> None:
    for axis, (across, down) in enumerate(((1, 0), (0, 1))):
        y, x = np.nonzero(np.diff(scenery.walls[candidate.maze], axis=axis, prepend=False, append=False))
        ends = [scenery.place(candidate.box, x, y), scenery.place(candidate.box, x + across, y + down)]
        cv2.polylines(picture, list(np.transpose(ends, (2, 0, 1)).round().astype(np.int32)), False, GREEN)


def _legend(lines: list[tuple[str, tuple[float, ...]]], least_height: int) -> Pixels:
    """Return a picture with a swatch and a text for each line."""
    height = max(least_height, LINE_HEIGHT * len(lines) + 2 * MARGIN)
    legend = np.full((height, LEGEND_WIDTH, 3), DARK_GRAY, np.uint8)
    for row, (text, colour) in enumerate(lines):
        top = MARGIN + LINE_HEIGHT * row
        cv2.rectangle(legend, (MARGIN, top, SWATCH, SWATCH), colour, cv2.FILLED)
        baseline = (2 * MARGIN + SWATCH, top + SWATCH - 3)
        cv2.putText(legend, text, baseline, cv2.FONT_HERSHEY_SIMPLEX, 0.45, WHITE, 1, cv2.LINE_AA)
    return legend
