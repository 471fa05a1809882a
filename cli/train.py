"""`wakka train`."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from ..play.setup import DEFAULT_GAME
from ..support.progress import notes, progress
from ..tuning.training.curve import Figures
from ..tuning.training.rounds import WEIGHTS, train
from ..tuning.training.schedule import RECIPES, Training
from ..tuning.training.self_play import BATCH
from . import options
from .output import INTERRUPTED, JsonOption, print_json, results

DEFAULT_OUT = Path("runs/train")


def _by_game(meaning: str, field: str) -> Any:
    defaults = ", ".join(f"{getattr(recipe, field):,g} for {game}" for game, recipe in RECIPES.items())
    return Option(help=f"{meaning} By default {defaults}.")


def command(
    game: Annotated[str, Option(help=f"{' or '.join(RECIPES)}.")] = DEFAULT_GAME,
    rounds: Annotated[int | None, _by_game("Rounds of play. Each is saved as it ends.", "rounds")] = None,
    batches: Annotated[int | None, _by_game(f"Batches of {BATCH:,} moves in an early round.", "batches")] = None,
    learners: Annotated[int, Option(help="So many play each round at once, and are averaged.")] = 2,
    rate: Annotated[float | None, _by_game("The price of a frame at the end, in points.", "rate")] = None,
    seed: Annotated[int, Option(help="Seed of the first weights and the games.")] = 0,
    out: Annotated[Path, Option(metavar="DIR", help="Where results go. The same command resumes.")] = DEFAULT_OUT,
    jobs: options.Jobs = 0,
    scheduler: options.Scheduler = None,
    json: JsonOption = False,
) -> None:
    """Learn the look-ahead's evaluation from nothing, by self-play in the simulator."""
    training = Training.of(game, rounds=rounds, batches=batches, learners=learners, rate=rate, seed=seed)
    try:
        with progress("Rounds", training.rounds) as advance:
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
    if "agent_score" in figures:
        parts.append(f"the agent scores {figures['agent_score']:,}")
    return f"Round {figures['round']}, {'; '.join(parts)}"


def _per_level(figures: Figures, levels: str) -> str:
    points, ghosts, frames, deaths = (
        figures[f"{levels}_{name}"] for name in ("points", "ghost_points", "frames", "deaths")
    )
    if points is None:
        return "none cleared"
    return f"{points:,.0f} points ({ghosts:,.0f} from ghosts), {frames:,.0f} frames, {deaths:.2f} deaths"
