"""`wakka compare`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from ..agents.parameters import agent_named_in
from ..evaluation.scoring import compare
from ..evaluation.seeds import FIRST_COMPARISON_SEED
from ..play.setup import Setup
from . import options
from .game import Chosen, with_contender_options
from .output import JsonOption, print_json
from .tables import TablesOption, print_comparison


@with_contender_options
def command(
    chosen: Chosen,
    contenders: Annotated[list[str], Argument(help="Agents' names, or .toml parameter files.")],
    seed: options.FirstSeed = FIRST_COMPARISON_SEED,
    games: options.Games = 10,
    jobs: options.Jobs = 0,
    scheduler: options.Scheduler = None,
    table: TablesOption = None,
    json: JsonOption = False,
) -> None:
    """Play agents or parameter files on the same seeds, and give each one's lead over the first."""
    setups = [_setup_of(contender, chosen) for contender in contenders]
    with compare(contenders, setups, range(seed, seed + games), jobs, scheduler, table or ()) as comparison:
        if json:
            print_json(comparison)
        else:
            print_comparison(comparison)


def _setup_of(contender: str, chosen: Chosen) -> Setup:
    """A parameter file that names no agent is for the one of --agent."""
    if not contender.lower().endswith(".toml"):
        return chosen.for_agent(contender, None)
    path = Path(contender)
    return chosen.for_agent(agent_named_in(path) or chosen.setup.agent, path)
