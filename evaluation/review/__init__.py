"""The review of a game, as text or as a page: why each life was lost, and which other moves cost the most."""

import base64
import os
import shlex
import subprocess
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...game.game_state import GameState
from ...game.platforms import platform_named
from ...game.world import GHOST_COUNT
from ...play.emulators.replay import Replay, as_time
from ..documents import Document, Markup
from .deaths import Death, deaths_in
from .mistakes import SAMPLE_EVERY, Mistake, Survey, mistakes_in, survey_of

MOST_ROWS = 200_000  # of a longer game, only some frames are kept, so that the page stays under 5 MB
ABSENT, BLUE = -1, -2  # how the page is told to draw a ghost, which is otherwise by its mode


class Remark(NamedTuple):
    """A death or a mistake, as the player is told of it."""

    is_death: bool
    frame: int
    title: str
    explanation: str
    retry_from: int
    line: Sequence[GameState]  # the better way to play, from that frame on; empty if none was found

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
            f"You scored {self.survey.score:,} in {as_time(self.survey.frames)}{where}.",
            recording.protocol.jumps and "A saved state was loaded, and what it undid is not reviewed.",
            not self.deaths and "You never died.",
            not self.mistakes and f"No {'other ' * bool(self.deaths)}move was clearly a mistake.",
        ]
        return " ".join(sentence for sentence in sentences if sentence)

    def paragraphs(self, file: Path) -> Iterator[str]:
        yield self.summary()
        for remark in self.remarks():
            advice = f"  {remark.explanation}\n  To try it yourself: {remark.retry_command(file)}"
            yield f"{remark.title}, at frame {remark.frame:,}\n{advice}"

    def remarks(self) -> list[Remark]:
        """Return the deaths and the mistakes together, in the order of the game."""
        remarks = []
        for death in self.deaths:
            line = death.escape.line if death.escape else ()
            title = f"{as_time(death.frame)} {death.cause.capitalize()}"
            remarks.append(Remark(True, death.frame, title, death.explanation(), death.retry_from, line))
        for mistake in self.mistakes:
            title = f"{as_time(mistake.frame)} Lost {mistake.points_lost:,} points"
            remarks.append(Remark(False, mistake.frame, title, mistake.explanation(), mistake.frame, mistake.line))
        return sorted(remarks, key=lambda remark: remark.frame)


def review(replay: Replay) -> Review:
    survey = survey_of(replay)
    deaths = deaths_in(replay)
    return Review(replay, survey, deaths, mistakes_in(replay, survey, deaths))


def page_of(review: Review, file: Path) -> Document:
    """Return the review as an analysis board. board.html draws it, from the game's states, which are in the page."""
    file = Path(file.name)  # a page gets shared, and the user's folders are private
    board = Markup(Path(__file__).with_name("board.html").read_text("utf-8"), _board_of(review, file))
    return Document(f"Review of {file}", [review.summary(), board])


def _board_of(review: Review, file: Path) -> dict[str, Any]:
    replay = review.replay
    stride = review.survey.frames // MOST_ROWS + 1
    mazes: dict[int, dict[str, Any]] = {}

    def packed(states: Iterable[GameState]) -> str:
        """Pack the states column by column, as differences from the row before, which are nearly all zero."""
        rows = []
        for state in states:
            rows.append(_row_of(state))
            if state.maze not in mazes:
                mazes[state.maze] = _maze_of(state)
        columns = np.diff(np.array(rows).T, prepend=np.int32(0)).astype("<i4")
        return base64.b64encode(zlib.compress(columns.tobytes())).decode()

    remarks = [
        {
            "death": remark.is_death,
            "frame": remark.frame,
            "from": remark.retry_from,
            "title": remark.title,
            "explanation": remark.explanation,
            "command": remark.retry_command(file),
            "line": packed(remark.line) if remark.line else None,
        }
        for remark in review.remarks()
    ]
    world = replay.state.worlds[0]
    return {
        "frames": review.survey.frames,
        "stride": stride,
        "columns": len(_row_of(replay.state)),
        "game": packed(_states_of(replay, range(0, review.survey.frames + stride, stride))),
        "mazes": mazes,
        "zoom": platform_named(replay.setup.game).viewport.zoom,
        "tile": (float(world.tile_width), float(world.tile_height)),
        "dangerEvery": SAMPLE_EVERY,
        "danger": [round(100 * chance) for chance in review.survey.danger],
        "undone": replay.recording.protocol.jumps,
        "remarks": remarks,
    }


def _states_of(replay: Replay, frames: range) -> Iterator[GameState]:
    for frame in frames:
        replay.seek(frame)
        yield replay.state


def _row_of(state: GameState) -> np.ndarray:
    """Return what is drawn of a state, in the order of the columns that board.html names."""
    ghosts = [(ghost.x, ghost.y, ghost.heading, BLUE if ghost.edible else ghost.mode) for ghost in state.ghosts]
    ghosts += [(0, 0, 0, ABSENT)] * (GHOST_COUNT - len(ghosts))
    status = (state.maze, state.level, state.score, state.lives, state.phase, state.blue_frames)
    actors = (*state.pacman, state.heading, *(state.fruit or (0, 0)), *(each for ghost in ghosts for each in ghost))
    return np.concatenate((status, actors, state.game.dots.astype("<u8").view("<i4")), dtype=np.int32)


def _maze_of(state: GameState) -> dict[str, Any]:
    graph = state.graph
    cells = range(len(graph.places))
    return {
        "places": graph.places.tolist(),
        "edges": [(cell, way, other) for cell in cells for way, other in graph.neighbours(cell).items()],
        "pills": [cell for cell in cells if state.layout.is_pill[cell]],
    }
