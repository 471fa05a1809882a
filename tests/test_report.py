"""Tables, pages, and the folders that reports go in."""

import csv
import io
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wakka.evaluation.documents import Page, Table, new_plot
from wakka.evaluation.run_folder import ReportFolder
from wakka.game.errors import InputError

NAMES = "latency.csv", "sweep.csv"


def page_with(*names, figure=1):
    page = Page("Latency")
    for name in names:
        page.attach(name, Table(["figure"], [[figure]]))
    return page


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
    for text in (table.as_csv(), table.as_markdown(""), table.as_latex(""), table.as_html()):
        assert not set(text.encode()) & (set(range(32)) - set(b"\r\n"))


def test_a_page_escapes_its_text_and_embeds_its_plots(tmp_path):
    page = Page("<script>")
    page.heading("<script>")
    page.text("<script>")
    page.table(Table(["<script>"], [["<script>"], [12345]]))
    figure, (axes,) = new_plot()
    axes.plot([1, 2])
    page.plot(figure, '"><script>', attach_as="a.png")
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
    assert files_in(tmp_path) == {"report.html", "latency.csv", "mine.csv", "report.earlier/sweep.csv"}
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
