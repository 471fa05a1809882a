"""Recordings: of inputs for a game in ALE, and of states for any other."""

import json
from pathlib import Path
from typing import Any

from ...game.errors import InputError
from ...support.files import read_text
from .actions import Recording
from .base import RECORDING
from .states import StateRecording

__all__ = ["RECORDING", "Recording", "StateRecording", "load_actions", "load_recording"]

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


def _read_json(path: Path) -> Any:
    text = read_text(path, "recording", MAX_BYTES)
    # Counted before parsing, which takes 300 bytes of memory for each.
    if text.count("[") + text.count("{") > MAX_ACTIONS + OTHER_CONTAINERS:
        raise InputError(f"{path} has over {MAX_ACTIONS:,} actions, which is the limit. Check the path.")
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is cut off or is not JSON ({error}). Get a whole copy.") from None
