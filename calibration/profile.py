"""`Profile`: where the game is on the screen, how it looks there, and how late its keys arrive."""

from pathlib import Path
from typing import Annotated, Self

import cv2
import numpy as np
import typer
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from ..game import files
from ..game.errors import InputError
from ..perception.grabs import colours
from ..perception.grabs.rectifier import Rectifier
from ..perception.grabs.sampler import Sampler
from ..perception.grabs.scenery import Pixels, match_picture
from ..perception.grabs.sharpener import NO_TAPS, Sharpener
from .finder import Candidate

FORMAT = 1
MAX_BYTES = 100_000
REMEDY = "Delete it, and run wakka calibrate to make a new one."

Coordinate = Annotated[float, Field(ge=-100_000, le=100_000)]
Tap = Annotated[float, Field(ge=-100, le=100)]
Channel = Annotated[float, Field(ge=0, le=255)]


class Profile(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    format: int = FORMAT
    box: tuple[Coordinate, Coordinate, Coordinate, Coordinate]  # the outer wall, in screen coordinates
    scale: float = Field(default=1.0, ge=0.1, le=10)  # grabbed pixels to one of the screen's: 2 on Retina
    palette: dict[str, tuple[Channel, Channel, Channel]]  # the colours seen so far, in RGB
    # The filter that undoes a television's smearing of colours.
    colour_taps: tuple[Tap, ...] = Field(default=NO_TAPS, min_length=len(NO_TAPS), max_length=len(NO_TAPS))
    key_delay_ms: float | None = Field(default=None, ge=0, le=10_000)  # from key to seen motion

    @field_validator("format")
    @classmethod
    def _known_format(cls, number: int) -> int:
        if number != FORMAT:
            raise ValueError(f"this wakka reads format {FORMAT}, not format {number}")
        return number

    @field_validator("box")
    @classmethod
    def _holds_a_maze(cls, box: tuple[float, ...]) -> tuple[float, ...]:
        if min(box[2] - box[0], box[3] - box[1]) < 40:
            raise ValueError("left, top, right and bottom must enclose a maze")
        return box

    @field_validator("palette")
    @classmethod
    def _known_colours(cls, palette: colours.Learnt) -> colours.Learnt:
        if unknown := palette.keys() - colours.NAMES:
            raise ValueError(f"the game has no colour called {min(unknown)!r}")
        return palette

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return cls.model_validate_json(files.read_text(path, "profile", MAX_BYTES))
        except ValidationError as error:
            # A newer format explains all other faults.
            fault = min(error.errors(), key=lambda fault: fault["loc"] != ("format",))
            cause = ": ".join([*map(str, fault["loc"][:1]), fault["msg"].removeprefix("Value error, ")])
            raise InputError(f"The profile {path} is corrupt or not for this version ({cause}). {REMEDY}") from None

    def rectifier(self) -> Rectifier:
        return Rectifier(self.box, self.palette, self.colour_taps)

    def save(self, path: Path) -> None:
        files.make_folder(path.parent)
        files.write_text(path, self.model_dump_json(indent=1) + "\n")


def default_path() -> Path:
    """In the user's settings folder: `~/.config/wakka` on Linux."""
    return Path(typer.get_app_dir("wakka")) / "profile.json"


def learn_profile(
    image: Pixels, candidate: Candidate, origin: tuple[float, float] = (0, 0), scale: float = 1.0
) -> Profile:
    """From an RGB image whose top left is at `origin` on the screen, with `scale` pixels to one of the screen's."""
    bgra = cv2.cvtColor(image, cv2.COLOR_RGB2BGRA)
    picture = Sampler(candidate.box, bgra).sample(bgra)
    sharpener = Sharpener(picture, candidate.maze)
    picture = sharpener.sharpen(picture)
    palette = colours.learn(picture, match_picture(picture), {})
    left, top, right, bottom = (np.array(candidate.box) / scale + np.tile(origin, 2)).round(2).tolist()
    return Profile(box=(left, top, right, bottom), scale=scale, palette=palette, colour_taps=sharpener.colour_taps)
