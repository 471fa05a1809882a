"""`python -m lab accuracy`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from wakka.cli.output import JsonOption, show
from wakka.evaluation.documents import Table
from wakka.game.errors import InputError, check_range


def accuracy_command(
    file: Annotated[list[Path], Argument(help="A recording from wakka play --record, or traces of the arcade game.")],
    artwork: Annotated[Path | None, Option(metavar="DIR", help="The arcade's pictures, to paint traces with.")] = None,
    frame_skip: Annotated[int, Option(help="Show the reader one frame in this many.")] = 1,
    max_frames: Annotated[int, Option(min=0, help="Stop after this many frames; 0 for no limit.")] = 0,
    json: JsonOption = False,
) -> None:
    """Read a recorded game from its pixels, and compare with the truth."""
    from wakka.play.player import MAX_FRAME_SKIP

    check_range("--frame-skip", frame_skip, 1, MAX_FRAME_SKIP)
    if artwork:
        shares, cost = _of_traces(file, artwork, frame_skip, max_frames)
    elif len(file) == 1 and ".csv" not in file[0].suffixes:
        shares, cost = _of_recording(file[0], frame_skip, max_frames)
    else:
        raise InputError("Give one recording of the 2600 game, or traces of the arcade's with --artwork DIR.")
    table = Table(("Claim", "Holds"), [(name, f"{share:.2%}") for name, share in shares.items()])
    ratio = "" if artwork else f": {cost['read_vs_ale']:.2f} bare ALE frames"
    show(json, shares | cost, [table, f"{cost['frames']:,} frames, {cost['read_ms']:.3f} ms each{ratio}."])


def _of_recording(path: Path, frame_skip: int, max_frames: int) -> tuple[dict[str, float], dict[str, Any]]:
    from wakka.play.recordings import load_actions

    from ..pixel_accuracy import measure

    found = measure(load_actions(path), frame_skip, max_frames)
    return found.shares, {"frames": found.frames, "read_ms": found.read_ms, "read_vs_ale": found.read_ms / found.ale_ms}


def _of_traces(
    paths: list[Path], folder: Path, frame_skip: int, max_frames: int
) -> tuple[dict[str, float], dict[str, Any]]:
    from ..arcade import accuracy
    from ..arcade.artwork import Artwork
    from ..arcade.traces import read_trace

    artwork = Artwork(folder)
    traces = [read_trace(path).games[: max_frames or None] for path in paths]
    readings = [accuracy.read(accuracy.painted(games, artwork), games, frame_skip) for games in traces]
    return accuracy.shares(readings), accuracy.cost(readings)
