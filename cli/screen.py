"""`--source screen`, for `wakka play` and `wakka eval`."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..bridge.keys import Keys
from ..game.errors import InputError
from ..game.files import make_folder
from ..play.evaluation import summarise
from ..play.loop import Ending, Setup
from .output import INTERRUPTED, notes, print_json, print_table, results
from .spectators import describe
from .tables import print_games

if TYPE_CHECKING:
    from ..play.screen.console import WindowOptions
    from ..play.screen.game import Session

PANEL = "From the screen"


def _option(name: str, metavar: str, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help, rich_help_panel=PANEL)


Launch = Annotated[str | None, _option("--launch", "stella|ale", "Start this emulator, rather than use one on screen.")]
ProfileFile = Annotated[Path | None, _option("--profile", "FILE", "A profile from wakka calibrate.")]
Region = Annotated[str | None, _option("--region", "LEFT,TOP,RIGHT,BOTTOM", "Look for the game only here.")]
KeyChanges = Annotated[str, _option("--keys", "ROLE=KEY,...", f"Changes to {str(Keys()).replace(',', ', ')}.")]

SCREEN_ONLY = ("launch", "profile", "region", "keys")
NOT_ON_SCREEN = {
    "record": "a game in an outside emulator can't be replayed. Use --video instead",
    "watch": "a viewer would take the focus from the game. Watch the game's own window, or use --video",
    "deaths": "it needs the game's RAM. Use --video instead",
    "by_level": "it needs the game's RAM. Leave it out",
    "delay": "the screen's own delay is measured. To inject one, use --source pixels",
    "frame_skip": "every frame is answered. Leave it out",
    "sticky": "real keys are not sticky. Leave it out",
}


def chosen(context: typer.Context) -> bool:
    """Whether the command line asks for the screen. It refuses options that don't go with its choice."""
    given = {name for name in context.params if (how := context.get_parameter_source(name)) and how.name != "DEFAULT"}
    source, hints = context.params["source"], [name for name in SCREEN_ONLY if name in given]
    if source != "screen" and hints and "source" in given:
        raise InputError(f"--{hints[0]} is for --source screen, not --source {source}.")
    if source != "screen" and not hints:
        return False
    for name, reason in NOT_ON_SCREEN.items():
        if name in given and context.params[name]:
            raise InputError(f"--{name.replace('_', '-')} doesn't go with --source screen: {reason}.")
    if context.params["mode"] and context.params["launch"] != "ale":
        raise InputError("From the screen, --mode needs --launch ale. Elsewhere, use the Game Select switch.")
    return True


def window_options(
    launch: str | None, keys: str, region: str | None, profile: Path | None, mode: int = 0
) -> "WindowOptions":
    from ..calibration.finder import parse_region
    from ..play.screen.console import WindowOptions

    return WindowOptions(launch, Keys.parse(keys), parse_region(region) if region else None, profile, mode)


def play(setup: Setup, options: "WindowOptions", number: int, video: Path | None, video_from: int, json: bool) -> None:
    with ExitStack() as stack:
        onlookers = _onlookers(stack, video, video_from)
        with _session(setup, options) as session:
            outcome = session.play(number, onlookers)
        if json:
            print_json(asdict(outcome))
        else:
            results.print(describe(outcome))
            _print_handling([("Game", asdict(outcome))])
    _leave(session, outcome.ending == Ending.INTERRUPTED)


def evaluate(setup: Setup, options: "WindowOptions", numbers: range, videos: Path | None, json: bool) -> None:
    if videos:
        make_folder(videos)
    with _session(setup, options) as session:
        try:
            for number in numbers:
                with ExitStack() as stack:
                    outcome = session.play(number, _onlookers(stack, videos and videos / f"seed-{number}.webm"))
                notes.print(describe(outcome))
                if outcome.ending == Ending.INTERRUPTED:
                    break
        except KeyboardInterrupt:
            pass
        except InputError as error:
            session.fault = error
    outcomes = session.outcomes
    if json:
        print_json(summarise(outcomes) | session.totals())
    elif outcomes:
        _print_handling([*((str(game.seed), asdict(game)) for game in outcomes), ("All", session.totals())])
        results.print()
        print_games(outcomes)
    _leave(session, len(outcomes) < len(numbers))


@contextmanager
def _session(setup: Setup, options: "WindowOptions") -> Iterator["Session"]:
    from ..play.screen.console import open_console
    from ..play.screen.game import Session
    from ..play.screen.pilot import warm_up

    warm_up(setup)
    with open_console(options, notes.print) as console:
        notes.print(f"Found the game. Press {options.keys.stop.upper()} to stop.")
        yield Session(console, setup)


def _onlookers(stack: ExitStack, video: Path | None, video_from: int = 0) -> list[Callable[..., None]]:
    from ..play.screen.film import open_film

    return [stack.enter_context(open_film(video, video_from))] if video else []


def _print_handling(games: list[tuple[str, dict[str, Any]]]) -> None:
    rows = [
        (
            name,
            f"{game['missed_turns']:,} of {game['intended_turns']:,}",
            f"{game['dropped_frames']:,} of {game['frames_in_play']:,}",
            " / ".join("-" if ms is None else f"{ms:.1f}" for ms in game["grab_to_key"].values()),
        )
        for name, game in games
    ]
    print_table(("", "Turns missed", "Frames dropped", "Grab to key, ms: p50 / p95 / p99"), rows)


def _leave(session: "Session", interrupted: bool) -> None:
    if session.fault:
        raise session.fault
    if interrupted:
        raise typer.Exit(INTERRUPTED)
