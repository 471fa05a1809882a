"""The kernels that start and step many simulated games in one call."""

from typing import Any

from ..game.direction import NONE
from ..game.state import Game, Phase, is_won
from ..game.world import World
from ..simulator.arcade.team import Team
from ..simulator.frame import Joystick, play_frame
from ..simulator.rules import start, start_level
from ..support.kernel import inlined, kernel
from ..support.record import Array, Bool, Int64, Record, Records


class Episode(Record):
    max_frames: Int64  # 0 for no limit
    ends_with_life: Bool
    frames: Int64
    frames_due: Int64  # in the present step
    reward: Int64  # of the last step
    terminated: Bool
    truncated: Bool  # by the frame limit


@kernel
def start_games(
    games: Records[Game],
    episodes: Records[Episode],
    worlds: Records[World],
    joysticks: Records[Joystick],
    chosen: Array,
    opening: tuple[int, int],
    blanks: Records[Game],
) -> None:
    """Start each chosen game again. `blanks` holds a game of all zeros, to clear them with."""
    ghost_count, level = opening
    for index in range(len(games)):
        if not chosen[index]:
            continue
        blanks[0].dice = games[index].dice
        games[index] = blanks[0]
        start(games[index], worlds[0], ghost_count)
        if level > 1:
            start_level(games[index], worlds[0], level)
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
    sticks: Array,
    frames: int,
) -> bool:
    """Hold each game's stick for `frames`, or until the game ends.

    Return whether a team has a question. With the answers given, a call for 0 frames goes on with the step.
    """
    asking = False
    for index in range(len(games)):
        game = games[index]
        episode = episodes[index]
        if frames:
            episode.frames_due = frames
            episode.reward = 0
        score_before = game.score
        while episode.frames_due and not (episode.terminated or episode.truncated):
            lives = game.lives
            if not play_frame(games, worlds, teams, joysticks, index, sticks[index]):
                asking = True
                break
            episode.frames_due -= 1
            judge(episodes, index, game.phase == Phase.OVER or is_won(game, worlds[0]), game.lives < lives)
        episode.reward += game.score - score_before
    return asking


@inlined
def judge(episodes: Records[Episode], index: int, game_ended: bool, lost_life: bool) -> None:
    """Count a frame, and end the episode if that is due."""
    episode = episodes[index]
    episode.frames += 1
    episode.terminated = game_ended or (lost_life and episode.ends_with_life)
    episode.truncated = not episode.terminated and episode.frames == episode.max_frames
