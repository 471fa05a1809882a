"""The options that choose a game, an agent and an emulator, which `play` and `eval` share."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import wraps
from inspect import Signature, signature
from typing import TYPE_CHECKING, Any, NamedTuple

from typer import Context

from ..agents.registry import DEFAULT_AGENT
from ..bridge.ale import STICKY
from ..play.setup import MAX_FRAMES, Setup
from . import options, screen

if TYPE_CHECKING:
    from ..play.emulators.window import WindowEmulator
    from ..play.screen.opening import WindowOptions


class Chosen(NamedTuple):
    setup: Setup
    window: "WindowOptions | None"  # for play from the screen

    def open_window(self) -> "AbstractContextManager[WindowEmulator | None]":
        if not self.window:
            return nullcontext()
        from ..play.screen.opening import open_window_emulator
        from ..play.screen.stopwatch import warm_up

        warm_up(self.setup)
        return open_window_emulator(self.window)


def choose(
    context: Context,
    agent: options.Agent = DEFAULT_AGENT,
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
    window = screen.window_options(launch, keys, region, profile, mode) if screen.chosen(context) else None
    limits = {"max_frames": max_frames, "max_score": max_score}
    timing = {"delay": delay, "compensate": not no_compensation, "frame_skip": frame_skip, "sticky": sticky}
    setup = options.make_setup(agent, params, source="pixels" if window else source, mode=mode, **limits, **timing)
    return Chosen(setup, window)


def with_game_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the options of `choose`, and hands it the choice as its first argument."""
    shared, (_, *own) = signature(choose).parameters, signature(command).parameters.values()

    @wraps(command, assigned=("__name__", "__doc__"))
    def run(**given: Any) -> None:
        command(choose(**{name: given.pop(name) for name in shared}), **given)

    run.__signature__ = Signature([*shared.values(), *own])  # pyright: ignore[reportAttributeAccessIssue]
    return run
