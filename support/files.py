"""Files that are read with a limit, and written whole or not at all, never over one that wakka didn't write."""

import json
import math
import os
import re
import shutil
import tomllib
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from .errors import InputError
from .progress import notes

MOST_KEY_PARTS = 200  # tomllib's time and memory grow with the square of their number
SIGNATURE_BYTES = 16_000_000  # how far into a file a signature may reach. An MP4's metadata follows its whole index
DRAFTS = ".*.wakka-*"

_inputs: list[Path] = []
_drafts_in_use: set[str] = set()  # their names, in any thread of this process
_draft_numbers = count()


class FileKind(NamedTuple):
    """A kind of output, and how to tell from a file's content that wakka wrote it as one."""

    name: str  # for messages
    recognises: Callable[[Path], bool]


def starts_with(signature: bytes) -> Callable[[Path], bool]:
    """Return a test of whether a file starts with this regular expression, in which a dot matches any byte."""

    def recognises(path: Path) -> bool:
        with open(path, "rb") as file:
            return bool(re.match(signature, file.read(SIGNATURE_BYTES), re.DOTALL))

    return recognises


def zip_of(*members: str) -> Callable[[Path], bool]:
    """Return a test of whether a file is a zip archive, such as an `.npz` file, with all of these members."""

    def recognises(path: Path) -> bool:
        try:
            with zipfile.ZipFile(path) as archive:
                return set(members) <= set(archive.namelist())
        except (zipfile.BadZipFile, ValueError, NotImplementedError):
            return False

    return recognises


# The kind of any file in a folder that is already known to be this run's own.
IN_OWN_FOLDER = FileKind("file", lambda _: True)


def read_bytes(path: Path, what: str, limit: int) -> bytes:
    """Read a file of at most `limit` bytes. `what` names its kind, for messages."""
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
    """Read a TOML file of format 1, and return its other entries. `example` is a valid line, for messages."""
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


def parse_json(content: str | bytes, path: Path) -> Any:
    """Parse a file's content. Refuse infinities and NaN, which Python reads but which are not JSON."""

    def finite(text: str) -> float:
        if not math.isfinite(number := float(text)):
            raise ValueError(f"{text[:20]} is not a finite number")
        return number

    try:
        return json.loads(content, parse_float=finite, parse_constant=finite)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is cut off or is not JSON ({error}). Get a whole copy.") from None


def check_format(path: Path, version: object, newest: int = 1) -> None:
    """Refuse a format that this release can't read. Format 1 may also be written as 1.0 or "1"."""
    if not (number := re.fullmatch(r"([1-9][0-9]{0,8})(\.0*)?", str(version))):
        raise InputError(f"{path} has format {version!r}, which no wakka writes. Restore it, or get a whole copy.")
    if int(number[1]) > newest:
        raise InputError(f"{path} has format {version!r}, and this wakka reads up to format {newest}. Upgrade wakka.")


@contextmanager
def protecting(inputs: Iterable[Path]) -> Iterator[None]:
    """Refuse, within the block, to write over these files, even if wakka wrote them."""
    protect(inputs)
    try:
        yield
    finally:
        _inputs.clear()
        _drafts_at_first_sight.cache_clear()


def protect(inputs: Iterable[Path]) -> None:
    """Add files to those that the enclosing `protecting` block guards."""
    _inputs.extend(filter(os.path.isfile, inputs))


def check_not_input(path: Path) -> None:
    if os.path.isfile(path) and any(os.path.exists(each) and path.samefile(each) for each in _inputs):
        raise InputError(f"Writing {path} would overwrite a file that this command reads. Choose another name.")


def check_replaceable(path: Path, kind: FileKind) -> None:
    """Refuse a path that holds anything but an empty file, or an earlier output of this kind."""
    if not os.path.exists(path):
        return
    if not os.path.isfile(path):
        raise InputError(f"Can't write {path}: it is a folder or a device. Give a file's name.")
    check_not_input(path)
    if not os.access(path, os.R_OK | os.W_OK):
        raise InputError(f"Can't write {path}: it is read-only, or is another user's. Choose another name.")
    if path.stat().st_size and not kind.recognises(path):
        raise InputError(
            f"Writing {path} would overwrite a file that is not a {kind.name} as wakka wrote it. "
            "Choose another name, or remove that file."
        )


def check_writable(path: Path, kind: FileKind = IN_OWN_FOLDER) -> None:
    """Refuse an output before any work is spent on it, and delete the drafts of it that killed runs have left."""
    check_replaceable(path, kind)
    with _draft(path):
        _drop(_drafts_at_first_sight(link_target(path).parent.absolute()), lambda stem: stem == path.stem)


def make_folder(path: Path) -> None:
    """Create an output folder if need be, and check that files can be written in it."""
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Can't make the folder {path}: {error.strerror}. Choose another.") from None
    with _draft(path / "probe"):
        pass


@contextmanager
def whole(path: Path, kind: FileKind = IN_OWN_FOLDER, stopped: Callable[[], bool] = lambda: False) -> Iterator[Path]:
    """Yield the path of an empty draft with the same suffix, and put it in place only if the block succeeds.

    If `stopped()` is true by then, the work was cut short, and the draft goes to `place_for_part(path)`.
    """
    check_not_input(path)
    with _draft(path) as draft:
        yield draft
        put_in_place(draft, place_for_part(path) if stopped() else path, kind)


def write_bytes(path: Path, content: bytes, kind: FileKind = IN_OWN_FOLDER) -> None:
    with whole(path, kind) as draft:
        draft.write_bytes(content)


def write_text(path: Path, text: str, kind: FileKind = IN_OWN_FOLDER) -> None:
    write_bytes(path, text.encode(errors="backslashreplace"), kind)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure of the disk into a message about `path`."""
    try:
        yield
    except OSError as error:
        raise InputError(f"Can't write {path}: {error.strerror or error}. Choose another path.") from None


def put_in_place(draft: Path, path: Path, kind: FileKind) -> None:
    """Rename a finished file to `path`, or to what `path` links to, with the mode of the file that it replaces."""
    try:
        check_replaceable(path, kind)
    except InputError as refusal:  # something has taken the name during the work
        spare = draft.rename(free_name(link_target(path), "new"))
        raise InputError(f"{refusal} The result is in {spare}.") from None
    _take_mode(draft, path)
    draft.replace(link_target(path))


def place_for_part(path: Path) -> Path:
    """Return where a stopped run's result goes: `path` if nothing is there, or else a free name beside it."""
    if not holds_anything(path):
        return path
    spare = free_name(link_target(path), "partial")
    notes.print(f"This run is incomplete, so {path} is left as it was. Its part goes to {spare}.")
    return spare


def set_aside(path: Path) -> None:
    """Move any game that `path` holds to a free name beside it, and tell the user."""
    if holds_anything(path):
        with writing(path):
            spare = link_target(path).rename(free_name(link_target(path), "earlier"))
        notes.print(f"{path} held an earlier game, which is now in {spare}.")


def holds_anything(path: Path) -> bool:
    return os.path.isfile(path) and path.stat().st_size > 0


def free_name(path: Path, tag: str) -> Path:
    """Return the first of `stem.tag.suffix`, `stem.tag-2.suffix` and so on that is not taken."""
    tags = (tag if number == 1 else f"{tag}-{number}" for number in count(1))
    names = (path.with_name(f"{path.stem}.{each}{path.suffix}") for each in tags)
    return next(name for name in names if not os.path.lexists(name))


def link_target(path: Path) -> Path:
    """Return the file that a symbolic link leads to, or else `path` itself."""
    return Path(os.path.realpath(path)) if os.path.islink(path) else path


def drop_drafts(folder: Path, is_ours: Callable[[str], bool]) -> None:
    """Delete the drafts that killed processes have left, of the files whose stems pass the test."""
    _drop(folder.glob(DRAFTS), is_ours)


@cache
def _drafts_at_first_sight(folder: Path) -> list[Path]:
    """List a folder's drafts only once, since a command may write thousands of files there."""
    return list(folder.glob(DRAFTS))


def _drop(drafts: Iterable[Path], is_ours: Callable[[str], bool]) -> None:
    for draft in drafts:
        named = re.fullmatch(r"\.(.+)\.wakka-([0-9]{1,9})(-[0-9]+)?(\.[^.]*)?", draft.name)
        if named and is_ours(named[1]) and draft.name not in _drafts_in_use and not is_another_process(int(named[2])):
            with suppress(OSError):  # it may be gone, or another user's
                draft.unlink()


def is_another_process(number: int) -> bool:
    """Tell whether a process with this id is running, other than this one."""
    from psutil import pid_exists

    return number != os.getpid() and pid_exists(number)


@contextmanager
def _draft(path: Path) -> Iterator[Path]:
    """Yield a new, hidden file. It stands beside the real one, as a rename can't cross from one disk to another."""
    draft = link_target(path).parent / f".{path.stem}.wakka-{os.getpid()}-{next(_draft_numbers)}{path.suffix}"
    _drafts_in_use.add(draft.name)
    try:
        with writing(path):
            draft.write_bytes(b"")
            _take_mode(draft, path)  # now, so that a private file's successor is never readable by others
            yield draft
    finally:
        _drafts_in_use.remove(draft.name)
        if os.path.exists(draft):
            draft.unlink()


def _take_mode(draft: Path, path: Path) -> None:
    if os.path.isfile(path):
        shutil.copymode(path, draft)
