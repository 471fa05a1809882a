"""Files of the network's weights."""

import zlib
from collections.abc import Mapping
from functools import cache, lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np

from ....game.atari import atari_world
from ....game.errors import InputError
from ....support.files import check_format, read_bytes, whole
from ....support.lanes import LANES
from ....support.record import Array, Records
from .chart import draw_chart
from .features import FORMAT_1_INPUTS, INPUTS
from .network import ROWS, Network

FORMAT = 2  # raise it whenever a row comes to mean something else
SHIPPED = Path(__file__).parent / "weights.npz"
MAX_BYTES = 50_000_000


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
    with whole(path) as draft:
        np.savez(draft, format=FORMAT, weights=weights, **others)


def read_weights(path: Path) -> dict[str, Array]:
    """The array `weights`, and whatever else was stored with it."""
    content = BytesIO(read_bytes(path, "file of weights", MAX_BYTES))
    try:
        if sum(member.file_size for member in ZipFile(content).infolist()) > MAX_BYTES:
            raise ValueError
        content.seek(0)
        arrays = dict(np.load(content))
        check_format(path, arrays["format"].item(), FORMAT)
        if arrays["format"] == 1:
            arrays["weights"] = np.insert(arrays["weights"], [FORMAT_1_INPUTS] * (INPUTS - FORMAT_1_INPUTS), 0, axis=0)
        if arrays["weights"].shape == (ROWS, LANES) and np.isfinite(arrays["weights"]).all():
            return arrays
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, EOFError, MemoryError, AttributeError, BadZipFile, zlib.error):
        pass
    raise InputError(f"{path} is damaged, or is not a file of weights. `wakka train` makes those.")
