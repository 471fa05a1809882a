"""`wakka doctor --game arcade`: games on the user's ROM, and a report of the memory and pictures at a fault."""

import io
import json
import traceback
import zipfile
from collections import deque
from contextlib import suppress
from dataclasses import replace
from itertools import count, takewhile
from pathlib import Path
from typing import Any

from PIL import Image

from ..bridge.checks import Check
from ..game.errors import InputError, check_range
from ..play.emulators.mame import Mame
from ..play.loop import Match, play_game
from ..play.setup import Setup
from ..support.files import FileKind, check_writable, whole, zip_of
from ..support.progress import progress
from .agreement import Agreement, Moment
from .board_rules import RuleWatch
from .provenance import versions

FORMAT = 3
REPORT_FILE = FileKind("report on the arcade", zip_of("report.json"))
MINUTE = 3600  # frames
MOST_MINUTES = 24 * 60
FIRST_AGENT, LATER_AGENT = "influence", "lookahead"  # one soon shows deaths, and the other the late levels
LAST_FRAMES = 4  # of play, that the report keeps
STARTS = "a game starts"
RUNS = "the game runs"


def check_board(game: str, rom: Path, out: Path, minutes: int) -> list[Check]:
    """Plays for so many minutes of the game's time. If any check fails, the report is written to `out`."""
    frames = MINUTE * check_range("--minutes", minutes, 1, MOST_MINUTES)
    check_writable(out, REPORT_FILE)
    trial = _Trial(Setup(game, frames, sticky=0.0, agent=FIRST_AGENT, emulator="mame", rom=rom))
    send = f"Please send wakka's authors {out}, which holds none of your ROM."
    checks = trial.run(send)
    if not all(check.ok for check in checks):
        _write_report(out, {"checks": [check._asdict() for check in checks]} | trial.evidence())
    return checks


class _Trial:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._emulator = Mame(setup, witness=self._note_step)
        self._agreement = Agreement(setup.game)
        self._rules = RuleWatch()
        self._frames = 0  # of all games
        self._first_frame = 0  # of MAME's, in which the first game was played
        self._start: list[Moment] = []
        self._last_frames: deque[Moment] = deque(maxlen=LAST_FRAMES)
        self._traceback: str | None = None

    def run(self, remedy: str) -> list[Check]:
        fault = ""
        try:
            self._play()
        except KeyboardInterrupt:  # what has been seen so far is still reported
            if not self._frames:
                raise
        except Exception as error:  # a fault of wakka's own is just what the report is for
            fault = str(error) if isinstance(error, InputError) else f"wakka failed with {error!r}."
            self._traceback = traceback.format_exc().replace(str(Path.home()), "~")
        if not self._emulator.state:
            return [Check(STARTS, False, fault, remedy)]
        return [
            Check(STARTS, True, f"After {self._first_frame:,} frames."),
            Check(RUNS, not fault, fault or f"For {self._frames:,} frames, with no fault.", remedy if fault else None),
            self._rules.check(f"wakka has this wrong. {remedy}"),
            *self._agreement.checks(f"wakka has this wrong. {remedy}"),
        ]

    def evidence(self) -> dict[str, Any]:
        mame = getattr(self._emulator, "mame", None)
        return {
            "mame": mame and {"version": mame.version, "said": mame.said},
            "traceback": self._traceback,
            "start": self._start,
            "last_frames": list(self._last_frames),
            "broken_rules": list(self._rules.breaches.values()),
            "claims": self._agreement.evidence(),
        }

    def _play(self) -> None:
        """Plays one game after another, until the time is up."""
        total = self._setup.max_frames
        with progress("Playing the game", total) as advance:
            spectators = [self._note_frame, self._rules, self._agreement, lambda _: advance()]
            for seed in takewhile(lambda _: self._frames < total, count()):
                self._start.clear()
                self._rules.begin_game()
                self._agreement.begin_game()
                setup = replace(
                    self._setup, max_frames=total - self._frames, agent=LATER_AGENT if seed else FIRST_AGENT
                )
                play_game(setup, seed, spectators, self._emulator)

    def _note_step(self, step: str) -> None:
        self._start.append({"step": step} | self._moment())

    def _note_frame(self, match: Match) -> None:
        self._first_frame = self._first_frame or self._emulator.mame.frames
        self._frames += 1
        self._last_frames.append(self._moment())

    def _moment(self) -> Moment:
        mame = self._emulator.mame
        moment: Moment = {"frame": mame.frames, "memory": mame.ram.tobytes()}
        with suppress(InputError):  # MAME has gone, which the next frame will report
            moment["picture"] = self._emulator.picture()
        return moment


def _write_report(path: Path, content: dict[str, Any]) -> None:
    """A zip of report.json and the pictures that it names."""
    with whole(path, REPORT_FILE) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as report:

        def stored(value: Any) -> str:
            if isinstance(value, bytes):
                return value.hex()
            name = f"{len(report.namelist()) + 1}.png"
            picture = io.BytesIO()
            Image.fromarray(value).save(picture, "PNG")
            report.writestr(name, picture.getvalue())
            return name

        report.writestr("report.json", json.dumps({"format": FORMAT, "versions": versions()} | content, default=stored))
