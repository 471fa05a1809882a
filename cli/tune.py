"""`wakka tune` and `wakka train`: improving an agent's parameters, or its network."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ..agents.registry import DEFAULT_AGENT
from ..evaluation.documents import Part, Table
from ..evaluation.statistics import estimate
from ..game.arcade import read_maze
from ..game.errors import InputError
from ..game.platforms import MAX_FRAMES
from ..play.setup import DEFAULT_GAME, USUAL
from ..play.simulated import Conditions
from ..play.teams import CLASSIC
from ..support.progress import notes
from ..tuning.folder import BEST
from ..tuning.methods import METHODS
from ..tuning.search import DEFAULT_GAMES, DEFAULT_METHOD, DEFAULT_STEP, DEFAULT_TRIALS, MAX_GAMES, Search
from ..tuning.space import GHOSTS, PLAYER, parse_ranges, read_start
from ..tuning.training.curve import Figures
from ..tuning.training.rounds import WEIGHTS, train
from ..tuning.training.schedule import RECIPES, Training
from ..tuning.training.self_play import BATCH
from ..tuning.tune import tune
from . import options
from .output import JsonOption, resumable, show

TUNE_FOLDER = Path("runs/tune")
TRAIN_FOLDER = Path("runs/train")
STAGES = {
    "search": "Winner, the search's seeds",
    "fresh": "Winner, fresh seeds",
    "rom": "Winner, real ROM",
    "defaults": "Defaults, fresh seeds",
}


def tune_command(
    game: options.Game = DEFAULT_GAME,
    max_frames: options.MaxFrames = MAX_FRAMES,
    delay: options.Delay = 0,
    frame_skip: options.FrameSkip = 1,
    sticky: options.Sticky = USUAL,
    ghosts: options.Ghosts = CLASSIC,
    maze: options.MazeFile = None,
    level: options.Level = 1,
    agent: options.Agent = DEFAULT_AGENT,
    side: Annotated[str, Option(help=f"Whose parameters: {PLAYER}, or {GHOSTS} that are written in Python.")] = PLAYER,
    method: Annotated[str, Option(help=f"{', '.join(METHODS)}.")] = DEFAULT_METHOD,
    trials: Annotated[
        int | None, Option(help=f"Candidates to try; for a grid, the most. {DEFAULT_TRIALS}, or all of a stepped grid.")
    ] = None,
    games: Annotated[int, Option(help="Simulated games for each candidate.")] = DEFAULT_GAMES,
    seed: Annotated[int, Option(help="Seed of the search. Its games' seeds start 1,000 higher.")] = 0,
    out: Annotated[Path, Option(metavar="DIR", help="Where results go. The same command resumes.")] = TUNE_FOLDER,
    ranges: Annotated[
        list[str] | None,
        Option("--range", metavar="NAME=LOW:HIGH:STEP", help="Narrow one; the step is optional. NAME=VALUE fixes it."),
    ] = None,
    only: Annotated[list[str] | None, Option(metavar="NAME,...", help="Vary these, and no others.")] = None,
    params: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Start from these values. Repeat it for several hill climbs.")
    ] = None,
    step: Annotated[float, Option(help="First step of hill-climb and cma, as a share of each range.")] = DEFAULT_STEP,
    fresh_games: Annotated[
        int | None, Option(min=0, max=MAX_GAMES, help="Simulated games to check the winner. 4 times --games.")
    ] = None,
    rom_games: Annotated[
        int | None, Option(min=0, max=MAX_GAMES, help="ROM games to check the winner. Half of --games, up to 10.")
    ] = None,
    jobs: options.Jobs = 0,
    scheduler: options.Scheduler = None,
    json: JsonOption = False,
) -> None:
    """Search for an agent's best parameters in the simulator, then check them on the ROM."""
    drawing = read_maze(maze) if maze else None
    conditions = Conditions(game, max_frames, delay, sticky, ghosts, drawing, frame_skip=frame_skip, level=level)  # pyright: ignore[reportArgumentType]
    files = [read_start(agent, path, game) for path in params or ()] or [{}]
    if side == GHOSTS and len(files) > 1:
        raise InputError("While the ghosts are tuned, --params sets the one player that they meet. Give one file.")
    search = Search(
        agent,
        method,
        trials,
        games,
        seed,
        conditions,
        ranges=parse_ranges(ranges or ()),
        only=[name.strip() for names in only or () for name in names.split(",") if name.strip()],
        starts=[{}] if side == GHOSTS else files,
        step=step,
        side=side,
        player_params=files[0] if side == GHOSTS else {},
    )
    with resumable("trials", out):
        report = tune(search, out, fresh_games, rom_games, jobs, scheduler)
    show(json, report, _describe_search(report, out))


def _describe_search(report: dict[str, Any], out: Path) -> Iterator[Part]:
    yield Table(("Parameter", "Best"), [(name, f"{value:g}") for name, value in report["best_params"].items()])
    played = {title: report[stage]["scores"] for stage, title in STAGES.items() if report[stage]}
    rows = [(title, len(scores), estimate(scores)) for title, scores in played.items()]
    yield Table(("Played", "Games", "Mean (95% interval)"), rows)
    if report["side"] == GHOSTS:
        yield "The ghosts' score is hers, negated."
    yield f"The best of {report['trials']:,} trials, whose table and plots are in {out}."
    yield f"To use it: {'--ghosts' if report['side'] == GHOSTS else '--params'} {out / BEST}"


def _by_game(meaning: str, field: str) -> Any:
    defaults = ", ".join(f"{getattr(recipe, field):,g} for {game}" for game, recipe in RECIPES.items())
    return Option(help=f"{meaning} By default {defaults}.")


def train_command(
    game: Annotated[str, Option(help=f"{' or '.join(RECIPES)}.")] = DEFAULT_GAME,
    rounds: Annotated[int | None, _by_game("Rounds of play. Each is saved as it ends.", "rounds")] = None,
    batches: Annotated[int | None, _by_game(f"Batches of {BATCH:,} moves in an early round.", "batches")] = None,
    learners: Annotated[int, Option(help="Learners that play each round at once, and are averaged.")] = 2,
    rate: Annotated[float | None, _by_game("The price of a frame at the end, in points.", "rate")] = None,
    seed: Annotated[int, Option(help="Seed of the first weights and the games.")] = 0,
    out: Annotated[Path, Option(metavar="DIR", help="Where results go. The same command resumes.")] = TRAIN_FOLDER,
    jobs: options.Jobs = 0,
    scheduler: options.Scheduler = None,
    json: JsonOption = False,
) -> None:
    """Learn the look-ahead's evaluation from nothing, by self-play in the simulator."""
    training = Training.of(game, rounds=rounds, batches=batches, learners=learners, rate=rate, seed=seed)
    with resumable("rounds", out):
        history = train(training, out, jobs, scheduler, lambda figures: notes.print(_line(figures)))
    advice = f"The weights are in {out / WEIGHTS}. docs/tuning.md shows how to play with them."
    show(json, {"weights": str(out / WEIGHTS), "rounds": history}, [advice])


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
