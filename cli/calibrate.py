"""`wakka calibrate`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..game.errors import InputError
from .output import JsonOption, print_json, results


def command(
    image: Annotated[Path | None, Option(metavar="FILE", help="A screenshot, in place of the screen.")] = None,
    region: Annotated[
        str | None, Option(metavar="LEFT,TOP,RIGHT,BOTTOM", help="Take only a game centred in this rectangle.")
    ] = None,
    profile: Annotated[Path | None, Option(metavar="FILE", help="Where to save the profile.")] = None,
    json: JsonOption = False,
) -> None:
    """Find the game on the screen, learn its colours and measure its key delay."""
    from ..calibration.finder import find_maze, parse_region
    from ..calibration.pictures import read_screenshot, write_annotated
    from ..calibration.profile import default_path, learn_profile

    if image is None:
        raise InputError("Give a screenshot with --image.")
    screenshot = read_screenshot(image)
    candidate = find_maze(screenshot, parse_region(region) if region else None)
    learnt = learn_profile(screenshot, candidate)
    path = profile or default_path().with_stem("screenshot")
    picture = path.with_name(f"{path.stem}-found.png")
    learnt.save(path)
    write_annotated(picture, screenshot, candidate, learnt)
    if json:
        print_json({"maze_box": learnt.box, "maze": candidate.maze, "profile": str(path), "picture": str(picture)})
    else:
        results.print(f"Found maze {candidate.maze} at {candidate}.\nProfile: {path}\nPicture: {picture}")
