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
from ....support.record import Array
from ....support.vectors import LANES
from .encodings import ENCODINGS, ROWS
from .features import BRANCH_ROWS, DEATHS, FIRST_INPUT, FRAMES, GHOSTS, OUTPUTS, ROWS_A_FEATURE
from .network import USUAL_DEATHS, Network

FORMAT = 4  # raise it whenever a row comes to mean something else
SHIPPED = {game: Path(__file__).parent / f"{game}.npz" for game in ENCODINGS}
MAX_BYTES = 50_000_000
WEIGHTS_FILE = FileKind("file of weights", zip_of("format.npy", "weights.npy"))

# Format 3 lacked the gates and the last features. Format 2 was the 2600's alone, with two branches after the inputs.
ROWS_IN_FORMAT_3 = {"atari": 19_586, "arcade": 23_644}
ROWS_IN_FORMAT_2 = 19_508
BRANCH_ROWS_IN_FORMAT_2 = OUTPUTS + 1


class Weights(NamedTuple):
    game: str  # one of `ENCODINGS`
    rows: Array


def branches_of(rows: Array) -> Array:
    """Return a view of the second layer and the outputs, by branch."""
    return rows[:FIRST_INPUT].reshape(-1, BRANCH_ROWS, LANES)


def load(network: Network, weights: Weights, share: float = 1.0) -> None:
    """Give a network these weights for their game, with only a `share` of what they add to the baseline."""
    encoding = ENCODINGS.index(weights.game)
    network.weights[encoding, : len(weights.rows)] = weights.rows
    outputs = branches_of(network.weights[encoding])[:, OUTPUTS:]
    outputs *= share
    network.usual_deaths[encoding] = USUAL_DEATHS * outputs[:, DEATHS].any()


@lru_cache(maxsize=4)
def weights_in(path: Path) -> Weights:
    weights = read_weights(path)[0]
    return weights._replace(rows=weights.rows.astype(np.float32))


def write_weights(path: Path, weights: Weights, others: Mapping[str, Any]) -> None:
    with whole(path, WEIGHTS_FILE) as draft:
        np.savez(draft, format=FORMAT, game=weights.game, weights=weights.rows, **others)


def read_weights(path: Path) -> tuple[Weights, dict[str, Array]]:
    """Return the weights, and all the arrays as they were stored."""
    arrays = _unpacked(read_bytes(path, WEIGHTS_FILE.name, MAX_BYTES))
    facts = {name: array.item() for name, array in arrays.items() if array.shape == ()}
    rows = arrays.get("weights")
    if "format" in arrays:
        check_format(path, arrays["format"].tolist(), FORMAT)
    game = str(facts.get("game"))
    if facts.get("format") == FORMAT and _are_rows(rows, ROWS.get(game)):
        return Weights(game, rows), arrays
    if facts.get("format") == 3 and _are_rows(rows, ROWS_IN_FORMAT_3.get(game)):
        return _from_format_3(game, rows, bool(facts.get("one_output"))), arrays
    if facts.get("format") == 2 and _are_rows(rows, ROWS_IN_FORMAT_2):
        return _from_format_2(rows), arrays
    raise InputError(f"{path} is damaged, or is not a file of weights. `wakka train` makes those.")


def _from_format_3(game: str, old: Array, one_output: bool) -> Weights:
    rows = np.zeros((ROWS[game], LANES), old.dtype)
    rows[:FIRST_INPUT] = old[:FIRST_INPUT]
    rows[FIRST_INPUT::ROWS_A_FEATURE][: len(old) - FIRST_INPUT] = old[FIRST_INPUT:]
    if one_output:  # it stood in the frames' head, as frames saved. Most of what it knows is of catching ghosts
        outputs = branches_of(rows)[:, OUTPUTS:]
        outputs[:, GHOSTS] = -outputs[:, FRAMES]
        outputs[:, FRAMES] = 0
    return Weights(game, rows)


def _from_format_2(old: Array) -> Weights:
    inputs, *branches = np.split(old, len(old) - BRANCH_ROWS_IN_FORMAT_2 * np.array([2, 1]))
    rows = np.pad(inputs, ((FIRST_INPUT, 0), (0, 0)))
    for branch, stored in zip(branches_of(rows), branches, strict=False):
        branch[:OUTPUTS] = stored[:OUTPUTS]
        branch[OUTPUTS + FRAMES] = -stored[OUTPUTS]
    return _from_format_3("atari", rows, one_output=True)


def _unpacked(content: bytes) -> dict[str, Array]:
    """Return the arrays of an .npz file, or none if it is damaged or too large."""
    with suppress(Exception):  # NumPy parses each header as Python, so a flipped bit can raise nearly anything
        archive = ZipFile(BytesIO(content))
        if sum(member.file_size for member in archive.infolist()) <= MAX_BYTES and archive.testzip() is None:
            return {name: np.asarray(array) for name, array in np.load(BytesIO(content)).items()}
    return {}


def _are_rows(array: Array | None, count: int | None) -> bool:
    if array is None or array.shape != (count, LANES) or array.dtype.kind != "f":
        return False
    return bool(np.isfinite(array).all())
