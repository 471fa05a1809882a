"""No module imports itself through others, even from inside a function or for the type checker alone."""

import tomllib
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))


def test_no_import_goes_round_in_a_circle():
    graph = grimp.build_graph(*PROJECT["tool"]["setuptools"]["package-dir"], cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert "wakka.play.setup" in imports["wakka.play.loop"]
    TopologicalSorter(imports).prepare()  # raises CycleError, which names the circle
