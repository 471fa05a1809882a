"""`python -m lab pictures`."""

from operator import attrgetter
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wakka.agents.registry import DEFAULT_AGENT
from wakka.cli import options
from wakka.cli.output import JsonOption, print_json, results
from wakka.cli.tables import print_games
from wakka.evaluation.cores import across_cores
from wakka.evaluation.provenance import provenance
from wakka.evaluation.summary import summarise
from wakka.play.outcome import Outcome
from wakka.play.setup import MAX_FRAMES
from wakka.play.teams import TEAMS, load_team
from wakka.support.progress import tracked


def command(
    artwork: Annotated[Path, Argument(help="A folder with the arcade's pictures.")],
    ghosts: Annotated[str, Option(metavar="TEAM", help=f"{', '.join(TEAMS)}, or a TOML file.")] = "erratic",
    agent: options.Agent = DEFAULT_AGENT,
    params: options.ParamsFile = None,
    delay: options.Delay = 4,
    sticky: options.Sticky = 0.0,
    seed: options.FirstSeed = 0,
    games: options.Games = 10,
    max_frames: options.MaxFrames = MAX_FRAMES,
    jobs: options.Jobs = 0,
    json: JsonOption = False,
) -> None:
    """Play the simulated arcade from nothing but late pictures, painted with the real artwork."""
    from ..arcade.artwork import artwork_in
    from ..arcade.pictures import PAINTED, play_from_pictures

    artwork_in(artwork)  # any mistake shows now, not in a worker
    load_team(ghosts)
    conditions = {"ghosts": ghosts, "delay": delay, "sticky": sticky, "max_frames": max_frames}
    setup = options.make_setup(agent, params, game="arcade", emulator=PAINTED, source="pixels", **conditions)
    calls, outcomes = [(setup, each, artwork) for each in range(seed, seed + games)], list[Outcome]()
    try:
        outcomes.extend(tracked(across_cores(play_from_pictures, calls, jobs), games))
    finally:
        outcomes.sort(key=attrgetter("seed"))
        if json:
            print_json(summarise(outcomes) | provenance(setup, (game.seed for game in outcomes)))
        elif outcomes:
            print_games(outcomes)
            results.print("These are scores in wakka's simulator, not on the arcade board.")
