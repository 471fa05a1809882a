"""Games as observations, actions and rewards in one `.npz` file. They pass through files, so that memory stays flat."""

import gzip
import json
import shutil
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.lib import format as npy

from ..agents.registry import blaming_plug_ins
from ..game.direction import Direction
from ..game.errors import InputError
from ..game.platforms import part
from ..perception.arrays import ACTION_DIRECTIONS, OBS_TYPES, OBSERVERS, make_observer
from ..play.emulators import EMULATORS, Emulator
from ..play.outcome import Ending, Outcome
from ..play.setup import Setup
from ..support.files import whole
from .outputs import Outputs
from .provenance import provenance

FORMAT = 1
STEP = np.dtype([("actions", np.uint8), ("rewards", np.int32), ("terminations", bool), ("truncations", bool)])
QUICK = 1  # of zlib's levels


class Take(NamedTuple):
    """One finished game, whose observations and steps wait in the files `stem.*`."""

    outcome: Outcome
    stem: Path
    steps: int
    example: np.ndarray  # of an observation


class _Tap:
    """Stands for an emulator, and writes down what it showed before each action."""

    def __init__(
        self, emulator: Emulator, setup: Setup, obs_type: str, observations: IO[bytes], steps: IO[bytes]
    ) -> None:
        self._emulator, self._skip, self._obs_type = emulator, setup.frame_skip, obs_type
        self._observations, self._steps = observations, steps
        self._frames = self._score = self._action = self.count = 0

    def __getattr__(self, name: str) -> Any:
        return getattr(self._emulator, name)

    def hold(self, stick: Direction) -> None:
        if self._frames % self._skip == 0:
            if self.count:
                self.end_step(None)
            self.seen, self._action = self._observe(), ACTION_DIRECTIONS.index(stick)
            self._observations.write(self.seen.tobytes())
            self.count += 1
        self._frames += 1
        self._emulator.hold(stick)

    def end_step(self, ending: Ending | None) -> None:
        over, score = ending == Ending.GAME_OVER, self.state.score
        self._steps.write(
            np.array((self._action, score - self._score, over, bool(ending) and not over), STEP).tobytes()
        )
        self._score = score

    def _observe(self) -> np.ndarray:
        if self._obs_type not in OBSERVERS:
            return self.observe() if self._obs_type == "ram" else self.picture()
        return make_observer(self._obs_type, self.state.worlds)(self.state.games)[0]


def check_obs_type(obs_type: str, setup: Setup) -> None:
    if obs_type not in OBS_TYPES:
        raise InputError(f"There is no --obs-type called {obs_type!r}. Choose from {', '.join(OBS_TYPES)}.")
    if obs_type == "ram" and setup.source != "ram":
        raise InputError("--obs-type ram needs a game that is played from RAM. Use --source ram.")


def take_game(outputs: Outputs, setup: Setup, seed: int, obs_type: str, folder: Path) -> Take:
    stem, emulator = folder / str(seed), part(EMULATORS[setup.emulator])(outputs.with_sound(setup))
    try:
        with _waiting(stem, "observations", "wb") as observations, _waiting(stem, "steps", "wb") as steps:
            tap: Any = _Tap(emulator, setup, obs_type, observations, steps)
            with blaming_plug_ins():  # so that an agent's own OSError is not taken for ours
                outcome = outputs.play(setup, seed, (), tap)
            tap.end_step(outcome.ending)
    except OSError as error:
        raise InputError(f"Can't write in {folder.parent}: {error.strerror}. Choose another --out.") from None
    return Take(outcome, stem, tap.count, tap.seen)


def write_dataset(path: Path, takes: Sequence[Take], setup: Setup, obs_type: str) -> None:
    total, example = sum(take.steps for take in takes), takes[0].example
    seeds = [take.outcome.seed for take in takes]
    about = json.dumps({"obs_type": obs_type} | provenance(setup, seeds))
    small = {"format": FORMAT, "about": about, "seeds": seeds, "lengths": [take.steps for take in takes]}
    with whole(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=QUICK) as archive:

        def array(name: str, dtype: np.dtype[Any], shape: tuple[int, ...]) -> IO[bytes]:
            file = archive.open(f"{name}.npy", "w", force_zip64=True)
            npy.write_array_header_1_0(file, {"descr": dtype.str, "fortran_order": False, "shape": shape})
            return file

        for name, values in (small | {"scores": [take.outcome.score for take in takes]}).items():
            with archive.open(f"{name}.npy", "w") as file:
                npy.write_array(file, np.array(values))
        with array("observations", example.dtype, (total, *example.shape)) as file:
            for take in takes:
                with _waiting(take.stem, "observations", "rb") as observations:
                    shutil.copyfileobj(observations, file)
        for name in STEP.names or ():
            with array(name, STEP[name], (total,)) as file:
                for take in takes:
                    with _waiting(take.stem, "steps", "rb") as steps:
                        while piece := steps.read(STEP.itemsize << 16):
                            file.write(np.frombuffer(piece, STEP)[name].tobytes())


def _waiting(stem: Path, name: str, mode: str) -> Any:
    return gzip.open(stem.with_suffix(f".{name}"), mode, QUICK)
