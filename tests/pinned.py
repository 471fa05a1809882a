"""Games pinned move for move, under the declared version of whatever decides them.

After changing how an agent or a platform's rules play, raise its version, then run: python tests/pinned.py NAME
With no name, it plays every pinned game to its end, which takes minutes, and fails if one differs.
"""

import io
import json
import sys
import tempfile
import zlib
from contextlib import redirect_stdout
from pathlib import Path

from wakka.cli.app import build

PINS = Path(__file__).parent / "fixtures" / "pinned-games.json"
STRETCH = 3000  # frames


def marks_of(recording):
    """A checksum of each stretch's moves, which shows when two games parted."""
    moves = b"".join(bytes([action]) * held for action, held in recording["actions"])
    return [f"{zlib.crc32(moves[first : first + STRETCH]):08x}" for first in range(0, len(moves), STRETCH)]


def play_on_rom(agent, options, stretches=0):
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(io.StringIO()):
        path = Path(folder, "game.json")
        limit = ["--max-frames", str(stretches * STRETCH)] if stretches else []
        build(("play",))(
            ["play", "--agent", agent, *options.split(), *limit, "--record", str(path)], standalone_mode=False
        )
        recording = json.loads(path.read_text())
    return {"score": recording["score"], "marks": " ".join(marks_of(recording))}


if __name__ == "__main__":
    for agent, pin in json.loads(PINS.read_text())["agents"].items():
        for options, game in pin["games"].items():
            if play_on_rom(agent, options) != game:
                sys.exit(f"{agent} {options} is not the pinned game.")
    print("Every pinned game is the same, move for move.")
