"""Users' own classes, named as `module:Class`: loading them, and turning their faults into messages."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from importlib.machinery import ModuleSpec
from inspect import getmodule, isabstract, signature
from pathlib import Path
from pkgutil import get_importer
from traceback import FrameSummary, extract_tb, walk_stack, walk_tb
from typing import Any

from .errors import InputError

_titles: dict[type | str, str] = {}  # by class and by source file, what messages call a plug-in: "agent mine:Greedy"
_own_modules: set[str] = set()  # the top-level ones that the user has named, or that those have imported from a folder


class ClassName(str):
    """The `module:Class` name of a class that was passed directly. It carries the class, which may be a notebook's."""

    plug_in: type


class _Folder:
    """A finder of a folder's modules for the user's code alone, so that a library's optional import runs no file."""

    def __init__(self, path: str) -> None:
        self._finder: Any = get_importer(path)

    def find_spec(self, name: str, target: Any = None) -> ModuleSpec | None:
        callers = (str(frame.f_globals.get("__name__")).partition(".")[0] for frame, _ in walk_stack(None))
        if name not in _own_modules and _own_modules.isdisjoint(callers):
            return None
        if spec := self._finder.find_spec(name, target):
            _own_modules.add(name)
        return spec

    def invalidate_caches(self) -> None:
        self._finder.invalidate_caches()


def opened_folders() -> list[str]:
    """List the folders that `load_plug_in` has added to `sys.path`."""
    return [path for path, finder in list(sys.path_importer_cache.items()) if isinstance(finder, _Folder)]


def load_plug_in(name: str, kind: str) -> Any:
    """Return what `module:attribute` names. The module may be in the current folder. `kind` is a word like "agent"."""
    if isinstance(name, ClassName):
        return name.plug_in
    module, _, attribute = name.partition(":")
    _own_modules.add(module.partition(".")[0])
    if (folder := os.getcwd()) not in sys.path:
        sys.path_importer_cache[folder] = _Folder(folder)
        sys.path.append(folder)
    try:
        return getattr(import_module(module.removesuffix(".py")), attribute)
    except (Exception, SystemExit) as error:  # importing runs the user's code, which can raise anything
        top_level = [frame for frame in extract_tb(error.__traceback__) if frame.name == "<module>"]
        message = f"Can't load the {kind} {name!r}: {_describe(error, top_level[:1])}"
        if module == "__main__":
            message += " Other processes can't see a class in the script itself: move it to a module."
        raise InputError(message) from None


def source_files(plug_in: type) -> list[Path]:
    """Return the files that define a class and its bases, except for wakka's own."""
    modules = [getmodule(base) for base in plug_in.__mro__ if not base.__module__.startswith("wakka.")]
    files = [getattr(module, "__file__", None) for module in modules]
    return [Path(file) for file in files if file]


def watch_plug_in(plug_in: type, title: str) -> None:
    """Have `blaming_plug_ins` report errors in the files of this class as those of `title`, from now on."""
    _titles[plug_in] = title
    for path in source_files(plug_in):
        _titles[str(path)] = title


@contextmanager
def blaming_plug_ins() -> Iterator[None]:
    """Turn an exception that came through a plug-in into an `InputError` with the user's file and line.

    That includes `sys.exit`, which would otherwise end a command in mid-game as if it had succeeded.
    """
    try:
        yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        theirs = [frame for frame in extract_tb(error.__traceback__) if str(Path(frame.filename)) in _titles]
        if not theirs:
            raise
        # One file may hold several plug-ins.
        owners = [type(frame.f_locals.get("self")) for frame, _ in walk_tb(error.__traceback__)]
        title = next(filter(None, map(_titles.get, owners)), _titles[str(Path(theirs[-1].filename))])
        raise InputError(f"The {title} raised {_describe(error, theirs[-1:])}") from error


def check_constructor(plug_in: type, title: str, *positional: str, keywords: Sequence[str] = ()) -> None:
    """Refuse a class that can't be made with arguments of these names."""
    if isabstract(plug_in):
        missing = ", ".join(sorted(plug_in.__abstractmethods__))  # pyright: ignore[reportAttributeAccessIssue]
        raise InputError(f"The {title} lacks methods that it must have. Write these: {missing}.")
    _check_call(plug_in, title, "__init__", positional, keywords)


def check_method(plug_in: object, title: str, method: str, *positional: str) -> None:
    """Refuse an object that has this method, but can't take arguments of these names in it."""
    if (function := getattr(plug_in, method, None)) is not None:
        _check_call(function, title, method, positional, ())


def _check_call(function: Any, title: str, method: str, positional: Sequence[str], keywords: Sequence[str]) -> None:
    """Check a call beforehand: wrong arguments raise in the caller, where `blaming_plug_ins` sees no plug-in."""
    try:
        signature(function).bind(*positional, **dict.fromkeys(keywords))
    except ValueError:  # compiled code may not tell its signature
        return
    except TypeError as error:
        wanted = ", ".join(["self", *positional, *keywords])
        raise InputError(
            f"The {title} can't be called as wakka calls it ({error}). Write: def {method}({wanted})"
        ) from None


def _describe(error: BaseException, frames: Sequence[FrameSummary]) -> str:
    places = "".join(f" ({frame.filename}, line {frame.lineno})" for frame in frames)
    return f"{type(error).__name__}: {error}{places}"
