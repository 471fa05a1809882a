"""Games as observations, actions and rewards in one `.npz` file.

Each game is first written as a dataset of its own, in a folder beside the output, and those are joined at the end.
So memory stays flat, and whatever stops the run, every finished game is in a file that loads.
"""

import gzip
import json
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from io import BufferedIOBase
from pathlib import Path
from tempfile import TemporaryFile, mkdtemp
from threading import Event
from typing import IO, Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from numpy.lib import format as npy

from ..bridge.signals import stop_requests
from ..game.direction import Direction
from ..game.errors import InputError
from ..perception.arrays import ACTION_DIRECTIONS, OBS_TYPES, OBSERVERS, make_observer
from ..play.emulators import Emulator, emulator_of
from ..play.outcome import Ending, Outcome
from ..play.provenance import provenance
from ..play.setup import Setup
from ..support.files import FileKind, check_writable, drop_drafts, link_target, place_for_part, whole, writing, zip_of
from ..support.plug_ins import blaming_plug_ins
from ..support.progress import notes, progress
from .games import run_games
from .outputs import OutputFolders
from .summary import Summary, result_of
from .workers import open_workers

FORMAT = 1
DATASET = FileKind("dataset", zip_of("format.npy", "about.npy", "seeds.npy", "lengths.npy", "observations.npy"))
OF_GAMES = ("seeds", "lengths", "scores")  # the columns that have a row for each game, and not for each step
COLUMNS = (*OF_GAMES, "observations", "actions", "rewards", "terminations", "truncations")
FASTEST = 1  # of zlib's levels


class GameFile(NamedTuple):
    """One finished game's dataset."""

    path: Path
    outcome: Outcome
    length: int  # in steps


@contextmanager
def make_dataset(
    out: Path, obs_type: str, setup: Setup, seeds: range, jobs: int, folders: OutputFolders
) -> Iterator[Summary]:
    """Enter the block with the result, even that of a stopped run. Its "out" is the file that was written."""
    _check_steps(obs_type, setup)
    check_writable(out, DATASET)
    with folders.claimed(setup, seeds), open_workers(jobs) as workers, _waiting_room(out) as room:
        play = partial(_write_game, obs_type=obs_type, room=room, folders=folders)
        with run_games([(setup, seed) for seed in seeds], workers, play) as finished:
            games = list(finished.values())
            result = result_of(setup, [game.outcome for game in games], len(seeds))
            result |= {"steps": sum(game.length for game in games), "games": len(games), "out": None}
            with stop_requests(Event(), patient=True) as stop:  # so a first Ctrl-C lets the games be joined
                try:
                    if games:
                        place = out if len(games) == len(seeds) else place_for_part(out)
                        _join(games, place, setup, obs_type)
                        result["out"] = str(place)
                finally:
                    yield result
            if stop.is_set():
                raise KeyboardInterrupt


def _check_steps(obs_type: str, setup: Setup) -> None:
    """Refuse a setup whose games can't give this kind of observation at every step."""
    if emulator_of(setup).real_time:
        raise InputError("A dataset needs every frame, and play in real time drops some. Use --source ram or pixels.")
    if obs_type not in OBS_TYPES:
        raise InputError(f"There is no --obs-type called {obs_type!r}. Choose from {', '.join(OBS_TYPES)}.")
    if obs_type not in OBSERVERS and emulator_of(setup).shows_state:
        raise InputError(f"The simulator has no {obs_type} to keep. Use --obs-type {' or '.join(OBSERVERS)}.")
    if obs_type == "ram" and setup.source != "ram":
        raise InputError("--obs-type ram needs a game that is played from RAM. Use --source ram.")


@contextmanager
def _waiting_room(out: Path) -> Iterator[Path]:
    """Yield a new folder for the games' files. It stays, and the user is told, if a failure leaves any there."""
    with writing(out):  # beside the output, since the system's temporary folder may be small, or in memory
        room = Path(mkdtemp(prefix=f"{out.stem}-games-", dir=link_target(out).parent))
    whereabouts = f"The finished games are in {room}, where each file is a dataset."

    def holds_games() -> bool:
        return any(room.glob("[!.]*.npz"))

    try:
        yield room
    except InputError as error:
        raise InputError(f"{error} {whereabouts}" if holds_games() else str(error)) from None
    except BaseException:
        if holds_games():
            notes.print(whereabouts)
        raise
    finally:
        drop_drafts(room, lambda _: True)
        if not holds_games():
            shutil.rmtree(room, ignore_errors=True)


class StepRecorder:
    """An emulator's wrapper that notes each step. A spectator would not do: it sees a frame only after its action."""

    def __init__(self, emulator: Emulator, frame_skip: int, obs_type: str, observations: BufferedIOBase) -> None:
        self.latest = np.empty(0)  # observation
        self._emulator = emulator
        self._frame_skip = frame_skip
        self._obs_type = obs_type
        self._observations = observations
        self._frames = 0
        self._actions: list[int] = []
        self._scores_before: list[int] = []

    def __getattr__(self, name: str) -> Any:
        return getattr(self._emulator, name)

    def hold(self, stick: Direction) -> None:
        if self._frames % self._frame_skip == 0:
            self.latest = self._observation()
            self._observations.write(self.latest.tobytes())
            self._actions.append(ACTION_DIRECTIONS.index(stick))
            self._scores_before.append(self.state.score)
        self._frames += 1
        self._emulator.hold(stick)

    def columns(self, outcome: Outcome) -> dict[str, np.ndarray]:
        """Return all the finished game's columns but its observations."""
        length = len(self._actions)
        is_last = np.arange(length) == length - 1
        is_over = outcome.ending in (Ending.GAME_OVER, Ending.LAST_LEVEL)
        return {
            "seeds": np.array([outcome.seed]),
            "lengths": np.array([length]),
            "scores": np.array([outcome.score]),
            "actions": np.array(self._actions, np.uint8),
            "rewards": np.diff([*self._scores_before, self.state.score]).astype(np.int32),
            "terminations": is_last & is_over,
            "truncations": is_last & (not is_over),
        }

    def _observation(self) -> np.ndarray:
        if self._obs_type in OBSERVERS:
            return make_observer(self._obs_type, self.state.worlds)(self.state.games)[0]
        if self._obs_type == "ram":
            return self.observe()
        if (picture := self.picture()) is None:
            raise InputError(f"The {self.title()} gives no picture. Choose another --obs-type.")
        return picture


def _write_game(setup: Setup, seed: int, obs_type: str, room: Path, folders: OutputFolders) -> GameFile:
    """Play a game on a worker. Its observations wait in a temporary file, as an array must start with its length."""
    outputs = folders.for_seed(seed)
    path = room / f"seed-{seed}.npz"
    with whole(path, DATASET) as draft, TemporaryFile(dir=room) as spool:
        with (
            gzip.GzipFile("", "wb", FASTEST, spool) as observations,
            blaming_plug_ins(),  # here, so that an agent's own OSError is not taken for a failure to write
            emulator_of(setup).open(outputs.with_sound(setup)) as emulator,
        ):
            recorder: Any = StepRecorder(emulator, setup.frame_skip, obs_type, observations)
            outcome = outputs.play(setup, seed, (), recorder)
            columns = recorder.columns(outcome)
        length = len(columns["actions"])
        _begin(draft, setup, obs_type, [seed], **columns)
        spool.seek(0)
        with _adding(draft, "observations", recorder.latest.dtype, (length, *recorder.latest.shape)) as array:
            shutil.copyfileobj(gzip.GzipFile("", "rb", fileobj=spool), array)
    return GameFile(path, outcome, length)


def _join(games: Sequence[GameFile], path: Path, setup: Setup, obs_type: str) -> None:
    """Write the games as one dataset, and only then delete their own files."""
    steps = sum(game.length for game in games)
    with whole(path, DATASET) as draft, progress("Joining", len(games)) as advance:
        _begin(draft, setup, obs_type, [game.outcome.seed for game in games])
        for name in COLUMNS:
            with _reading(games[0].path, name) as (_, dtype, shape):
                rows = len(games) if name in OF_GAMES else steps
            with _adding(draft, name, dtype, (rows, *shape[1:])) as array:
                for game in games:
                    with _reading(game.path, name) as (source, *_):
                        shutil.copyfileobj(source, array)
                    if name == "observations":  # which take nearly all of the time
                        advance()
    for game in games:
        game.path.unlink()


def _begin(path: Path, setup: Setup, obs_type: str, played: Iterable[int], **columns: Any) -> None:
    """Start a dataset with its format, with how to repeat its games, and with any columns that fit in memory."""
    about = json.dumps({"obs_type": obs_type} | provenance(setup, played))
    with open(path, "wb") as file:
        np.savez_compressed(file, format=FORMAT, about=about, **columns)


@contextmanager
def _adding(path: Path, name: str, dtype: np.dtype[Any], shape: tuple[int, ...]) -> Iterator[IO[bytes]]:
    """Add an array to an `.npz` file, which is a zip of `.npy` files. Yield the stream that takes its bytes."""
    with (
        ZipFile(path, "a", ZIP_DEFLATED, compresslevel=FASTEST) as archive,
        archive.open(f"{name}.npy", "w", force_zip64=True) as stream,
    ):
        npy.write_array_header_1_0(stream, {"descr": dtype.str, "fortran_order": False, "shape": shape})
        yield stream


@contextmanager
def _reading(path: Path, name: str) -> Iterator[tuple[IO[bytes], np.dtype[Any], tuple[int, ...]]]:
    """Yield a stream of an array's bytes in an `.npz` file, with its type and shape."""
    with ZipFile(path) as archive, archive.open(f"{name}.npy") as stream:
        npy.read_magic(stream)
        shape, _, dtype = npy.read_array_header_1_0(stream)
        yield stream, dtype, shape
