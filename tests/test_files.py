"""No output replaces a file that wakka didn't write, and a stopped run replaces no whole result."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from stopping import stopping_agent

from wakka.evaluation.dataset import DATASET
from wakka.evaluation.outputs import DEATH
from wakka.game.errors import InputError
from wakka.play.recordings import RECORDING
from wakka.support.files import FileKind, check_format, check_writable, place_for_part, starts_with, whole, write_text

NOTE = FileKind("note", starts_with(b"ours"))
QUICK = "--agent paper --max-frames 9"
ONE_GAME = f"{QUICK} --games 1 --jobs 1"
THESIS = "# My thesis\n"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def contents():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_a_failed_write_leaves_the_old_file():
    write_text(Path("kept"), "ours, old", NOTE)
    with pytest.raises(InputError, match="No space"), whole(Path("kept"), NOTE) as draft:
        draft.write_text("half")
        raise OSError(28, "No space left on device")
    assert contents() == {"kept": b"ours, old"}


@pytest.mark.parametrize("exists", [True, False])
def test_a_link_is_written_through(exists):
    os.mkdir("far")
    if exists:
        Path("far/real").write_text("ours, old")
    Path("link").symlink_to("far/real")
    write_text(Path("link"), "ours, new", NOTE)
    assert Path("link").is_symlink()
    assert contents() == {"link": b"ours, new", "far/real": b"ours, new"}


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_mode_is_kept_even_by_the_draft(mode):
    Path("a").touch()  # an empty file has nothing to lose
    Path("a").chmod(mode)
    with whole(Path("a"), NOTE) as draft:
        assert draft.stat().st_mode & 0o777 == mode
        draft.write_text("ours")
    assert Path("a").stat().st_mode & 0o777 == mode


def test_a_file_that_appears_during_the_work_costs_neither_it_nor_the_result():
    check_writable(Path("a.txt"), NOTE)
    Path("a.txt").write_text("theirs")
    with pytest.raises(InputError, match=r"The result is in a\.new\.txt"):
        write_text(Path("a.txt"), "ours", NOTE)
    assert contents() == {"a.txt": b"theirs", "a.new.txt": b"ours"}


def test_two_writers_in_one_process_each_have_their_own_draft():
    with whole(Path("a.txt"), NOTE) as first:
        first.write_text("ours, first")
        check_writable(Path("a.txt").absolute(), NOTE)
        write_text(Path("a.txt"), "ours, second", NOTE)
    assert contents() == {"a.txt": b"ours, first"}


def test_only_a_newer_format_calls_for_an_upgrade():
    for version in (1, 1.0, "1", "2.0"):
        check_format(Path("a"), version, newest=2)
    for version in (3, 3.0, 0, 1.5, "x", None, True):
        with pytest.raises(InputError, match="Upgrade" if version == 3 else "no wakka writes"):
            check_format(Path("a"), version, newest=2)


def test_each_part_takes_a_free_name():
    for text in ("ours 1", "ours 2", "ours 3"):
        write_text(place_for_part(Path("a.txt")), text, NOTE)
    assert contents() == {"a.txt": b"ours 1", "a.partial.txt": b"ours 2", "a.partial-2.txt": b"ours 3"}


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (f"eval {ONE_GAME} --table README.md", "README.md"),
        (f"eval {ONE_GAME} --table paper.tex", "paper.tex"),
        ("compare paper paper --games 1 --max-frames 9 --table data.csv", "data.csv"),
        (f"dataset {ONE_GAME} --out thesis.py", "thesis.py"),
        (f"eval {ONE_GAME} --record .", "seed-0.json"),
        (f"eval {ONE_GAME} --video .", "seed-0.webm"),
        (f"eval {ONE_GAME} --deaths .", "seed-0-frame-7.json"),
        (f"play {QUICK} --record package.json", "package.json"),
        (f"play {QUICK} --video wedding.mp4", "wedding.mp4"),
        (f"duel {QUICK} --video cat.gif", "cat.gif"),
        ("latency --out .", "report.html"),
        ("latency --out .", "samples.csv"),
        ("experiment tsp --quick --out .", "claims.csv"),
        ("tune --agent paper --trials 1 --games 1 --out .", "best.toml"),
    ],
)
def test_a_users_file_is_refused_before_the_work(cli, command, name):
    Path(name).write_text(THESIS)
    code, out, err = cli(*command.split())
    assert (code, out) == (2, "") and name in err
    assert contents() == {name: THESIS.encode()}


@pytest.mark.parametrize("name", ["t.csv", "t.md", "t.tex"])
def test_a_table_is_replaced_until_its_user_edits_it(cli, name):
    command = f"eval {ONE_GAME} --table {name}".split()
    assert cli(*command)[0] == cli(*command, "--seed", 4321)[0] == 0
    table = Path(name).read_bytes()
    assert b"4321" in table
    edited = table.replace(b"\r\n", b",mine\r\n") if name == "t.csv" else table + b"\nAs the table shows...\n"
    Path(name).write_bytes(edited)
    assert cli(*command)[0] == 2
    assert contents() == {name: edited}


@pytest.mark.parametrize("name", ["table.csv", "table.md", "table.tex"])
def test_a_table_of_an_earlier_release_is_replaced(cli, fixtures, name):
    shutil.copy(fixtures / "outputs" / name, name)
    assert cli(*f"eval {ONE_GAME} --seed 4321 --table {name}".split())[0] == 0
    assert "4321" in Path(name).read_text()


@pytest.mark.parametrize(
    ("kind", "name"), [(DATASET, "dataset.npz"), (RECORDING, "recording.json"), (DEATH, "death.json")]
)
def test_each_kind_knows_its_released_files_and_no_others(kind, name, fixtures):
    np.savez("own.npz", observations=[1], actions=[2])
    files = [Path("own.npz"), *filter(Path.is_file, (fixtures / "released").rglob("*"))]
    assert {path.name for path in files if kind.recognises(path)} == {name}


def test_a_folder_of_recordings_takes_more_of_the_same_run_and_no_other(cli):
    command = f"eval {ONE_GAME} --record recs".split()
    assert cli(*command)[0] == cli(*command)[0] == cli(*command, "--seed", 1)[0] == 0
    Path("p.toml").write_text("p_dots = 33")
    before = contents()
    assert {"recs/seed-0.json", "recs/seed-1.json"} < before.keys()
    for other in (("--params", "p.toml"), ("--delay", 1, "--seed", 5)):
        code, out, err = cli(*command, *other)
        assert (code, out) == (2, "") and "another run" in err
    assert contents() == before
    for path in Path("recs").glob("seed-*"):
        path.unlink()
    assert cli(*command, "--params", "p.toml")[0] == 0


@pytest.mark.parametrize("command", [f"eval {ONE_GAME} --record", "latency --out", "experiment tsp --quick --out"])
@pytest.mark.parametrize("folder", ["a" * 300, "file", "file/below"], ids=lambda name: name[:10])
def test_a_folder_that_cannot_be_made_is_named(cli, command, folder):
    Path("file").write_text(THESIS)
    code, _, err = cli(*command.split(), folder)
    assert code == 2 and "Can't make the folder" in err


def test_a_stopped_eval_says_so_and_replaces_no_whole_table(cli):
    command = "eval", "--games", 12, "--jobs", 1, "--max-frames", 5, "--launch", "simulator", "--table", "t.md"
    assert cli(*command, "--agent", "paper")[0] == 0
    whole_table = Path("t.md").read_text()
    code, out, err = cli(*command, "--table", "t.csv", "--json", *stopping_agent(after_decisions=4 * 5 + 2))
    result = json.loads(out)
    assert (code, result["games_played"], result["games_planned"], len(result["scores"])) == (130, 4, 12, 4)
    assert Path("t.md").read_text() == whole_table and "Stopped" not in whole_table
    assert "t.partial.md" in err
    part = Path("t.partial.md").read_text()
    assert "| 4 of 12 |" in part and "Stopped after 4 of 12 games." in part
    assert [line[-3:] for line in Path("t.csv").read_text().splitlines()[1:]] == [",12"] * 4
    assert "Stopped after 4 of 12 games." in cli(*command, *stopping_agent(after_decisions=4 * 5 + 2))[1]


@pytest.mark.parametrize(("option", "name"), [("--record", "g.json"), ("--video", "g.gif")])
def test_a_stopped_game_replaces_no_whole_one(cli, option, name):
    assert cli("play", *QUICK.split(), option, name)[0] == 0
    whole_game = Path(name).read_bytes()
    assert cli("play", *stopping_agent(after_decisions=4), option, name)[0] == 130
    assert Path(name).read_bytes() == whole_game
    assert Path(name.replace(".", ".partial.")).stat().st_size
