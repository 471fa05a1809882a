import csv

from wakka.evaluation.report import Page, Table, new_plot, write_csv


def test_text_in_a_csv_file_stays_text(tmp_path):
    write_csv(tmp_path / "a.csv", Table(["name", "gain"], [["=1+1", -2.5], ['a,"b"', 3]]))
    with open(tmp_path / "a.csv", newline="") as file:
        assert list(csv.reader(file)) == [["name", "gain"], ["'=1+1", "-2.5"], ['a,"b"', "3"]]


def test_a_page_escapes_its_text_and_embeds_its_plots(tmp_path):
    page = Page("<script>")
    page.heading("<script>")
    page.text("<script>")
    page.table(Table(["<script>"], [["<script>"], [12345]]))
    figure, (axes,) = new_plot()
    axes.plot([1, 2])
    page.plot(figure, '"><script>')
    page.write(tmp_path / "a.html")
    html = (tmp_path / "a.html").read_text()
    assert "<script>" not in html
    assert "12,345" in html
    assert 'src="data:image/png;base64,' in html
