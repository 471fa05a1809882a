"""`wakka bench`."""

from typing import Annotated, Any

import typer

from ..agents.registry import DEFAULT_AGENT
from ..bridge.ale import MAX_SEED
from ..game.platforms import MAX_FRAMES
from .output import JsonOption, print_json, print_table, results


def command(
    rounds: Annotated[int, typer.Option(min=1, max=1000, help="Turns that each contender takes.")] = 5,
    seed: Annotated[int, typer.Option(min=0, max=MAX_SEED, help="Of the game in which thinking is timed.")] = 1000,
    max_frames: Annotated[int, typer.Option(min=1000, max=MAX_FRAMES, help="Of that game.")] = MAX_FRAMES,
    json: JsonOption = False,
) -> None:
    """Time play, the simulator, the pixel reader, videos and the agents against ALE."""
    from ..experiments.bench import agent_speeds, run_bench, thinking_by_view

    figures: dict[str, Any] = run_bench(rounds) | {"agents": agent_speeds(seed, max_frames)}
    figures["thinking"] = thinking_by_view(seed, max_frames)
    rates = figures["frames_a_second"]
    if json:
        print_json(figures)
        return
    names = {"ale": "Bare ALE loop", "play": "Play with influence", "simulator": "Simulator, rules alone"}
    names |= {"mp4": "Play, filmed as .mp4", "webm": "Play, filmed as .webm"}
    print_table(
        ("", "Frames a second", "Against ALE"),
        [(name, round(rates[key]), f"{rates[key] / rates['ale']:,.3f}") for key, name in names.items()],
    )
    results.print(f"\nFrom Python, an 8-frame step costs {figures['step_in_ale_frames']:.3f} of a frame of ALE.")
    results.print(f"Reading a picture of the 2600 costs {figures['pixel_reader_in_ale_frames']:.2f} frames of ALE.")
    if steps := figures["steps_a_second"]:
        results.print(
            f"\nThe vector environment makes {steps['vector']:,.0f} steps a second, "
            f"{figures['vector_vs_ale']:,.0f} times the {steps['ale_vector']:,.0f} of ale-py's AtariVectorEnv."
        )
    else:
        results.print("\nTo time the vector environment too, install the rl extra: pip install '.[rl]'")
    results.print()
    views = {f"{DEFAULT_AGENT}, {view}": times for view, times in figures["thinking"].items()}
    print_table(
        ("Agent", "Thinking, mean ms", "p99 ms", "Mean, ALE frames", "p99", "Simulated games a second"),
        [(agent, *(f"{value:.3g}" for value in speeds.values())) for agent, speeds in figures["agents"].items()]
        + [(view, *(f"{value:.3g}" for value in times.values()), "") for view, times in views.items()],
    )
