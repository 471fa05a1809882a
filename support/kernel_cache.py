"""The disk cache of compiled kernels. An entry that is stale, damaged or can't be written only costs a compilation."""

import ast
import hashlib
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import Any

from numba.core import config
from numba.core.caching import FunctionCache, IndexDataCacheFile, NullCache
from numba.core.serialize import dumps

_modules_by_record: dict[Any, set[str]] = {}


def depend_on(record_type: Any, module: str) -> None:
    """Note that any kernel which takes this type of record may have that module's code compiled into it.

    A plug-in's code gets into wakka's kernels this way, though none of them imports it.
    """
    _modules_by_record.setdefault(record_type, set()).add(module)


def cache_for(function: Callable[..., Any]) -> Any:
    try:
        found: Any = FunctionCache(function)
    except RuntimeError:  # there is no folder to write in
        return NullCache()
    # Numba watches only the kernel's own file, though callees and constants from others are compiled in.
    stamp = source_digest(function.__module__, with_wakka=True), config.BOUNDSCHECK  # pyright: ignore[reportAttributeAccessIssue]
    found._cache_file = _SealedFiles(found.cache_path, found._impl.filename_base, stamp)
    return found


class _SealedFiles(IndexDataCacheFile):
    """Numba writes an index and then the code, so a full disk or a rival process can leave it naming other code."""

    def save(self, key: Any, data: Any) -> None:
        code = dumps(data)
        with suppress(OSError):
            super().save(key, (self._seal(key, code), code))

    def load(self, key: Any) -> Any:
        with suppress(Exception):  # unpickling a damaged file can raise anything
            seal, code = super().load(key) or (None, b"")
            return pickle.loads(code) if seal == self._seal(key, code) else None

    def _load_index(self) -> Any:
        with suppress(Exception):
            return super()._load_index()
        return {}

    def _seal(self, key: Any, code: bytes) -> bytes:
        records = [getattr(argument, "dtype", argument) for argument in key[0]]
        modules = sorted(module for record in records for module in _modules_by_record.get(record, ()))
        digests = [source_digest(module, with_wakka=True) for module in modules]
        return hashlib.sha256(f"{self._source_stamp}{key}{digests}".encode() + code).digest()


@cache
def source_digest(module: str, with_wakka: bool = False) -> str:
    """A hash of a module's source and of all that it imports relatively, however indirectly.

    `with_wakka` also follows imports from `wakka`, which a module outside the package makes by full name.
    """
    found = set[str]()
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in found:
            found.add(name)
            waiting += _imports(name, with_wakka)
    return hashlib.sha256(b"".join(_source(name) for name in sorted(found))).hexdigest()


def _spec(module: str) -> ModuleSpec | None:
    """A script has none."""
    return sys.modules[module].__spec__ if module in sys.modules else find_spec(module)


@cache
def _source(module: str) -> bytes:
    spec = _spec(module)
    path = spec.origin if spec else getattr(sys.modules[module], "__file__", None)
    return Path(path).read_bytes() if path and Path(path).is_file() else b""


@cache
def _imports(module: str, with_wakka: bool) -> list[str]:
    spec = _spec(module)
    statements = [node for node in ast.parse(_source(module)).body if isinstance(node, ast.ImportFrom)]
    followed = [node for node in statements if node.level or (with_wakka and str(node.module).startswith("wakka."))]
    return [name for node in followed for name in _modules_in(node, spec and spec.parent)]


def _modules_in(statement: ast.ImportFrom, package: str | None) -> list[str]:
    """In `from .a import b`, `b` may be a module itself."""
    base = resolve_name("." * statement.level + (statement.module or ""), package)
    is_package = getattr(find_spec(base), "submodule_search_locations", None)
    return [name if is_package and find_spec(name := f"{base}.{alias.name}") else base for alias in statement.names]
