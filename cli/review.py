"""`wakka review`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..evaluation.report import PAGE_FILE
from ..evaluation.review import review
from ..evaluation.review.page import page_of
from ..evaluation.review.video import open_game
from ..support.files import check_writable
from ..support.progress import notes
from . import options
from .output import JsonOption, print_json, results


def command(
    file: options.RecordedGame,
    out: Annotated[Path | None, Option(metavar="PAGE.html", help="Write an analysis board, for a browser.")] = None,
    game: options.OwnGame = None,
    json: JsonOption = False,
) -> None:
    """Go through a game: why each life was lost, how to escape, and which other moves cost the most."""
    if out:
        check_writable(out, PAGE_FILE)
    verdicts = review(open_game(file, game))
    if json:
        print_json(verdicts.as_dict())
    else:
        results.print(verdicts.summary())
        for remark in verdicts.remarks():
            results.print(f"\n{remark.title}, at frame {remark.frame:,}\n  {remark.explanation}")
            results.print(f"  To try it yourself: {remark.retry_command(file)}")
    if out:
        page_of(verdicts, file).write(out)
        notes.print(f"The page is {out}.")
