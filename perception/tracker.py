"""Makes up for latency: from an old state and the commands still in flight, the state when the next one lands."""

import numpy as np

from ..game.direction import NONE, opposite
from ..game.game_state import GameState
from ..game.maze import NO_CELL, Maze
from ..game.state import Game, Phase, is_roaming
from ..game.world import World
from ..simulator.dice import draw_hidden_plans
from ..simulator.rules import step, stray
from ..support.kernel import kernel
from ..support.record import Array, Records
from .dynamics import Estimator, identify

MAX_DELAY = 60
WORST_LAG = 4  # chances to step
# For predicting someone else's play. Going straight on is worth 1.
NEAR_FRAMES = 48
FEAR = 12.0
RELUCTANCE = 4.0


class Tracker:
    def __init__(self, guesses: int = 1) -> None:
        self._sticks = np.full(MAX_DELAY + 1, NONE, np.int8)  # one a frame, the newest last
        self._predicted = Game.zeros(guesses)
        self._estimators = Estimator.zeros()

    def sent(self, stick: int, frames: int = 1) -> None:
        """Note that the joystick is at `stick` for the next `frames`."""
        note_stick(self._sticks, int(stick), frames)

    def amend(self, stick: int, frames: int) -> None:
        """Note that the joystick is really at `stick`, for the `frames` that were last sent."""
        self._sticks[-frames:] = stick

    def stick_behind(self, delay: int) -> int:
        """Where the joystick was in the frame that led to an observation `delay` frames old."""
        return int(self._sticks[MAX_DELAY - delay])

    def learn(self, state: GameState, delay: int, frames: int) -> None:
        """Measure the game's dynamics in a state that came `frames` after the last, and write them into it."""
        learn(self._estimators, state.games, state.worlds, self.stick_behind(delay), frames)

    def predict(self, state: GameState, delay: int) -> GameState:
        """The state `delay` frames on, in a record that the next call overwrites."""
        if delay == 0:
            return state if len(state.games) == 1 else GameState(state.games[: len(self._predicted)], state.worlds)
        predict(self._predicted, state.games, state.worlds, self._sticks, delay)
        return GameState(self._predicted, state.worlds)


@kernel
def note_stick(sticks: Array, stick: int, frames: int) -> None:
    for index in range(len(sticks)):
        sticks[index] = sticks[index + frames] if index + frames < len(sticks) else stick


@kernel
def learn(estimators: Records[Estimator], seen: Records[Game], worlds: Records[World], stick: int, frames: int) -> None:
    identify(estimators[0], seen[0], worlds[0], stick, frames)


@kernel
def predict(guesses: Records[Game], seen: Records[Game], worlds: Records[World], sticks: Array, delay: int) -> None:
    """The first guess is the likeliest. Each of the others starts from one of the reader's, and draws its own choices.

    Where the rules are not proven, the last is the worst case: she has lost some steps, and each ghost turns to her.
    """
    for guess in range(len(guesses)):
        guesses[guess] = seen[guess % len(seen)]
        game = guesses[guess]
        game.dice = np.uint64(guess)  # the same each time, so that plans hold steady
        if guess:
            draw_hidden_plans(game)
        if 0 < guess == len(guesses) - 1 and not worlds[0].proven:
            game.pacman.chewing += WORST_LAG
            for ghost in range(game.ghost_count):
                stray(game, worlds[0], ghost, True)
        for index in range(len(sticks) - delay, len(sticks)):
            playing = game.phase == Phase.PLAY
            step(game, worlds[0], _likely_stick(game, worlds[0].mazes[game.maze]) if game.unsteered else sticks[index])
            if playing and game.phase == Phase.DYING:
                game.phase = Phase.PLAY  # the guess may be wrong, and then she must still be steering


@kernel
def _likely_stick(game: Game, maze: Maze) -> int:
    """What most players would do: go on, unless a ghost is near enough to run from or after."""
    pacman = game.pacman
    likeliest = NONE
    most = -np.inf
    here = maze.cell_at[pacman.y, pacman.x]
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
