"""`python -m lab pictures`."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wakka.agents.registry import DEFAULT_AGENT
from wakka.cli import options
from wakka.cli.output import JsonOption, show
from wakka.cli.terminal import describe_result
from wakka.evaluation.games import run_games
from wakka.evaluation.summary import result_of
from wakka.evaluation.workers import open_workers
from wakka.play.teams import TEAMS


def pictures_command(
    artwork: Annotated[Path, Argument(help="A folder with the arcade's pictures.")],
    ghosts: Annotated[str, Option(metavar="TEAM", help=f"{', '.join(TEAMS)}, or a TOML file.")] = "erratic",
    agent: options.Agent = DEFAULT_AGENT,
    params: options.ParamsFile = None,
    delay: options.Delay = 4,
    sticky: options.Sticky = 0.0,
    seed: options.FirstSeed = 0,
    games: options.Games = 10,
    max_frames: options.GamesMaxFrames = None,
    jobs: options.Jobs = 0,
    json: JsonOption = False,
) -> None:
    """Play the simulated arcade from nothing but late pictures, painted with the real artwork."""
    from ..arcade.artwork import artwork_in
    from ..arcade.pictures import PAINTED, play_from_pictures

    artwork_in(artwork)  # any mistake shows now, not in a worker
    conditions = {"ghosts": ghosts, "delay": delay, "sticky": sticky, "max_frames": max_frames}
    setup = options.make_setup(agent, params, game="arcade", emulator=PAINTED, source="pixels", **conditions)
    wanted = [(setup, each) for each in range(seed, seed + games)]
    play = partial(play_from_pictures, artwork=artwork)
    with open_workers(jobs) as workers, run_games(wanted, workers, play) as finished:
        result = result_of(setup, finished.values(), games)
        show(json, result, describe_result(result))
