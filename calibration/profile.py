"""`Profile`: where the game is on the screen, how it looks there, and how late its keys arrive."""

from pathlib import Path
from typing import Annotated, Self

import cv2
import numpy as np
import typer
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from ..game.errors import InputError
from ..perception.rectifier import GAMES, NO_TAPS, Pixels, Rectifier, Region, Scenery, rectifier_of
from ..support import files
from .finder import Candidate

FORMAT = 2
MAX_BYTES = 100_000
LEAST_SIDE = 40  # of a box, in the screen's coordinates
PROFILE = files.FileKind(
    "calibration profile", files.starts_with(rb'\{\s*"format": \d+,\s*("game": "[^"]*",\s*)?"box": \[')
)
REMEDY = "Delete it, and run wakka calibrate to make a new one."

Coordinate = Annotated[float, Field(ge=-100_000, le=100_000)]
Tap = Annotated[float, Field(ge=-100, le=100)]
Channel = Annotated[float, Field(ge=0, le=255)]


class Profile(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    format: int = FORMAT
    game: str = "atari"  # the platform; format 1 knew no other
    box: tuple[Coordinate, Coordinate, Coordinate, Coordinate]  # the outer wall, in screen coordinates
    scale: float = Field(default=1.0, ge=0.1, le=10)  # grabbed pixels to one of the screen's: 2 on Retina
    palette: dict[str, tuple[Channel, Channel, Channel]]  # the colours seen so far, in RGB
    # The filter that undoes a television's smearing of colours.
    colour_taps: tuple[Tap, ...] = Field(default=NO_TAPS, min_length=len(NO_TAPS), max_length=len(NO_TAPS))
    blends: bool = False  # whether each frame is mixed with the one before
    key_delay_ms: float | None = Field(default=None, ge=0, le=10_000)  # from key to seen motion

    @field_validator("format")
    @classmethod
    def _known_format(cls, number: int) -> int:
        if not 1 <= number <= FORMAT:
            raise ValueError(f"this wakka reads formats up to {FORMAT}, not format {number}")
        return FORMAT

    @model_validator(mode="after")
    def _describes_a_game(self) -> Self:
        left, top, right, bottom = self.box
        if self.game not in GAMES:
            raise ValueError(f"game: it must be {' or '.join(GAMES)}")
        if min(right - left, bottom - top) < LEAST_SIDE:
            raise ValueError("box: left, top, right and bottom must enclose a maze")
        if unknown := self.palette.keys() - rectifier_of(self.game).colours.keys():
            raise ValueError(f"palette: the game has no colour called {min(unknown)!r}")
        return self

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return cls.model_validate_json(files.read_text(path, "profile", MAX_BYTES))
        except ValidationError as error:
            # A newer format explains all other faults.
            fault = min(error.errors(), key=lambda fault: fault["loc"] != ("format",))
            cause = ": ".join([*map(str, fault["loc"][:1]), fault["msg"].removeprefix("Value error, ")])
            raise InputError(f"The profile {path} is corrupt or not for this version ({cause}). {REMEDY}") from None

    @property
    def scenery(self) -> Scenery:
        return rectifier_of(self.game).scenery()

    def rectifier(self) -> Rectifier:
        rectifier = rectifier_of(self.game)(self.box, self.palette, self.colour_taps, self.blends)
        rectifier.warm_up()
        return rectifier

    def save(self, path: Path) -> None:
        files.make_folder(path.parent)
        files.write_text(path, self.model_dump_json(indent=1) + "\n", PROFILE)


def default_path() -> Path:
    """Return the path of the profile in the user's settings folder: `~/.config/wakka` on Linux."""
    return Path(typer.get_app_dir("wakka")) / "profile.json"


def grab_from(image: Pixels, region: Region) -> Pixels:
    """Return part of an RGB image in BGRA, like a grab of the screen. Past its edges, its last pixels repeat."""
    rows = image.take(range(region.top, region.top + region.height), 0, mode="clip")
    return cv2.cvtColor(rows.take(range(region.left, region.left + region.width), 1, mode="clip"), cv2.COLOR_RGB2BGRA)


def learn_profile(
    image: Pixels, candidate: Candidate, origin: tuple[float, float] = (0, 0), scale: float = 1.0
) -> Profile:
    """Return the profile of a maze in an RGB image.

    The image's top left is at `origin` on the screen, and it has `scale` pixels to one of the screen's.
    """
    rectifier = rectifier_of(candidate.game)(candidate.box, {}, NO_TAPS, False)
    rectifier.adapt(grab_from(image, rectifier.region), candidate.maze)
    left, top, right, bottom = (np.array(candidate.box) / scale + np.tile(origin, 2)).round(2).tolist()
    return Profile(game=candidate.game, box=(left, top, right, bottom), scale=scale, **rectifier.learnt)
