"""Numba's cache must be used, must not outlive a change in any file that a kernel draws on, and must never be fatal."""

import importlib
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from numba.core import caching, config

from wakka.support import source_digest
from wakka.support.kernel import around_compiling

IMPORT = "from wakka.support.kernel import kernel\n"
FILES = {
    "__init__.py": "",
    "constants.py": "POINTS = 10\n",
    "other.py": "",
    "callee.py": IMPORT + "from . import other, constants\n@kernel\ndef dot(count): return count * constants.POINTS\n",
    "caller.py": IMPORT + "from .callee import dot\n@kernel\ndef dots(count): return dot(count=count) + dot(1)\n",
}


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """A package of two kernels, whose cache is in its own folder."""
    (tmp_path / "toy").mkdir()
    for name, source in FILES.items():
        (tmp_path / "toy" / name).write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(config, "CACHE_DIR", "")
    monkeypatch.setattr(config, "reload_config", lambda: None)
    return tmp_path / "toy"


def run():
    """The toy's answer and its hits in the cache, as a new process would have them."""
    for name in [name for name in sys.modules if name.split(".")[0] == "toy"]:
        del sys.modules[name]
    source_digest.source_digest.cache_clear()
    source_digest._source.cache_clear()
    source_digest._imports.cache_clear()
    dots = importlib.import_module("toy.caller").dots
    return dots(np.int8(100)), sum(dots.stats.cache_hits.values())


def test_the_cache_follows_changes_in_other_files_however_they_are_imported(toy):
    assert [run(), run()] == [(1010, 0), (1010, 1)]
    (toy / "constants.py").write_text("POINTS = 50\n")
    assert run() == (5050, 0)


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("damage", [lambda data: data[:100], lambda data: b"", lambda data: data[:-90] + bytes(90)])
def test_a_damaged_entry_is_compiled_again(toy, suffix, damage):
    run()
    (entry,) = toy.glob(f"__pycache__/*.{suffix}")
    entry.write_bytes(damage(entry.read_bytes()))
    assert [run(), run()] == [(1010, 0), (1010, 1)]


def test_a_disk_with_room_only_for_the_index_neither_stops_play_nor_revives_old_code(toy, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    run()
    (toy / "constants.py").write_text("POINTS = 50\n")
    monkeypatch.setattr(caching.IndexDataCacheFile, "_save_data", full)
    assert [run(), run()] == [(5050, 0), (5050, 0)]


def test_only_a_real_compilation_is_announced(toy):
    heard = []

    @contextmanager
    def announced():
        heard.append("start")
        yield
        heard.append("end")

    with around_compiling(announced):
        run()
        run()
    assert heard == ["start", "end"]


def test_a_script_has_kernels_and_needs_no_folder_to_write_in(tmp_path):
    script = Path(tmp_path, "script.py")
    script.write_text(IMPORT + "@kernel\ndef one(): return 1\nprint(one(), sum(one.stats.cache_hits.values()))")

    def output(cache):
        environment = os.environ | dict.fromkeys(["NUMBA_CACHE_DIR", "HOME", "XDG_CACHE_HOME"], str(cache))
        return subprocess.check_output([sys.executable, script], env=environment, text=True).split()

    (tmp_path / "__pycache__").touch()  # nobody, not even root, can make a folder where a file is
    assert output(tmp_path / "__pycache__") == ["1", "0"]
    assert [output(tmp_path / "cache"), output(tmp_path / "cache")] == [["1", "0"], ["1", "1"]]
