"""The review of a game: why each life was lost, and which other moves cost the most."""

import os
import shlex
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ...game.game_state import GameState
from ...play.emulators.replay import SECOND, Replay
from .deaths import Death, deaths_in
from .mistakes import Mistake, mistakes_in
from .survey import Survey, survey_of


class Remark(NamedTuple):
    """A death or a mistake, as the player is told of it."""

    is_death: bool
    frame: int
    title: str
    explanation: str
    retry_from: int
    line: Sequence[GameState]  # the better one, from that frame on. It is empty if there is none

    def retry_command(self, file: Path) -> str:
        name = f"./{file}" if str(file).startswith("-") else str(file)
        join = subprocess.list2cmdline if os.name == "nt" else shlex.join
        return join(["wakka", "replay", name, "--retry", str(self.retry_from)])


class Review(NamedTuple):
    replay: Replay
    survey: Survey
    deaths: list[Death]
    mistakes: list[Mistake]  # the costliest first

    def as_dict(self) -> dict[str, Any]:
        return {
            "player": self.replay.recording.player,
            "score": self.survey.score,
            "frames": self.survey.frames,
            "jumps": self.replay.recording.protocol.jumps,
            "deaths": [death.as_dict() for death in self.deaths],
            "mistakes": [mistake.as_dict() for mistake in self.mistakes],
        }

    def summary(self) -> str:
        recording = self.replay.recording
        where = " in the simulator" if recording.protocol.simulated else ""
        sentences = [
            recording.player not in (None, "human") and f"Played by {recording.player}.",
            f"You scored {self.survey.score:,} in {_time(self.survey.frames)}{where}.",
            recording.protocol.jumps and "A saved state was loaded, and what it undid is not reviewed.",
            not self.deaths and "You never died.",
            not self.mistakes and f"No {'other ' * bool(self.deaths)}move was clearly a mistake.",
        ]
        return " ".join(sentence for sentence in sentences if sentence)

    def remarks(self) -> list[Remark]:
        """Returns them in the order of the game."""
        remarks = []
        for death in self.deaths:
            line = death.escape.line if death.escape else ()
            title = f"{_time(death.frame)} {death.cause.capitalize()}"
            remarks.append(Remark(True, death.frame, title, death.explanation(), death.retry_from, line))
        for mistake in self.mistakes:
            title = f"{_time(mistake.frame)} Lost {mistake.points_lost:,} points"
            remarks.append(Remark(False, mistake.frame, title, mistake.explanation(), mistake.frame, mistake.line))
        return sorted(remarks, key=lambda remark: remark.frame)


def review(replay: Replay) -> Review:
    survey = survey_of(replay)
    deaths = deaths_in(replay)
    return Review(replay, survey, deaths, mistakes_in(replay, survey, deaths))


def _time(frames: int) -> str:
    minutes, seconds = divmod(frames // SECOND, 60)
    return f"{minutes}:{seconds:02}"
