"""What is kept or shown of one game besides its score: a recording, its deaths, a video and a window."""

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
from ..play.recorder import open_recorder
from ..play.setup import Setup
from ..support.files import check_writable, set_aside
from ..viewer.spectators import Showing, open_viewer
from ..viewer.video import VIDEO
from ..viewer.window import has_display
from .review.saved_deaths import saving_deaths

NO_DISPLAY = "--agent human needs a display for its window. Set DISPLAY, or choose an agent."


class Outputs(NamedTuple):
    recording: Path | None = None
    showing: Showing = Showing()
    deaths: Path | None = None  # a folder

    def play(
        self, setup: Setup, seed: int, spectators: Sequence[Spectator] = (), emulator: Emulator | None = None
    ) -> Outcome:
        """`play_game`, with these outputs among the spectators. They are saved however the game ends."""
        showing = self.showing
        if self.recording and showing.video and os.path.realpath(self.recording) == os.path.realpath(showing.video):
            raise InputError(f"The recording and the video would overwrite each other at {showing.video}. Rename one.")
        if setup.human and not setup.emulator_class.real_time:
            if not has_display():
                raise InputError(NO_DISPLAY)
            showing = showing._replace(watch=True)
        spectators = list(spectators)
        with ExitStack() as stack:
            if self.recording or self.deaths:
                recorder = stack.enter_context(open_recorder(self.recording))
                spectators.insert(0, recorder)  # so that it has the last frame even if another spectator fails there
                if self.deaths:
                    stack.enter_context(saving_deaths(recorder, setup, seed, self.deaths))
            if showing.video and (setup.human or setup.emulator_class.real_time or showing.retry_from is not None):
                check_writable(showing.video, VIDEO)
                set_aside(showing.video)  # its game may have been as unrepeatable as this one
            if showing.is_wanted:
                spectators.append(
                    stack.enter_context(open_viewer(setup.game, showing, emulator.area() if emulator else None))
                )
            return play_game(self.with_sound(setup), seed, spectators, emulator)

    def with_sound(self, setup: Setup) -> Setup:
        """Sound costs time, so it is made only if someone will hear it."""
        return replace(setup, sound=self.showing.is_wanted or setup.human)
