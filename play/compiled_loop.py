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
from ..support.kernel import kernel
from ..support.record import Array, Bool, Int64, Record, Records
from .referee import Ledger, book

OSCILLATION_FRAMES = 16  # turning back twice within this many frames counts as an oscillation


class History(Record):
    """The state that the compiled loop keeps from frame to frame."""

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
) -> bool:
    """Play up to `last_frame`, the game's end or the score limit. The agent's states are written to `shown`.

    Return False if it stops before that, for a team in Python to answer a question.
    """
    history = histories[0]
    game = games[0]
    sticks = history.tracks[0].sticks
    while history.frames < last_frame and game.lives > 0 and not is_won(game, worlds[0]):
        if 0 < history.max_score <= game.score:
            break
        oldest = history.frames % (history.delay + 1)
        if history.frames % history.frame_skip == 0 and not history.decided:
            # The player must not know the true dynamics or the dice. The tracker puts its guesses in their place.
            history.seen[0] = history.past[oldest]
            learn(history.tracks, history.seen, worlds, history.delay, history.frame_skip)
            predict(shown, history.seen, worlds, sticks, history.predicted_frames)
            note_stick(sticks, think(agents, shown, worlds), history.frame_skip)
        heading = game.pacman.heading
        was_playing = game.phase == Phase.PLAY
        history.decided = not play_frame(games, worlds, teams, joysticks, 0, sticks[-1])
        if history.decided:
            return False
        book(ledgers[0], game, worlds[0])
        if was_playing and game.pacman.heading == opposite(heading):
            if history.frames - history.last_reversal <= OSCILLATION_FRAMES:
                history.oscillations += 1
            history.last_reversal = history.frames
        history.past[oldest] = game
        history.frames += 1
    return True
