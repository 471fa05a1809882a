"""What every recording has, whether it holds a game's inputs or its states."""

import json
import os
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ...game.errors import InputError
from ...support.files import FileKind, starts_with, write_text
from ..protocol import Protocol

if TYPE_CHECKING:
    from ..loop import Match

RECORDING = FileKind("recording", starts_with(rb'\{"format":\d+,("seed":-?\d+,"sticky"|"holds"):'))
MAX_FRAMES = 10_000_000  # 46 hours of play


@dataclass(kw_only=True)
class AnyRecording(ABC):
    protocol: Protocol = field(default_factory=Protocol)
    player: str | None = None  # an agent's name, "human", or both with a plus between. Old recordings don't say
    misread: list[int] = field(default_factory=list)  # the frames before deaths in which the player misread a ghost

    @property
    @abstractmethod
    def frame_count(self) -> int: ...

    @abstractmethod
    def watch(self, match: "Match") -> None:
        """Note the frame that has just been played, and any that were dropped before it."""

    @abstractmethod
    def until(self, frame: int) -> Self:
        """A copy of the first so many frames, for another game to go on from."""

    @abstractmethod
    def as_dict(self) -> dict[str, Any]:
        """The file's content, but for the fields of this class."""

    def as_text(self) -> str:
        own = self.as_dict()
        optional = {name: value for name, value in (("player", self.player), ("misread", self.misread)) if value}
        # The format's own entries come first, where its signature is, and have the last word.
        stored = own | _without_folders(self.protocol).as_dict() | own | optional
        return json.dumps(stored, separators=(",", ":")) + "\n"

    def save(self, path: Path) -> None:
        write_text(path, self.as_text(), RECORDING)


def _without_folders(protocol: Protocol) -> Protocol:
    """Recordings are passed around, so they don't tell where a user keeps a model."""
    params = protocol.params and {
        name: os.path.basename(value) if isinstance(value, str) else value for name, value in protocol.params.items()
    }
    return replace(protocol, params=params, retried=protocol.retried and _without_folders(protocol.retried))


def checked(model: Any, stored: dict[str, Any], path: Path) -> dict[str, Any]:
    """The fields that this pydantic model finds in a file, with those that every recording has."""
    from pydantic import Field, ValidationError  # slow to import, and play doesn't need it

    class Stored(model):
        player: str | None = None
        misread: list[int] = Field([], fail_fast=True)

    try:
        return Stored.model_validate(stored).model_dump(mode="json") | {"protocol": Protocol.read(stored)}
    except ValidationError as error:
        first = error.errors()[0]
        raise damaged(path, f"{'.'.join(map(str, first['loc'][:3]))}: {first['msg']}") from None


def check_length(path: Path, frames: int) -> None:
    if frames > MAX_FRAMES:
        raise InputError(f"{path} is {frames:,} frames long, over the limit of {MAX_FRAMES:,}.")


def damaged(path: Path, fault: str) -> InputError:
    return InputError(f"{path} is not a valid recording: {fault}. Get an intact copy.")
