"""`wakka compare`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..agents.parameters import agent_named_in
from ..agents.registry import DEFAULT_AGENT
from ..play.cores import across_cores
from ..play.evaluation import play_pair, summarise_pairs
from ..play.progress import tracked
from ..play.setup import MAX_FRAMES, Setup
from . import options
from .output import JsonOption, print_json, print_table, results
from .tables import interval_text

Contender = Annotated[str, typer.Argument(help="An agent's name, or a .toml parameter file.")]


def command(
    first: Contender,
    second: Contender,
    agent: Annotated[str, typer.Option(help="The agent for a parameter file that names none.")] = DEFAULT_AGENT,
    source: Annotated[str, typer.Option(help="What the agents are shown: ram or pixels.")] = "ram",
    seed: options.FirstSeed = 1000,
    games: options.Games = 10,
    jobs: options.Jobs = 0,
    mode: options.Mode = 0,
    max_frames: options.MaxFrames = MAX_FRAMES,
    delay: options.Delay = 0,
    frame_skip: options.FrameSkip = 1,
    json: JsonOption = False,
) -> None:
    """Play two agents or parameter files on the same seeds, and give the difference."""

    def setup(contender: str) -> Setup:
        path = Path(contender) if contender.lower().endswith(".toml") else None
        name = (agent_named_in(path) or agent) if path else contender
        return options.make_setup(
            name, path, source=source, mode=mode, max_frames=max_frames, delay=delay, frame_skip=frame_skip
        )

    setups, pairs = (setup(first), setup(second)), []
    calls = [(*setups, each) for each in range(seed, seed + games)]
    try:
        pairs.extend(tracked(across_cores(play_pair, calls, jobs), games, "Pairs of games"))
    finally:
        _report(first, second, summarise_pairs(pairs), json)


def _report(first: str, second: str, result: dict[str, Any], json: bool) -> None:
    if json:
        print_json(result)
    elif result["differences"]:
        pairs = zip(result["first"]["games"], result["second"]["scores"], result["differences"], strict=True)
        print_table(
            ("Seed", first, second, "Difference"),
            [(str(game["seed"]), game["score"], score, f"{lead:+,}") for game, score, lead in pairs],
        )
        ci95 = result["ci95"]
        verdict = "" if ci95 and ci95[0] * ci95[1] > 0 else " That could be chance."
        results.print(
            f"\nMeans {result['first']['mean']:,.0f} and {result['second']['mean']:,.0f}. "
            f"Difference {result['difference']:+,.0f}{interval_text(ci95, '+,.0f')}.{verdict}"
        )
