"""A team of ghosts that a user has written in Python, and the file that gives its parameters."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import tomli_w

from ..agents.parameters import Parameter, Params, complete, declared_by
from ..game.direction import Direction
from ..game.errors import InputError
from ..game.game_state import GameState
from ..simulator.arcade.team import Team
from ..support.files import write_text
from ..support.plug_ins import check_constructor, check_method, load_plug_in, watch_plug_in
from ..support.record import Records

CLASS = "class"  # the setting of a team file that names one


class PythonTeam(NamedTuple):
    name: str  # module:Class
    ghosts_class: type[Any]
    parameters: Sequence[Parameter]  # with a file's values as their defaults

    @classmethod
    def named(cls, name: str, given: Mapping[str, Any]) -> Self:
        found = load_plug_in(name, "team")
        if not isinstance(found, type) or not callable(getattr(found, "choose", None)):
            raise InputError(f"{name!r} is not a team. It must be a class with a method choose(state, ghost, ways).")
        watch_plug_in(found, f"team {name}")
        declared = declared_by(found, f"team {name}")
        values = complete(declared, given)
        return cls(name, found, [replace(each, default=values[each.name]) for each in declared])

    @classmethod
    def in_file(cls, path: str, settings: Mapping[str, Any]) -> Self:
        name, given = settings[CLASS], settings.get("params", {})
        if settings.keys() - {CLASS, "params"} or not isinstance(name, str) or not isinstance(given, dict):
            raise InputError(f'{path} names a class, so it may hold only class = "module:Class" and a table [params].')
        try:
            return cls.named(name, given)
        except InputError as error:
            raise InputError(f"In {path}: {error}") from None

    def write(self, path: Path, params: Params, comment: str) -> None:
        header = "".join(f"# {line}\n" for line in comment.splitlines())
        write_text(path, header + tomli_w.dumps({"format": 1, CLASS: self.name, "params": params}))


class PythonGhosts:
    """One game's instance of a user's class."""

    def __init__(self, team: PythonTeam, params: Mapping[str, Any]) -> None:
        self._title = f"team {team.name}"
        values = complete(team.parameters, params)
        check_constructor(team.ghosts_class, self._title, keywords=list(values))
        self._ghosts = team.ghosts_class(**values)
        check_method(self._ghosts, self._title, "choose", "state", "ghost", "ways")

    def answer(self, teams: Records[Team], index: int, worlds: Records[Any]) -> None:
        """Answers the question of the team at `index`."""
        question = teams[index].question
        state = GameState(teams["question"]["game"][[index]], worlds)  # pyright: ignore  # indexing by a list copies
        state.game.dice = 0
        ghost = state.ghosts[question.ghost]
        ways = [Direction(way) for way in range(4) if (question.ways >> way) & 1]
        way = self._ghosts.choose(state, ghost, ways.copy())
        if not isinstance(way, Direction) or way not in ways:
            chosen = way.name if isinstance(way, Direction) else repr(way)
            raise InputError(
                f"The {self._title} chose {chosen} for {ghost.name} at ({ghost.x}, {ghost.y}). "
                f"It must return a Direction in ways: {' or '.join(each.name for each in ways)}."
            )
        question.answers[question.ghost] = 1 << way
        question.ways = 0
