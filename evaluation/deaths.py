"""The last seconds before each death, saved for study."""

import json
from collections import deque
from pathlib import Path

from ..game.state import Phase
from ..play.loop import Match
from ..play.setup import Setup
from ..support.files import FileKind, starts_with, write_text
from ..viewer.scene import FRAME_RATE, Camera, Scene
from ..viewer.video import open_video

FORMAT = 1
CLIP_FRAMES = 3 * FRAME_RATE
DEATH = FileKind("saved death", starts_with(rb'\{"format": \d+, "seed": \d+, "frame": \d+, "states": '))


class DeathRecorder:
    """A spectator that saves a clip of each death, and the true state at every frame of the clip."""

    def __init__(self, folder: Path, setup: Setup) -> None:
        self._folder = folder
        self._camera = Camera(setup.game)
        self._scenes: deque[Scene] = deque(maxlen=CLIP_FRAMES)
        self._alive = False

    def __call__(self, match: Match) -> None:
        self._scenes.append(self._camera.shoot(match))
        was_alive = self._alive
        self._alive = match.state.phase != Phase.DYING
        if was_alive and not self._alive:
            self._save(match.seed, match.frames)

    def _save(self, seed: int, frame: int) -> None:
        stem = self._folder / f"seed-{seed}-frame-{frame}"
        with open_video(stem.with_suffix(".gif")) as video:
            for scene in self._scenes:
                video.show(scene)
        states = [scene.state.as_dict() | {"stick": scene.stick.name.lower()} for scene in self._scenes]
        death = {"format": FORMAT, "seed": seed, "frame": frame, "states": states}
        write_text(stem.with_suffix(".json"), json.dumps(death) + "\n", DEATH)
