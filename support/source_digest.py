"""A hash of a module and all that it imports, by which caches and stored searches notice an edit."""

import ast
import hashlib
import sys
from functools import cache
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, resolve_name
from pathlib import Path


@cache
def source_digest(module: str, with_wakka: bool = False, loaded: object = None) -> str:
    """Return a hash of a module's source and of all that it imports from its own package or folder, however indirectly.

    `with_wakka` also follows imports from `wakka`, which a module outside the package makes by full name.
    The files are read once for each `loaded`, such as a class, so that a module which was reloaded has a new hash.
    """
    found = set[str]()
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in found:
            found.add(name)
            waiting += _imports(name, with_wakka, loaded)
    return hashlib.sha256(b"".join(_source(name, loaded) for name in sorted(found))).hexdigest()


def _spec(module: str) -> ModuleSpec | None:
    """Return a module's spec, or None for a script."""
    return sys.modules[module].__spec__ if module in sys.modules else find_spec(module)


@cache
def _source(module: str, _loaded: object) -> bytes:
    spec = _spec(module)
    path = spec.origin if spec else getattr(sys.modules.get(module), "__file__", None)
    return Path(path).read_bytes() if path and Path(path).is_file() else b""


@cache
def _imports(module: str, with_wakka: bool, loaded: object) -> list[str]:
    spec = _spec(module)
    if spec and not str(spec.origin).endswith(".py"):
        return []

    def is_followed(name: str) -> bool:
        top = name.partition(".")[0]
        if top == "wakka":
            return with_wakka
        if spec and spec.parent:
            return top == spec.parent.partition(".")[0]
        return bool(spec and spec.origin and Path(spec.origin).with_name(f"{top}.py").is_file())

    names = []
    for node in ast.parse(_source(module, loaded)).body:
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names if is_followed(alias.name)]
        elif isinstance(node, ast.ImportFrom) and (node.level or is_followed(str(node.module))):
            names += _modules_in(node, spec and spec.parent)
    return names


def _modules_in(statement: ast.ImportFrom, package: str | None) -> list[str]:
    """Return the modules that a statement imports. In `from .a import b`, `b` may be a module itself."""
    base = resolve_name("." * statement.level + (statement.module or ""), package)
    is_package = getattr(find_spec(base), "submodule_search_locations", None)
    return [name if is_package and find_spec(name := f"{base}.{alias.name}") else base for alias in statement.names]
