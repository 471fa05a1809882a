"""Measures how well and how fast `Reader("pixels")` reads a recorded game, judged by each frame's RAM."""

import time
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from wakka.game.errors import InputError
from wakka.game.state import Game, Mode, Phase
from wakka.game.world import GHOST_COUNT
from wakka.perception import Reader
from wakka.play.recordings import Recording
from wakka.support.record import Records

CLOCK_BITS = 31  # a mask for the only bits of the clock that the rules depend on


class Accuracy(NamedTuple):
    frames: int  # that were read
    shares: dict[str, float]
    read_ms: float  # CPU time a frame
    ale_ms: float  # the same for ALE's `act` alone


def measure(recording: Recording, frame_skip: int = 1, max_frames: int | None = None) -> Accuracy:
    """Replay a recording to the pixel reader, which sees the frames but not the joystick, and return its accuracy."""
    ale = recording.start()
    pixels = Reader("pixels")
    ram = Reader("ram")
    _warm_up(recording)
    played = min(recording.frame_count, max_frames or recording.frame_count)
    believed = Game.zeros(played // frame_skip)
    true = Game.zeros(played // frame_skip)
    reading = emulating = 0.0
    for count, action in enumerate(islice(recording.frames(), played), 1):
        began = time.process_time()
        ale.act(action)
        emulating += time.process_time() - began
        if count % frame_skip == 0:
            frame = ale.getScreenRGB()
            began = time.process_time()
            state = pixels.follow(frame, frame_skip).copy()
            reading += time.process_time() - began
            believed[count // frame_skip - 1] = state.game
            true[count // frame_skip - 1] = ram.follow(ale.getRAM()).game
    shares = compare(believed, true)
    return Accuracy(len(true), shares, 1000 * reading / len(true), 1000 * emulating / played)


def _warm_up(recording: Recording) -> None:
    """Load the kernels outside the timing."""
    ale = recording.start()
    ale.act(0)
    Reader("pixels").read(ale.getScreenRGB())


def compare(believed: Records[Game], true: Records[Game]) -> dict[str, float]:
    """Return how often each claim holds, over the frames in play or their ghosts. `phase` and `wait` use all frames."""
    all_ours: Any = believed
    all_real: Any = true
    playing = all_real["phase"] == Phase.PLAY
    if not playing.any():
        raise InputError("The game never starts in these frames: the first move comes after 264. Give more.")
    ours = all_ours[playing]
    real = all_real[playing]
    in_game = np.arange(GHOST_COUNT) < real["ghost_count"][:, None]
    our_ghosts = ours["ghosts"][in_game]
    ghosts = real["ghosts"][in_game]
    our_plans = _plan_bit(our_ghosts)
    plans = _plan_bit(ghosts)
    roaming = ghosts["mode"] <= Mode.CHASE
    out = real["fruit"]["present"]

    def same(field: str, one: Any = ours, other: Any = real) -> Any:
        return one[field] == other[field]

    in_step = same("moves", ours["fruit"]["atari"], real["fruit"]["atari"])
    claims = {
        "pacman_within_2": within(2, ours["pacman"], real["pacman"]),
        "ghost_within_3": within(3, our_ghosts, ghosts),
        "edible": same("edible", our_ghosts, ghosts),
        "dots_left_within_1": abs(ours["dots_left"] - real["dots_left"]) <= 1,
        "score": same("score"),
        "pacman_exact": within(0, ours["pacman"], real["pacman"]),
        "pacman_heading": same("heading", ours["pacman"], real["pacman"]),
        "chewing": same("chewing", ours["pacman"], real["pacman"]),
        "ghost_exact": within(0, our_ghosts, ghosts),
        "ghost_heading": same("heading", our_ghosts, ghosts),
        "ghost_mode": same("mode", our_ghosts, ghosts),
        "ghost_plan": (our_plans == plans)[roaming],
        "ghost_plan_among_guesses": (((our_plans | our_ghosts["atari"]["other_plans"]) & plans) != 0)[roaming],
        "pen_laps": same("count", our_ghosts["atari"], ghosts["atari"])[ghosts["mode"] == Mode.PEN],
        "clock": ((ours["clock"] - real["clock"]) & CLOCK_BITS) == 0,
        "dots_exact": same("dots").all(axis=1),
        "fruit_present": same("present", ours["fruit"], real["fruit"]),
        "fruit_within_3": (ours["fruit"]["present"] & within(3, ours["fruit"], real["fruit"]))[out],
        "fruit_exact": (within(0, ours["fruit"], real["fruit"]) & in_step)[out],
        **{field: same(field) for field in ("blue_ticks", "ghosts_eaten", "level", "lives", "ghost_count")},
        "phase": same("phase", all_ours, all_real),
        "wait": same("wait", all_ours, all_real),
    }
    return {name: float(holds.mean()) for name, holds in claims.items() if len(holds)}


def within(pixels: int, one: Any, other: Any) -> Any:
    """Tell whether two actors are within `pixels` on each axis. A tunnel's two ends count as far apart."""
    return (abs(one["x"] - other["x"]) <= pixels) & (abs(one["y"] - other["y"]) <= pixels)


def _plan_bit(ghosts: Any) -> Any:
    """Return each ghost's plan as a bit of `AtariGhost.other_plans`, or 0 if the ghost isn't roaming."""
    modes = [ghosts["mode"] == mode for mode in (Mode.SCATTER, Mode.WANDER, Mode.CHASE)]
    return np.select(modes, [1 << ghosts["atari"]["corner"], 1 << 4, 1 << 5])
