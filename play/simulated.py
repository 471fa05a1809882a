"""Whole games in the simulator: in the compiled loop where it can play them, and otherwise in the Python one."""

from dataclasses import replace

from ..agents.parameters import Params
from ..agents.registry import is_built_in, make_agent
from ..game.platforms import world_named
from ..simulator.rules import new_game
from .compiled import CompiledMatch
from .loop import play_game
from .outcome import Outcome
from .setup import SIMULATOR, Setup
from .sharp import sharp_game

Conditions = Setup  # its name in 0.1, where programs gave one to `Search`


def simulate(agent: str, params: Params, seed: int, setup: Setup = Setup()) -> Outcome:  # noqa: B008
    """One game from its start."""
    if setup.sharp:
        return sharp_game(replace(setup, agent=agent, params=params), seed)
    player, plain = make_agent(agent, params), setup.compensate and setup.frame_skip == 1 and not setup.max_score
    if not (is_built_in(player) and plain and setup.max_frames):
        return play_game(replace(setup, agent=agent, params=params, emulator=SIMULATOR), seed)
    match = CompiledMatch(player, new_game(world_named(setup.game, setup.maze), seed), setup)
    match.play(setup.max_frames)
    return match.outcome(seed)
