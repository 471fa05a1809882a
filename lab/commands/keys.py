"""`python -m lab keys`."""

from typing import Annotated

from typer import Option

from wakka.cli.output import JsonOption, show

from ..key_times import key_times


def keys_command(
    rounds: Annotated[int, Option(min=1, help="Games for each agent.")] = 3,
    max_frames: Annotated[int, Option(min=1, help="The length of a game.")] = 3000,
    json: JsonOption = False,
) -> None:
    """Time lookahead and influence from grab to key, by turns in Stella. It needs an idle machine."""
    figures = key_times(rounds, max_frames)
    lines = []
    for agent, handling in figures.items():
        p95 = handling["grab_to_key"]["p95_ms"]
        lines.append(f"{agent}: " + (f"{p95:.2f} ms from grab to key, at p95." if p95 else "too few keys for a p95."))
    show(json, figures, ["\n".join(lines)])
