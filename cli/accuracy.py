"""`wakka accuracy`."""

from pathlib import Path
from typing import Annotated

import typer

from ..game.errors import check_range
from .output import JsonOption, print_json, print_table, results


def command(
    file: Annotated[Path, typer.Argument(help="A recording, from wakka play --record.")],
    frame_skip: Annotated[int, typer.Option(help="Show the reader one frame in so many.")] = 1,
    max_frames: Annotated[int, typer.Option(min=0, help="Stop after so many frames; 0 for no limit.")] = 0,
    json: JsonOption = False,
) -> None:
    """Read a recorded game from its pixels, and compare with its RAM."""
    from ..experiments.pixel_accuracy import measure
    from ..play.player import MAX_FRAME_SKIP
    from ..play.recording import Recording

    check_range("--frame-skip", frame_skip, 1, MAX_FRAME_SKIP)
    found = measure(Recording.load(file), frame_skip, max_frames)
    ratio = found.read_ms / found.ale_ms
    if json:
        print_json({"frames": found.frames, **found.shares, "read_ms": found.read_ms, "read_vs_ale": ratio})
    else:
        print_table(("Claim", "Holds"), ((name, f"{share:.2%}") for name, share in found.shares.items()))
        results.print(f"\n{found.frames:,} frames, {found.read_ms:.3f} ms each: {ratio:.2f} bare ALE frames.")
