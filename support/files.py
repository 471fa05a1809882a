"""Files that are read with a limit, and written whole or not at all."""

import os
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..game.errors import InputError

MOST_KEY_PARTS = 200  # tomllib's time and memory grow with the square of their number

_inputs: list[Path] = []


def read_bytes(path: Path, what: str, limit: int) -> bytes:
    try:
        with open(path, "rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"Can't read the {what} {path}: {error.strerror}. Check the path.") from None
    if len(content) > limit:
        raise InputError(f"{path} is over {limit:,} bytes, too large for a {what}. Check the path.")
    return content


def read_text(path: Path, what: str, limit: int) -> str:
    try:
        return read_bytes(path, what, limit).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"The {what} {path} is not UTF-8 text. Save it as UTF-8.") from None


def read_toml(path: Path, what: str, limit: int, example: str) -> dict[str, Any]:
    """A file of format 1, without the line that says so."""
    text = read_text(path, what, limit)
    for number, line in enumerate(text.split("\n"), 1):
        if line.count(".") > MOST_KEY_PARTS and not line.lstrip().startswith("#"):
            raise InputError(f"Line {number} of {path} has over {MOST_KEY_PARTS} dots. Write each line like: {example}")
    try:
        values = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}. Write each line like: {example}") from None
    check_format(path, values.pop("format", 1))
    return values


def check_format(path: Path, version: object, newest: int = 1) -> None:
    if str(version) not in map(str, range(1, newest + 1)):
        raise InputError(f"{path} has format {version!r}, and this wakka reads up to format {newest}. Upgrade wakka.")


@contextmanager
def protecting(inputs: Iterable[Path]) -> Iterator[None]:
    """Within the block, nothing here writes over these files."""
    _inputs.extend(filter(os.path.isfile, inputs))
    try:
        yield
    finally:
        _inputs.clear()


def check_not_input(path: Path) -> None:
    if os.path.isfile(path) and any(os.path.exists(each) and path.samefile(each) for each in _inputs):
        raise InputError(f"Writing {path} would overwrite a file that this command reads. Choose another name.")


def check_writable(path: Path) -> None:
    """Fail now, rather than after the work whose result goes to `path`."""
    if os.path.exists(path) and not os.path.isfile(path):
        raise InputError(f"Can't write {path}: it is a folder or a device. Give a file's name.")
    with _draft(path) as draft:
        draft.touch()


def make_folder(path: Path) -> None:
    """Create an output folder if need be, and check that it takes files."""
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Can't make the folder {path}: {error.strerror}. Choose another.") from None
    check_writable(path / "probe")


@contextmanager
def whole(path: Path) -> Iterator[Path]:
    """Yields a draft's path, with the same suffix. The draft replaces `path` only if the block succeeds."""
    with _draft(path) as draft:
        yield draft
        draft.replace(path)


def write_text(path: Path, text: str) -> None:
    with whole(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="")


def drop_drafts(folder: Path, is_ours: Callable[[str], bool]) -> None:
    """Those that killed processes have left, of the files whose stems pass the test."""
    for draft in folder.glob(".*"):
        if (named := re.fullmatch(r"\.(.+)\.\d+\.\w+", draft.name)) and is_ours(named[1]):
            draft.unlink(missing_ok=True)


@contextmanager
def _draft(path: Path) -> Iterator[Path]:
    check_not_input(path)
    draft = path.with_name(f".{path.stem}.{os.getpid()}{path.suffix}")
    try:
        yield draft
    except OSError as error:
        raise InputError(f"Can't write {path}: {error.strerror or error}. Choose another path.") from None
    finally:
        if os.path.exists(draft):
            draft.unlink()
