"""Screenshots in, annotated pictures out."""

import io
import warnings
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps

from ..game.errors import InputError
from ..perception.grabs.sampler import region_of
from ..perception.grabs.scenery import Pixels
from ..support import files
from .finder import Candidate
from .profile import Profile

MAX_BYTES = 150_000_000
MAX_PIXELS = 40_000_000  # an 8K screen has 33 million
FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "TIFF", "GIF", "PPM")
GREEN, YELLOW = (0, 255, 0), (255, 255, 0)


def read_screenshot(path: Path) -> Pixels:
    """In RGB, and upright if a camera has marked it as turned."""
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


def write_annotated(path: Path, image: Pixels, candidate: Candidate, profile: Profile) -> None:
    """The image with the walls as found in green, the region to grab in yellow, and the colours learnt."""
    picture, scenery = np.array(image), profile.scenery
    left, top, width, height = region_of(scenery, candidate.box)
    cv2.rectangle(picture, (left - 3, top - 3), (left + width + 2, top + height + 2), YELLOW, 2)
    wall = scenery.walls[candidate.maze]
    for axis, along in ((0, (1, 0)), (1, (0, 1))):
        y, x = np.nonzero(np.diff(wall, axis=axis, prepend=False, append=False))
        ends = [scenery.place(candidate.box, x, y), scenery.place(candidate.box, x + along[0], y + along[1])]
        cv2.polylines(picture, list(np.transpose(ends, (2, 0, 1)).round().astype(np.int32)), False, GREEN)

    lines = [(f"{candidate.game}, maze {candidate.maze}", GREEN), (f"at {candidate}", GREEN), *profile.palette.items()]
    legend = np.full((max(len(picture), 22 * len(lines) + 10), 290, 3), 40, np.uint8)
    for row, (text, colour) in enumerate(lines):
        cv2.rectangle(legend, (8, 22 * row + 8), (24, 22 * row + 24), colour, cv2.FILLED)
        cv2.putText(legend, text, (32, 22 * row + 21), cv2.FONT_HERSHEY_SIMPLEX, 0.45, (255, 255, 255), 1, cv2.LINE_AA)
    picture = np.hstack([np.pad(picture, ((0, len(legend) - len(picture)), (0, 0), (0, 0))), legend])
    files.make_folder(path.parent)
    with files.whole(path) as draft:
        draft.write_bytes(cv2.imencode(".png", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR))[1].tobytes())
