"""`wakka calibrate`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..game.errors import InputError
from ..support.files import check_writable, make_folder
from .output import JsonOption, print_json, results
from .screen import EMULATORS, window_options


def command(
    image: Annotated[Path | None, Option(metavar="FILE", help="A screenshot, in place of the screen.")] = None,
    region: Annotated[
        str | None, Option(metavar="LEFT,TOP,RIGHT,BOTTOM", help="Take only a game centred in this rectangle.")
    ] = None,
    profile: Annotated[Path | None, Option(metavar="FILE", help="Where to save the profile.")] = None,
    launch: Annotated[str | None, Option(metavar=EMULATORS, help="Start this emulator first.")] = None,
    rom: Annotated[Path | None, Option(metavar="PATH", help="Start MAME on this arcade ROM set first.")] = None,
    keys: Annotated[str, Option(metavar="ROLE=KEY,...", help="Changes to the keys, as for wakka play.")] = "",
    json: JsonOption = False,
) -> None:
    """Find the game on the screen, learn its colours and measure its key delay."""
    from ..calibration.finder import find_maze, parse_region
    from ..calibration.pictures import read_screenshot, write_annotated
    from ..calibration.profile import default_path, learn_profile

    launch = launch or ("mame" if rom else None)
    if image and (launch or keys):
        raise InputError("--launch, --rom and --keys are for the live screen. Leave them out with --image.")
    # Only a game that stays on the user's screen replaces the profile that play starts from.
    path = profile or default_path().with_stem("screenshot" if image else "launched" if launch else "profile")
    picture = _prepare(path, image)
    if image:
        screenshot = read_screenshot(image)
        candidate = find_maze(screenshot, parse_region(region) if region else None)
        learnt = learn_profile(screenshot, candidate)
    else:
        from ..screen.key_trial import calibrate_live

        game = "arcade" if rom else None
        learnt, screenshot, candidate = calibrate_live(window_options(launch, keys, region, game, rom))
    learnt.save(path)
    write_annotated(picture, screenshot, candidate, learnt)
    if json:
        found = {
            "game": learnt.game,
            "maze_box": learnt.box,
            "maze": candidate.maze,
            "key_delay_ms": learnt.key_delay_ms,
        }
        print_json(found | {"profile": str(path), "picture": str(picture)})
        return
    box = ",".join(f"{edge:.0f}" for edge in learnt.box)
    results.print(f"Found the {learnt.game} game's maze {candidate.maze} at {box}.")
    if learnt.key_delay_ms is not None:
        results.print(f"She answers a key in {learnt.key_delay_ms:.0f} ms.")
    results.print(f"Profile: {path}\nPicture: {picture}")


def _prepare(profile: Path, image: Path | None) -> Path:
    """Check that the results can be saved, and name the annotated picture."""
    make_folder(profile.parent)
    check_writable(profile)
    picture = profile.with_name(f"{profile.stem}-found.png")
    if image and image.resolve() in (profile.resolve(), picture.resolve()):
        raise InputError(f"The results would overwrite the screenshot {image}. Give --profile another name.")
    return picture
