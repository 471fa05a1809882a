"""What is kept or shown of games besides their scores: recordings, videos, deaths and a window."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..agents.registry import raw_source_of
from ..game.errors import InputError
from ..game.world import FRAME_RATE
from ..play.emulators import Emulator, emulator_of, new_player
from ..play.emulators.replay import Replay, replay_of
from ..play.loop import Match, Spectator, play_game
from ..play.outcome import Outcome, Protocol
from ..play.provenance import protocol_of, version_fields
from ..play.recorder import Recorder, open_recorder
from ..play.recordings import RECORDING, Recording, StateRecording
from ..play.setup import Setup
from ..support.files import (
    FileKind,
    check_format,
    check_replaceable,
    check_writable,
    drop_drafts,
    holds_anything,
    is_another_process,
    make_folder,
    parse_json,
    set_aside,
    starts_with,
    write_text,
    writing,
)
from ..viewer.camera import Camera
from ..viewer.controls import go_to
from ..viewer.scene import Scene
from ..viewer.spectators import EVERY_FRAME, Showing, open_viewer
from ..viewer.video import VIDEO, open_video
from ..viewer.window import has_display
from .review.deaths import deaths_in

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
        if setup.human and not emulator_of(setup).real_time:
            if not has_display():
                raise InputError(NO_DISPLAY)
            showing = showing._replace(watch=True)
        spectators = list(spectators)
        with ExitStack() as stack:
            if self.recording or self.deaths:
                recorder = stack.enter_context(open_recorder(self.recording))
                spectators.insert(0, recorder)  # so that it has the last frame even if another spectator fails there
                if self.deaths:
                    stack.enter_context(_saving_deaths(recorder, setup, seed, self.deaths))
            if showing.video and (setup.human or emulator_of(setup).real_time or showing.retry_from is not None):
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


# Folders that get a recording, a video or the deaths of each game in a run, and never mix two runs.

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


# The last seconds before each death, as files for study.

DEATH_FORMAT = 1
CLIP_FRAMES = 3 * FRAME_RATE
DEATH = FileKind("saved death", starts_with(rb'\{"format": \d+, "seed": \d+, "frame": \d+, "states": '))


@contextmanager
def _saving_deaths(recorder: Recorder, played: Setup, seed: int, folder: Path) -> Iterator[None]:
    """Saves those that the recorder has seen, however the block ends."""
    try:
        yield
    finally:
        if recorder.recording:
            _save_deaths(recorder.recording, played, seed, folder)


def _save_deaths(recording: Recording | StateRecording, played: Setup, seed: int, folder: Path) -> None:
    replay = replay_of(recording)
    if not raw_source_of(played.agent):  # a replay has only states to show an agent
        replay.setup = replace(replay.setup, agent=played.agent, params=played.params)
    replay.start()
    for death in deaths_in(replay):
        scenes = _scenes_of(replay, death.frame - CLIP_FRAMES + 1, death.frame)
        stem = folder / f"seed-{seed}-frame-{death.frame}"
        with open_video(stem.with_suffix(".gif")) as video:
            for scene in scenes:
                video.show(scene)
        states = [scene.state.as_dict() | {"stick": scene.stick.name.lower()} for scene in scenes]
        saved = {"format": DEATH_FORMAT, "seed": seed, "frame": death.frame, "states": states}
        write_text(stem.with_suffix(".json"), json.dumps(saved | death.as_dict()) + "\n", DEATH)


def _scenes_of(replay: Replay, first: int, last: int) -> list[Scene]:
    replay.advised = EVERY_FRAME
    match = Match(replay.setup, replay.recording.seed, replay, new_player(replay.setup, replay))
    camera = Camera(replay.setup.game)
    go_to(match, replay, first, camera)
    scenes = [camera.shoot(match)]
    while match.frames < last and not match.ending():
        match.step()
        scenes.append(camera.shoot(match))
    return scenes
