"""The loop of loop.py as one kernel, for a built-in agent in the simulator. A test holds the two to the same games.

It stands apart from `CompiledMatch`, since an edit to anything that this module imports compiles it again.
"""

from typing import Annotated, Any

from ..agents.registry import think
from ..game.direction import opposite
from ..game.state import Game, Phase, is_won
from ..game.world import World
from ..perception.tracker import MAX_DELAY, Track, learn, note_stick, predict
from ..simulator.arcade.team import Team
from ..simulator.frame import Joystick, play_frame
from ..support.kernel import inlined, kernel
from ..support.record import Array, Bool, Int64, Record, Records
from .referee import Ledger, book

OSCILLATION_FRAMES = 16  # turning back twice within so many counts as an oscillation


class History(Record):
    """What the loop keeps from frame to frame."""

    delay: Int64
    predicted_frames: Int64  # the delay, or 0 for a player that doesn't compensate for it
    frame_skip: Int64
    max_score: Int64  # 0 for no limit
    frames: Int64  # played so far
    oscillations: Int64
    last_reversal: Int64  # its frame
    decided: Bool  # for the frame that is yet to be played
    tracks: Annotated[Records[Track], Track, 1]
    seen: Annotated[Records[Game], Game, 1]  # the oldest of `past`, as the player has it
    past: Annotated[Array, Game, MAX_DELAY + 1]  # a ring of the last `delay` + 1 states


@kernel
def play_until(
    last_frame: int,
    agents: Records[Any],
    histories: Records[History],
    shown: Records[Game],
    games: Records[Game],
    worlds: Records[World],
    teams: Records[Team] | None,
    joysticks: Records[Joystick],
    ledgers: Records[Ledger],
) -> None:
    """Play up to `last_frame`, the game's end, the score limit or a team's question. `shown` is for the agent."""
    history = histories[0]
    game = games[0]
    sticks = history.tracks[0].sticks
    while history.frames < last_frame and not _has_ended(history, game, worlds[0]):
        oldest = history.frames % (history.delay + 1)
        if history.frames % history.frame_skip == 0 and not history.decided:
            # The player must not know the true dynamics or the dice. Identifying and predicting replace them.
            history.seen[0] = history.past[oldest]
            learn(history.tracks, history.seen, worlds, history.delay, history.frame_skip)
            predict(shown, history.seen, worlds, sticks, history.predicted_frames)
            note_stick(sticks, think(agents, shown, worlds), history.frame_skip)
        heading = game.pacman.heading
        was_playing = game.phase == Phase.PLAY
        history.decided = not play_frame(games, worlds, teams, joysticks, 0, sticks[-1])
        if history.decided:
            return
        book(ledgers[0], game, worlds[0])
        if was_playing and game.pacman.heading == opposite(heading):
            _count_reversal(history)
        history.past[oldest] = game
        history.frames += 1


@inlined
def _has_ended(history: History, game: Game, world: World) -> bool:
    return game.lives == 0 or is_won(game, world) or 0 < history.max_score <= game.score


@inlined
def _count_reversal(history: History) -> None:
    if history.frames - history.last_reversal <= OSCILLATION_FRAMES:
        history.oscillations += 1
    history.last_reversal = history.frames
