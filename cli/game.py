"""The options that choose a game, an agent and an emulator, which `play` and `eval` share."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import wraps
from inspect import Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from typer import Context

from ..agents.registry import DEFAULT_AGENT
from ..bridge.ale import STICKY
from ..game.errors import InputError
from ..game.platforms import platform_named
from ..play.setup import MAX_FRAMES, Setup
from . import options, screen

if TYPE_CHECKING:
    from ..screen.emulator import WindowEmulator
    from ..screen.opening import WindowOptions

NOT_IN_MAME = {
    "record": "A game in MAME can't be replayed, so it can't be recorded. Use --video instead.",
    "mode": "In MAME only mode 0 is played. Leave out --mode, or --launch mame.",
}


class Chosen(NamedTuple):
    setup: Setup
    window: "WindowOptions | None"  # for play from the screen

    def open_window(self) -> "AbstractContextManager[WindowEmulator | None]":
        if not self.window:
            return nullcontext()
        from ..screen.opening import open_window_emulator
        from ..screen.stopwatch import warm_up

        warm_up(self.setup)
        return open_window_emulator(self.window)


def choose(
    context: Context,
    agent: options.Agent = DEFAULT_AGENT,
    game: options.Game = "atari",
    rom: options.Rom = None,
    source: options.Source = "ram",
    mode: options.Mode = 0,
    max_frames: options.MaxFrames = MAX_FRAMES,
    max_score: options.MaxScore = 0,
    delay: options.Delay = 0,
    no_compensation: options.NoCompensation = False,
    frame_skip: options.FrameSkip = 1,
    sticky: options.Sticky = STICKY,
    params: options.ParamsFile = None,
    launch: screen.Launch = None,
    profile: screen.ProfileFile = None,
    region: screen.Region = None,
    keys: screen.KeyChanges = "",
) -> Chosen:
    check_rom(game, rom, attaching=source == "screen" and not launch)
    launch = launch or ("mame" if rom else None)
    window, emulator = None, "mame" if launch == "mame" else "ale"
    if screen.chosen(context):
        window = screen.window_options(launch, keys, region, game, rom, profile=profile, mode=mode)
        emulator, sticky = "window", 0.0
    elif emulator == "mame" and (mode or context.params["record"]):
        raise InputError(NOT_IN_MAME["mode" if mode else "record"])
    place = {"game": game, "rom": rom, "emulator": emulator, "source": "pixels" if window else source, "mode": mode}
    limits = {"max_frames": max_frames, "max_score": max_score}
    timing = {"delay": delay, "compensate": not no_compensation, "frame_skip": frame_skip, "sticky": sticky}
    setup = options.make_setup(agent, params, **place, **limits, **timing)
    return Chosen(setup, window)


def check_rom(game: str, rom: Path | None, attaching: bool = False) -> None:
    if not platform_named(game).readers:
        raise InputError(f"The game {game} is only simulated. Play it with wakka duel.")
    if game == "atari" and rom:
        raise InputError("--rom is for the arcade board, and the 2600's comes with ale-py. Add --game arcade.")
    if game != "atari" and not rom and not attaching:
        raise InputError(f"--game {game} needs your own ROM set: give --rom mspacman.zip. wakka duel needs none.")


def with_game_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the options of `choose`, and hands it the choice as its first argument."""
    shared, (_, *own) = signature(choose).parameters, signature(command).parameters.values()

    @wraps(command, assigned=("__name__", "__doc__"))
    def run(**given: Any) -> None:
        command(choose(**{name: given.pop(name) for name in shared}), **given)

    run.__signature__ = Signature([*shared.values(), *own])  # pyright: ignore[reportAttributeAccessIssue]
    return run
