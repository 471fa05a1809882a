"""What an evaluation keeps of each game besides its score: a recording, a video, and its deaths."""

import json
from collections import deque
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from ..game.files import make_folder, write_text
from .loop import Moment, Outcome, Setup, Spectator, play_game
from .recording import Recording
from .viewer.audience import open_audience
from .viewer.scene import RomCamera, Scene
from .viewer.video import open_video

CLIP_FRAMES = 180


class Outputs(NamedTuple):
    recordings: Path | None = None
    videos: Path | None = None
    deaths: Path | None = None
    watch: bool = False

    def prepare(self) -> None:
        for folder in (self.recordings, self.videos, self.deaths):
            if folder:
                make_folder(folder)

    def play(self, setup: Setup, seed: int) -> Outcome:
        recording = Recording(seed, setup.sticky, setup.mode) if self.recordings else None
        spectators: list[Spectator] = [DeathWatch(self.deaths, seed)] if self.deaths else []
        with ExitStack() as stack:
            if self.watch or self.videos:
                video = self.videos / f"seed-{seed}.webm" if self.videos else None
                spectators.append(stack.enter_context(open_audience(self.watch, video)))
            outcome = play_game(setup, seed, spectators, recording)
        if self.recordings and recording:
            recording.save(self.recordings / f"seed-{seed}.json")
        return outcome


class DeathWatch:
    """At each death, saves the last three seconds: a clip, and the true state at every frame of it."""

    def __init__(self, folder: Path, seed: int) -> None:
        self._folder, self._seed = folder, seed
        self._camera = RomCamera()
        self._scenes: deque[Scene] = deque(maxlen=CLIP_FRAMES)

    def __call__(self, moment: Moment) -> None:
        self._scenes.append(self._camera.shoot(moment))
        if not moment.referee.died:
            return
        frame = moment.referee.frames
        stem = self._folder / f"seed-{self._seed}-frame-{frame}"
        with open_video(stem.with_suffix(".gif")) as video:
            for scene in self._scenes:
                video.show(scene)
        states = [scene.state.as_dict() | {"stick": scene.stick.name.lower()} for scene in self._scenes]
        death = {"format": 1, "seed": self._seed, "frame": frame, "states": states}
        write_text(stem.with_suffix(".json"), json.dumps(death) + "\n")
