"""The `@kernel` decorator: Numba compilation with a disk cache that can't go stale."""

import hashlib
import re
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import config

Function = TypeVar("Function", bound=Callable[..., Any])

_RELATIVE_IMPORT = re.compile(r"^from (\.[\w.]*) import (\w*)", re.MULTILINE)


def kernel(function: Function) -> Function:
    """Compile `function` on first use, and keep its signature for the type checker."""
    return _compile(function, forceinline=False)


def inlined(function: Function) -> Function:
    """A kernel for the innermost loops, where a call would cost as much as the work."""
    return _compile(function, forceinline=True)


def _compile(function: Function, forceinline: bool) -> Function:
    compiled: Any = numba.njit(cache=True, nogil=True, error_model="numpy", forceinline=forceinline)(function)
    if not config.DISABLE_JIT:  # pyright: ignore[reportAttributeAccessIssue]
        # Numba watches only the kernel's own file, though callees and constants from others are compiled in.
        checked = config.BOUNDSCHECK  # pyright: ignore[reportAttributeAccessIssue]
        index = compiled._cache._cache_file
        index._source_stamp = source_digest(function.__module__), checked
    return compiled


@cache
def source_digest(module: str) -> str:
    """A hash of a module's source and of all that it imports relatively, however indirectly."""
    found, waiting = set[str](), [module]
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            waiting += _read(name)[1]
    return hashlib.sha256("".join(_read(name)[0] for name in sorted(found)).encode()).hexdigest()


@cache
def _read(module: str) -> tuple[str, list[str]]:
    spec = find_spec(module)
    assert spec and spec.origin
    source = Path(spec.origin).read_text(encoding="utf-8")
    imports = _RELATIVE_IMPORT.findall(source)
    # `from . import sibling` names a module after the keyword, not before it.
    names = [path + first if path.endswith(".") else path for path, first in imports]
    return source, [resolve_name(name, spec.parent) for name in names]
