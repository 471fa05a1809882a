"""`wakka doctor`, `wakka calibrate` and `wakka latency`: getting ready to play from this machine's screen."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from ..agents.registry import DEFAULT_AGENT
from ..bridge.checks import Check, all_checks
from ..bridge.emulators import LAUNCHED, STELLA
from ..game.errors import InputError
from ..support.files import check_writable, make_folder
from . import options
from .game import WINDOW, window_options
from .output import JsonOption, show

EMULATORS = "|".join(LAUNCHED)
REPORT = Path("wakka-arcade-report.zip")
FAILED = 1  # the exit code after a failed check


def doctor_command(
    game: options.Game = "atari",
    rom: options.Rom = None,
    out: Annotated[Path, Option(metavar="FILE", help="Where a report on the arcade goes, if one is due.")] = REPORT,
    minutes: Annotated[int, Option(help="How long to play the arcade, in the game's time.")] = 1,
    json: JsonOption = False,
) -> None:
    """Check what this machine has for playing from the screen; or with --game arcade, wakka against your ROM."""
    options.check_rom(game, rom)
    if rom:
        from ..evaluation.board_check import check_board

        checks = check_board(game, rom, out, minutes)
    else:
        checks = all_checks()
    ok = all(check.ok for check in checks)
    show(json, {"ok": ok, "checks": [check._asdict() for check in checks]}, _describe_checks(checks, bool(rom)))
    if not ok:
        raise Exit(FAILED)


def _describe_checks(checks: list[Check], on_board: bool) -> tuple[str, str]:
    width = 2 + max(len(check.name) for check in checks)
    lines = []
    for check in checks:
        lines.append(f"{'ok' if check.ok else 'NO':4}{check.name:{width}}{check.detail}")
        if check.remedy and not on_board:
            lines.append(f"{'':{4 + width}}{check.remedy}")
    verdict = next((str(check.remedy) for check in checks if not check.ok), "Memory, pictures and the simulator agree.")
    return "\n".join(lines), verdict if on_board else "Playing from RAM needs none of these."


VOID_DELAY = (
    "The keys' delay is void, and was not saved: too many frames were dropped, as this machine was too busy. "
    "Play measures it too, or close other programs and calibrate again."
)


def calibrate_command(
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
    from ..calibration.finder import find_maze, parse_region, region_text
    from ..calibration.pictures import ANNOTATED, read_screenshot, write_annotated
    from ..calibration.profile import PROFILE, Profile, default_path, learn_profile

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
        screenshot = read_screenshot(image)
        candidate = find_maze(screenshot, parse_region(region) if region else None)
        learnt = learn_profile(screenshot, candidate)
    else:
        from ..screen.key_trial import calibrate_live

        found = calibrate_live(window_options(launch, keys, region, "arcade" if rom else None, rom))
        screenshot, candidate, learnt = found.image, found.candidate, found.profile
    void = VOID_DELAY if not image and learnt.key_delay_ms is None else None
    saved = learnt
    with suppress(InputError):  # there may be no earlier profile, or a damaged one
        if void and (earlier := Profile.load(profile_path)).game == learnt.game:
            saved = learnt.model_copy(update={"key_delay_ms": earlier.key_delay_ms})
    saved.save(profile_path)
    write_annotated(picture_path, screenshot, candidate, learnt)

    result = {"game": learnt.game, "maze_box": learnt.box, "maze": candidate.maze, "key_delay_ms": learnt.key_delay_ms}
    lines = [f"Found the {learnt.game} game's maze {candidate.maze} at {region_text(learnt.box)}."]
    if not image:
        lines.append(void or f"She answers a key in {learnt.key_delay_ms:.0f} ms.")
    lines += [f"Profile: {profile_path}", f"Picture: {picture_path}"]
    show(json, result | {"void": void, "profile": str(profile_path), "picture": str(picture_path)}, ["\n".join(lines)])


def latency_command(
    out: Annotated[Path, Option(metavar="DIR", help="Where the CSV files and the report go.")] = Path("latency"),
    trials: Annotated[int, Option(min=1, max=10_000, help="Reversals to time, for each source.")] = 40,
    agent: options.Agent = DEFAULT_AGENT,
    params: options.ParamsFile = None,
    game: options.Game = "atari",
    rom: options.Rom = None,
    launch: Annotated[
        str | None, Option(metavar="EMULATOR", help=f"Also time {EMULATORS}, or window for one that is open.")
    ] = None,
    stella: Annotated[bool, Option(help="Without --launch, also time Stella, if it is installed.")] = True,
    profile: options.ProfileFile = None,
    region: options.Region = None,
    keys: options.KeyChanges = "",
    sweep: Annotated[bool, Option("--sweep", help="Also play with delays of 0 to 12 frames.")] = False,
    games: Annotated[
        int | None, Option(min=0, max=1000, help="Games at each delay, for its cost in points; 0 for times alone.")
    ] = None,
    max_frames: Annotated[int, Option(min=1, help="The length of each game, at most.")] = 6000,
    jobs: options.Jobs = 0,
    json: JsonOption = False,
) -> None:
    """Find how much later the screen is than RAM, and what that costs her."""
    from ..evaluation.latency.comparison import compare_latency

    options.check_rom(game, rom)
    if sweep and games == 0:
        raise InputError("--sweep needs games to play. Give --games 1 or more.")
    if not launch and (profile or region or keys):
        launch = WINDOW
    if not launch and stella and not rom and STELLA.launcher and STELLA.launcher.program.find():
        launch = "stella"
    other = launch and window_options(_to_launch(launch), keys, region, game, rom, profile=profile)
    # Sticky actions stay on in the games, though they too lose turns: without them, every seed is the same game.
    setup = options.make_setup(
        agent, params, game=game, rom=rom, emulator="mame" if rom else "ale", max_frames=max_frames
    )
    with compare_latency(setup, out, trials, other or None, games, sweep, jobs) as (findings, report, path):
        show(json, findings.as_dict() | {"report": str(path)}, [*report.parts, f"Report: {path}"])


def _to_launch(name: str) -> str | None:
    if name.lower() not in (*LAUNCHED, WINDOW):
        raise InputError(f"Can't time an emulator called {name!r}. Choose from {', '.join(LAUNCHED)} and window.")
    return None if name.lower() == WINDOW else name.lower()
