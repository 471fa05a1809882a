"""The last seconds before each death, as files for study."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from ...agents.registry import raw_source_of
from ...play.emulators.replay import Replay
from ...play.loop import Match
from ...play.recorder import Recorder
from ...play.recordings import Recording, StateRecording
from ...play.replays import replay_of
from ...play.setup import Setup
from ...support.files import FileKind, starts_with, write_text
from ...viewer.navigation import go_to
from ...viewer.scene import FRAME_RATE, Camera, Scene
from ...viewer.spectators import EVERY_FRAME
from ...viewer.video import open_video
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
        scenes = _scenes_of(replay, death.frame - CLIP_FRAMES + 1, death.frame)
        stem = folder / f"seed-{seed}-frame-{death.frame}"
        with open_video(stem.with_suffix(".gif")) as video:
            for scene in scenes:
                video.show(scene)
        states = [scene.state.as_dict() | {"stick": scene.stick.name.lower()} for scene in scenes]
        saved = {"format": FORMAT, "seed": seed, "frame": death.frame, "states": states}
        write_text(stem.with_suffix(".json"), json.dumps(saved | death.as_dict()) + "\n", DEATH)


def _scenes_of(replay: Replay, first: int, last: int) -> list[Scene]:
    replay.advised = EVERY_FRAME
    match = Match(replay.setup, replay.recording.seed, replay, replay.setup.player(replay))
    camera = Camera(replay.setup.game)
    go_to(match, replay, first, camera)
    scenes = [camera.shoot(match)]
    while match.frames < last and not match.ending():
        match.step()
        scenes.append(camera.shoot(match))
    return scenes
