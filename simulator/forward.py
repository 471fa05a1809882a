"""The forward model: what would follow a state, by the rules of its platform."""

from collections.abc import Mapping, Sequence
from random import getrandbits
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..game.direction import NONE, Direction, allows
from ..game.errors import InputError, check_range
from ..game.game_state import GameState
from ..game.maze import NO_CELL, onward_exits
from ..game.state import GHOST_NAMES, STRIDE, Game, Phase, is_eyes
from ..game.world import World
from ..support.kernel import inlined, kernel
from ..support.record import Array, Records
from . import rules
from .dice import roll
from .scenarios import disturb, draw_hidden_plans

MOST_FRAMES = 1_000_000  # of one step or rollout
MOST_ROLLOUTS = 1_000_000
MOST_SEED = 2**63 - 1


def step(
    state: GameState,
    stick: Direction,
    frames: int = STRIDE,
    seed: int | None = None,
    ghosts: Mapping[str, Direction] | None = None,
) -> GameState:
    """Return the state after the joystick has been held for `frames`. Without a seed, `random` gives one.

    Each ghost that `ghosts` names takes that way at its next junction, if it may, even if that comes in a later step.
    """
    _check_state("step", state)
    if type(stick) is not Direction:
        raise InputError(f"step takes a Direction, such as Direction.LEFT, and not {stick!r}.")
    later: Any = np.empty(1, Game.dtype)
    now = state.games if ghosts is None else _with_orders(state, ghosts)
    _hold(later, now, state.worlds, int(stick), check_range("frames", frames, 0, MOST_FRAMES), _dice(seed))
    return GameState(later, state.worlds)


class Rollouts(NamedTuple):
    """How each rollout ended."""

    points: NDArray[np.int64]  # gained
    died: NDArray[np.bool_]
    frames: NDArray[np.int64]  # played
    ends: GameState  # with a row for each rollout

    def state(self, index: int) -> GameState:
        return GameState(np.asarray(self.ends.games)[[index]], self.ends.worlds)  # pyright: ignore[reportArgumentType]


def rollouts(
    state: GameState, plans: Sequence[Sequence[Direction]] | NDArray[Any], frames: int, seed: int | None = None
) -> Rollouts:
    """Play each plan of 8-frame moves in a scenario of its own. After its plan she wanders, and never turns back.

    A rollout ends after `frames`, or as soon as she dies or clears the level.
    """
    _check_state("rollouts", state)
    moves = _as_moves(plans)
    ends: Any = np.empty(len(moves), Game.dtype)
    played = np.empty(len(moves), np.int64)
    _roll_out(
        ends, played, state.games, state.worlds, moves, check_range("frames", frames, 0, MOST_FRAMES), _dice(seed)
    )
    died = (ends["phase"] == int(Phase.DYING)) | (ends["phase"] == int(Phase.OVER))
    return Rollouts(ends["score"].astype(np.int64) - state.score, died, played, GameState(ends, state.worlds))


def _check_state(function: str, state: object) -> None:
    if not isinstance(state, GameState):
        raise InputError(
            f"{function} takes a GameState, not {type(state).__name__}. "
            "Pass the one that decide is given, or that Reader().read(ram) returns."
        )


def _with_orders(state: GameState, ghosts: Mapping[str, Direction]) -> Records[Game]:
    names = GHOST_NAMES[: state.game.ghost_count]
    if not isinstance(ghosts, Mapping):
        raise InputError(f"ghosts is {ghosts!r}. Write it like: ghosts={{{names[-1]!r}: Direction.UP}}")
    games = state.games.copy()
    for name, way in ghosts.items():
        if name not in names:
            raise InputError(f"This game has no ghost called {name!r}. Choose from {', '.join(names)}.")
        if type(way) is not Direction or way >= NONE:
            raise InputError(f"{name} can't go {way!r}. Give it Direction.UP, RIGHT, DOWN or LEFT.")
        games[0].ghosts[names.index(name)].order = 1 << way
    return games


def _dice(seed: int | None) -> int:
    return getrandbits(63) if seed is None else check_range("seed", seed, 0, MOST_SEED)


def _as_moves(plans: Any) -> NDArray[np.int64]:
    refusal = InputError("rollouts takes a list of plans, each a list of Directions, and all of one length.")
    try:
        check_range("The number of plans", len(plans), 0, MOST_ROLLOUTS)
        moves = np.asarray(plans)
    except InputError:
        raise
    except (TypeError, ValueError):
        raise refusal from None
    if moves.ndim != 2:
        raise refusal
    if moves.size and not (moves.dtype.kind in "iu" and moves.min() >= 0 and moves.max() < len(Direction)):
        raise refusal
    return np.array(moves, np.int64, order="C")


@inlined
def _take_over(game: Game, dice: int) -> None:
    """Give a game new dice and redraw what is hidden, since a simulated state's own would tell its future."""
    game.dice = np.uint64(dice)
    draw_hidden_plans(game)


@kernel
def _hold(later: Records[Game], now: Records[Game], worlds: Records[World], stick: int, frames: int, dice: int) -> None:
    later[0] = now[0]
    _take_over(later[0], dice)
    for _ in range(frames):
        rules.step(later[0], worlds[0], stick)
        for index in range(later[0].ghost_count):
            if later[0].phase > Phase.EATING or is_eyes(later[0].ghosts[index]):  # it will start afresh
                later[0].ghosts[index].order = 0


@kernel
def _roll_out(
    ends: Records[Game], played: Array, now: Records[Game], worlds: Records[World], plans: Array, frames: int, dice: int
) -> None:
    for index in range(len(ends)):
        ends[index] = now[0]
        game = ends[index]
        game.dice = np.uint64(dice)
        _take_over(game, (roll(game, 1 << 30) << 32) + index)  # so that no two seeds share a rollout
        played[index] = _play(game, worlds[0], plans[index], frames)


@inlined
def _play(game: Game, world: World, plan: Array, frames: int) -> int:
    """Play one rollout, and return the frames that it took."""
    stick = NONE
    chosen_for = NO_CELL
    for frame in range(frames):
        if game.phase > Phase.EATING:
            return frame
        if frame % STRIDE == 0:
            disturb(game, world)
        her = game.pacman
        maze = world.mazes[game.maze]
        ahead = maze.ahead[her.y, her.x, her.heading & 3]
        if frame < STRIDE * len(plan):
            stick = plan[frame // STRIDE]
        elif ahead != chosen_for and ahead != NO_CELL:
            chosen_for = ahead
            stick = _any_of(game, onward_exits(maze.exits[maze.cell_y[ahead], maze.cell_x[ahead]], her.heading))
        rules.step(game, world, stick)
    return frames


@inlined
def _any_of(game: Game, ways: int) -> int:
    way = roll(game, 4)
    while ways and not allows(ways, way):
        way = roll(game, 4)
    return way
