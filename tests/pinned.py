"""Games pinned move for move, under the declared versions of the rules and the agent that decide them.

`python tests/pinned.py` plays them all to the end, which takes minutes, and fails if one differs.
After changing how an agent or a platform plays, raise its version and run `python tests/pinned.py --again`.
"""

import io
import json
import random
import sys
import tempfile
from contextlib import redirect_stdout
from multiprocessing import Pool
from pathlib import Path
from zlib import crc32

from simulating import simulate

from wakka.agents.registry import BUILT_IN
from wakka.cli.app import build
from wakka.game.platforms import PLATFORMS, world_named
from wakka.play.setup import Setup
from wakka.simulator.rules import advance, new_game

PINS = Path(__file__).parent / "fixtures" / "pinned-games.json"
STRETCH = 3000  # frames
ON_ROM = "rom"


def checksum(content):
    return f"{crc32(content):08x}"


def versions_behind(name):
    """A pin's name is `rules GAME`, `AGENT GAME`, or `AGENT rom OPTIONS`."""
    who, game, *_ = name.split()
    rules = {"rules": PLATFORMS["atari" if game == ON_ROM else game].rules_version}
    if "pixels" in name:
        rules["readers"] = PLATFORMS["atari"].readers_version
    return rules if who == "rules" else rules | {"agent": BUILT_IN[who].version}


def play(name, whole=True):
    """Its marks, one word each. Unless `whole`, a game on the ROM gives only the first."""
    who, game, *options = name.split()
    if who == "rules":
        return wander(game)
    if game != ON_ROM:
        outcome = simulate(who, {}, 1000, Setup(game, STRETCH, delay=2, sticky=0.25))
        declared = [(each.name, each.default, each.low, each.high) for each in BUILT_IN[who].parameters]
        return [checksum(repr(declared).encode()), str(outcome.score)]
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(io.StringIO()):
        path = Path(folder, "game.json")
        options += ["--record", str(path), *([] if whole else ["--max-frames", str(STRETCH)])]
        build(("play",))(["play", "--agent", who, *options], standalone_mode=False)
        recording = json.loads(path.read_text())
    moves = b"".join(bytes([action]) * held for action, held in recording["actions"])
    marks = [checksum(moves[first : first + STRETCH]) for first in range(0, len(moves), STRETCH)]
    return [*marks, str(recording["score"])] if whole else marks


def wander(game):
    """The rules alone: a random joystick with endless lives, hurried through the levels."""
    state, dice, marks = new_game(world_named(game), 1000), random.Random(0), []
    for _ in range(24):
        seen = []
        for _ in range(400):
            advance(state.games, state.worlds, dice.randrange(9), 12)
            seen.append((state.pacman, [ghost[1:3] for ghost in state.ghosts], state.fruit, state.score))
            state.game.lives = 3
        state.game.dots_left = 1
        marks.append(checksum(repr(seen).encode()))
    return marks


def main(again):
    pins = json.loads(PINS.read_text())
    names = [name for name, pin in pins.items() if not again or pin.get("versions") != versions_behind(name)]
    with Pool(2) as pool:
        for name, marks in zip(names, pool.imap(play, names), strict=True):
            pin = {"versions": versions_behind(name), "marks": " ".join(marks)}
            if again:
                print(f"{name}: {'as before' if pin['marks'] == pins[name].get('marks') else 'changed'}")
                pins[name] = pin
                PINS.write_text(json.dumps(pins, indent=1) + "\n")
            elif pin != pins[name]:
                sys.exit(f"{name} is not the pinned game.")
    print("The pins are up to date.")


if __name__ == "__main__":
    main("--again" in sys.argv)
