"""The options that choose a game, an agent and an emulator, which `with_game_options` gives to a command."""

from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager, nullcontext
from functools import wraps
from inspect import Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import tomli_w
from typer import Context, Exit

from ..agents.parameters import FORMAT as PARAMS_FORMAT
from ..agents.registry import DEFAULT_AGENT, idle_parameters, load_params, parameters_of
from ..bridge.emulators import LAUNCHED
from ..bridge.keys import Keys
from ..bridge.mame import rom_folder
from ..game.arcade import read_maze
from ..game.errors import InputError
from ..game.platforms import platform_named
from ..play.emulators import EMULATORS, emulator_named
from ..play.outcome import HUMAN
from ..play.setup import DEFAULT_EMULATOR, DEFAULT_GAME, Setup
from ..play.teams import CLASSIC
from ..viewer.window import NO_DISPLAY, has_display
from . import options
from .output import results

if TYPE_CHECKING:
    from ..screen.emulator import WindowEmulator
    from ..screen.opening import WindowOptions

SCREEN = "screen"  # as a --source
WINDOW = "window"  # the emulator that it chooses
SCREEN_ONLY = ("profile", "region", "keys")
ROM_EMULATOR = "mame"  # the one that --rom launches, unless --launch names another

# The environment ALE/MsPacman-v5. Its sticky actions and its frame limit are the standard protocol's.
V5 = "v5"
V5_EMULATOR = "gymnasium"
V5_FRAME_SKIP = 4
SET_BY_PROTOCOL = ("game", "launch", "source", "mode", "delay", "frame_skip", "sticky")

Command = Callable[..., None]


class Chosen(NamedTuple):
    """The game that the options ask for."""

    setup: Setup
    window: "WindowOptions | None"  # for play from the screen
    fields: dict[str, Any]  # those of the setup that don't depend on the agent

    def open_window(self) -> "AbstractContextManager[WindowEmulator | None]":
        """Find or launch the game's window, if it is played from the screen."""
        if not self.window:
            return nullcontext()
        from ..screen.emulator import Coach, WindowEmulator

        return (Coach if self.setup.human else WindowEmulator).open(self.setup, self.window)


def choose_game(
    context: Context,
    agent: options.Agent = DEFAULT_AGENT,
    params: options.ParamsFile = None,
    show_params: options.ShowParams = False,
    protocol: options.Protocol = None,
    game: options.Game = DEFAULT_GAME,
    rom: options.Rom = None,
    launch: options.Launch = None,
    source: options.Source = None,
    mode: options.Mode = 0,
    max_frames: options.GamesMaxFrames = None,
    max_score: options.MaxScore = 0,
    delay: options.Delay = 0,
    no_compensation: options.NoCompensation = False,
    frame_skip: options.FrameSkip = 1,
    sticky: options.Sticky = None,
    ghosts: options.Ghosts = CLASSIC,
    maze: options.MazeFile = None,
    level: options.Level = 1,
    profile: options.ProfileFile = None,
    region: options.Region = None,
    keys: options.KeyChanges = "",
) -> Chosen:
    if show_params:
        results.print(_described_params(agent, params, game))
        raise Exit
    human = agent == HUMAN and context.command.name == "play"
    if protocol:
        _check_protocol(protocol, context.params)
        launch, source, frame_skip = V5_EMULATOR, "pixels", V5_FRAME_SKIP
    launch = _emulator_to_launch(launch, rom)
    on_screen = _wants_screen(source, launch, context.params)
    if launch == WINDOW:  # one that is open already
        launch = None
    if launch is None or launch in LAUNCHED:
        options.check_rom(game, rom, attaching=on_screen and not launch)
    window = None
    if on_screen:
        _check_screen_options(launch, context.params)
        window = window_options(launch, keys, region, game, rom, profile=profile, mode=mode)
        source = "pixels"
    emulator = WINDOW if on_screen else (launch or DEFAULT_EMULATOR)
    emulator_class = emulator_named(emulator)
    if sticky is None and (human or "sticky" not in emulator_class.honours):
        sticky = 0.0
    fields = {
        "game": game,
        "rom": rom,
        "emulator": emulator,
        "source": source or emulator_class.sources[0],
        "mode": mode,
        "max_frames": max_frames,
        "max_score": max_score,
        "delay": delay,
        "compensate": not no_compensation,
        "frame_skip": frame_skip,
        "sticky": sticky,
        "ghosts": ghosts,
        "maze": maze and read_maze(maze),
        "level": level,
    }
    setup = options.make_setup(agent, params, human=human, **fields)
    return Chosen(setup, window, fields)


def _described_params(agent: str, file: Path | None, game: str) -> str:
    """Return a parameter file with each value's meaning and range. Values that the game ignores are comments."""
    values = load_params(agent, file)
    idle = idle_parameters(agent, platform_named(game).name)
    lines = [tomli_w.dumps({"format": PARAMS_FORMAT, "agent": agent}), "[params]"]
    for each in parameters_of(agent):
        limits = "any text" if each.is_text else f"{'whole, ' * each.whole}from {each.low:g} to {each.high:g}"
        setting = tomli_w.dumps({each.name: values[each.name]}).strip()
        lines.append(" ".join(f"# {each.meaning} ({limits})".split()))
        lines.append(f"# {setting}  # has no effect on {game}\n" if each.name in idle else f"{setting}\n")
    return "\n".join(lines).rstrip()


def _check_protocol(protocol: str, given: Mapping[str, Any]) -> None:
    """Refuse any option that would make the games other than the protocol's. They may be cut short."""
    if protocol.lower() != V5:
        raise InputError(f"There is no protocol called {protocol!r}. Use {V5}, or leave it out for the standard one.")
    defaults = signature(choose_game).parameters
    for name in SET_BY_PROTOCOL:
        if given.get(name) != defaults[name].default:
            raise InputError(f"--protocol {V5} decides --{name.replace('_', '-')} itself. Leave out one of the two.")


def _emulator_to_launch(launch: str | None, rom: Path | None) -> str | None:
    if not launch:
        return ROM_EMULATOR if rom else None
    if ":" in launch:
        return launch
    if launch.lower() not in options.LAUNCHABLE:
        raise InputError(
            f"There is no emulator called {launch!r}. Launch {', '.join(options.LAUNCHABLE)}, or module:Class."
        )
    return launch.lower()


def _wants_screen(source: str | None, launch: str | None, given: Mapping[str, Any]) -> bool:
    """Tell whether the options ask for the screen, by --source or by an option that suits nothing else."""
    hints = [f"--{name}" for name in SCREEN_ONLY if given.get(name)]
    if launch == WINDOW or (launch in LAUNCHED and launch not in EMULATORS):
        hints.append(f"--launch {launch}")
    if source is None:
        # The default emulator needs no naming, so to name it is to ask for its window.
        return bool(hints) or launch == DEFAULT_EMULATOR
    if source != SCREEN and hints:
        raise InputError(f"{hints[0]} is for --source screen, not --source {source}.")
    return source == SCREEN


def _check_screen_options(launch: str | None, given: Mapping[str, Any]) -> None:
    """Refuse the options that don't go with the screen."""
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
    """Parse the options that describe a window."""
    from ..calibration.finder import parse_region
    from ..screen.opening import WindowOptions

    area = parse_region(region) if region else None
    return WindowOptions(launch, Keys.parse(keys), area, game=game, rom=rom and rom_folder(rom), **more)


def with_game_options(command: Command, without: Collection[str] = ()) -> Command:
    """Add the arguments of `choose_game` to a command's options, and pass the command their result first."""
    shared = {name: option for name, option in signature(choose_game).parameters.items() if name not in without}
    _, *own = signature(command).parameters.values()

    @wraps(command, assigned=("__name__", "__doc__"))
    def run(**given: Any) -> None:
        chosen = choose_game(**{name: given.pop(name) for name in shared})
        command(chosen, **given)

    # Typer passes every argument by name, and names need no order between those with defaults and those without.
    by_name = [option.replace(kind=option.KEYWORD_ONLY) for option in (*shared.values(), *own)]
    run.__signature__ = Signature(by_name)  # pyright: ignore[reportAttributeAccessIssue]
    return run
