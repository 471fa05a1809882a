"""A stretch of a replay, frame by frame."""

from typing import NamedTuple

from ...game.direction import Direction
from ...game.game_state import GameState
from ...play.emulators.replay import Replay


class Still(NamedTuple):
    state: GameState
    stick: Direction  # in the frame that led to it


def stretch_of(replay: Replay, first: int, last: int) -> dict[int, Still]:
    """By the number of frames played. It stops at the recording's ends."""
    replay.seek(first)
    stills = {replay.frame: Still(replay.state.copy(), replay.stick)}
    while replay.frame < last and not replay.ending(replay.state):
        replay.hold(Direction.NONE)
        stills[replay.frame] = Still(replay.state.copy(), replay.stick)
    return stills
