"""`wakka review`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..evaluation.report import PAGE_FILE
from ..evaluation.review import Review, review, wording
from ..evaluation.review.page import page_of
from ..play.replays import open_replay
from ..support.files import check_writable
from ..support.progress import notes
from . import options
from .output import JsonOption, print_json, print_table, results


def command(
    file: options.RecordedGame,
    out: Annotated[Path | None, Option(metavar="PAGE.html", help="Write a page, with a graph and clips.")] = None,
    game: options.OwnGame = None,
    json: JsonOption = False,
) -> None:
    """Have the default agent go through a game: why she died, and which moves cost the most."""
    replay = open_replay(file, game)
    if out:
        check_writable(out, PAGE_FILE)
    verdicts = review(replay)
    if json:
        print_json({"player": replay.recording.player} | verdicts.as_dict())
    else:
        results.print(wording.summary(verdicts, replay))
        _print_verdicts(verdicts, file)
    if out:
        page_of(verdicts, replay, file).write(out)
        notes.print(f"The page is {out}.")


def _print_verdicts(verdicts: Review, file: Path) -> None:
    if not verdicts.deaths:
        results.print(wording.NO_DEATHS)
    for death in verdicts.deaths:
        results.print(f"\nDeath at frame {death.frame:,}: {death.cause}. {death.explanation()}")
        results.print(f"  To try it yourself: {wording.retry_command(file, death.last_chance)}")
    results.print()
    if verdicts.mistakes:
        print_table(*wording.mistakes_table(verdicts))
    else:
        results.print(wording.NO_MISTAKES)
