"""Numba's cache must be used, and must not outlive a change in any file that a kernel draws on."""

import os
import subprocess
import sys

IMPORT = "from wakka.game.kernel import kernel\n"
FILES = {
    "__init__.py": "",
    "constants.py": "POINTS = 10\n",
    "callee.py": IMPORT + "from .constants import POINTS\n@kernel\ndef dot(): return POINTS\n",
    "caller.py": IMPORT + "from .callee import dot\n@kernel\ndef dots(): return 2 * dot()\n",
}


def test_cache_follows_changes_in_other_files(tmp_path):
    (tmp_path / "toy").mkdir()
    for name, source in FILES.items():
        (tmp_path / "toy" / name).write_text(source)

    def run():
        code = "from toy.caller import dots; print(dots(), sum(dots.stats.cache_hits.values()))"
        environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
        return subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment, text=True).split()

    assert run() == ["20", "0"]
    assert run() == ["20", "1"]
    (tmp_path / "toy" / "constants.py").write_text("POINTS = 50\n")
    assert run() == ["100", "0"]
