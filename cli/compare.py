"""`wakka compare`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..agents.parameters import agent_named_in
from ..agents.registry import DEFAULT_AGENT
from ..evaluation.forecast import most_seconds
from ..evaluation.summary import compared, play_checked
from ..evaluation.workers import open_workers
from ..play.outcome import Outcome
from ..play.setup import MAX_FRAMES, Setup, versions_of
from ..support.progress import tracked
from . import options
from .output import JsonOption, print_json, print_table, results
from .sheets import SheetsOption, check_sheet, write_sheet
from .tables import interval_text


def command(
    contenders: Annotated[list[str], typer.Argument(help="Agents' names, or .toml parameter files.")],
    agent: Annotated[str, typer.Option(help="The agent for a parameter file that names none.")] = DEFAULT_AGENT,
    source: Annotated[str, typer.Option(help="What the agents are shown: ram or pixels.")] = "ram",
    seed: options.FirstSeed = 1000,
    games: options.Games = 10,
    jobs: options.Jobs = 0,
    scheduler: options.Scheduler = None,
    mode: options.Mode = 0,
    max_frames: options.MaxFrames = MAX_FRAMES,
    delay: options.Delay = 0,
    frame_skip: options.FrameSkip = 1,
    table: SheetsOption = None,
    json: JsonOption = False,
) -> None:
    """Play agents or parameter files on the same seeds, and give each one's lead over the first."""

    def setup(contender: str) -> Setup:
        path = Path(contender) if contender.lower().endswith(".toml") else None
        name = (agent_named_in(path) or agent) if path else contender
        return options.make_setup(
            name, path, source=source, mode=mode, max_frames=max_frames, delay=delay, frame_skip=frame_skip
        )

    setups, played = [setup(each) for each in contenders], list[tuple[int, Outcome]]()
    for path in table or ():
        check_sheet(path)
    entries = [(number, each, versions_of(each)) for number, each in enumerate(setups)]
    calls = [(*entry, each) for each in range(seed, seed + games) for entry in entries]
    with open_workers(jobs, scheduler) as workers:
        forecasts = [] if scheduler else [most_seconds(each, games, jobs) for each in setups]
        most = sum(filter(None, forecasts)) if all(forecasts) else None
        try:
            played.extend(tracked(workers(play_checked, calls), len(calls), most=most))
        finally:
            result = compared(contenders, setups, played)
            if json:
                print_json(result)
            elif result["seeds"]:
                _print(result["agents"])
            for path in table if table and result["seeds"] else ():
                write_sheet(path, result["agents"])


def _print(agents: list[dict[str, Any]]) -> None:
    first, *others = agents
    rows = zip(map(str, first["seeds"]), *(each["scores"] for each in agents), strict=True)
    print_table(("Seed", *(each["name"] for each in agents)), rows)
    results.print()
    for each in agents:
        results.print(f"{each['name']}: mean {each['mean']:,.0f}{interval_text(each['ci95'])}.")
    for each in others:
        lead, ci95 = each["lead"]["difference"], each["lead"]["ci95"]
        verdict = "" if ci95 and ci95[0] * ci95[1] > 0 else " That could be chance."
        results.print(f"{each['name']} less {first['name']}: {lead:+,.0f}{interval_text(ci95, '+,.0f')}.{verdict}")
