"""Traces: an arcade game as a table with a row for each frame. docs/internals/perception.md lists the columns."""

import csv
import gzip
import io
import zlib
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from wakka.game.arcade import arcade_world
from wakka.game.direction import NONE
from wakka.game.errors import InputError
from wakka.game.state import GHOST_NAMES, TICK, Game, Mode, Phase
from wakka.game.world import FRUIT_POINTS
from wakka.simulator.arcade.levels import FLASH_FRAMES, blue_frames_of_level, flashing_frames, maze_of_level
from wakka.support.files import read_bytes

MAX_BYTES = 50_000_000  # unpacked: about 400,000 frames
WAYS = {"up": 0, "right": 1, "down": 2, "left": 3}
PHASES = {
    "intro": Phase.INTRO,
    "play": Phase.PLAY,
    "eating": Phase.EATING,
    "dying": Phase.DYING,
    "level": Phase.LEVEL_CHANGE,
}
MODES = {
    "out": Mode.CHASE,
    "pen": Mode.PEN,
    "leaving": Mode.LEAVING,
    "eaten": Mode.EYES,
    "eyes": Mode.EYES,
    "entering": Mode.ENTERING,
}
KINDS = {"": -1} | {str(points): kind for kind, points in enumerate(FRUIT_POINTS.tolist())}
XS = range(-16, 241)
YS = range(248)


class ArcadeTrace(NamedTuple):
    games: Any  # a state for each frame, with enough filled in to paint it
    sticks: Any  # the joystick that led to each state


def read_trace(path: Path) -> ArcadeTrace:
    content = read_bytes(path, "trace", MAX_BYTES)
    try:
        if content.startswith(b"\x1f\x8b"):
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise ValueError(f"it unpacks to over {MAX_BYTES:,} bytes")
        return _parse(list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline=""))))
    except (OSError, EOFError, zlib.error, csv.Error, ValueError) as error:
        raise InputError(f"{path} is not a trace: {error}. docs/internals/perception.md gives the format.") from None


def _parse(rows: list[dict[str, str]]) -> ArcadeTrace:
    def column(name: str, values: dict[str, Any] | range) -> Any:
        if not rows or name not in rows[0]:
            raise ValueError(f"it has no column {name!r}")
        texts = [row[name] or "" for row in rows]
        if isinstance(values, range):
            numbers = {text: int(text or 0) for text in set(texts) if not text or text.removeprefix("-").isdecimal()}
            values = {text: number for text, number in numbers.items() if number in values}
        if strange := set(texts) - values.keys():
            raise ValueError(f"its column {name!r} can't hold {min(strange)[:20]!r}")
        return np.array([values[text] for text in texts])

    games: Any = Game.zeros(len(rows))
    games["clock"] = range(len(rows))
    games["ghost_count"] = len(GHOST_NAMES)
    games["phase"] = column("phase", PHASES)
    games["level"] = column("level", range(1, 256))
    games["score"] = column("score", range(10**9))
    games["lives"] = column("spare_lives", range(6)) + 1
    games["dots_left"] = column("dots_left", range(245))
    actors = {"": games["pacman"]} | {f"{name}_": games["ghosts"][:, index] for index, name in enumerate(GHOST_NAMES)}
    for index, (name, actor) in enumerate(actors.items(), -1):
        actor["x"], actor["y"] = column(f"{name}x", XS), column(f"{name}y", YS)
        actor["heading"] = column(f"{name}heading", WAYS)
        if name:
            actor["mode"] = column(f"{name}mode", MODES)
            actor["edible"] = column(f"{name}blue", range(2))
            actor["arcade"]["turn"] = NONE
            games["arcade"]["caught"][[row[f"{name}mode"] == "eaten" for row in rows]] = index
    fruit = games["fruit"]
    kinds = column("fruit_points", KINDS)
    fruit["present"] = kinds >= 0
    fruit["kind"] = kinds.clip(0)
    fruit["x"], fruit["y"] = column("fruit_x", XS), column("fruit_y", YS)
    _count_down_pauses(games)
    on_pill = _lay_dots(games) | games["ghosts"]["edible"].any(1)
    first_flash = np.array([flashing_frames(blue_frames_of_level(level)) for level in range(256)])[games["level"]]
    halves = 2 * (first_flash - FLASH_FRAMES * (1 - column("flashing", range(2)))) - 1  # a blue time of that colour
    games["blue_ticks"] = on_pill * (-(-halves // (2 * TICK))).clip(1)
    games["arcade"]["blue_spent"] = on_pill * (-halves % (2 * TICK))
    return ArcadeTrace(games, column("joystick", WAYS | {"": NONE}))


def _count_down_pauses(games: Any) -> None:
    lengths = [len(list(run)) for _, run in groupby(games["phase"].tolist())]
    left = np.concatenate([np.arange(length, 0, -1) for length in lengths]).clip(0, 100 * TICK)
    left *= games["phase"] != Phase.PLAY
    games["wait"] = -(-left // TICK)
    games["arcade"]["wait_spent"] = -left % TICK


def _lay_dots(games: Any) -> Any:
    """Fill in the dots, and return which frames are during a pill.

    A trace only counts the dots, so each one eaten is taken to be the nearest to Ms. Pac-Man.
    """
    mazes = arcade_world()[0].mazes
    level = 0
    left = games["dots_left"]
    maze = mazes[0]
    dots = np.zeros(0, bool)
    played = np.cumsum(games["phase"] == Phase.PLAY)
    on_pill = np.zeros(len(games), bool)
    lives = np.cumsum(games["phase"] == Phase.INTRO)
    changes = np.flatnonzero(np.diff(left, prepend=-1) | np.diff(games["level"], prepend=0))
    for frame, end in pairwise([*changes, len(games)]):
        game = games[frame]
        if game.level != level or game.dots_left > dots.sum():
            level = int(game.level)
            maze = mazes[maze_of_level(level)]
            dots = np.unpackbits(maze.dots.astype("<u8").view(np.uint8), bitorder="little").astype(bool)
        gaps = np.where(dots, abs(maze.cell_x - game.pacman.x) + abs(maze.cell_y - game.pacman.y), np.inf)
        dots[eaten := np.argsort(gaps)[: max(dots.sum() - game.dots_left, 0)]] = False
        if maze.is_pill[eaten].any():
            spent = np.searchsorted(played, played[frame] + blue_frames_of_level(level))
            on_pill[frame : min(spent, np.searchsorted(lives, lives[frame] + 1))] = True
        games["maze"][frame:end] = maze_of_level(level)
        games["dots"][frame:end] = np.packbits(dots, bitorder="little").view("<u8")
    return on_pill
