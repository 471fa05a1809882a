"""`wakka eval`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ..agents.registry import DEFAULT_AGENT
from ..bridge.ale import STICKY
from ..play.evaluation import evaluate, summarise
from ..play.loop import MAX_FRAMES
from ..play.outputs import Outputs
from . import options, screen
from .output import INTERRUPTED, JsonOption, print_json, progress_bar
from .tables import print_games, print_levels


def command(
    context: typer.Context,
    agent: options.Agent = DEFAULT_AGENT,
    source: options.Source = "ram",
    seed: options.FirstSeed = 0,
    games: options.Games = 30,
    jobs: options.Jobs = 0,
    mode: options.Mode = 0,
    max_frames: options.MaxFrames = MAX_FRAMES,
    max_score: options.MaxScore = 0,
    delay: options.Delay = 0,
    no_compensation: options.NoCompensation = False,
    frame_skip: options.FrameSkip = 1,
    sticky: options.Sticky = STICKY,
    params: options.ParamsFile = None,
    record: Annotated[Path | None, typer.Option(metavar="DIR", help="Save each game's recording here.")] = None,
    video: Annotated[Path | None, typer.Option(metavar="DIR", help="Save each game's video here.")] = None,
    deaths: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save a clip and the state before each death here.")
    ] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Show the games in a window, one by one.")] = False,
    by_level: Annotated[bool, typer.Option("--by-level", help="Also print where the points came from.")] = False,
    launch: screen.Launch = None,
    profile: screen.ProfileFile = None,
    region: screen.Region = None,
    keys: screen.KeyChanges = "",
    json: JsonOption = False,
) -> None:
    """Play many games of the ROM. The defaults are the standard protocol."""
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
        return screen.evaluate(setup, window, range(seed, seed + games), video, json)
    outputs = Outputs(record, video, deaths, watch)
    outputs.prepare()
    with progress_bar() as bar:
        advance = partial(bar.advance, bar.add_task("Games", total=games))
        outcomes = evaluate(setup, range(seed, seed + games), 1 if watch else jobs, lambda _: advance(), outputs.play)
    if json:
        print_json(summarise(outcomes))
    elif outcomes:
        if by_level:
            print_levels(outcomes)
        print_games(outcomes)
    if len(outcomes) < games:
        raise typer.Exit(INTERRUPTED)
