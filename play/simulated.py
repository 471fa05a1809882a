"""Whole games in the simulator: in compiled code for the built-in agents, in a Python loop for any other."""

from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple

import numpy as np

from ..agents.agent import CompiledAgent
from ..agents.registry import make_agent, think
from ..bridge.ale import STICKY
from ..game.direction import NONE
from ..game.game_state import GameState
from ..game.kernel import kernel
from ..game.record import Array, Box, Float, Int8, Int64, Record
from ..game.state import Game, Phase
from ..game.world import World
from ..perception.tracker import MAX_DELAY, note_stick, predict
from ..simulator.dice import chance
from ..simulator.rules import new_game, step, world_named
from .loop import MAX_FRAMES


class Conditions(NamedTuple):
    game: str = "atari"
    max_frames: int = MAX_FRAMES
    delay: int = 0
    sticky: float = STICKY


class Result(NamedTuple):
    score: int
    frames: int
    levels: int  # cleared
    over: bool  # or else it met the frame limit


def simulate(agent: str, params: Mapping[str, object], seed: int, conditions: Conditions = Conditions()) -> Result:  # noqa: B008
    """One game from its start."""
    return play_out(agent, params, new_game(world_named(conditions.game), seed), conditions)


def play_out(agent: str, params: Mapping[str, object], state: GameState, conditions: Conditions) -> Result:
    """Play on from any state, which is left as the game ends."""
    player, worlds = make_agent(agent, params), state.worlds
    consoles, shown = Console.box(), Game.box()
    console = consoles[0]
    console.game, console.delay, console.sticky = state.game, conditions.delay, conditions.sticky
    console.stick = console.sent[:] = NONE
    for index in range(conditions.delay + 1):
        console.past[index] = state.game
    if isinstance(player, CompiledAgent):
        _run(player.minds, consoles, shown, worlds, conditions.max_frames)
    else:
        while _observe(consoles, shown, worlds, conditions.max_frames):
            _apply(consoles, worlds, int(player.decide(GameState(shown, worlds))))
    state.games[0] = console.game
    return Result(state.score, int(console.frames), state.levels_cleared, state.phase == Phase.OVER)


class Console(Record):
    """A game behind a late picture and a sticky joystick."""

    game: Game
    frames: Int64
    delay: Int64
    sticky: Float
    stick: Int8  # where it really is
    sent: Annotated[Array, np.int8, MAX_DELAY + 1]
    past: Annotated[Array, Game, MAX_DELAY + 1]  # a ring of the last `delay` + 1 states


@kernel
def _run(minds: Box[Any], consoles: Box[Console], shown: Box[Game], worlds: Box[World], max_frames: int) -> None:
    while _observe(consoles, shown, worlds, max_frames):
        _apply(consoles, worlds, think(minds, shown, worlds))


@kernel
def _observe(consoles: Box[Console], shown: Box[Game], worlds: Box[World], max_frames: int) -> bool:
    """Show what a tracker would make of the oldest state, without the dice. Returns whether the game goes on."""
    console = consoles[0]
    shown[0] = console.past[console.frames % (console.delay + 1)]
    predict(shown, shown, worlds, console.sent, console.delay)
    return console.frames < max_frames and console.game.phase != Phase.OVER


@kernel
def _apply(consoles: Box[Console], worlds: Box[World], stick: int) -> None:
    console = consoles[0]
    note_stick(console.sent, stick, 1)
    if not chance(console.game, console.sticky):
        console.stick = stick
    step(console.game, worlds[0], console.stick)
    console.past[console.frames % (console.delay + 1)] = console.game
    console.frames += 1
