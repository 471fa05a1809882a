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

DEFAULT = Training()
DEFAULT_OUT = Path("runs/train")


def command(
    rounds: Annotated[int, Option(help="Rounds of play. Each is saved as it ends.")] = DEFAULT.rounds,
    batches: Annotated[int, Option(help=f"Batches of {BATCH:,} moves in an early round.")] = DEFAULT.batches,
    learners: Annotated[int, Option(help="So many play each round at once, and are averaged.")] = DEFAULT.learners,
    rate: Annotated[float, Option(help="The price of a frame at the end, in points.")] = DEFAULT.rate,
    seed: Annotated[int, Option(help="Seed of the first weights and the games.")] = DEFAULT.seed,
    out: Annotated[Path, Option(metavar="DIR", help="Where results go. The same command resumes.")] = DEFAULT_OUT,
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
        results.print(f"The weights are in {out / WEIGHTS}. docs/tuning.md shows how to play with them.")


def _line(figures: Figures) -> str:
    parts = [f"{levels} levels: {_per_level(figures, levels)}" for levels in ("early", "late")]
    return f"Round {figures['round']}, {'; '.join(parts)}"


def _per_level(figures: Figures, levels: str) -> str:
    points, ghosts, frames, deaths = (
        figures[f"{levels}_{name}"] for name in ("points", "ghost_points", "frames", "deaths")
    )
    if points is None:
        return "none cleared"
    return f"{points:,.0f} points ({ghosts:,.0f} from ghosts), {frames:,.0f} frames, {deaths:.1f} deaths"
