"""Tables, pages, and the folders that reports go in."""

import csv
import io
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wakka.cli.output import show
from wakka.evaluation.documents import Document, Heading, Plot, Table, new_plot
from wakka.evaluation.run_folder import ReportFolder
from wakka.game.errors import InputError

NAMES = "latency.csv", "sweep.csv"


def page_with(*names, figure=1):
    return Document("Latency", [], files=dict.fromkeys(names, Table(["figure"], [[figure]])))


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*.*") if path.is_file()}


def test_text_in_a_csv_file_stays_text():
    text = Table(["name", "gain"], [["=1+1", -2.5], ['a,"b"', 3]]).as_csv()
    assert list(csv.reader(io.StringIO(text))) == [["name", "gain"], ["'=1+1", "-2.5"], ['a,"b"', "3"]]


@given(st.binary())
def test_any_files_name_is_one_cell_of_plain_text(name):
    table = Table(["name", "gain"], [[name.decode(errors="surrogateescape"), 1]])
    assert [len(row) for row in csv.reader(io.StringIO(table.as_csv()))] == [2, 2]
    assert table.as_markdown("").count("\n") == 5
    for text in (table.as_csv(), table.as_markdown(""), table.as_latex(""), Document("", [table]).as_html()):
        assert not set(text.encode()) & (set(range(32)) - set(b"\r\n"))


def test_a_page_escapes_its_text_and_embeds_its_plots(tmp_path):
    figure, (axes,) = new_plot()
    axes.plot([1, 2])
    plot = Plot(figure, '"><script>')
    parts = Heading("<script>"), "<script>", Table(["<script>"], [["<script>"], [12345]])
    page = Document("<script>", parts, [plot], {"a.png": plot})
    html = ReportFolder(tmp_path, ["a.png"]).write(page).read_text()
    assert "<script>" not in html
    assert "12,345" in html
    assert 'src="data:image/png;base64,' in html
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("released", [False, True])
def test_a_report_replaces_an_earlier_one_and_sets_aside_the_rest_of_it(tmp_path, fixtures, released):
    if released:
        shutil.copytree(fixtures / "outputs" / "report", tmp_path, dirs_exist_ok=True)
    else:
        ReportFolder(tmp_path, NAMES).write(page_with(*NAMES))
    (tmp_path / "mine.csv").write_text("mine")
    ReportFolder(tmp_path, NAMES).write(page_with("latency.csv", figure=2))
    assert files_in(tmp_path) == {"report.html", "latency.csv", "mine.csv", "earlier/1/sweep.csv"}
    assert (tmp_path / "latency.csv").read_text() == "figure\n2\n"


def test_a_stopped_runs_report_goes_beside_a_whole_one(tmp_path):
    assert ReportFolder(tmp_path, NAMES).write(page_with(*NAMES), stopped=True) == tmp_path / "report.html"
    path = ReportFolder(tmp_path, NAMES).write(page_with(*NAMES, figure=2), stopped=True)
    assert path == tmp_path / "report.partial" / "report.html"
    assert [(folder / "sweep.csv").read_text() for folder in (tmp_path, path.parent)] == ["figure\n1\n", "figure\n2\n"]


def test_a_file_that_was_edited_is_never_replaced(tmp_path):
    ReportFolder(tmp_path, NAMES).write(page_with(*NAMES))
    begun_before = ReportFolder(tmp_path, NAMES)
    (tmp_path / "sweep.csv").write_text("figure,my notes\n")
    with pytest.raises(InputError, match=r"overwrite .*sweep\.csv"):
        ReportFolder(tmp_path, NAMES)
    assert begun_before.write(page_with(*NAMES)).parent == tmp_path / "report.new"
    assert (tmp_path / "sweep.csv").read_text() == "figure,my notes\n"


def test_a_file_in_the_way_is_kept_even_if_its_name_was_not_foreseen(tmp_path):
    (tmp_path / "sweep.csv").write_text("mine")
    assert ReportFolder(tmp_path, ()).write(page_with(*NAMES)).parent == tmp_path / "report.new"
    assert (tmp_path / "sweep.csv").read_text() == "mine"


def test_two_runs_cannot_write_one_report(tmp_path):
    with ReportFolder(tmp_path, NAMES), pytest.raises(InputError, match="Another run"), ReportFolder(tmp_path, NAMES):
        pass
    with ReportFolder(tmp_path, NAMES) as folder:
        assert folder.write(page_with(*NAMES)) == tmp_path / "report.html"


def test_a_terminal_shows_the_words_and_tables_of_a_page(capsys):
    show(False, {}, [Heading("[b]Top"), "", Plot(None, "A plot"), Table(["name", "gain"], [["[b]a", 12345]]), "End."])
    assert [line.split() for line in capsys.readouterr().out.splitlines() if "─" not in line] == [
        ["[b]Top"], [], ["name", "gain"], ["[b]a", "12,345"], [], ["End."]
    ]  # fmt: skip
