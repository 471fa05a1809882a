"""Folders that get a recording, a video or the deaths of each game in a run, and never mix two runs."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ..game.errors import InputError
from ..play.emulators import Emulator
from ..play.outcome import Outcome
from ..play.recordings import RECORDING
from ..play.setup import Setup, versions_of
from ..support.files import FileKind, check_replaceable, drop_drafts, make_folder, starts_with, write_text
from ..viewer.spectators import Showing
from ..viewer.video import VIDEO
from .outputs import Outputs
from .provenance import protocol_of
from .review.saved_deaths import DEATH

# A folder's label says whose games it holds. It is hidden, so that `folder/*` names only the games' files.
LABEL_NAME = ".wakka-run"
LABEL_FORMAT = 1
LABEL = FileKind("folder's label", starts_with(rb'\{"format": \d+, "agent": '))

GAME_FILE = re.compile(r"seed-(?P<seed>\d+)(?P<death>-frame-\d+)?(\.partial(-\d+)?)?\.(?P<suffix>json|webm|gif)")


class OutputFolders(NamedTuple):
    recordings: Path | None = None
    videos: Path | None = None
    deaths: Path | None = None
    watch: bool = False

    @property
    def paths(self) -> list[Path]:
        return [folder for folder in (self.recordings, self.videos, self.deaths) if folder]

    def for_seed(self, seed: int) -> Outputs:
        recording = self.recordings and self.recordings / f"seed-{seed}.json"
        video = self.videos and self.videos / f"seed-{seed}.webm"
        return Outputs(recording, Showing(self.watch, video), self.deaths)

    def play(self, setup: Setup, seed: int, emulator: Emulator | None = None) -> Outcome:
        return self.for_seed(seed).play(setup, seed, (), emulator)

    @contextmanager
    def claimed(self, setup: Setup, seeds: range) -> Iterator[None]:
        """Makes, checks and labels the folders. Afterwards it clears away what any killed worker left half written."""

        def is_this_runs(stem: str) -> bool:
            named = re.match(r"seed-(\d+)", stem)
            return bool(named and int(named[1]) in seeds)

        label = _label_of(setup)
        for folder in self.paths:
            make_folder(folder)
            _check_folder(folder, label, seeds)
        for folder in self.paths:
            write_text(folder / LABEL_NAME, label, LABEL)
        try:
            yield
        finally:
            for folder in self.paths:
                drop_drafts(folder, is_this_runs)


def _label_of(setup: Setup) -> str:
    """All that decides the games but their seeds, so that a later run can add more of the same."""
    played = {"agent": setup.agent, "params": setup.params, "protocol": protocol_of(setup)}
    return json.dumps({"format": LABEL_FORMAT} | played | {"versions": versions_of(setup)}) + "\n"


def _check_folder(folder: Path, label: str, seeds: range) -> None:
    game_files = [named for path in folder.iterdir() if (named := GAME_FILE.fullmatch(path.name))]
    for named in game_files:
        if int(named["seed"]) in seeds:
            kind = VIDEO if named["suffix"] != "json" else DEATH if named["death"] else RECORDING
            check_replaceable(folder / named[0], kind)
    label_path = folder / LABEL_NAME
    check_replaceable(label_path, LABEL)
    if game_files and not (label_path.exists() and label_path.read_bytes() == label.encode()):
        raise InputError(
            f"{folder} holds {game_files[0][0]} from another run, whose agent, parameters or conditions differ or are "
            "unknown. Choose another folder, or empty that one."
        )
