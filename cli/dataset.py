"""`wakka dataset`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..evaluation.dataset import make_dataset
from ..evaluation.folders import OutputFolders
from ..evaluation.score_tables import marked, shortfall
from ..evaluation.seeds import FIRST_TUNING_SEED
from ..perception.arrays import OBS_TYPES
from . import options
from .game import Chosen, with_game_options
from .output import JsonOption, print_json, results


@with_game_options
def command(
    chosen: Chosen,
    out: Annotated[Path, Option(metavar="FILE", help="The .npz file to write.")] = Path("dataset.npz"),
    obs_type: Annotated[str, Option(help=f"What to keep of each step: {', '.join(OBS_TYPES)}.")] = "objects",
    seed: options.FirstSeed = FIRST_TUNING_SEED,
    games: options.Games = 30,
    jobs: options.Jobs = 0,
    record: options.RecordFolder = None,
    video: options.VideoFolder = None,
    json: JsonOption = False,
) -> None:
    """Write an agent's games as observations, actions and rewards."""
    seeds = range(seed, seed + games)
    with make_dataset(out, obs_type, chosen.setup, seeds, jobs, OutputFolders(record, video)) as result:
        if json:
            print_json(result)
        elif result["out"]:
            written = f"Wrote {result['steps']:,} steps of {result['games']:,} games to {result['out']}."
            mean = marked(f"{result['mean']:,.0f}", result)
            results.print(f"{written} The mean score is {mean}. {shortfall(result)}".strip())
