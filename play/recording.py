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
from ..support.files import FileKind, check_format, check_writable, place_for_part, read_text, starts_with, write_text
from .loop import Match, Spectator
from .setup import Setup

FORMAT = 1
RECORDING = FileKind("recording", starts_with(rb'\{"format":\d+,"seed":\d+,"sticky":'))
MAX_BYTES = 32_000_000
MAX_FRAMES = 10_000_000  # 46 hours of play
MAX_ACTIONS = 2_000_000  # `lookahead` sends a sixth of these in that time
OTHER_CONTAINERS = 100  # JSON lists and objects that a file may hold besides its actions
LAST_ACTION = 17  # the highest value of an `ale_py.Action`


@dataclass
class Recording:
    seed: int
    sticky: float
    mode: int = 0
    score: int = 0
    actions: list[list[int]] = field(default_factory=list)  # [ale_py.Action value, frames held]

    def add(self, action: int) -> None:
        """Note one more frame's action."""
        if self.actions and self.actions[-1][0] == action:
            self.actions[-1][1] += 1
        else:
            self.actions.append([action, 1])

    def watch(self, match: Match) -> None:
        """The spectator that records a game."""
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
        write_text(path, json.dumps({"format": FORMAT} | vars(self), separators=(",", ":")) + "\n", RECORDING)

    @classmethod
    def load(cls, path: Path) -> "Recording":
        stored = _read_json(path)
        if not isinstance(stored, dict) or "format" not in stored:
            raise InputError(f'{path} is not a recording: it has no "format". Make one with wakka play --record.')
        check_format(path, stored["format"], FORMAT)
        recording = cls(**_checked_fields(stored, path))
        if recording.frame_count > MAX_FRAMES:
            raise InputError(f"{path} is {recording.frame_count:,} frames long, over the limit of {MAX_FRAMES:,}.")
        return recording


def check_recordable(setup: Setup) -> None:
    emulator = setup.emulator_class
    if not emulator.replayable:
        raise InputError(f"ale-py can't replay a game on the {emulator.title()}, so it can't be recorded. Use --video.")


@contextmanager
def open_recording(path: Path, setup: Setup, seed: int) -> Iterator[Spectator]:
    """A spectator whose recording is saved however the game ends. A game that is cut short replaces no other."""
    check_recordable(setup)
    check_writable(path, RECORDING)
    recording = Recording(seed, setup.sticky, setup.mode)
    try:
        yield recording.watch
    except BaseException:
        if recording.actions:
            recording.save(place_for_part(path))
        raise
    recording.save(path)


def _read_json(path: Path) -> Any:
    text = read_text(path, "recording", MAX_BYTES)
    # Counted before parsing, which takes 300 bytes of memory for each.
    if text.count("[") + text.count("{") > MAX_ACTIONS + OTHER_CONTAINERS:
        raise InputError(f"{path} has over {MAX_ACTIONS:,} actions, which is the limit. Check the path.")
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is cut off or is not JSON ({error}). Get a whole copy.") from None


def _checked_fields(stored: dict[str, Any], path: Path) -> dict[str, Any]:
    from pydantic import BaseModel, Field, ValidationError  # slow to import, and play doesn't need it

    class StoredRecording(BaseModel):
        seed: int = Field(ge=0, le=MAX_SEED)
        sticky: float = Field(ge=0, le=1)
        mode: int = Field(0, ge=MODES[0], le=MODES[-1])
        score: int = Field(ge=0)
        actions: list[tuple[Annotated[int, Field(ge=0, le=LAST_ACTION)], Annotated[int, Field(ge=1)]]] = Field(
            fail_fast=True
        )

    try:
        return StoredRecording.model_validate(stored).model_dump(mode="json")
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise InputError(f"{path} is not a valid recording: {place}: {first['msg']}. Get an intact copy.") from None
