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


class FileKind(NamedTuple):
    """A kind of output, and how to tell from a file's content that wakka wrote it as one."""

    name: str  # for messages
    recognises: Callable[[Path], bool]


def starts_with(signature: bytes) -> Callable[[Path], bool]:
    """Recognises files by a regular expression, in which a dot matches any byte."""

    def recognises(path: Path) -> bool:
        with open(path, "rb") as file:
            return bool(re.match(signature, file.read(SIGNATURE_BYTES), re.DOTALL))

    return recognises


def zip_of(*members: str) -> Callable[[Path], bool]:
    """Recognises zip archives, such as `.npz` files, that hold all of these members."""

    def recognises(path: Path) -> bool:
        try:
            with zipfile.ZipFile(path) as archive:
                return set(members) <= set(archive.namelist())
        except (zipfile.BadZipFile, ValueError, NotImplementedError):
            return False

    return recognises


# For a file with a fixed name, in a folder that its writer has already shown to be this run's own.
IN_OWN_FOLDER = FileKind("file", lambda _: True)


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


def parse_json(content: str | bytes, path: Path) -> Any:
    """Refuses infinities and NaN too, which Python reads but which are not JSON."""

    def finite(text: str) -> float:
        if not math.isfinite(number := float(text)):
            raise ValueError(f"{text[:20]} is not a finite number")
        return number

    try:
        return json.loads(content, parse_float=finite, parse_constant=finite)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is cut off or is not JSON ({error}). Get a whole copy.") from None


def check_format(path: Path, version: object, newest: int = 1) -> None:
    if str(version) not in map(str, range(1, newest + 1)):
        raise InputError(f"{path} has format {version!r}, and this wakka reads up to format {newest}. Upgrade wakka.")


@contextmanager
def protecting(inputs: Iterable[Path]) -> Iterator[None]:
    """Within the block, nothing here writes over these files, even those that wakka wrote."""
    protect(inputs)
    try:
        yield
    finally:
        _inputs.clear()
        _drafts_at_first_sight.cache_clear()


def protect(inputs: Iterable[Path]) -> None:
    """Adds files to those that the enclosing `protecting` block guards."""
    _inputs.extend(filter(os.path.isfile, inputs))


def check_not_input(path: Path) -> None:
    if os.path.isfile(path) and any(os.path.exists(each) and path.samefile(each) for each in _inputs):
        raise InputError(f"Writing {path} would overwrite a file that this command reads. Choose another name.")


def check_replaceable(path: Path, kind: FileKind) -> None:
    """Refuses a path that holds anything but an empty file, or an earlier output of this kind."""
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
    """Call it before the work whose result goes to `path`, so that any refusal comes first."""
    check_replaceable(path, kind)
    with _draft(path):
        _drop(_drafts_at_first_sight(link_target(path).parent.absolute()), lambda stem: stem == path.stem)


def make_folder(path: Path) -> None:
    """Creates an output folder if need be, and checks that it takes files."""
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Can't make the folder {path}: {error.strerror}. Choose another.") from None
    with _draft(path / "probe"):
        pass


@contextmanager
def whole(path: Path, kind: FileKind = IN_OWN_FOLDER, stopped: Callable[[], bool] = lambda: False) -> Iterator[Path]:
    """Yields the path of an empty draft, with the same suffix, which is put in place only if the block succeeds.

    `stopped` is asked at the end. If the work was stopped early, the draft goes to `place_for_part(path)`.
    """
    check_not_input(path)
    with _draft(path) as draft:
        yield draft
        put_in_place(draft, place_for_part(path) if stopped() else path, kind)


def write_text(path: Path, text: str, kind: FileKind = IN_OWN_FOLDER) -> None:
    with whole(path, kind) as draft:
        draft.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns a failure of the disk into a message about `path`."""
    try:
        yield
    except OSError as error:
        raise InputError(f"Can't write {path}: {error.strerror or error}. Choose another path.") from None


def put_in_place(draft: Path, path: Path, kind: FileKind) -> None:
    """Renames a finished file to `path`, or to what `path` links to. It takes the mode of the file that it replaces."""
    try:
        check_replaceable(path, kind)
    except InputError as refusal:  # something has taken the name during the work
        spare = draft.rename(free_name(link_target(path), "new"))
        raise InputError(f"{refusal} The result is in {spare}.") from None
    _take_mode(draft, path)
    draft.replace(link_target(path))


def place_for_part(path: Path) -> Path:
    """Where a stopped run's result goes: `path` if nothing is there, and otherwise a free name beside it."""
    if not holds_anything(path):
        return path
    spare = free_name(link_target(path), "partial")
    notes.print(f"This run is incomplete, so {path} is left as it was. Its part goes to {spare}.")
    return spare


def set_aside(path: Path) -> None:
    """Moves the file there, if there is one, to a free name beside it, and tells the user."""
    if holds_anything(path):
        with writing(path):
            spare = link_target(path).rename(free_name(link_target(path), "earlier"))
        notes.print(f"{path} held an earlier game, which is now in {spare}.")


def holds_anything(path: Path) -> bool:
    return os.path.isfile(path) and path.stat().st_size > 0


def free_name(path: Path, tag: str) -> Path:
    """The first of `stem.tag.suffix`, `stem.tag-2.suffix` and so on that nothing has."""
    tags = (tag if number == 1 else f"{tag}-{number}" for number in count(1))
    names = (path.with_name(f"{path.stem}.{each}{path.suffix}") for each in tags)
    return next(name for name in names if not os.path.lexists(name))


def link_target(path: Path) -> Path:
    """The file that a symbolic link leads to, or else `path` itself."""
    return Path(os.path.realpath(path)) if os.path.islink(path) else path


def drop_drafts(folder: Path, is_ours: Callable[[str], bool]) -> None:
    """Deletes the drafts that killed processes have left, of those files whose stems pass the test."""
    _drop(folder.glob(DRAFTS), is_ours)


@cache
def _drafts_at_first_sight(folder: Path) -> list[Path]:
    """A command looks once, since it may write thousands of files to one folder."""
    return list(folder.glob(DRAFTS))


def _drop(drafts: Iterable[Path], is_ours: Callable[[str], bool]) -> None:
    for draft in drafts:
        named = re.fullmatch(r"\.(.+)\.wakka-([0-9]{1,9})(\.[^.]*)?", draft.name)
        if named and is_ours(named[1]) and not is_another_process(int(named[2])):
            with suppress(OSError):  # it may be gone, or another user's
                draft.unlink()


def is_another_process(number: int) -> bool:
    """Whether a process of this id is running, other than this one."""
    from psutil import pid_exists

    return number != os.getpid() and pid_exists(number)


@contextmanager
def _draft(path: Path) -> Iterator[Path]:
    # It stands beside the real file, as a rename can't cross from one disk to another.
    draft = link_target(path).parent / f".{path.stem}.wakka-{os.getpid()}{path.suffix}"
    try:
        with writing(path):
            draft.write_bytes(b"")
            _take_mode(draft, path)  # now, so that a private file's successor is never readable by others
            yield draft
    finally:
        if os.path.exists(draft):
            draft.unlink()


def _take_mode(draft: Path, path: Path) -> None:
    if os.path.isfile(path):
        shutil.copymode(path, draft)
