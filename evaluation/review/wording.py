"""A review's tables and sentences, for the terminal and the page alike."""

import shlex
from pathlib import Path

from ...game.direction import Direction
from ...play.emulators.replay import Replay
from ...viewer.scene import FRAME_RATE
from ..table import Table
from . import Review

RETRY_LEAD = FRAME_RATE  # time to get one's bearings
NO_DEATHS = "She never died."
NO_MISTAKES = "No move was clearly worse than another."


def summary(review: Review, replay: Replay) -> str:
    player = replay.recording.player
    by = f"Played by {player}" if player else "The recording doesn't say who played"
    where = " in the simulator" if replay.protocol.get("simulated") else ""
    return f"{by}. Score {review.survey.score:,} in {review.survey.frames:,} frames{where}."


def deaths_table(review: Review) -> Table:
    rows = [
        (f"{death.frame:,}", death.level, death.ghost, death.cause, f"{death.trapped_from:,}", _word(death.better))
        for death in review.deaths
    ]
    return Table(("Death at frame", "Level", "Ghost", "Cause", "No way out from", "Safe until then"), rows)


def mistakes_table(review: Review) -> Table:
    rows = [
        (f"{each.frame:,}", each.level, _word(each.played), _word(each.better), f"{each.points_lost:,}", each.error)
        for each in review.mistakes
    ]
    return Table(("Mistake at frame", "Level", "She went", "Better", "Points lost", "Give or take"), rows)


def retry_command(file: Path, frame: int) -> str:
    name = f"./{file}" if str(file).startswith("-") else str(file)
    return f"wakka replay {shlex.quote(name)} --retry {max(frame - RETRY_LEAD, 0)}"


def _word(way: Direction | None) -> str:
    return "-" if way is None else way.name.lower()
