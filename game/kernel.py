"""The `@kernel` decorator: Numba compilation with a disk cache that can't go stale."""

import ast
import hashlib
from collections.abc import Callable, Mapping
from functools import cache, wraps
from importlib.util import find_spec, resolve_name
from inspect import signature, unwrap
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import config
from numba.extending import overload
from numba.np.numpy_support import from_dtype

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy"}


def kernel(function: Function) -> Function:
    """Compile `function` on first use, and keep its signature for the type checker."""
    return _compile(function, forceinline=False)


def inlined(function: Function) -> Function:
    """A kernel for the innermost loops, where a call would cost as much as the work."""
    return _compile(function, forceinline=True)


def by_record(argument: str, kernels: Mapping[Any, Callable[..., Any]]) -> Callable[[Function], Function]:
    """Declares a function that is one of `kernels`: that for the `Record` class of its `argument`, or of its rows.

    In a kernel the choice is made while compiling. So it costs nothing, and the others are never compiled.
    """
    by_type = {from_dtype(record.dtype): chosen for record, chosen in kernels.items()}

    def declare(function: Function) -> Function:
        place = list(signature(function).parameters).index(argument)

        @wraps(function)
        def call(*values: Any) -> Any:
            return by_type[from_dtype(values[place].dtype)](*values)

        @overload(call, strict=False, jit_options=_OPTIONS | {"forceinline": True})
        def choose(*types: Any) -> Any:
            kind = types[place].dtype if isinstance(types[place], numba.types.Array) else types[place]
            return unwrap(by_type[kind])

        return cast(Function, call)

    return declare


def _compile(function: Function, forceinline: bool) -> Function:
    compiled: Any = numba.njit(cache=True, **_OPTIONS, forceinline=forceinline)(function)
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
    imports = [node for node in ast.parse(source).body if isinstance(node, ast.ImportFrom) and node.level]
    return source, [name for node in imports for name in _modules_in(node, spec.parent)]


def _modules_in(statement: ast.ImportFrom, package: str | None) -> list[str]:
    """In `from .a import b`, `b` may be a module itself."""
    base = resolve_name("." * statement.level + (statement.module or ""), package)
    is_package = getattr(find_spec(base), "submodule_search_locations", None)
    return [name if is_package and find_spec(name := f"{base}.{alias.name}") else base for alias in statement.names]
