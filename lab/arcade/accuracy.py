"""Measures how well and how fast the arcade's pixel reader reads pictures whose truth is known."""

import time
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from wakka.game.errors import InputError
from wakka.game.state import Game, Mode, Phase
from wakka.perception import Reader
from wakka.perception.rectifier import Pixels
from wakka.perception.tracker import Tracker
from wakka.simulator.arcade.levels import reversals_of_level

from ..pixel_accuracy import within
from .artwork import Artwork
from .painter import Painter

LATE = 30  # frames that the tracker is asked to predict ahead


class TraceReading(NamedTuple):
    """The true, believed and predicted states of a trace, as arrays with a game for each picture."""

    true: Any
    believed: Any
    foreseen: Any  # by the tracker, from the picture `LATE` frames older
    seconds: float  # of CPU time, in the reader


def painted(games: Any, artwork: Artwork) -> Iterator[Pixels]:
    painter = Painter(artwork)
    return (painter.paint(games[frame : frame + 1]) for frame in range(len(games)))


def read(pictures: Iterable[Pixels], games: Any, frame_skip: int = 1) -> TraceReading:
    """Show the pictures to a reader and a tracker, which aren't told the joystick, and return what they believed."""
    Reader("pixels", "arcade").read(np.zeros((288, 224, 3), np.uint8))  # loads the kernels outside the timing
    reader = Reader("pixels", "arcade")
    tracker = Tracker()
    seconds = 0.0
    believed = Game.zeros(len(games))
    foreseen = Game.zeros(len(games) + LATE)
    step = -(-LATE // frame_skip) * frame_skip
    for frame, picture in zip(range(len(games)), pictures, strict=False):
        if frame % frame_skip == 0:
            began = time.thread_time()
            state = reader.follow(picture, frame_skip)
            seconds += time.thread_time() - began
            believed[frame] = state.game
            foreseen[min(frame + step, len(foreseen) - 1)] = tracker.predict(state, step).game
    every = slice(0, len(games), frame_skip)
    return TraceReading(games[every], np.asarray(believed)[every], np.asarray(foreseen)[every], seconds)


def shares(readings: list[TraceReading]) -> dict[str, float]:
    """Return how often each claim holds, over the frames in play or their ghosts. `phase` uses all frames."""
    true, believed, foreseen = (np.concatenate([reading[part] for reading in readings]) for part in range(3))
    playing = true["phase"] == Phase.PLAY
    if not playing.any():
        raise InputError("The game never starts in these frames. Give more.")
    ours = believed[playing]
    real = true[playing]
    out = real["fruit"]["present"] & (abs(real["fruit"]["x"] - 112) < 108)
    hostile = (true["ghosts"]["mode"] <= Mode.LEAVING) & ~true["ghosts"]["edible"]
    hostile &= (playing & np.concatenate([_past_the_opening(reading.true) for reading in readings]))[:, None]
    claims = {
        "pacman_within_2": within(2, ours["pacman"], real["pacman"]),
        "ghost_within_3": within(3, ours["ghosts"], real["ghosts"]),
        "edible": ours["ghosts"]["edible"] == real["ghosts"]["edible"],
        **{field: ours[field] == real[field] for field in ("dots_left", "score", "lives", "level")},
        f"hostile_within_3_from_{LATE}_frames_old": within(3, foreseen["ghosts"], true["ghosts"])[hostile],
        "pacman_exact": within(0, ours["pacman"], real["pacman"]),
        "ghost_exact": within(0, ours["ghosts"], real["ghosts"]),
        "ghost_mode": ours["ghosts"]["mode"].clip(Mode.CHASE) == real["ghosts"]["mode"].clip(Mode.CHASE),
        "fruit_within_3": (ours["fruit"]["present"] & within(3, ours["fruit"], real["fruit"]))[out],
        "no_false_fruit": ~ours["fruit"]["present"][~real["fruit"]["present"]],
        "phase": believed["phase"] == true["phase"],
    }
    return {name: float(holds.mean()) for name, holds in claims.items() if holds.size}


def cost(readings: list[TraceReading]) -> dict[str, Any]:
    frames = sum(len(reading.true) for reading in readings)
    return {"frames": frames, "read_ms": 1000 * sum(reading.seconds for reading in readings) / frames}


def _past_the_opening(games: Any) -> Any:
    """Tell for each frame whether the ghosts' random opening ended `LATE` frames before. Pills pause the opening."""
    ticks = np.cumsum((games["phase"] == Phase.PLAY) * (games["blue_ticks"] == 0) * np.diff(games["clock"], prepend=0))
    in_life = ticks - np.maximum.accumulate(ticks * (games["phase"] == Phase.INTRO))
    openings = np.array([reversals_of_level(level)[0] for level in range(games["level"].max() + 1)])
    return in_life >= openings[games["level"]] + LATE
