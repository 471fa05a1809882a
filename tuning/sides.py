"""Whose parameters a search varies: the player's, or those of a team of ghosts that is written in Python."""

from dataclasses import replace
from pathlib import Path

from ..agents.parameters import Params, write_params
from ..agents.registry import idle_parameters, parameters_of, retired_from
from ..game.errors import InputError
from ..play.setup import Setup
from ..play.teams import python_team

PLAYER = "player"
GHOSTS = "ghosts"


class PlayerSide:
    sign = 1  # of her score, in this side's
    option = "--params"  # which takes the file that it writes

    def __init__(self, agent: str, game: str) -> None:
        self.name = agent
        self.parameters = parameters_of(agent)
        self.retired = retired_from(agent)
        self.idle = idle_parameters(agent, game)

    def with_params(self, setup: Setup, params: Params) -> Setup:
        return replace(setup, params=setup.params | params)

    def write(self, path: Path, winner: Setup, comment: str) -> None:
        in_use = {name: value for name, value in winner.params.items() if name not in self.idle}
        write_params(path, self.name, in_use, comment)


class GhostSide:
    """The ghosts' score is hers, negated. So for either side the best trial has the highest."""

    sign = -1
    option = "--ghosts"
    retired = idle = frozenset[str]()

    def __init__(self, ghosts: str) -> None:
        if not (team := python_team(ghosts)):
            raise InputError(f"Only ghosts in Python can be tuned, and {ghosts!r} is none. Give --ghosts module:Class.")
        self._team = team
        self.name = team.name
        self.parameters = team.parameters

    def with_params(self, setup: Setup, params: Params) -> Setup:
        return replace(setup, ghost_params=params)

    def write(self, path: Path, winner: Setup, comment: str) -> None:
        defaults = {each.name: each.checked(each.default) for each in self.parameters}
        self._team.write(path, defaults | winner.ghost_params, comment)


Side = PlayerSide | GhostSide
