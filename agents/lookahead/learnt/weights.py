"""Files of the network's weights."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache, lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np

from ....game.atari import atari_world
from ....game.errors import InputError
from ....support.files import FileKind, check_format, read_bytes, whole, zip_of
from ....support.lanes import LANES
from ....support.record import Array, Records
from .chart import draw_chart
from .network import ROWS, Network

FORMAT = 2  # raise it whenever a row comes to mean something else
SHIPPED = Path(__file__).parent / "weights.npz"
MAX_BYTES = 50_000_000
WEIGHTS_FILE = FileKind("file of weights", zip_of("format.npy", "weights.npy"))


@lru_cache(maxsize=2)
def network_in(path: Path) -> Records[Network]:
    return make_network(read_weights(path)["weights"])


def make_network(weights: Array) -> Records[Network]:
    networks = _charted().copy()
    networks[0].weights[:] = weights
    return networks


@cache
def _charted() -> Records[Network]:
    networks = Network.zeros()
    for chart, maze in zip(networks[0].charts, atari_world()[0].mazes, strict=True):
        draw_chart(chart, maze)
    return networks


def write_weights(path: Path, weights: Array, others: Mapping[str, Any]) -> None:
    with whole(path, WEIGHTS_FILE) as draft:
        np.savez(draft, format=FORMAT, weights=weights, **others)


def read_weights(path: Path) -> dict[str, Array]:
    """The array `weights`, and whatever else was stored with it."""
    arrays = _unpacked(read_bytes(path, WEIGHTS_FILE.name, MAX_BYTES))
    if "format" in arrays:
        check_format(path, arrays["format"].tolist(), FORMAT)
    if arrays.get("format") != FORMAT or not _are_weights(arrays.get("weights")):
        raise InputError(f"{path} is damaged, or is not a file of weights. `wakka train` makes those.")
    return arrays


def _unpacked(content: bytes) -> dict[str, Array]:
    """The arrays of an .npz file, or none if it is damaged or too large."""
    with suppress(Exception):  # NumPy parses each header as Python, so a flipped bit can raise nearly anything
        archive = ZipFile(BytesIO(content))
        if sum(member.file_size for member in archive.infolist()) <= MAX_BYTES and archive.testzip() is None:
            return {name: np.asarray(array) for name, array in np.load(BytesIO(content)).items()}
    return {}


def _are_weights(array: Array | None) -> bool:
    if array is None or array.shape != (ROWS, LANES) or array.dtype.kind != "f":
        return False
    return bool(np.isfinite(array).all())
