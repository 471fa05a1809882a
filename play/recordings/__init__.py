"""Recordings: of inputs for a game in ALE, and of states for any other."""

from pathlib import Path
from typing import Any

from ...game.errors import InputError
from ...support.files import parse_json, read_text
from ..person import HUMAN
from .actions import Recording
from .base import RECORDING
from .states import StateRecording

__all__ = ["RECORDING", "Recording", "StateRecording", "is_only_copy", "load_actions", "load_recording"]

MAX_BYTES = 32_000_000
MAX_ACTIONS = 2_000_000  # `lookahead` sends a sixth of these in the longest recording
OTHER_CONTAINERS = 100  # JSON lists and objects that a file may hold besides its actions


def load_recording(path: Path) -> Recording | StateRecording:
    stored = _read_json(path)
    if not isinstance(stored, dict) or "format" not in stored:
        raise InputError(f'{path} is not a recording: it has no "format". Make one with wakka play --record.')
    return (StateRecording if "blocks" in stored else Recording).from_dict(stored, path)


def load_actions(path: Path) -> Recording:
    """For work that needs the ROM itself."""
    recording = load_recording(path)
    if not isinstance(recording, Recording):
        raise InputError(f"{path} holds a game's states, and this needs its inputs. Record a game in ALE.")
    return recording


def is_only_copy(path: Path) -> bool:
    """Whether the recording there may be of a game that can't be played again: a person's, or one in real time."""
    try:
        stored = _read_json(path)
    except InputError:
        return True
    return HUMAN in str(stored.get("player", HUMAN)).split("+") or stored.get("source") == "screen"


def _read_json(path: Path) -> Any:
    text = read_text(path, "recording", MAX_BYTES)
    # Counted before parsing, which takes 300 bytes of memory for each.
    if text.count("[") + text.count("{") > MAX_ACTIONS + OTHER_CONTAINERS:
        raise InputError(f"{path} has over {MAX_ACTIONS:,} actions, which is the limit. Check the path.")
    return parse_json(text, path)
