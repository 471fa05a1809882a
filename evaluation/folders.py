"""Folders that get a recording, a video or the deaths of each game in a run, and never mix two runs."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from ..game.errors import InputError
from ..play.emulators import Emulator
from ..play.outcome import Outcome
from ..play.protocol import Protocol
from ..play.recordings import RECORDING
from ..play.setup import Setup, protocol_of, version_fields
from ..support.files import (
    FileKind,
    check_format,
    check_replaceable,
    drop_drafts,
    holds_anything,
    is_another_process,
    make_folder,
    parse_json,
    starts_with,
    write_text,
    writing,
)
from ..viewer.spectators import Showing
from ..viewer.video import VIDEO
from .outputs import Outputs
from .review.saved_deaths import DEATH

# A folder's label says whose games it holds. It is hidden, so that `folder/*` names only the games' files.
LABEL_NAME = ".wakka-run"
LABEL_FORMAT = 2
LABEL = FileKind("folder's label", starts_with(rb'\{"format": \d+, "agent": '))

GAME_FILE = re.compile(r"seed-(?P<seed>\d+)(?P<death>-frame-\d+)?(\.[a-z]+(-\d+)?)?\.(?P<suffix>json|webm|gif)")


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

        protocol = protocol_of(setup)
        label = json.dumps({"format": LABEL_FORMAT} | protocol.as_dict() | {"process": os.getpid()}) + "\n"
        for folder in self.paths:
            make_folder(folder)
            _check_folder(folder, protocol, seeds)
        for folder in self.paths:
            # Of two runs that start at once, only one can make the label, and the other is checked against it.
            with writing(folder), suppress(FileExistsError), open(folder / LABEL_NAME, "x") as file:
                file.write(label)
            _check_folder(folder, protocol, seeds)
            write_text(folder / LABEL_NAME, label, LABEL)
        try:
            yield
        finally:
            for folder in self.paths:
                drop_drafts(folder, is_this_runs)


def _check_folder(folder: Path, protocol: Protocol, seeds: range) -> None:
    game_files = [named for path in folder.iterdir() if (named := GAME_FILE.fullmatch(path.name))]
    for named in game_files:
        if int(named["seed"]) in seeds:
            kind = VIDEO if named["suffix"] != "json" else DEATH if named["death"] else RECORDING
            check_replaceable(folder / named[0], kind)
    labelled, in_use = _read_label(folder / LABEL_NAME)
    if labelled == protocol:  # a run may add more of the same games, even while another does
        return
    if in_use:
        raise InputError(f"Another run is using {folder}, with other options. Choose another folder.")
    if game_files:
        raise InputError(
            f"{folder} holds {game_files[0][0]} from another run, whose agent, parameters or conditions differ or are "
            "unknown. Choose another folder, or empty that one."
        )


def _read_label(path: Path) -> tuple[Protocol | None, bool]:
    """Returns the protocol of a folder's games, and whether the run that labelled it is still going."""
    check_replaceable(path, LABEL)
    if not holds_anything(path):
        return None, False
    label = parse_json(path.read_bytes(), path)
    check_format(path, label["format"], LABEL_FORMAT)
    try:
        if label["format"] == 1:
            label |= {"ghost_params": {}} | label["protocol"] | version_fields(label["versions"])
        return Protocol.read(label), "process" in label and is_another_process(label["process"])
    except (ValueError, TypeError, KeyError, OverflowError):
        return None, False
