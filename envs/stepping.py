"""The kernels that start and step many simulated games in one call."""

from typing import Any

import numpy as np

from ..game.direction import NONE
from ..game.state import Game, Phase
from ..game.world import World
from ..perception.arrays import ACTION_DIRECTIONS
from ..play.simulated_frame import play_frame
from ..play.sticky import Joystick
from ..simulator.arcade.team import Team
from ..simulator.rules import start
from ..support.kernel import kernel
from ..support.record import Array, Bool, Int64, Record, Records

STICKS = np.array(ACTION_DIRECTIONS)  # by action


class Episode(Record):
    frames: Int64
    reward: Int64  # of the last step
    terminated: Bool  # by game over
    truncated: Bool  # by the frame limit


@kernel
def start_games(
    games: Records[Game],
    episodes: Records[Episode],
    worlds: Records[World],
    joysticks: Records[Joystick],
    chosen: Array,
    ghost_count: int,
    blanks: Records[Game],
) -> None:
    """Start each chosen game again. `blanks` holds a game of all zeros, to clear them with."""
    for index in range(len(games)):
        if not chosen[index]:
            continue
        blanks[0].dice = games[index].dice
        games[index] = blanks[0]
        start(games[index], worlds[0], ghost_count)
        joysticks[index].stick = NONE
        episode = episodes[index]
        episode.frames = 0
        episode.reward = 0
        episode.terminated = False
        episode.truncated = False


@kernel
def step_games(
    games: Records[Game],
    episodes: Records[Episode],
    worlds: Records[Any],
    teams: Records[Team] | None,
    joysticks: Records[Joystick],
    actions: Array,
    frame_skip: int,
    max_frames: int,
) -> None:
    """Hold each game's action for `frame_skip` frames, or until it ends. `max_frames` is 0 for no limit."""
    for index in range(len(games)):
        game = games[index]
        episode = episodes[index]
        score_before = game.score
        for _ in range(frame_skip):
            if episode.terminated or episode.truncated:
                break
            play_frame(games, worlds, teams, joysticks, index, STICKS[actions[index]])  # pyright: ignore[reportArgumentType]
            episode.frames += 1
            episode.terminated = game.phase == Phase.OVER
            episode.truncated = not episode.terminated and episode.frames == max_frames
        episode.reward = game.score - score_before
