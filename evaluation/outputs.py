"""What is kept of a game besides its score: a recording, a video, and its deaths."""

import json
import os
import re
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..game.errors import InputError
from ..game.state import Phase
from ..play.emulators import Emulator
from ..play.loop import Match, Spectator, play_game
from ..play.outcome import Outcome
from ..play.recording import open_recording
from ..play.setup import Setup
from ..support.files import check_not_input, drop_drafts, make_folder, write_text
from ..viewer.audience import open_audience
from ..viewer.scene import Camera, Scene
from ..viewer.video import open_video

CLIP_FRAMES = 180


class Outputs(NamedTuple):
    """With `numbered`, the recording's and the video's paths are folders, which get a file for each seed."""

    recording: Path | None = None
    video: Path | None = None
    video_from: int = 0
    watch: bool = False
    deaths: Path | None = None
    numbered: bool = False

    @contextmanager
    def folders_for(self, seeds: range) -> Iterator[None]:
        """Makes and checks the folders. Afterwards it clears away what any killed worker left half written."""
        folders = list(filter(None, (self.recording, self.video, self.deaths)))
        for folder in folders:
            make_folder(folder)
        for seed in seeds:
            for path in filter(None, self._paths(seed)):
                check_not_input(path)
        try:
            yield
        finally:
            for folder in folders:
                drop_drafts(folder, lambda stem: bool(seed := re.match(r"seed-(\d+)", stem)) and int(seed[1]) in seeds)

    def play(
        self, setup: Setup, seed: int, others: Sequence[Spectator] = (), emulator: Emulator | None = None
    ) -> Outcome:
        recording, video = self._paths(seed)
        if recording and video and os.path.realpath(recording) == os.path.realpath(video):
            raise InputError(f"The recording and the video would overwrite each other at {video}. Rename one.")
        spectators = [*others, DeathWatch(self.deaths, setup)] if self.deaths else [*others]
        with ExitStack() as stack:
            if self.watch or self.video:
                audience = open_audience(setup, self.watch, video, self.video_from)
                spectators.append(stack.enter_context(audience))
            if recording:
                spectators.insert(0, stack.enter_context(open_recording(recording, setup, seed)))
            return play_game(self.with_sound(setup), seed, spectators, emulator)

    def with_sound(self, setup: Setup) -> Setup:
        """If anyone will hear it."""
        return replace(setup, sound=self.watch or bool(self.video))

    def _paths(self, seed: int) -> tuple[Path | None, Path | None]:
        if not self.numbered:
            return self.recording, self.video
        return self.recording and self.recording / f"seed-{seed}.json", self.video and self.video / f"seed-{seed}.webm"


class DeathWatch:
    """At each death, saves the last three seconds: a clip, and the true state at every frame of it."""

    def __init__(self, folder: Path, setup: Setup) -> None:
        self._folder, self._camera = folder, Camera(setup.game)
        self._scenes: deque[Scene] = deque(maxlen=CLIP_FRAMES)
        self._alive = False

    def __call__(self, match: Match) -> None:
        self._scenes.append(self._camera.shoot(match))
        was_alive, self._alive = self._alive, match.state.phase != Phase.DYING
        if self._alive or not was_alive:
            return
        stem = self._folder / f"seed-{match.seed}-frame-{match.frames}"
        with open_video(stem.with_suffix(".gif")) as video:
            for scene in self._scenes:
                video.show(scene)
        states = [scene.state.as_dict() | {"stick": scene.stick.name.lower()} for scene in self._scenes]
        death = {"format": 1, "seed": match.seed, "frame": match.frames, "states": states}
        write_text(stem.with_suffix(".json"), json.dumps(death) + "\n")
