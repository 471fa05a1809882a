"""A report: one HTML page that needs no other file, in a folder with the tables and plots behind it."""

import base64
import io
import json
import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zlib import crc32

from ..game.errors import InputError
from ..support.files import (
    IN_OWN_FOLDER,
    FileKind,
    check_writable,
    free_name,
    make_folder,
    starts_with,
    whole,
    write_text,
)
from ..support.progress import notes
from .table import Table, html_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PANEL_WIDTH = 5.0  # inches
PANEL_HEIGHT = 3.8
LEAST_PLOT_WIDTH = 7.0
DOTS_AN_INCH = 110

OPENING = '<!doctype html><html lang="en">\n<meta charset="utf-8">'
FITS_PHONES = '<meta name="viewport" content="width=device-width, initial-scale=1">'
STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 62em; margin: 2em auto;
       padding: 0 1em }
table { border-collapse: collapse; margin: 1em 0; font-variant-numeric: tabular-nums }
th, td { padding: .15em .7em; border-bottom: 1px solid #ddd; text-align: right }
th:first-child, td:first-child { text-align: left }
img { max-width: 100% }
"""
PAGE_FILE = FileKind("report", starts_with(f"{OPENING}<title>[^<]*</title><style>{re.escape(STYLE)}".encode()))
# A page ends with the checksums of its attachments, since nothing in a CSV file says who wrote it.
CHECKSUMS = re.compile(rb"<!-- attachments (.*) -->")
CHECKSUM = re.compile(rb'"([\w .-]+)": (\d{1,10})')


def new_plot(panels: int = 1, columns: int = 0) -> tuple["Figure", list[Any]]:
    """A figure and its axes: side by side, or in rows of `columns`. It needs no display."""
    from matplotlib.figure import Figure

    columns = min(columns or panels, panels)
    rows = math.ceil(panels / columns)
    figure = Figure(figsize=(max(PANEL_WIDTH * columns, LEAST_PLOT_WIDTH), PANEL_HEIGHT * rows), layout="constrained")
    axes = [figure.add_subplot(rows, columns, number) for number in range(1, panels + 1)]
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(alpha=0.25)
        panel.set_axisbelow(True)
    return figure, axes


def png_of(figure: "Figure") -> bytes:
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=DOTS_AN_INCH)
    return picture.getvalue()


def _data_url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


class Page:
    """An HTML report, built from the top down. All text is escaped."""

    def __init__(self, title: str) -> None:
        self.attachments: dict[str, bytes] = {}
        self._title = html_text(title)
        self._parts = [f"<h1>{self._title}</h1>"]

    def heading(self, text: str, level: int = 2) -> None:
        self._parts.append(f"<h{level}>{html_text(text)}</h{level}>")

    def text(self, text: str) -> None:
        self._parts.append(f"<p>{html_text(text)}</p>")

    def embed(self, html: str, data: object) -> None:
        """Adds markup of our own. Its script finds `data` as JSON in the element whose id is "data"."""
        inert = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
        self._parts.append(f'<script id="data" type="application/json">{inert}</script>\n{html}')

    def table(self, table: Table) -> None:
        self._parts.append(table.as_html())

    def plot(self, figure: "Figure", description: str, attach_as: str = "") -> None:
        picture = png_of(figure)
        self._parts.append(f'<img alt="{html_text(description)}" src="{_data_url("image/png", picture)}">')
        if attach_as:
            self.attachments[attach_as] = picture

    def attach(self, name: str, content: Table | dict[str, Any]) -> None:
        """Adds a file to go beside the page: a table as CSV, or a dictionary as JSON."""
        text = content.as_csv() if isinstance(content, Table) else json.dumps(content, indent=1) + "\n"
        self.attachments[name] = text.encode()

    def as_html(self) -> str:
        checksums = {name: crc32(content) for name, content in self.attachments.items()}
        head = f"{OPENING}<title>{self._title}</title><style>{STYLE}</style>{FITS_PHONES}"
        return "\n".join([head, *self._parts, f"<!-- attachments {json.dumps(checksums)} -->", "</html>\n"])

    def write(self, path: Path) -> None:
        write_text(path, self.as_html(), PAGE_FILE)


class ReportFolder:
    """Where a report will go. Make it before the work: it refuses at once to overwrite anything but an earlier report.

    `names` are those of all the files that the page might have attached, or glob patterns for them.
    """

    def __init__(self, folder: Path, names: Sequence[str], page_name: str = "report.html") -> None:
        self._folder = folder
        self._names = names
        self._page = folder / page_name
        make_folder(folder)
        check_writable(self._page, PAGE_FILE)
        if strangers := self._present() - self._earlier_attachments():
            raise InputError(
                f"The report could overwrite {min(strangers)}, which is not as wakka wrote it. "
                "Choose another folder, or move that file."
            )
        for path in self._present():
            check_writable(path, IN_OWN_FOLDER)

    def write(self, page: Page, stopped: bool = False) -> Path:
        """Returns the page's path. The report of a stopped run goes in a subfolder, rather than over an earlier one."""
        earlier = self._earlier_attachments()
        folder = self._folder
        if (stopped and self._page.exists()) or self._present() - earlier:
            folder = free_name(self._page.with_suffix(""), "partial" if stopped else "new")
            make_folder(folder)
            notes.print(f"The files in {self._folder} are left as they were. This run's are in {folder}.")
        else:
            self._set_aside({path for path in earlier if path.name not in page.attachments})
        for name, content in page.attachments.items():
            with whole(folder / name, IN_OWN_FOLDER) as draft:
                draft.write_bytes(content)
        write_text(folder / self._page.name, page.as_html(), PAGE_FILE)
        return folder / self._page.name

    def _present(self) -> set[Path]:
        return {path for name in self._names for path in self._folder.glob(name) if path.exists()}

    def _earlier_attachments(self) -> set[Path]:
        """The files that the folder's page vouches for. Pages from before version 0.3 have no checksums."""
        if not self._page.is_file() or not PAGE_FILE.recognises(self._page):
            return set()
        if not (listed := CHECKSUMS.search(self._page.read_bytes())):
            return self._present()
        checksums = {name.decode(): int(checksum) for name, checksum in CHECKSUM.findall(listed[1])}
        named = (path for path in self._folder.iterdir() if path.name in checksums and path.is_file())
        return {path for path in named if crc32(path.read_bytes()) == checksums[path.name]}

    def _set_aside(self, leftovers: set[Path]) -> None:
        """Moves an earlier report's other files into a subfolder, where nobody will take them for this report's."""
        if not leftovers:
            return
        folder = free_name(self._page.with_suffix(""), "earlier")
        make_folder(folder)
        for path in leftovers:
            path.rename(folder / path.name)


def write_csv(path: Path, table: Table) -> None:
    write_text(path, table.as_csv())
