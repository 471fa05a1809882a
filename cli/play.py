"""`wakka play`."""

from contextlib import ExitStack
from dataclasses import asdict
from typing import Annotated

import typer

from ..agents.registry import DEFAULT_AGENT
from ..bridge.ale import STICKY
from ..game.files import check_writable
from ..play.loop import MAX_FRAMES, Ending, play_game
from ..play.recording import Recording
from ..play.viewer.window import has_display
from . import options, screen
from .output import INTERRUPTED, JsonOption, print_json, results
from .spectators import describe, seat_spectators


def command(
    context: typer.Context,
    agent: options.Agent = DEFAULT_AGENT,
    source: options.Source = "ram",
    seed: options.Seed = 0,
    mode: options.Mode = 0,
    max_frames: options.MaxFrames = MAX_FRAMES,
    max_score: options.MaxScore = 0,
    delay: options.Delay = 0,
    no_compensation: options.NoCompensation = False,
    frame_skip: options.FrameSkip = 1,
    sticky: options.Sticky = STICKY,
    params: options.ParamsFile = None,
    record: options.Record = None,
    video: options.Video = None,
    video_from: options.VideoFrom = 0,
    watch: options.Watch = False,
    show: Annotated[bool, typer.Option("--show", help="As --watch if there is a display.")] = False,
    launch: screen.Launch = None,
    profile: screen.ProfileFile = None,
    region: screen.Region = None,
    keys: screen.KeyChanges = "",
    json: JsonOption = False,
) -> None:
    """Play one game of the ROM."""
    on_screen = screen.chosen(context)
    setup = options.make_setup(
        agent,
        params,
        source="pixels" if on_screen else source,
        mode=mode,
        max_frames=max_frames,
        max_score=max_score,
        delay=delay,
        compensate=not no_compensation,
        frame_skip=frame_skip,
        sticky=sticky,
    )
    if on_screen:
        window = screen.window_options(launch, keys, region, profile, mode)
        return screen.play(setup, window, seed, video, video_from, json)
    if record:
        check_writable(record)
    recording = Recording(seed, sticky, mode) if record else None
    with ExitStack() as stack:
        spectators = seat_spectators(stack, watch or (show and has_display()), video, video_from)
        outcome = play_game(setup, seed, spectators, recording)
        if record and recording:
            recording.save(record)
    if json:
        print_json(asdict(outcome))
    else:
        results.print(describe(outcome))
    if outcome.ending == Ending.INTERRUPTED:
        raise typer.Exit(INTERRUPTED)
