"""`Study`: one run of an experiment, with its options."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import numpy as np

from ...agents.registry import is_built_in, make_agent
from ...evaluation.parallel import Workers
from ...evaluation.seeds import FIRST_TUNING_SEED
from ...game.arcade import Drawing
from ...game.platforms import ATARI, MAX_FRAMES, world_named
from ...play.compiled import CompiledMatch
from ...play.setup import Setup
from ...play.simulated import Conditions
from ...simulator.rules import new_game
from ...tuning.game_log import GameLog

ROM = "rom"  # given as a study's game: the 2600's cartridge, rather than a simulator
FRAMES_A_SECOND = 60

Value = TypeVar("Value")


@dataclass(frozen=True)
class Study:
    name: str  # the experiment's
    out: Path
    seed: int = 0
    quick: bool = False
    game: str = ""  # the experiment's own, unless given
    maze: Drawing | None = None
    games: int = 0  # games or trials of each case; 0 for the experiment's own number
    teams: Sequence[str] = ()  # to add to the tournament
    workers: Workers = field(default_factory=lambda: Workers(1))

    def sized(self, *, full: Value, quick: Value) -> Value:
        return quick if self.quick else full

    def repeats(self, *, full: int, quick: int) -> int:
        """How many games or trials each case gets."""
        return self.games or self.sized(full=full, quick=quick)

    def seeds(self, count: int, after: int = 0) -> range:
        """`after` is how many of the study's seeds to pass over, so as to get new ones."""
        first = FIRST_TUNING_SEED + self.seed + after
        return range(first, first + count)

    def rng(self) -> np.random.Generator:
        """A new generator, which starts alike each time."""
        return np.random.default_rng(self.seed)

    def conditions(self, max_frames: int = MAX_FRAMES) -> Conditions:
        game = ATARI.name if self.game == ROM else self.game
        return Conditions(game, max_frames, maze=self.maze)

    def game_log(self) -> GameLog:
        """Plays games on the study's workers, and keeps each in its folder for a later run."""
        return GameLog(self.out / f"{self.name}-games.jsonl", self.workers)


def start_match(setup: Setup, seed: int) -> CompiledMatch:
    """A simulated game that can be played some frames at a time, for measuring more than its outcome holds."""
    agent = make_agent(setup.agent, setup.params)
    assert is_built_in(agent)
    return CompiledMatch(agent, new_game(world_named(setup.game, setup.maze), seed), setup)
