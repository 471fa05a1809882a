"""How true the simulator is to the ROM: load the ROM's state, step both, and compare."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ...game.atari import atari_world
from ...game.errors import InputError
from ...game.state import Game, Mode, Phase
from ...game.world import GHOST_COUNT
from ...play.recordings import load_actions
from .lockstep import WINDOW, junction_choices, run_on
from .trace import Trace, traces

WINDOW_EVERY = 10  # frames
LEAST_ODDS = 1e-3  # what the log-loss charges for a choice that the model rules out
BINS = 10
GAME_FIELDS = ("phase", "wait", "blue_ticks", "ghosts_eaten", "maze", "level", "lives", "score", "dots_left", "dots")
PACMAN_FIELDS = ("x", "y", "heading", "chewing")
GHOST_FIELDS = ("x", "y", "heading", "mode", "edible")
PLAN_FIELDS = ("corner", "count")


@dataclass
class Fidelity:
    """Counts, which `summary` turns into figures."""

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
        rows = junction_choices(trace.states, trace.sticks, Game.zeros(), atari_world())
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
    run_on(trace.states, trace.sticks, starts, frames, leash, ends, Game.zeros(2), atari_world())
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
