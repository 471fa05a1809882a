"""`--source screen`, for `wakka play` and `wakka eval`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..bridge.emulators import LAUNCHED
from ..bridge.keys import Keys
from ..bridge.mame import rom_folder
from ..game.errors import InputError

if TYPE_CHECKING:
    from ..screen.opening import WindowOptions

PANEL = "From the screen"


def _option(name: str, metavar: str, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help, rich_help_panel=PANEL)


EMULATORS = "|".join(LAUNCHED)
Launch = Annotated[str | None, _option("--launch", EMULATORS, "Start this emulator. Only mame also gives RAM.")]
ProfileFile = Annotated[Path | None, _option("--profile", "FILE", "A profile from wakka calibrate.")]
Region = Annotated[str | None, _option("--region", "LEFT,TOP,RIGHT,BOTTOM", "Look for the game only here.")]
KEYS_HELP = "For up, right, down, left, start, coin or stop; as in up=w,start=shift+enter."
KeyChanges = Annotated[str, _option("--keys", "ROLE=KEY,...", KEYS_HELP)]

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
    if source != "screen" and hints == ["launch"] and context.params["launch"] == "mame":
        return False  # in lock step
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
    launch: str | None, keys: str, region: str | None, game: str | None, rom: Path | None, **more: Any
) -> "WindowOptions":
    from ..calibration.finder import parse_region
    from ..screen.opening import WindowOptions

    within = parse_region(region) if region else None
    return WindowOptions(launch, Keys.parse(keys), within, game=game, rom=rom and rom_folder(rom), **more)
