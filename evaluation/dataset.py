"""Games as observations, actions and rewards in one `.npz` file.

Each game is first written as a dataset of its own, in a folder beside the output, and those are joined at the end.
So memory stays flat, and whatever stops the run, every finished game is in a file that loads.
"""

import json
import shutil
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import accumulate
from pathlib import Path
from tempfile import mkdtemp
from threading import Event
from typing import Any, NamedTuple

import numpy as np

from ..bridge.signals import stop_requests
from ..game.errors import InputError
from ..play.outcome import Outcome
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
from .folders import OutputFolders
from .games import run_games
from .npz import Chunk, ChunkWriter, StreamedArray, append_chunks, seal
from .parallel import open_workers
from .provenance import provenance
from .steps import STEP, StepRecorder, check_steps
from .summary import Summary, result_of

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
    check_steps(obs_type, setup)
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
            setup.emulator_class.open(outputs.with_sound(setup)) as emulator,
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
