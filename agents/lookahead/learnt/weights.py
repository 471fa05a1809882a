"""Files of the network's weights."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZipFile

import numpy as np

from ....game.errors import InputError
from ....support.files import FileKind, check_format, read_bytes, whole, zip_of
from ....support.lanes import LANES
from ....support.record import Array
from .encodings import ENCODINGS, ROWS
from .features import BRANCH_ROWS, FIRST_INPUT, OUTPUTS
from .heads import FRAMES
from .network import Network

FORMAT = 3  # raise it whenever a row comes to mean something else
SHIPPED = {game: Path(__file__).parent / f"{game}.npz" for game in ENCODINGS}
MAX_BYTES = 50_000_000
WEIGHTS_FILE = FileKind("file of weights", zip_of("format.npy", "weights.npy"))

# Format 2 was the 2600's alone. After the inputs it had two branches, each with one output.
OLD_BRANCHES = 2
OLD_BRANCH_ROWS = OUTPUTS + 1


class Weights(NamedTuple):
    game: str  # one of `ENCODINGS`
    rows: Array
    one_output: bool = False


def load(network: Network, weights: Weights) -> None:
    """Give a network these weights for their game."""
    encoding = ENCODINGS.index(weights.game)
    network.weights[encoding, : len(weights.rows)] = weights.rows
    network.one_output[encoding] = weights.one_output


@lru_cache(maxsize=4)
def weights_in(path: Path) -> Weights:
    weights = read_weights(path)[0]
    return weights._replace(rows=weights.rows.astype(np.float32))


def write_weights(path: Path, weights: Weights, others: Mapping[str, Any]) -> None:
    with whole(path, WEIGHTS_FILE) as draft:
        np.savez(draft, format=FORMAT, game=weights.game, weights=weights.rows, one_output=weights.one_output, **others)


def read_weights(path: Path) -> tuple[Weights, dict[str, Array]]:
    """The weights, and all the arrays as they were stored."""
    arrays = _unpacked(read_bytes(path, WEIGHTS_FILE.name, MAX_BYTES))
    facts = {name: array.item() for name, array in arrays.items() if array.shape == ()}
    rows = arrays.get("weights")
    if "format" in arrays:
        check_format(path, arrays["format"].tolist(), FORMAT)
    if facts.get("format") == 2 and _are_rows(rows, ROWS["atari"] - FIRST_INPUT + OLD_BRANCHES * OLD_BRANCH_ROWS):
        return _from_format_2(rows), arrays
    if facts.get("format") == FORMAT and _are_rows(rows, ROWS.get(str(facts.get("game")))):
        return Weights(facts["game"], rows, bool(facts.get("one_output"))), arrays
    raise InputError(f"{path} is damaged, or is not a file of weights. `wakka train` makes those.")


def _from_format_2(old: Array) -> Weights:
    inputs, *branches = np.split(old, len(old) - OLD_BRANCH_ROWS * np.arange(OLD_BRANCHES, 0, -1))
    rows = np.concatenate([np.zeros((FIRST_INPUT, LANES), old.dtype), inputs])
    for number, branch in enumerate(branches):
        first = number * BRANCH_ROWS
        rows[first : first + OUTPUTS] = branch[:OUTPUTS]
        rows[first + OUTPUTS + FRAMES] = -branch[OUTPUTS]  # points gained, as frames saved
    return Weights("atari", rows, one_output=True)


def _unpacked(content: bytes) -> dict[str, Array]:
    """The arrays of an .npz file, or none if it is damaged or too large."""
    with suppress(Exception):  # NumPy parses each header as Python, so a flipped bit can raise nearly anything
        archive = ZipFile(BytesIO(content))
        if sum(member.file_size for member in archive.infolist()) <= MAX_BYTES and archive.testzip() is None:
            return {name: np.asarray(array) for name, array in np.load(BytesIO(content)).items()}
    return {}


def _are_rows(array: Array | None, count: int | None) -> bool:
    if array is None or array.shape != (count, LANES) or array.dtype.kind != "f":
        return False
    return bool(np.isfinite(array).all())
