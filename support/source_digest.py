"""A hash of a module and all that it imports, by which caches and stored searches notice an edit."""

import ast
import hashlib
import sys
from functools import cache
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, resolve_name
from pathlib import Path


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
