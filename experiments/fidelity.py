"""The simulator's fidelity to the ROM, measured by loading the ROM's state, stepping both and comparing them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..bridge.ale import stick_of
from ..game.atari import atari_world
from ..game.direction import allows, step_x, step_y
from ..game.errors import InputError
from ..game.maze import Maze, onward_exits
from ..game.state import Game, Ghost, Mode, PacMan, Phase
from ..game.world import GHOST_COUNT, World
from ..perception.atari.ram import RamReader
from ..play.recordings import LAST_ACTION, Recording, load_actions
from ..simulator.rules import step
from ..support.kernel import kernel
from ..support.record import Array, Records

# A trace: the ROM's true state after every frame of a recording.

PART = 60_000  # frames held in memory at once
LONGEST_STICK = 12  # frames; a sticky action lasts longer than this once in 17 million times


class Trace(NamedTuple):
    first_frame: int
    states: Records[Game]
    sticks: Array  # `sticks[i]` leads from `states[i]` to the next


def traces(recording: Recording) -> Iterator[Trace]:
    ale = recording.start()
    reader = RamReader()
    actions = recording.frames()
    stick_table = np.array([stick_of(action) for action in range(LAST_ACTION + 1)], np.int8)
    frame = 0
    while not ale.game_over() and (part := list(islice(actions, PART))):
        states = Game.zeros(len(part) + 1)
        states[0] = reader.read(ale.getRAM()).game
        for index, action in enumerate(part, 1):
            ale.act(action)
            states[index] = reader.read(ale.getRAM()).game
        sticks = stick_table[part]
        if recording.sticky:
            _unstick(states, sticks, Game.zeros(), atari_world())
        yield Trace(frame, states, sticks)
        frame += len(part)


@kernel
def _unstick(states: Records[Game], sticks: Array, scratch: Records[Game], worlds: Records[World]) -> None:
    """Infer the input that each frame really had, which ALE doesn't tell: the latest one that explains her move."""
    for frame in range(len(sticks) - 1, -1, -1):
        for older in range(frame, max(frame - LONGEST_STICK, -1), -1):
            scratch[0] = states[frame]
            step(scratch[0], worlds[0], sticks[older])
            if _same_move(scratch[0].pacman, states[frame + 1].pacman):
                sticks[frame] = sticks[older]
                break


@kernel
def _same_move(one: PacMan, other: PacMan) -> bool:
    return one.x == other.x and one.y == other.y and one.heading == other.heading


# Kernels that step the simulator beside a trace.

WINDOW = 60  # frames
ROLLS = 4000  # enough to hit on any outcome of a frame: the rarest, four corners at once, is 1 in 2,048
SAMPLES = 1000  # for a choice's probabilities


@kernel
def follow(pair: Records[Game], world: World, stick: int, before: Game, after: Game, leash: bool) -> None:
    """Step `pair[0]` with dice that make the ROM's choices. With `leash`, also keep its fruit where the ROM's is.

    Choices are ghosts' plans and turns, never their positions. The rules themselves stay untouched.
    """
    if leash and pair[0].fruit.present and before.fruit.present:
        pair[0].fruit = before.fruit
    pair[1] = pair[0]
    for seed in range(8 * ROLLS):
        pair[0] = pair[1]
        pair[0].dice = np.uint64(seed)
        step(pair[0], world, stick)
        if pair[0].dice == np.uint64(seed) or _same_choices(pair[0], after):
            break
    if not after.fruit.present and after.score == before.score and pair[0].phase == Phase.PLAY:
        pair[0].fruit.present = False  # it has left by the tunnel
    elif after.fruit.present and not before.fruit.present:
        pair[0].fruit = after.fruit


@kernel
def _same_choices(one: Game, other: Game) -> bool:
    for index in range(GHOST_COUNT):
        a = one.ghosts[index]
        b = other.ghosts[index]
        if a.mode != b.mode or a.atari.corner != b.atari.corner or a.atari.count != b.atari.count:
            return False
        if a.mode != Mode.PEN and a.heading != b.heading:
            return False
    return one.fruit.kind == other.fruit.kind


@kernel
def _run_on(
    states: Records[Game],
    sticks: Array,
    starts: Array,
    frames: int,
    leash: bool,
    ends: Records[Game],
    pair: Records[Game],
    worlds: Records[World],
) -> None:
    """Load the state at each of `starts`, and put in `ends` what the simulator makes of it `frames` later."""
    for index, start in enumerate(starts):
        pair[0] = states[start]
        for frame in range(start, start + frames):
            follow(pair, worlds[0], sticks[frame], states[frame], states[frame + 1], leash)
        ends[index] = pair[0]


@kernel
def _junction_choices(states: Records[Game], sticks: Array, scratch: Records[Game], worlds: Records[World]) -> Array:
    """Return a row for each turn that a ghost chose: the frame, the turn, and the odds of each way (-1 if shut)."""
    rows = np.zeros((len(sticks), 6))
    count = 0
    for frame in range(len(sticks)):
        before = states[frame]
        after = states[frame + 1]
        if before.phase != Phase.PLAY or after.phase != Phase.PLAY:
            continue
        for index in range(before.ghost_count):
            exits = _exits_passed(worlds[0].mazes[before.maze], before.ghosts[index], after.ghosts[index])
            if (exits & (exits - 1)) == 0 or count == len(rows):
                continue
            row = rows[count]
            row[0] = frame
            row[1] = after.ghosts[index].heading
            count = count + 1
            for seed in range(SAMPLES):
                scratch[0] = before
                scratch[0].dice = np.uint64(seed)
                step(scratch[0], worlds[0], sticks[frame])
                row[2 + scratch[0].ghosts[index].heading] += 1
            for way in range(4):
                row[2 + way] = row[2 + way] / SAMPLES if allows(exits, way) else -1
    return rows[:count]


@kernel
def _exits_passed(maze: Maze, before: Ghost, after: Ghost) -> int:
    """Return the ways on from a place that the ghost left in this frame, or 0 if it had no choice."""
    if after.mode > Mode.CHASE and after.mode != Mode.EYES:
        return 0
    moved = abs(after.x - before.x) + abs(after.y - before.y)
    for steps in range(moved if moved <= 2 else 0):
        x, y = before.x + steps * step_x(before.heading), before.y + steps * step_y(before.heading)
        exits = onward_exits(maze.exits[y, x], before.heading)
        if exits & (exits - 1):
            return exits
    return 0


WINDOW_EVERY = 10  # frames
LEAST_ODDS = 1e-3  # what the log-loss charges for a choice that the model rules out
BINS = 10
GAME_FIELDS = ("phase", "wait", "blue_ticks", "ghosts_eaten", "maze", "level", "lives", "score", "dots_left", "dots")
PACMAN_FIELDS = ("x", "y", "heading", "chewing")
GHOST_FIELDS = ("x", "y", "heading", "mode", "edible")
PLAN_FIELDS = ("corner", "count")


@dataclass
class Fidelity:
    """The counts of agreement with the ROM, which `summary` turns into figures."""

    tallies: dict[tuple[int, int], Counter[str]] = field(default_factory=lambda: defaultdict(Counter))  # maze, level
    disagreements: dict[str, dict[str, Any]] = field(default_factory=dict)
    calibration: np.ndarray = field(default_factory=lambda: np.zeros((3, BINS)))  # offered, expected, taken

    def add(self, name: str, trace: Trace) -> None:
        states: Any = trace.states
        self._compare_steps(name, trace, states)
        self._compare_windows(trace, states)
        self._compare_fruit(trace, states)
        self._compare_choices(trace, states)

    def _tally(self, states: Any, **counts: Any) -> None:
        places, which = np.unique(np.stack([states["maze"], states["level"]], 1), axis=0, return_inverse=True)
        for name, values in counts.items():
            sums = np.bincount(which, np.broadcast_to(values, which.shape), len(places))
            for (maze, level), total in zip(places.tolist(), sums.tolist(), strict=True):
                self.tallies[maze, level][name] += total

    def _compare_steps(self, name: str, trace: Trace, states: Any) -> None:
        ours = _run(trace, np.arange(len(trace.sticks)), 1)
        theirs = states[1:]
        wrong = {key: ours[key] != theirs[key] for key in GAME_FIELDS}
        wrong |= {f"pacman.{key}": ours["pacman"][key] != theirs["pacman"][key] for key in PACMAN_FIELDS}
        wrong |= {f"ghost.{key}": ours["ghosts"][key] != theirs["ghosts"][key] for key in GHOST_FIELDS}
        plans = ours["ghosts"]["atari"], theirs["ghosts"]["atari"]
        wrong |= {f"ghost.{key}": plans[0][key] != plans[1][key] for key in PLAN_FIELDS}
        wrong["ghost.heading"] &= theirs["ghosts"]["mode"] != Mode.PEN  # there the ROM keeps none
        any_wrong = np.zeros(len(ours), bool)
        for key, cells in wrong.items():
            frames = np.flatnonzero(cells.reshape(len(ours), -1).any(1))
            any_wrong[frames] = True
            if len(frames):
                first = {"frames": 0, "recording": name, "first_frame": trace.first_frame + int(frames[0]) + 1}
                self.disagreements.setdefault(key, first)["frames"] += len(frames)
        died = (theirs["phase"] == Phase.DYING) & (states["phase"][:-1] != Phase.DYING)
        self._tally(states[:-1], frames=1, frame_exact=~any_wrong, deaths=died)

    def _compare_windows(self, trace: Trace, states: Any) -> None:
        starts = np.arange(0, len(states) - WINDOW, WINDOW_EVERY)
        starts = starts[states["phase"][starts] == Phase.PLAY]
        ours = _run(trace, starts, WINDOW)
        theirs = states[starts + WINDOW]

        def same(actor: str) -> Any:
            return (ours[actor]["x"] == theirs[actor]["x"]) & (ours[actor]["y"] == theirs[actor]["y"])

        absent = np.arange(GHOST_COUNT) >= theirs["ghost_count"][:, None]
        self._tally(
            states[starts], windows=1, pacman_exact=same("pacman"), ghost_exact=(same("ghosts") | absent).all(1)
        )

    def _compare_fruit(self, trace: Trace, states: Any) -> None:
        starts = np.arange(0, len(states) - WINDOW, WINDOW_EVERY)
        out = states["fruit"]["present"]
        starts = starts[np.array([out[start : start + WINDOW + 1].all() for start in starts], bool)]
        ours = _run(trace, starts, WINDOW, leash=False)["fruit"]
        theirs = states[starts + WINDOW]["fruit"]
        error = abs(ours["x"] - theirs["x"]) + abs(ours["y"] - theirs["y"])
        self._tally(states[starts], fruit_windows=1, fruit_exact=error == 0, fruit_error=error)

    def _compare_choices(self, trace: Trace, states: Any) -> None:
        rows = _junction_choices(trace.states, trace.sticks, Game.zeros(), atari_world())
        odds = rows[:, 2:]
        taken = rows[:, 1:2] == np.arange(4)
        real = odds[taken]
        self._tally(
            states[rows[:, 0].astype(int)],
            choices=1,
            ghost_choice_covered=real > 0,
            log_loss=-np.log(real.clip(LEAST_ODDS)),
            uniform_log_loss=np.log((odds >= 0).sum(1)),
        )
        uncertain = (odds > 0) & (odds < 1)
        bins = (odds[uncertain] * BINS).astype(int)
        for row, weights in zip(self.calibration, (None, odds[uncertain], taken[uncertain]), strict=True):
            row += np.bincount(bins, weights, BINS)

    def summary(self) -> dict[str, Any]:
        mazes: dict[int, Counter[str]] = defaultdict(Counter)
        for (maze, _), tally in self.tallies.items():
            mazes[maze] += tally
        return _figures(sum(mazes.values(), Counter[str]())) | {
            "by_maze": [{"maze": maze} | _figures(tally) for maze, tally in sorted(mazes.items())],
            "by_level": [
                {"level": level, "maze": maze} | _figures(self.tallies[maze, level])
                for maze, level in sorted(self.tallies, key=lambda place: place[1])
            ],
            "calibration": [
                {"offered": int(offered), "expected": expected / offered, "taken": taken / offered}
                for offered, expected, taken in self.calibration.T.tolist()
                if offered
            ],
            "disagreements": self.disagreements,
        }


def _run(trace: Trace, starts: np.ndarray, frames: int, leash: bool = True) -> Any:
    ends = Game.zeros(len(starts))
    _run_on(trace.states, trace.sticks, starts, frames, leash, ends, Game.zeros(2), atari_world())
    return ends


def _figures(tally: Counter[str]) -> dict[str, Any]:
    shares = {
        "frames": ("frame_exact",),
        "windows": ("pacman_exact", "ghost_exact"),
        "fruit_windows": ("fruit_exact", "fruit_error"),
        "choices": ("ghost_choice_covered", "log_loss", "uniform_log_loss"),
    }
    figures: dict[str, Any] = {name: int(tally[name]) for name in (*shares, "deaths")}
    for whole, parts in shares.items():
        figures |= {part: tally[part] / tally[whole] if tally[whole] else None for part in parts}
    return figures


def measure_fidelity(paths: Sequence[Path]) -> dict[str, Any]:
    recordings = [load_actions(path) for path in paths]
    fidelity = Fidelity()
    for path, recording in zip(paths, recordings, strict=True):
        for trace in traces(recording):
            fidelity.add(str(path), trace)
    summary = fidelity.summary()
    if not summary["choices"] or not summary["windows"]:
        raise InputError("There is too little play to compare. Record a game of 400 frames or more.")
    return summary
