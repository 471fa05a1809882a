"""Whole games in the simulator: in compiled code for the built-in agents, in a Python loop for any other."""

from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple

import numpy as np

from ..agents.agent import Agent, CompiledAgent, guesses_for
from ..agents.registry import make_agent, think
from ..bridge.ale import STICKY
from ..game.arcade import ArcadeWorld, Drawing
from ..game.direction import NONE, Direction, opposite
from ..game.errors import InputError
from ..game.game_state import GameState
from ..game.kernel import kernel
from ..game.platforms import world_named
from ..game.record import Array, Float, Int8, Int64, Record, Records
from ..game.state import Game, Phase
from ..game.world import World
from ..perception.tracker import MAX_DELAY, note_stick, predict
from ..simulator.arcade.team import Team
from ..simulator.arcade.teamplay import step_against
from ..simulator.dice import chance
from ..simulator.rules import new_game, step
from .loop import MAX_FRAMES
from .teams import CLASSIC, load_team

OSCILLATION = 16  # frames within which turning back a second time counts as an oscillation


class Conditions(NamedTuple):
    game: str = "atari"
    max_frames: int = MAX_FRAMES
    delay: int = 0
    sticky: float = STICKY
    ghosts: str = CLASSIC  # in the arcade: a team's name, or its file's
    maze: Drawing | None = None  # in the arcade: one to play in place of its four


class Result(NamedTuple):
    score: int
    frames: int
    levels: int  # cleared
    over: bool  # or else it met the frame limit


def simulate(agent: str, params: Mapping[str, object], seed: int, conditions: Conditions = Conditions()) -> Result:  # noqa: B008
    """One game from its start."""
    return play_out(agent, params, new_game(world_named(conditions.game, conditions.maze), seed), conditions)


def play_out(agent: str, params: Mapping[str, object], state: GameState, conditions: Conditions) -> Result:
    """Play on from any state, which is left as the game ends."""
    match = Match(make_agent(agent, params), state, conditions)
    match.play(conditions.max_frames)
    return match.result()


class Match:
    """A game that can be played a stretch at a time. `state` is kept up to date."""

    def __init__(self, player: Agent, state: GameState, conditions: Conditions) -> None:
        self.player, self.state, self.conditions = player, state, conditions
        self._consoles, self._shown = Console.zeros(), Game.zeros(guesses_for(player) if conditions.delay else 1)
        self._teams = None if conditions.ghosts == CLASSIC else load_team(conditions.ghosts)
        if self._teams is not None and state.worlds.dtype != ArcadeWorld.dtype:
            raise InputError("The 2600's game has its own ghosts only. Choose the game arcade or thesis.")
        console = self.console = self._consoles[0]
        console.game, console.delay, console.sticky = state.game, conditions.delay, conditions.sticky
        console.stick = console.sent[:] = NONE
        console.last_reversal = -OSCILLATION - 1
        for index in range(conditions.delay + 1):
            console.past[index] = state.game

    def play(self, frames: int) -> bool:
        """Returns whether the game goes on."""
        consoles, shown, worlds = self._consoles, self._shown, self.state.worlds
        until = min(int(self.console.frames) + frames, self.conditions.max_frames)
        if isinstance(self.player, CompiledAgent):
            _run(self.player.minds, consoles, shown, worlds, self._teams, until)
        else:
            while _observe(consoles, shown, worlds, until):
                stick = self.player.decide(GameState(shown, worlds))
                if not isinstance(stick, Direction):
                    raise InputError(f"The agent returned {stick!r}. It must return a Direction.")
                _apply(consoles, worlds, self._teams, int(stick))
        self.state.games[0] = self.console.game
        return until < self.conditions.max_frames and self.state.phase != Phase.OVER

    def result(self) -> Result:
        state = self.state
        return Result(state.score, int(self.console.frames), state.levels_cleared, state.phase == Phase.OVER)


class Console(Record):
    """A game behind a late picture and a sticky joystick."""

    game: Game
    frames: Int64
    delay: Int64
    sticky: Float
    oscillations: Int64
    last_reversal: Int64  # its frame
    stick: Int8  # where it really is
    sent: Annotated[Array, np.int8, MAX_DELAY + 1]
    past: Annotated[Array, Game, MAX_DELAY + 1]  # a ring of the last `delay` + 1 states


@kernel
def _run(
    minds: Records[Any],
    consoles: Records[Console],
    shown: Records[Game],
    worlds: Records[World],
    teams: Records[Team] | None,
    max_frames: int,
) -> None:
    while _observe(consoles, shown, worlds, max_frames):
        _apply(consoles, worlds, teams, think(minds, shown, worlds))


@kernel
def _observe(consoles: Records[Console], shown: Records[Game], worlds: Records[World], max_frames: int) -> bool:
    """Show what a tracker would make of the oldest state, without the dice. Returns whether the game goes on."""
    console = consoles[0]
    predict(shown, console.past[console.frames % (console.delay + 1) :], worlds, console.sent, console.delay)
    return console.frames < max_frames and console.game.phase != Phase.OVER


@kernel
def _apply(consoles: Records[Console], worlds: Records[World], teams: Records[Team] | None, stick: int) -> None:
    console = consoles[0]
    note_stick(console.sent, stick, 1)
    if not chance(console.game, console.sticky):
        console.stick = stick
    heading, playing = console.game.pacman.heading, console.game.phase == Phase.PLAY
    if teams is None:  # settled as it compiles, so that a game without a team never compiles theirs
        step(console.game, worlds[0], console.stick)
    else:
        step_against(console.game, worlds[0], teams[0], console.stick)
    if playing and console.game.pacman.heading == opposite(heading):
        console.oscillations += console.frames - console.last_reversal <= OSCILLATION
        console.last_reversal = console.frames
    console.past[console.frames % (console.delay + 1)] = console.game
    console.frames += 1
