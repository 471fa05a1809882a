"""What is kept of one game besides its score: a recording, a video, and its deaths."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..game.errors import InputError
from ..play.emulators import Emulator
from ..play.loop import Spectator, play_game
from ..play.outcome import Outcome
from ..play.recording import open_recording
from ..play.setup import Setup
from ..viewer.spectators import open_viewer
from .deaths import DeathRecorder


class Outputs(NamedTuple):
    recording: Path | None = None
    video: Path | None = None
    video_from: int = 0  # the video's first frame
    watch: bool = False  # in a window
    deaths: Path | None = None  # a folder

    def play(
        self, setup: Setup, seed: int, spectators: Sequence[Spectator] = (), emulator: Emulator | None = None
    ) -> Outcome:
        """`play_game`, with these outputs among the spectators. They are saved however the game ends."""
        if self.recording and self.video and os.path.realpath(self.recording) == os.path.realpath(self.video):
            raise InputError(f"The recording and the video would overwrite each other at {self.video}. Rename one.")
        spectators = list(spectators)
        with ExitStack() as stack:
            if self.recording:  # first, so that it has the last frame even if another spectator fails there
                spectators.insert(0, stack.enter_context(open_recording(self.recording, setup, seed)))
            if self.deaths:
                spectators.append(DeathRecorder(self.deaths, setup))
            if self.watch or self.video:
                spectators.append(stack.enter_context(open_viewer(setup, self.watch, self.video, self.video_from)))
            return play_game(self.with_sound(setup), seed, spectators, emulator)

    def with_sound(self, setup: Setup) -> Setup:
        """The setup, with sound if anyone will hear it."""
        return replace(setup, sound=self.watch or bool(self.video))
