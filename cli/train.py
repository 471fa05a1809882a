"""`wakka train`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from ..support.progress import notes, progress
from ..tuning.training.rounds import WEIGHTS, Figures, train
from ..tuning.training.schedule import Training
from ..tuning.training.self_play import BATCH
from . import options
from .output import INTERRUPTED, JsonOption, print_json, results

USUAL, USUAL_OUT = Training(), Path("runs/train")


def command(
    rounds: Annotated[int, Option(help="Rounds of play. Each is saved as it ends.")] = USUAL.rounds,
    batches: Annotated[int, Option(help=f"Batches of {BATCH:,} moves in an early round.")] = USUAL.batches,
    learners: Annotated[int, Option(help="So many play each round at once, and are averaged.")] = USUAL.learners,
    rate: Annotated[float, Option(help="The price of a frame at the end, in points.")] = USUAL.rate,
    seed: Annotated[int, Option(help="Seed of the first weights and the games.")] = USUAL.seed,
    out: Annotated[Path, Option(metavar="DIR", help="Where results go. The same command resumes.")] = USUAL_OUT,
    jobs: options.Jobs = 0,
    scheduler: options.Scheduler = None,
    json: JsonOption = False,
) -> None:
    """Learn the look-ahead's evaluation from nothing, by self-play in the simulator."""
    training = Training(rounds, batches, learners, rate, seed)
    try:
        with progress("Rounds", rounds) as advance:
            history = train(training, out, jobs, scheduler, lambda figures: (notes.print(_line(figures)), advance()))
    except KeyboardInterrupt:
        notes.print(f"Stopped. The finished rounds are in {out}, and the same command carries on from them.")
        raise typer.Exit(INTERRUPTED) from None
    if json:
        print_json({"weights": str(out / WEIGHTS), "rounds": history})
    else:
        results.print(f"The weights are in {out / WEIGHTS}. docs/training.md shows how to play with them.")


def _line(figures: Figures) -> str:
    parts = [
        f"{levels} levels: {figures[f'{levels}_points']:,.0f} points ({figures[f'{levels}_ghost_points']:,.0f} from "
        f"ghosts), {figures[f'{levels}_frames']:,.0f} frames, {figures[f'{levels}_deaths']:.1f} deaths"
        for levels in ("early", "late")
    ]
    return f"Round {figures['round']}, {'; '.join(parts)}"
