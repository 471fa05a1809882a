"""A recording as the ROM's true state after every frame."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from ...bridge.ale import stick_of
from ...game.atari import atari_world
from ...game.state import Game, PacMan
from ...game.world import World
from ...perception.atari.ram import RamReader
from ...play.recordings.actions import LAST_ACTION, Recording
from ...simulator.rules import step
from ...support.kernel import kernel
from ...support.record import Array, Records

PART = 60_000  # frames held in memory at once
LONGEST_STICK = 12  # frames: sticky actions hold an input longer once in 17 million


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
    """Infers the input that each frame really had, which ALE doesn't tell: the latest one that explains her move."""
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
