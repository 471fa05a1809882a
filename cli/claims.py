"""`wakka experiment`, `wakka bench` and `wakka fidelity`: measuring again what the papers and the manual claim."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..agents.registry import DEFAULT_AGENT
from ..bridge.ale import MAX_SEED
from ..evaluation.documents import Part, Table
from ..evaluation.games import MAX_SEARCH_SEED
from ..evaluation.workers import open_workers
from ..experiments.papers import EXPERIMENTS, run_experiment
from ..experiments.papers.study import Study
from ..game.arcade import read_maze
from ..game.platforms import MAX_FRAMES
from ..support.progress import notes
from . import options
from .output import JsonOption, resumable, show

MAX_STUDY_GAMES = 5000
CONTENDERS = {
    "ale": "Bare ALE loop",
    "play": "Play with influence",
    "simulator": "Simulator, rules alone",
    "mp4": "Play, filmed as .mp4",
    "webm": "Play, filmed as .webm",
}
SHARES = ("frame_exact", "pacman_exact", "ghost_exact", "ghost_choice_covered")


def experiment_command(
    name: Annotated[str, Argument(help=", ".join(EXPERIMENTS))],
    out: Annotated[Path | None, Option(metavar="DIR", help="Where the report goes; runs/NAME unless given.")] = None,
    quick: Annotated[bool, Option("--quick", help="A small run, of under a minute.")] = False,
    seed: Annotated[int, Option(min=0, max=MAX_SEARCH_SEED, help="Decides every random choice.")] = 0,
    game: Annotated[str, Option(help="arcade, thesis, atari, or for grid rom; the paper's own unless given.")] = "",
    maze: Annotated[Path | None, Option(metavar="FILE", help="Run on your own maze.")] = None,
    games: Annotated[int | None, Option(min=2, max=MAX_STUDY_GAMES, help="Games or trials of each case.")] = None,
    ghosts: Annotated[
        list[str] | None, Option(metavar="TEAM", help="A file or module:Class, for the tournament.")
    ] = None,
    jobs: options.Jobs = 0,
    scheduler: options.Scheduler = None,
    json: JsonOption = False,
) -> None:
    """Rerun an experiment of the two papers, and set each published claim beside the result."""
    out = out or Path("runs", name)
    drawing = read_maze(maze) if maze else None
    with resumable("games", out), open_workers(jobs, scheduler) as workers:
        found = run_experiment(Study(name, out, seed, quick, game, drawing, games or 0, ghosts or (), workers))
    show(json, found.as_dict(), found.document().parts)
    if speed := found.figures.get("games_a_second"):
        notes.print(f"{found.figures['games']:,} games, at {speed:,.0f} a second.")
    notes.print(f"The report, with its plots and CSV files, is in {out}.")


def bench_command(
    rounds: Annotated[int, Option(min=1, max=1000, help="Turns that each contender takes.")] = 5,
    seed: Annotated[int, Option(min=0, max=MAX_SEED, help="Seed of the game in which thinking is timed.")] = 1000,
    max_frames: Annotated[int, Option(min=1000, max=MAX_FRAMES, help="Most frames of that game.")] = MAX_FRAMES,
    json: JsonOption = False,
) -> None:
    """Time play, the simulator, the pixel reader, videos and the agents against ALE."""
    from ..experiments.bench import agent_speeds, run_bench, thinking_by_view

    figures: dict[str, Any] = run_bench(rounds) | {"agents": agent_speeds(seed, max_frames)}
    figures["thinking"] = thinking_by_view(seed, max_frames)
    show(json, figures, _describe_speeds(figures))


def _describe_speeds(figures: dict[str, Any]) -> Iterator[Part]:
    rates = figures["frames_a_second"]
    rows = [(name, round(rates[key]), f"{rates[key] / rates['ale']:,.3f}") for key, name in CONTENDERS.items()]
    yield Table(("", "Frames a second", "Against ALE"), rows)
    yield (
        f"From Python, an 8-frame step costs {figures['step_in_ale_frames']:.3f} of a frame of ALE.\n"
        f"Reading a picture of the 2600 costs {figures['pixel_reader_in_ale_frames']:.2f} frames of ALE."
    )
    if steps := figures["steps_a_second"]:
        yield (
            f"The vector environment makes {steps['vector']:,.0f} steps a second, "
            f"{figures['vector_vs_ale']:,.0f} times the {steps['ale_vector']:,.0f} of ale-py's AtariVectorEnv."
        )
    else:
        yield "To time the vector environment too, install the rl extra: pip install '.[rl]'"
    speeds = figures["agents"] | {f"{DEFAULT_AGENT}, {view}": times for view, times in figures["thinking"].items()}
    rows = [(name, *(f"{value:.3g}" for value in own.values())) for name, own in speeds.items()]
    yield Table(("Agent", "Thinking, mean ms", "p99 ms", "Mean, ALE frames", "p99", "Simulated games a second"), rows)


def fidelity_command(
    recordings: Annotated[list[Path], Argument(help="Recordings, best made with --sticky 0.")],
    json: JsonOption = False,
) -> None:
    """Measure how true the simulator is to the ROM."""
    from ..experiments.fidelity import measure_fidelity

    with notes.status("Stepping the ROM and the simulator"):
        summary = measure_fidelity(recordings)
    show(json, summary, _describe_fidelity(summary))


def _describe_fidelity(summary: dict[str, Any]) -> Iterator[Part]:
    def row(name: str, figures: dict[str, Any]) -> tuple[object, ...]:
        shares = ("-" if figures[key] is None else f"{figures[key]:.2%}" for key in SHARES)
        return name, figures["frames"], figures["deaths"], *shares

    yield (
        f"Log-loss of {summary['choices']:,} ghosts' choices: {summary['log_loss']:.3f}, "
        f"against {summary['uniform_log_loss']:.3f} for a uniform choice.\n"
        "In this table the simulator is told the ROM's choices, and its fruit is copied."
    )
    rows = [row(f"{by.title()} {each[by]}", each) for by in ("level", "maze") for each in summary[f"by_{by}"]]
    yield Table(("", "Frames", "Deaths", "One frame", "Her, 60", "Ghosts, 60", "Choices"), [*rows, row("All", summary)])
    if summary["fruit_windows"]:
        yield (
            f"Left to itself for 60 frames, the fruit is exact {summary['fruit_exact']:.1%} of the time, "
            f"and {summary['fruit_error']:.1f} pixels off on average."
        )
    rows = [(f"{each['expected']:.0%}", f"{each['taken']:.0%}", each["offered"]) for each in summary["calibration"]]
    yield Table(("Model's odds", "Taken", "Turns offered"), rows)
    rows = [(key, at["frames"], at["first_frame"], at["recording"]) for key, at in summary["disagreements"].items()]
    yield Table(("Disagreement", "Frames", "First at", "In"), rows)
