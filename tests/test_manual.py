"""The manual's links, paths and commands exist, the examples use its names, and the tutorial's agents play."""

import ast
import json
import re
from pathlib import Path

import pytest
from typer.main import get_command

from wakka.cli.app import build

ROOT = Path(__file__).parents[1]
MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
PAGES = [*MANUAL, ROOT / "CHANGELOG.md"]
EXAMPLES = sorted(ROOT.glob("examples/*.py"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists() and (not anchor or anchor in anchors(linked)), f"{target}#{anchor}"


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_paths_in_the_source_exist(page):
    folders = "|".join(path.parent.name for path in ROOT.glob("*/__init__.py"))
    paths = re.findall(rf"(?<![\w/])(?:{folders}|tests|docs)/[\w/.-]*(?<!\.)", page.read_text(encoding="utf-8"))
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_commands_have_the_options_that_are_shown():
    commands = get_command(build()).commands
    shown = set()
    for page in (*MANUAL, *EXAMPLES):
        text = page.read_text(encoding="utf-8").replace("\\\n", "")
        for name, rest in re.findall(rf"wakka ({'|'.join(commands)})\b([^`#\n]*)", text):
            shown |= {(name, option) for option in re.findall(r"--[\w-]+", rest)}
    known = {
        (name, option)
        for name, command in commands.items()
        for parameter in command.params
        for option in (*parameter.opts, *parameter.secondary_opts, "--help")
    }
    assert ("calibrate", "--launch") in shown and shown - known == set()


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_examples_import_only_documented_names(example):
    text = "\n".join(page.read_text(encoding="utf-8") for page in MANUAL)
    documented = set(re.findall(r"\w+", " ".join(re.findall(r"```.*?```|`[^`]+`", text, re.DOTALL))))
    imports = [node for node in ast.walk(ast.parse(example.read_bytes())) if isinstance(node, ast.ImportFrom)]
    names = {name.name for node in imports if node.module.startswith("wakka") for name in node.names}
    assert names - documented == set()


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
