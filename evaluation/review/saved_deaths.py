"""The last seconds before each death, as files for study."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from ...agents.registry import raw_source_of
from ...play.recorder import Recorder
from ...play.recordings import Recording, StateRecording
from ...play.replays import replay_of
from ...play.setup import Setup
from ...support.files import FileKind, starts_with, write_text
from ...viewer.scene import FRAME_RATE
from .clips import film, scenes_of
from .deaths import deaths_in

FORMAT = 1
CLIP_FRAMES = 3 * FRAME_RATE
DEATH = FileKind("saved death", starts_with(rb'\{"format": \d+, "seed": \d+, "frame": \d+, "states": '))


@contextmanager
def saving_deaths(recorder: Recorder, played: Setup, seed: int, folder: Path) -> Iterator[None]:
    """Saves those that the recorder has seen, however the block ends."""
    try:
        yield
    finally:
        if recorder.recording:
            _save_deaths(recorder.recording, played, seed, folder)


def _save_deaths(recording: Recording | StateRecording, played: Setup, seed: int, folder: Path) -> None:
    replay = replay_of(recording)
    if not raw_source_of(played.agent):  # a replay has only states to show an agent
        replay.setup = replace(replay.setup, agent=played.agent, params=played.params)
    replay.start()
    for death in deaths_in(replay):
        scenes = scenes_of(replay, death.frame - CLIP_FRAMES + 1, death.frame)
        stem = folder / f"seed-{seed}-frame-{death.frame}"
        film(scenes, stem.with_suffix(".gif"))
        states = [scene.state.as_dict() | {"stick": scene.stick.name.lower()} for scene in scenes]
        saved = {"format": FORMAT, "seed": seed, "frame": death.frame, "states": states}
        write_text(stem.with_suffix(".json"), json.dumps(saved | death.as_dict()) + "\n", DEATH)
