"""The tracker makes up for latency: it plays an old state on, through the keys in flight, until the next lands."""

from typing import Annotated

import numpy as np

from ...game.direction import NONE, opposite
from ...game.game_state import GameState
from ...game.maze import NO_CELL, Maze
from ...game.state import Game, Phase, is_roaming
from ...game.world import World
from ...simulator.rules import step
from ...simulator.scenarios import MOST_LATE, disturb, draw_lateness
from ...support.kernel import kernel
from ...support.record import Array, Record, Records
from .dynamics import Estimator, identify
from .rates import LONGEST_MOVE, Meter, measure

MAX_DELAY = 60
STICKS = MAX_DELAY + LONGEST_MOVE + MOST_LATE + 1  # frames for which the joystick is remembered
# For guessing someone else's play, where going straight on is worth 1.
RELUCTANCE = 4.0  # to turn back
FEAR, NEAR_FRAMES = 12.0, 48  # the worth of a ghost at hand, and the frames of travel at which that falls to 0


class Track(Record):
    """What the tracker knows of a game."""

    sticks: Annotated[Array, np.int8, STICKS]  # one a frame, the newest last
    estimator: Estimator
    meter: Meter


class Tracker:
    """The tracker of one game. For each observation call `learn`, `predict`, and then `sent` with the new joystick."""

    def __init__(self, guesses: int = 1) -> None:
        self._tracks = Track.zeros()
        self._sticks = self._tracks[0].sticks
        self._sticks[:] = NONE
        self._predicted = Game.zeros(guesses)

    def sent(self, stick: int, frames: int = 1) -> None:
        """Note that the joystick is at `stick` for the next `frames`."""
        note_stick(self._sticks, int(stick), frames)

    def amend(self, stick: int, frames: int) -> None:
        """Note that the joystick is really at `stick`, for the `frames` that were last sent."""
        self._sticks[-frames:] = stick

    def stick_behind(self, delay: int) -> int:
        """Return where the joystick was in the frame that led to an observation `delay` frames old."""
        return int(self._sticks[-1 - delay])

    def learn(self, state: GameState, delay: int, frames: int) -> None:
        """Measure the game's dynamics and rates in a state that came `frames` after the last, and write them in it."""
        learn(self._tracks, state.games, state.worlds, delay, frames)

    def predict(self, state: GameState, delay: int) -> GameState:
        """Return the state `delay` frames on, in a record that the next call overwrites."""
        if delay == 0:
            return state if len(state.games) == 1 else GameState(state.games[: len(self._predicted)], state.worlds)
        predict(self._predicted, state.games, state.worlds, self._sticks, delay)
        return GameState(self._predicted, state.worlds)


@kernel
def note_stick(sticks: Array, stick: int, frames: int) -> None:
    for index in range(len(sticks)):
        sticks[index] = sticks[index + frames] if index + frames < len(sticks) else stick


@kernel
def learn(tracks: Records[Track], seen: Records[Game], worlds: Records[World], delay: int, frames: int) -> None:
    track = tracks[0]
    sticks = track.sticks[: STICKS - delay]
    identify(track.estimator, seen[0], worlds[0], sticks[-1], frames)
    measure(track.meter, seen[0], worlds[0], sticks, frames)
    for guess in range(1, len(seen)):
        seen[guess].rates = seen[0].rates


@kernel
def predict(guesses: Records[Game], seen: Records[Game], worlds: Records[World], sticks: Array, delay: int) -> None:
    """Fill in the guesses. The first is the likeliest, and each other is a scenario of the unseen frames."""
    for guess in range(len(guesses)):
        guesses[guess] = seen[guess % len(seen)]
        game = guesses[guess]
        game.dice = np.uint64(guess * (game.clock << 8 | 1))  # the first's never change, so that her plan holds steady
        late = 0
        if guess:
            disturb(game, worlds[0])
            late = draw_lateness(game)
        for index in range(len(sticks) - delay - late, len(sticks) - late):
            playing = game.phase == Phase.PLAY
            game.pacman.chewing += 2 * (game.rates.stuck != 0)  # or she would eat a dot that she can't reach
            step(game, worlds[0], _likely_stick(game, worlds[0].mazes[game.maze]) if game.unsteered else sticks[index])
            if game.rates.stuck:  # the keys are doing nothing, so she must choose anew from where she really is
                game.pacman = seen[0].pacman
            if playing and game.phase == Phase.DYING:
                game.phase = Phase.PLAY  # the guess may be wrong, and then she must still be steering


@kernel
def _likely_stick(game: Game, maze: Maze) -> int:
    """Return what most players would do: go on, unless a ghost is near enough to run from or after."""
    pacman = game.pacman
    here = maze.cell_at[pacman.y, pacman.x]
    likeliest = NONE
    most = -np.inf
    for way in range(4):
        there = maze.neighbour[here, way]
        worth = (way == pacman.heading) - RELUCTANCE * (way == opposite(pacman.heading))
        if there == NO_CELL:
            continue
        for index in range(game.ghost_count):
            ghost = game.ghosts[index]
            times = maze.travel[maze.cell_at[ghost.y, ghost.x]]
            if is_roaming(ghost) and times[there] < times[here]:
                worth += (FEAR if ghost.edible else -FEAR) * max(1 - times[there] / NEAR_FRAMES, 0)
        if worth > most:
            likeliest = way
            most = worth
    return likeliest
