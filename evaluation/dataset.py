"""Games as observations, actions and rewards in one `.npz` file.

Each game is first written as a dataset of its own, in a folder beside the output, and those are joined at the end.
So memory stays flat, and whatever stops the run, every finished game is in a file that loads.
"""

import io
import json
import shutil
import struct
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import accumulate
from pathlib import Path
from tempfile import mkdtemp
from threading import Event
from typing import IO, Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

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
from ..support.files import (
    FileKind,
    check_writable,
    drop_drafts,
    link_target,
    place_for_part,
    put_in_place,
    whole,
    writing,
    zip_of,
)
from ..support.plug_ins import blaming_plug_ins
from ..support.progress import notes
from .games import run_games
from .outputs import OutputFolders
from .summary import Summary, result_of
from .workers import open_workers

# A game as a dataset's steps: the observation before each action, and the reward after it.

STEP = np.dtype([("actions", np.uint8), ("rewards", np.int32), ("terminations", bool), ("truncations", bool)])


def _check_steps(obs_type: str, setup: Setup) -> None:
    """Refuses a setup whose games can't give this kind of observation at every step."""
    if emulator_of(setup).real_time:
        raise InputError("A dataset needs every frame, and play in real time drops some. Use --source ram or pixels.")
    if obs_type not in OBS_TYPES:
        raise InputError(f"There is no --obs-type called {obs_type!r}. Choose from {', '.join(OBS_TYPES)}.")
    if obs_type not in OBSERVERS and emulator_of(setup).shows_state:
        raise InputError(f"The simulator has no {obs_type} to keep. Use --obs-type {' or '.join(OBSERVERS)}.")
    if obs_type == "ram" and setup.source != "ram":
        raise InputError("--obs-type ram needs a game that is played from RAM. Use --source ram.")


class StepRecorder:
    """Wraps an emulator, and notes each step. A spectator would not do, as it sees a frame only after its action."""

    def __init__(
        self, emulator: Emulator, frame_skip: int, obs_type: str, keep_observation: Callable[[np.ndarray], None]
    ) -> None:
        self._emulator = emulator
        self._frame_skip = frame_skip
        self._obs_type = obs_type
        self._keep_observation = keep_observation
        self._frames = 0
        self._actions: list[int] = []
        self._scores_before: list[int] = []

    def __getattr__(self, name: str) -> Any:
        return getattr(self._emulator, name)

    def hold(self, stick: Direction) -> None:
        if self._frames % self._frame_skip == 0:
            self._keep_observation(self._observation())
            self._actions.append(ACTION_DIRECTIONS.index(stick))
            self._scores_before.append(self.state.score)
        self._frames += 1
        self._emulator.hold(stick)

    def steps(self, ending: Ending) -> np.ndarray:
        """A `STEP` for each observation, once the game has ended."""
        steps = np.zeros(len(self._actions), STEP)
        steps["actions"] = self._actions
        steps["rewards"] = np.diff([*self._scores_before, self.state.score])
        steps["terminations" if ending in (Ending.GAME_OVER, Ending.LAST_LEVEL) else "truncations"][-1] = True
        return steps

    def _observation(self) -> np.ndarray:
        if self._obs_type in OBSERVERS:
            return make_observer(self._obs_type, self.state.worlds)(self.state.games)[0]
        if self._obs_type == "ram":
            return self.observe()
        if (picture := self.picture()) is None:
            raise InputError(f"The {self.title()} gives no picture. Choose another --obs-type.")
        return picture


# `.npz` files whose first array can be joined to another file's by copying its compressed bytes.
# An `.npz` file is a zip archive of `.npy` files. In these, the first member's data is its `.npy` header and then one
# or more chunks of rows. Each chunk is compressed on its own and ends on a byte, so chunks laid end to end are still
# one deflate stream. Adding rows therefore means appending chunks and sealing the file again, with no second copy of
# it.

FIRST_MEMBER = "observations.npy"
FASTEST = 1  # of zlib's levels
COPY_BYTES = 1 << 20

ZIP_HEADER_BYTES = 50 + len(FIRST_MEMBER)  # with 64-bit sizes
NPY_HEADER_BYTES = 128  # NumPy pads it, so that the number of rows can grow
UNCOMPRESSED_BLOCK = struct.pack("<BHH", 0, NPY_HEADER_BYTES, NPY_HEADER_BYTES ^ 0xFFFF)  # what opens one, in deflate
LAST_BLOCK = b"\x03\x00"  # an empty one, which ends a deflate stream
FIRST_CHUNK_AT = ZIP_HEADER_BYTES + len(UNCOMPRESSED_BLOCK) + NPY_HEADER_BYTES

CRC_POLYNOMIAL = 0xEDB88320  # CRC-32's. Polynomials are held as it holds them, with the constant term in the top bit
X_TO_THE_8 = 1 << 23


class Chunk(NamedTuple):
    """What must be known of some compressed rows to seal a file that holds them."""

    dtype: np.dtype[Any]
    shape: tuple[int, ...]  # the number of rows comes first
    size: int  # in bytes, before compression
    compressed_size: int
    crc: int


class ChunkWriter:
    """Compresses rows, one at a time, as the only chunk of a new file."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._compressor = zlib.compressobj(FASTEST, wbits=-zlib.MAX_WBITS)  # negative for a bare deflate stream
        self._rows = 0
        self._crc = 0
        self._row = np.empty(0)
        file.seek(FIRST_CHUNK_AT)

    def add(self, row: np.ndarray) -> None:
        content = row.tobytes()
        self._file.write(self._compressor.compress(content))
        self._crc = zlib.crc32(content, self._crc)
        self._rows += 1
        self._row = row

    def finish(self) -> Chunk:
        self._file.write(self._compressor.flush(zlib.Z_SYNC_FLUSH))
        shape = self._rows, *self._row.shape
        size = self._rows * self._row.nbytes
        return Chunk(self._row.dtype, shape, size, self._file.tell() - FIRST_CHUNK_AT, self._crc)


class StreamedArray(NamedTuple):
    """An array that is made piece by piece as it is written."""

    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    pieces: Iterable[bytes]

    @classmethod
    def of(cls, values: Any) -> "StreamedArray":
        array = np.array(values)
        return cls(array.dtype, array.shape, [array.tobytes()])


def append_chunks(path: Path, held: Sequence[Chunk], added: Iterable[tuple[Path, Chunk]]) -> None:
    """Copies other files' only chunks to follow those that this file holds. It is unreadable until it is sealed."""
    with open(path, "r+b") as file:
        file.seek(_end_of(held))
        for source_path, chunk in added:
            with open(source_path, "rb") as source:
                source.seek(FIRST_CHUNK_AT)
                for copied in range(0, chunk.compressed_size, COPY_BYTES):
                    file.write(source.read(min(COPY_BYTES, chunk.compressed_size - copied)))


def seal(path: Path, chunks: Sequence[Chunk], others: Mapping[str, StreamedArray]) -> None:
    """Makes a file that starts with these chunks a whole `.npz` file, with the other arrays after them."""
    rows = sum(chunk.shape[0] for chunk in chunks)
    header = _npy_header(chunks[0].dtype, (rows, *chunks[0].shape[1:]))
    assert len(header) == NPY_HEADER_BYTES
    member = _first_member(header, chunks)
    with open(path, "r+b") as file:
        file.truncate(_end_of(chunks))
        file.write(member.FileHeader(zip64=True) + UNCOMPRESSED_BLOCK + header)
        file.seek(_end_of(chunks))
        file.write(LAST_BLOCK)
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=FASTEST) as archive:
            archive.filelist.append(member)
            for name, array in others.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as stream:
                    stream.write(_npy_header(array.dtype, array.shape))
                    stream.writelines(array.pieces)


def joined_crc(first: int, second: int, second_size: int) -> int:
    """The CRC-32 of two byte strings end to end, from the CRC-32 of each.

    Each later byte multiplies the first CRC by x to the 8th, so that power is raised by repeated squaring.
    """
    power = X_TO_THE_8
    for bit in range(second_size.bit_length()):
        if (second_size >> bit) & 1:
            first = _polynomial_product(first, power)
        power = _polynomial_product(power, power)
    return first ^ second


def _polynomial_product(one: int, other: int) -> int:
    product = 0
    for bit in reversed(range(32)):
        if (one >> bit) & 1:
            product ^= other
        other = (other >> 1) ^ (CRC_POLYNOMIAL if other & 1 else 0)  # times x
    return product


def _first_member(header: bytes, chunks: Sequence[Chunk]) -> ZipInfo:
    member = ZipInfo(FIRST_MEMBER)
    member.header_offset = 0
    member.compress_type = ZIP_DEFLATED
    member.compress_size = _end_of(chunks) + len(LAST_BLOCK) - ZIP_HEADER_BYTES
    member.file_size = len(header) + sum(chunk.size for chunk in chunks)
    member.CRC = zlib.crc32(header)
    for chunk in chunks:
        member.CRC = joined_crc(member.CRC, chunk.crc, chunk.size)
    return member


def _npy_header(dtype: np.dtype[Any], shape: tuple[int, ...]) -> bytes:
    header = io.BytesIO()
    npy.write_array_header_1_0(header, {"descr": dtype.str, "fortran_order": False, "shape": shape})
    return header.getvalue()


def _end_of(chunks: Sequence[Chunk]) -> int:
    return FIRST_CHUNK_AT + sum(chunk.compressed_size for chunk in chunks)


# The dataset itself: its games are played, and their steps are written.

FORMAT = 1
DATASET = FileKind("dataset", zip_of("format.npy", "about.npy", "seeds.npy", "lengths.npy", "observations.npy"))
SHARE_OF_FREE_SPACE = 0.5  # the most that is copied before the copied games' own files are deleted


class GameFile(NamedTuple):
    """One finished game's dataset."""

    path: Path
    outcome: Outcome
    observations: Chunk
    compressed_steps: bytes

    @property
    def length(self) -> int:
        return self.observations.shape[0]

    def column(self, name: str) -> bytes:
        return np.frombuffer(zlib.decompress(self.compressed_steps), STEP)[name].tobytes()


@contextmanager
def make_dataset(
    out: Path, obs_type: str, setup: Setup, seeds: range, jobs: int, folders: OutputFolders
) -> Iterator[Summary]:
    """Enters the block with the result, even that of a stopped run. Its "out" is the file that was written."""
    _check_steps(obs_type, setup)
    check_writable(out, DATASET)
    games = [(setup, seed) for seed in seeds]
    with folders.claimed(setup, seeds), open_workers(jobs) as workers, _waiting_room(out) as room:
        play = partial(_write_game, obs_type=obs_type, room=room, folders=folders)
        with run_games(games, workers, play) as finished:
            files = list(finished.values())
            result = result_of(setup, [file.outcome for file in files], len(seeds))
            result |= {"steps": sum(file.length for file in files), "games": len(files), "out": None}
            # Joining is only a copy, so a first Ctrl-C waits for it.
            with stop_requests(Event(), patient=True) as stop:
                try:
                    if files:
                        place = out if len(files) == len(seeds) else place_for_part(out)
                        _join(files, place, setup, obs_type)
                        result["out"] = str(place)
                finally:
                    yield result
            if stop.is_set():
                raise KeyboardInterrupt


@contextmanager
def _waiting_room(out: Path) -> Iterator[Path]:
    """A new folder for the games' files. It stays, and the user is told, if a failure leaves any there."""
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


def _write_game(setup: Setup, seed: int, obs_type: str, room: Path, folders: OutputFolders) -> GameFile:
    """Runs on a worker."""
    outputs = folders.for_seed(seed)
    path = room / f"seed-{seed}.npz"
    with whole(path, DATASET) as draft:
        with (
            open(draft, "wb") as file,
            blaming_plug_ins(),  # here, so that an agent's own OSError is not taken for a failure to write
            emulator_of(setup).open(outputs.with_sound(setup)) as emulator,
        ):
            observations = ChunkWriter(file)
            recorder: Any = StepRecorder(emulator, setup.frame_skip, obs_type, observations.add)
            outcome = outputs.play(setup, seed, (), recorder)
            steps = recorder.steps(outcome.ending)
            game = GameFile(path, outcome, observations.finish(), zlib.compress(steps.tobytes()))
        _seal(draft, [game], setup, obs_type)
    return game


def _join(files: Sequence[GameFile], path: Path, setup: Setup, obs_type: str) -> None:
    """Joins the games in as few rounds as the disk has room for, so it never needs room for all of them twice."""
    joined = files[0].path.with_name("joined.npz")
    done = 0
    with writing(path):
        joined.touch()
        while done < len(files):
            held = files[:done]
            added = _as_many_as_fit(files[done:])
            try:
                append_chunks(joined, _chunks(held), [(file.path, file.observations) for file in added])
                _seal(joined, [*held, *added], setup, obs_type)
            except BaseException:
                if held:
                    _seal(joined, held, setup, obs_type)  # as it was before this round
                else:
                    joined.unlink()
                raise
            for file in added:
                file.path.unlink()
            done += len(added)
        put_in_place(joined, path, DATASET)


def _as_many_as_fit(files: Sequence[GameFile]) -> Sequence[GameFile]:
    """The first few, and always at least one."""
    room = SHARE_OF_FREE_SPACE * shutil.disk_usage(files[0].path).free
    fitting = sum(total <= room for total in accumulate(file.observations.compressed_size for file in files))
    return files[: max(fitting, 1)]


def _seal(path: Path, files: Sequence[GameFile], setup: Setup, obs_type: str) -> None:
    """Writes all the arrays but the observations, which the file already holds."""
    seeds = [file.outcome.seed for file in files]
    lengths = [file.length for file in files]
    arrays = {
        "format": StreamedArray.of(FORMAT),
        "about": StreamedArray.of(json.dumps({"obs_type": obs_type} | provenance(setup, seeds))),
        "seeds": StreamedArray.of(seeds),
        "lengths": StreamedArray.of(lengths),
        "scores": StreamedArray.of([file.outcome.score for file in files]),
    }
    for name in STEP.names or ():
        arrays[name] = StreamedArray(STEP[name], (sum(lengths),), map(partial(GameFile.column, name=name), files))
    seal(path, _chunks(files), arrays)


def _chunks(files: Sequence[GameFile]) -> list[Chunk]:
    return [file.observations for file in files]
