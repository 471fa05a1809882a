"""Recordings: a game as its seed and inputs, which ale-py alone can play back."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import repeat
from pathlib import Path
from typing import Annotated, Any

from ale_py import ALEInterface

from ..bridge.ale import ACTIONS, MAX_SEED, MODES, load_rom
from ..game.errors import InputError
from ..support.files import check_format, check_writable, read_text, write_text
from .loop import Match, Spectator
from .setup import Setup

FORMAT = 1
MAX_BYTES = 32_000_000
MAX_FRAMES = 10_000_000  # 46 hours of play
MAX_ACTIONS = 2_000_000  # the look-ahead sends a sixth of these in that time
LAST_ACTION = 17


@dataclass
class Recording:
    seed: int
    sticky: float
    mode: int = 0
    score: int = 0
    actions: list[list[int]] = field(default_factory=list)  # [ale_py.Action value, frames held]

    def add(self, action: int) -> None:
        if self.actions and self.actions[-1][0] == action:
            self.actions[-1][1] += 1
        else:
            self.actions.append([action, 1])

    def watch(self, match: Match) -> None:
        self.add(ACTIONS[match.emulator.stick].value)
        self.score = match.state.score

    @property
    def frame_count(self) -> int:
        return sum(held for _, held in self.actions)

    def frames(self) -> Iterator[int]:
        """The action of each frame."""
        for action, held in self.actions:
            yield from repeat(action, held)

    def start(self) -> ALEInterface:
        """An emulator, ready for the first action."""
        return load_rom(self.seed, self.sticky, self.mode)

    def save(self, path: Path) -> None:
        write_text(path, json.dumps({"format": FORMAT} | vars(self), separators=(",", ":")) + "\n")

    @classmethod
    def load(cls, path: Path) -> "Recording":
        text = read_text(path, "recording", MAX_BYTES)
        if text.count("[") + text.count("{") > MAX_ACTIONS + 100:  # before parsing, which takes 300 bytes for each
            raise InputError(f"{path} has over {MAX_ACTIONS:,} actions, which is the limit. Check the path.")
        try:
            stored = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path} is cut off or is not JSON ({error}). Get a whole copy.") from None
        if not isinstance(stored, dict) or "format" not in stored:
            raise InputError(f'{path} is not a recording: it has no "format". Make one with wakka play --record.')
        check_format(path, stored["format"], FORMAT)
        recording = cls(**_checked(stored, path))
        if recording.frame_count > MAX_FRAMES:
            raise InputError(f"{path} is {recording.frame_count:,} frames long, over the limit of {MAX_FRAMES:,}.")
        return recording


@contextmanager
def open_recording(path: Path, setup: Setup, seed: int) -> Iterator[Spectator]:
    """A spectator whose recording is saved however the game ends, unless it never began."""
    check_writable(path)
    recording = Recording(seed, setup.sticky, setup.mode)
    try:
        yield recording.watch
    finally:
        if recording.actions:
            recording.save(path)


def _checked(stored: dict[str, Any], path: Path) -> dict[str, Any]:
    from pydantic import BaseModel, Field, ValidationError  # slow to import, and play doesn't need it

    action, held = Annotated[int, Field(ge=0, le=LAST_ACTION)], Annotated[int, Field(ge=1)]

    class Stored(BaseModel):
        seed: int = Field(ge=0, le=MAX_SEED)
        sticky: float = Field(ge=0, le=1)
        mode: int = Field(0, ge=MODES[0], le=MODES[-1])
        score: int = Field(ge=0)
        actions: list[tuple[action, held]] = Field(fail_fast=True)  # pyright: ignore[reportInvalidTypeForm]

    try:
        return Stored.model_validate(stored).model_dump(mode="json")
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise InputError(f"{path} is not a valid recording: {place}: {first['msg']}. Get an intact copy.") from None
