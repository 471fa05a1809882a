"""`wakka dataset`."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Option

from ..evaluation.cores import across_cores
from ..evaluation.dataset import Take, check_obs_type, take_game, write_dataset
from ..evaluation.forecast import most_seconds
from ..evaluation.outputs import Outputs
from ..evaluation.provenance import provenance
from ..evaluation.summary import summarise
from ..game.errors import InputError
from ..perception.arrays import OBS_TYPES
from ..support.files import check_writable
from ..support.progress import tracked
from . import options
from .game import Chosen, with_game_options
from .output import JsonOption, print_json, results


@with_game_options
def command(
    chosen: Chosen,
    out: Annotated[Path, Option(metavar="FILE", help="The .npz file to write.")] = Path("dataset.npz"),
    obs_type: Annotated[str, Option(help=f"What to keep of each step: {', '.join(OBS_TYPES)}.")] = "objects",
    seed: options.FirstSeed = 0,
    games: options.Games = 30,
    jobs: options.Jobs = 0,
    record: options.RecordFolder = None,
    video: options.VideoFolder = None,
    json: JsonOption = False,
) -> None:
    """Write an agent's games as observations, actions and rewards."""
    setup, seeds, takes = chosen.setup, range(seed, seed + games), list[Take]()
    if chosen.window:
        raise InputError("A dataset needs every frame, and screen play drops some. Use --source ram or pixels.")
    check_obs_type(obs_type, setup)
    check_writable(out)
    outputs = Outputs(record, video, numbered=True)
    # Beside the file, since the system's temporary folder may be small, or in memory.
    with (
        outputs.folders_for(seeds),
        TemporaryDirectory(prefix=f".{out.stem}.", dir=out.parent, ignore_cleanup_errors=True) as folder,
    ):
        calls = [(outputs, setup, each, obs_type, Path(folder)) for each in seeds]
        try:
            takes.extend(tracked(across_cores(take_game, calls, jobs), games, most=most_seconds(setup, games, jobs)))
        finally:
            takes.sort(key=lambda take: take.outcome.seed)
            if takes:
                write_dataset(out, takes, setup, obs_type)
            _report(takes, chosen, out, json)


def _report(takes: list[Take], chosen: Chosen, out: Path, json: bool) -> None:
    outcomes, steps = [take.outcome for take in takes], sum(take.steps for take in takes)
    summary = summarise(outcomes)
    if json:
        counts = {"steps": steps, "games": len(takes), "out": str(out) if takes else None}
        print_json(summary | counts | provenance(chosen.setup, (game.seed for game in outcomes)))
    elif takes:
        results.print(
            f"Wrote {steps:,} steps of {len(takes):,} games to {out}. The mean score is {summary['mean']:,.0f}."
        )
