"""What is kept or shown of games besides their scores: recordings, videos, deaths and a window."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from glob import glob
from pathlib import Path
from typing import NamedTuple, Self

from ..agents.registry import raw_source_of
from ..game.errors import InputError
from ..game.world import FRAME_RATE
from ..play.emulators import Emulator, emulator_of, new_player
from ..play.emulators.replay import Replay, replay_of
from ..play.loop import Match, Spectator, play_game
from ..play.outcome import Outcome, Protocol
from ..play.provenance import protocol_of, version_fields
from ..play.recorder import Recorder, open_recorder
from ..play.recordings import RECORDING
from ..play.setup import Setup
from ..support import files
from ..viewer.camera import Camera
from ..viewer.controls import go_to
from ..viewer.scene import Scene
from ..viewer.spectators import EVERY_FRAME, Showing, open_viewer
from ..viewer.video import VIDEO, open_video
from ..viewer.window import has_display
from .review.deaths import deaths_in
from .run_folder import RunFolder

NO_DISPLAY = "--agent human needs a display for its window. Set DISPLAY, or choose an agent."

LABEL_NAME = ".wakka-run"  # hidden, so that `folder/*` names only the games' files
LABEL_FORMAT = 2
LABEL = files.FileKind("folder's label", files.starts_with(rb'\{"format": \d+, "agent": '))
GAME_FILE = re.compile(r"seed-\d+(?P<death>-frame-\d+)?(\.[a-z]+(-\d+)?)?\.(?P<suffix>json|webm|gif)")

DEATH_FORMAT = 1
DEATH = files.FileKind("saved death", files.starts_with(rb'\{"format": \d+, "seed": \d+, "frame": \d+, "states": '))
CLIP_FRAMES = 3 * FRAME_RATE  # that are saved before each death


class Outputs(NamedTuple):
    """What is kept or shown of one game."""

    recording: Path | None = None
    showing: Showing = Showing()
    deaths: Path | None = None  # a folder

    def play(
        self, setup: Setup, seed: int, spectators: Sequence[Spectator] = (), emulator: Emulator | None = None
    ) -> Outcome:
        """Play a game with these outputs among its spectators. They are saved however it ends."""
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
                    stack.callback(_save_deaths, recorder, setup, seed, self.deaths)
            if showing.video and (setup.human or emulator_of(setup).real_time or showing.retry_from is not None):
                files.check_writable(showing.video, VIDEO)
                files.set_aside(showing.video)  # the game in it may be one that can't be played again
            if showing.is_wanted:
                spectators.append(
                    stack.enter_context(open_viewer(setup.game, showing, emulator.area() if emulator else None))
                )
            return play_game(self.with_sound(setup), seed, spectators, emulator)

    def with_sound(self, setup: Setup) -> Setup:
        """Return the setup with sound only if someone will hear it, since sound costs time."""
        return replace(setup, sound=self.showing.is_wanted or setup.human)


class OutputFolders(NamedTuple):
    """What is kept or shown of each game in a run."""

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
        """Check all the folders, and then label them for this run."""
        with ExitStack() as stack:
            for folder in [GameFolder(path, protocol_of(setup), seeds) for path in self.paths]:
                stack.enter_context(folder)
            yield


class GameFolder(RunFolder):
    """A folder of files for each seed. Its manifest is a label with the games' protocol, so that no two runs mix.

    It takes no lock, since several runs of one protocol may fill it at once.
    """

    def __init__(self, path: Path, protocol: Protocol, seeds: range) -> None:
        self._protocol = protocol
        self._seeds = seeds
        super().__init__(path, LABEL_NAME, ())

    def __enter__(self) -> Self:
        label = json.dumps({"format": LABEL_FORMAT} | self._protocol.as_dict() | {"process": os.getpid()}) + "\n"
        # Of two runs that start at once, only one can make the label, and the other is checked against it.
        with files.writing(self.path), suppress(FileExistsError), open(self.manifest, "x") as file:
            file.write(label)
        self.check()
        files.write_text(self.manifest, label, LABEL)
        return self

    def __exit__(self, *_: object) -> None:
        files.drop_drafts(self.path, self._is_this_runs)  # which killed workers have left

    def check(self) -> None:
        games = [named for name in glob("seed-*", root_dir=self.path) if (named := GAME_FILE.fullmatch(name))]
        for named in games:
            if self._is_this_runs(named[0]):
                kind = VIDEO if named["suffix"] != "json" else DEATH if named["death"] else RECORDING
                files.check_replaceable(self.path / named[0], kind)
        labelled, in_use = self._read_label()
        if labelled != self._protocol and in_use:
            raise InputError(f"Another run is using {self.path}, with other options. Choose another folder.")
        if labelled != self._protocol and games:
            raise InputError(
                f"{self.path} holds {games[0][0]} from another run, whose agent, parameters or conditions differ or "
                "are unknown. Choose another folder, or empty that one."
            )

    def _is_this_runs(self, name: str) -> bool:
        named = re.match(r"seed-(\d+)", name)
        return bool(named and int(named[1]) in self._seeds)

    def _read_label(self) -> tuple[Protocol | None, bool]:
        """Return the protocol of the folder's games, and whether the run that labelled it is still going."""
        files.check_replaceable(self.manifest, LABEL)
        if not files.holds_anything(self.manifest):
            return None, False
        label = files.parse_json(self.manifest.read_bytes(), self.manifest)
        files.check_format(self.manifest, label["format"], LABEL_FORMAT)
        try:
            if label["format"] == 1:
                label |= {"ghost_params": {}} | label["protocol"] | version_fields(label["versions"])
            return Protocol.read(label), "process" in label and files.is_another_process(label["process"])
        except (ValueError, TypeError, KeyError, OverflowError):
            return None, False


def _save_deaths(recorder: Recorder, played: Setup, seed: int, folder: Path) -> None:
    """Save the last seconds before each death that the recorder has seen, as a GIF and as states."""
    if not recorder.recording:
        return
    replay = replay_of(recorder.recording)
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
        files.write_text(stem.with_suffix(".json"), json.dumps(saved | death.as_dict()) + "\n", DEATH)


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
