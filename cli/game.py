"""The sets of options that choose a game, an agent and an emulator. A decorator gives each set to a command."""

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
from ..game.arcade import read_maze
from ..game.errors import InputError
from ..game.platforms import MAX_FRAMES, platform_named
from ..play.emulators import emulator_named
from ..play.outcome import HUMAN
from ..play.setup import DEFAULT_EMULATOR, DEFAULT_GAME, USUAL, Setup
from ..play.simulated import Conditions
from ..play.teams import CLASSIC
from . import options, screen
from .options import check_rom
from .output import results

if TYPE_CHECKING:
    from ..screen.emulator import WindowEmulator
    from ..screen.opening import WindowOptions

ROM_EMULATOR = "mame"  # the one that --rom launches, unless --launch names another

# The environment ALE/MsPacman-v5. Its sticky actions and its frame limit are the standard protocol's.
V5 = "v5"
V5_EMULATOR = "gymnasium"
V5_FRAME_SKIP = 4
SET_BY_PROTOCOL = ("game", "launch", "source", "mode", "delay", "frame_skip", "sticky")

Command = Callable[..., None]


class Chosen(NamedTuple):
    """What the game options ask for."""

    setup: Setup
    window: "WindowOptions | None"  # for play from the screen
    fields: dict[str, Any]  # those of the setup that don't depend on the agent

    def open_window(self) -> "AbstractContextManager[WindowEmulator | None]":
        """The game's window, found or launched, if it is played from the screen."""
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
    profile: screen.ProfileFile = None,
    region: screen.Region = None,
    keys: screen.KeyChanges = "",
) -> Chosen:
    if show_params:
        results.print(_described_params(agent, params, game))
        raise Exit
    human = agent == HUMAN and context.command.name == "play"
    if protocol:
        _check_protocol(protocol, context.params)
        launch, source, frame_skip = V5_EMULATOR, "pixels", V5_FRAME_SKIP
    launch = _emulator_to_launch(launch, rom)
    on_screen = screen.is_wanted(source, launch, context.params)
    if launch == screen.WINDOW:  # one that is open already
        launch = None
    if launch is None or launch in LAUNCHED:
        check_rom(game, rom, attaching=on_screen and not launch)
    window = None
    if on_screen:
        screen.check_options(launch, context.params)
        window = screen.window_options(launch, keys, region, game, rom, profile=profile, mode=mode)
        source = "pixels"
    emulator = screen.WINDOW if on_screen else (launch or DEFAULT_EMULATOR)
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
    """Returns a parameter file with each value's meaning and range. One that the game doesn't use is a comment."""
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
    """Refuses any option that would make the games other than the protocol's. They may be cut short."""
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


def choose_conditions(
    game: options.Game = DEFAULT_GAME,
    max_frames: options.MaxFrames = MAX_FRAMES,
    delay: options.Delay = 0,
    frame_skip: options.FrameSkip = 1,
    sticky: options.Sticky = USUAL,
    ghosts: options.Ghosts = CLASSIC,
    maze: options.MazeFile = None,
    level: options.Level = 1,
) -> Conditions:
    drawing = read_maze(maze) if maze else None
    return Conditions(game, max_frames, delay, sticky, ghosts, drawing, frame_skip=frame_skip, level=level)  # pyright: ignore[reportArgumentType]


def _with_options_of(choose: Callable[..., Any], without: Collection[str] = ()) -> Callable[[Command], Command]:
    """A decorator that adds the arguments of `choose` to a command's options, and passes it the result first."""
    shared = {name: option for name, option in signature(choose).parameters.items() if name not in without}

    def decorate(command: Command) -> Command:
        _, *own = signature(command).parameters.values()

        @wraps(command, assigned=("__name__", "__doc__"))
        def run(**given: Any) -> None:
            choice = choose(**{name: given.pop(name) for name in shared})
            command(choice, **given)

        # Typer passes every argument by name, and names need no order between those with defaults and those without.
        by_name = [option.replace(kind=option.KEYWORD_ONLY) for option in (*shared.values(), *own)]
        run.__signature__ = Signature(by_name)  # pyright: ignore[reportAttributeAccessIssue]
        return run

    return decorate


with_game_options = _with_options_of(choose_game)
with_contender_options = _with_options_of(choose_game, without=("params", "show_params", "ghosts", *screen.SCREEN_ONLY))
with_conditions = _with_options_of(choose_conditions)
