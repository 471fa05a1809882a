"""The options for playing from the screen."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from ..bridge.emulators import LAUNCHED
from ..bridge.keys import Keys
from ..bridge.mame import rom_folder
from ..game.errors import InputError
from ..play import emulators
from ..play.outcome import HUMAN
from ..play.setup import DEFAULT_EMULATOR
from ..viewer.window import NO_DISPLAY, has_display

if TYPE_CHECKING:
    from ..screen.opening import WindowOptions

SCREEN = "screen"  # as a --source
WINDOW = "window"  # the emulator that it chooses
EMULATORS = "|".join(LAUNCHED)


def _option(name: str, metavar: str, help: str) -> Any:
    return Option(name, metavar=metavar, help=help, rich_help_panel="From the screen")


KEYS_HELP = "For up, right, down, left, start, coin or stop; as in up=w,start=shift+enter."
ProfileFile = Annotated[Path | None, _option("--profile", "FILE", "A profile from wakka calibrate.")]
Region = Annotated[str | None, _option("--region", "LEFT,TOP,RIGHT,BOTTOM", "Look for the game only here.")]
KeyChanges = Annotated[str, _option("--keys", "ROLE=KEY,...", KEYS_HELP)]

SCREEN_ONLY = ("profile", "region", "keys")


def is_wanted(source: str | None, launch: str | None, given: Mapping[str, Any]) -> bool:
    """Whether a command's options ask for the screen, by --source or by an option that only suits it."""
    hints = [f"--{name}" for name in SCREEN_ONLY if given.get(name)]
    if launch == WINDOW or (launch in LAUNCHED and launch not in emulators.EMULATORS):
        hints.append(f"--launch {launch}")
    if source is None:
        # The default emulator needs no naming, so to name it is to ask for its window.
        return bool(hints) or launch == DEFAULT_EMULATOR
    if source != SCREEN and hints:
        raise InputError(f"{hints[0]} is for --source screen, not --source {source}.")
    return source == SCREEN


def check_options(launch: str | None, given: Mapping[str, Any]) -> None:
    """Refuses those that don't go with the screen."""
    if not given.keys() >= set(SCREEN_ONLY):
        raise InputError("This command can't play from the screen. Use --source ram or pixels.")
    if launch and launch not in LAUNCHED:
        raise InputError(f"--launch {launch} has no window to play from. Leave out --source screen and its options.")
    if given.get("mode") and launch != DEFAULT_EMULATOR:
        raise InputError("From the screen, --mode needs --launch ale. Elsewhere, use the Game Select switch.")
    if given.get("by_level"):
        raise InputError("--by-level doesn't go with --source screen: it needs the game's RAM. Leave it out.")
    if given.get("watch") and given.get("agent") == HUMAN:
        raise InputError("--watch shows an agent's thoughts, and here you play. Leave it out, and review the game.")
    if given.get("watch") and not has_display():  # a launched emulator would get a hidden one
        raise InputError(NO_DISPLAY)


def window_options(
    launch: str | None, keys: str, region: str | None, game: str | None, rom: Path | None, **more: Any
) -> "WindowOptions":
    """From the options as they were typed."""
    from ..calibration.finder import parse_region
    from ..screen.opening import WindowOptions

    return WindowOptions(
        launch,
        Keys.parse(keys),
        parse_region(region) if region else None,
        game=game,
        rom=rom and rom_folder(rom),
        **more,
    )
