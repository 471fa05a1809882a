"""`wakka bench`."""

from typing import Annotated, Any

import typer

from .output import JsonOption, print_json, print_table, results


def command(
    rounds: Annotated[int, typer.Option(min=1, max=1000, help="Turns that each contender takes.")] = 5,
    json: JsonOption = False,
) -> None:
    """Time play, the simulator and the agents against a bare ALE loop, on one core."""
    from ..experiments.bench import agent_speeds, run_bench

    figures: dict[str, Any] = run_bench(rounds) | {"agents": agent_speeds()}
    if json:
        print_json(figures)
        return
    rates = figures["frames_a_second"]
    names = {"ale": "Bare ALE loop", "play": "Play with influence", "simulator": "Simulator, rules alone"}
    print_table(
        ("", "Frames a second", "Against ALE"),
        [(name, round(rates[key]), f"{rates[key] / rates['ale']:,.2f}") for key, name in names.items()],
    )
    results.print()
    print_table(
        ("Agent", "Thinking, mean ms", "p99 ms", "Simulated games a second"),
        [(agent, *(f"{value:.3g}" for value in speeds.values())) for agent, speeds in figures["agents"].items()],
    )
