"""`wakka calibrate`."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from ..game.errors import InputError
from ..support.files import check_writable, make_folder
from .output import JsonOption, print_json, results
from .screen import EMULATORS, window_options

if TYPE_CHECKING:
    from ..calibration.desktop import FoundGame

VOID_DELAY = (
    "The keys' delay is void, and was not saved: too many frames were dropped, as this machine was too busy. "
    "Play measures it too, or close other programs and calibrate again."
)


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
    from ..calibration.pictures import ANNOTATED, write_annotated
    from ..calibration.profile import PROFILE, default_path

    launch = launch or ("mame" if rom else None)
    if image and (launch or keys):
        raise InputError("--launch, --rom and --keys are for the live screen. Leave them out with --image.")
    # Only a game that stays on the user's screen replaces the profile that play starts from.
    default_name = "screenshot" if image else "launched" if launch else "profile"
    profile_path = profile or default_path().with_stem(default_name)
    picture_path = profile_path.with_name(f"{profile_path.stem}-found.png")
    make_folder(profile_path.parent)
    check_writable(profile_path, PROFILE)
    check_writable(picture_path, ANNOTATED)

    if image:
        found = _from_screenshot(image, region)
    else:
        from ..screen.key_trial import calibrate_live

        found = calibrate_live(window_options(launch, keys, region, "arcade" if rom else None, rom))
    void = VOID_DELAY if not image and found.profile.key_delay_ms is None else None
    _save(found, profile_path, keep_delay=bool(void))
    write_annotated(picture_path, found.image, found.candidate, found.profile)

    if json:
        print_json(_as_dict(found) | {"void": void, "profile": str(profile_path), "picture": str(picture_path)})
        return
    box = ",".join(f"{edge:.0f}" for edge in found.profile.box)
    results.print(f"Found the {found.profile.game} game's maze {found.candidate.maze} at {box}.")
    if not image:
        results.print(void or f"She answers a key in {found.profile.key_delay_ms:.0f} ms.")
    results.print(f"Profile: {profile_path}\nPicture: {picture_path}")


def _from_screenshot(path: Path, region: str | None) -> "FoundGame":
    from ..calibration.desktop import FoundGame
    from ..calibration.finder import find_maze, parse_region
    from ..calibration.pictures import read_screenshot
    from ..calibration.profile import learn_profile

    screenshot = read_screenshot(path)
    candidate = find_maze(screenshot, parse_region(region) if region else None)
    return FoundGame(learn_profile(screenshot, candidate), screenshot, candidate)


def _save(found: "FoundGame", path: Path, keep_delay: bool) -> None:
    """With `keep_delay`, the delay that an earlier run measured for this game outlives a void one."""
    from ..calibration.profile import Profile

    profile = found.profile
    if keep_delay:
        with suppress(InputError):  # there is no earlier profile, or it is damaged
            earlier = Profile.load(path)
            if earlier.game == profile.game:
                profile = profile.model_copy(update={"key_delay_ms": earlier.key_delay_ms})
    profile.save(path)


def _as_dict(found: "FoundGame") -> dict[str, object]:
    return {
        "game": found.profile.game,
        "maze_box": found.profile.box,
        "maze": found.candidate.maze,
        "key_delay_ms": found.profile.key_delay_ms,
    }
