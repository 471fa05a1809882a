"""The manual's links lead somewhere, and the tutorial's agents play."""

import json
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists() and (not anchor or anchor in anchors(linked)), f"{target}#{anchor}"


@pytest.mark.parametrize(
    "options",
    [
        "--agent tutorial:Westward",
        "--agent tutorial:Gambler",
        pytest.param(
            "--agent tutorial:Gambler --ghosts tutorial:Hounds --launch simulator --game arcade", marks=pytest.mark.long
        ),
    ],
)
def test_the_tutorials_agents_and_ghosts_play(cli, tmp_path, monkeypatch, options):
    code = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8"), re.DOTALL)
    (tmp_path / "tutorial.py").write_text("\n".join(code), encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    exit_code, out, _ = cli("play", *options.split(), "--max-frames", 700, "--json")
    assert exit_code == 0 and json.loads(out)["score"] > 200
