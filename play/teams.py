"""Teams of ghosts by name, from a TOML file, or from a class in Python."""

import difflib
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ..agents.parameters import Parameter, complete, declared_by
from ..game.direction import Direction
from ..game.errors import InputError
from ..game.game_state import GameState
from ..game.maze import NO_CELL
from ..game.state import GHOST_NAMES
from ..simulator.arcade.team import Acceptance, Proposal, Team
from ..support.files import read_text, read_toml
from ..support.plug_ins import check_constructor, check_method, load_plug_in, watch_plug_in
from ..support.record import Records

CLASS = "class"  # the setting by which a team file names a class in Python
MAX_BYTES = 16_000
CLASSIC = "classic"

RULES = {
    setting: {rule.name.lower().replace("_", "-"): rule for rule in kind if rule is not Proposal.PYTHON}
    for setting, kind in (("proposal", Proposal), ("acceptance", Acceptance))
}
OF_GHOST = (
    Parameter("temperature", 1000, 0.001, 1e9),
    Parameter("cooling", 0.98, 0.001, 1),
    Parameter("epsilon", 0.4, 0, 1),
    Parameter("separation", 1, 0, 8, whole=True),
    Parameter("speed_error", 0, 0, 0.5),
    Parameter("whim", 0, 0, 1),
    Parameter("aim_error", 0, 0, 16, whole=True),
    Parameter("clockwise", 0, 0, 1, whole=True),
    Parameter("late", 0, 0, 1, whole=True),
)
OF_COLONY = (
    Parameter("ants", 10, 1, 1000, whole=True),
    Parameter("greed", 0.5, 0, 1),
    Parameter("evaporation", 0.2, 0, 1),
)
OF_GAME = (
    Parameter("waves", 0, 0, 1, whole=True),
    Parameter("reversals", 0, 0, 60),
    Parameter("her_speed", 1, 0.5, 2),
    Parameter("blue_time", 1, 0, 2),
    Parameter("cornering", 1, 0, 1, whole=True),
)
VSA_TEMPERATURE = 10

# The thesis gives red's and cyan's constants. Pink takes red's, and orange takes cyan's.
_WARM = {"cooling": 0.985, "epsilon": 0.3}
_BLOCKER = {"acceptance": "blocking"}
BOARD = {"proposal": "classic", "waves": 1}
TEAMS: dict[str, dict[str, Any]] = {
    CLASSIC: {"proposal": "classic"},
    "hill-climb": {"acceptance": "hill-climb"},
    "vsa": {"acceptance": "vsa"},
    "reverse-vsa": {"acceptance": "reverse-vsa"},
    "msa": {},
    "flanking": {"cyan": _WARM, "orange": _WARM},
    "blocking": _BLOCKER | {"cyan": _WARM, "orange": _WARM},
    "pincer": {"cyan": _WARM, "pink": _BLOCKER, "orange": _WARM | _BLOCKER},
    "ant-colony": {"proposal": "ants"},
    "drifting": BOARD | {"speed_error": 0.03, "whim": 0.02},
    "erratic": BOARD | {"speed_error": 0.05, "whim": 0.1},
    # `wakka train` meets none of these faults, so that they can test what it has learnt.
    "foreign": BOARD | {"clockwise": 1, "late": 1, "blue_time": 0.8},
}


class PythonTeam(NamedTuple):
    """A team that a user has written in Python."""

    name: str  # module:Class
    ghosts_class: type[Any]
    parameters: Sequence[Parameter]  # with a file's values as their defaults


class PythonGhosts:
    """One game's instance of a user's class."""

    def __init__(self, team: PythonTeam, params: Mapping[str, Any]) -> None:
        self._title = f"team {team.name}"
        values = complete(team.parameters, params)
        check_constructor(team.ghosts_class, self._title, keywords=list(values))
        self._ghosts = team.ghosts_class(**values)
        check_method(self._ghosts, self._title, "choose", "state", "ghost", "ways")

    def answer(self, teams: Records[Team], index: int, worlds: Records[Any]) -> None:
        """Ask the user's class which way a ghost goes, and give that answer to the team at `index`."""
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


def class_named_by(name: str) -> str | None:
    """Return the `module:Class` that `--ghosts` names, by itself or through a file, without loading it."""
    found = _settings_of(name).get(CLASS)
    return None if found is None else str(found)


def python_team(name: str) -> PythonTeam | None:
    """Load the user's class that `--ghosts` names, by itself or through a file, if it names one."""
    settings = _settings_of(name)
    if CLASS not in settings:
        return None
    path, given = settings[CLASS], settings.get("params", {})
    if settings.keys() - {CLASS, "params"} or not isinstance(path, str) or not isinstance(given, dict):
        raise InputError(f'{name} names a class, so it may hold only class = "module:Class" and a table [params].')
    try:
        found = load_plug_in(path, "team")
        if not isinstance(found, type) or not callable(getattr(found, "choose", None)):
            raise InputError(f"{path!r} is not a team. It must be a class with a method choose(state, ghost, ways).")
        watch_plug_in(found, f"team {path}")
        declared = declared_by(found, f"team {path}")
        values = complete(declared, given)
    except InputError as error:
        raise (error if path == name else InputError(f"In {name}: {error}")) from None
    return PythonTeam(path, found, [replace(each, default=values[each.name]) for each in declared])


def load_team(name: str) -> Records[Team]:
    """Return a built-in team, or the one in the file or the class of that name."""
    if python_team(name):
        teams: Any = make_team({"separation": 0})
        teams["members"]["proposal"] = Proposal.PYTHON
        return teams
    settings = _settings_of(name)
    if name not in TEAMS and not _is_file(name):
        raise InputError(
            f"There is no team called {name!r}. Choose from {', '.join(TEAMS)}, or give a .toml file or module:Class."
        )
    if name not in TEAMS and not settings:
        raise InputError(f'{name} sets nothing. Describe the team with lines like: acceptance = "msa"')
    for key, value in settings.items():
        nested = key in GHOST_NAMES and isinstance(value, dict)
        for setting, given in value.items() if nested else [(key, value)]:
            try:
                _checked(setting, given, OF_GHOST if nested else (*OF_GHOST, *OF_COLONY, *OF_GAME))
            except InputError as error:
                line = _line_of(read_text(Path(name), "team file", MAX_BYTES), key, setting)
                raise InputError(f"In {name}, line {line}: {error}") from None
    return make_team(settings)


def make_team(settings: Mapping[str, Any]) -> Records[Team]:
    """Build a team. Settings at the top level are every ghost's, unless the table of its colour has its own."""
    teams = Team.zeros()
    colony = teams[0].colony
    colony.planned_at[:] = NO_CELL
    for record, parameters in ((teams[0], OF_GAME), (colony, OF_COLONY)):
        for parameter in parameters:
            setattr(record, parameter.name, parameter.checked(settings.get(parameter.name, parameter.default)))
    for member, colour in zip(teams[0].members, GHOST_NAMES, strict=True):
        given = {**settings, **settings.get(colour, {})}
        defaults = {each.name: each.default for each in OF_GHOST} | {"proposal": "both", "acceptance": "msa"}
        if given.get("proposal") in ("classic", "ants"):
            defaults |= {"acceptance": "always", "separation": 0}
        if given.get("acceptance") in ("vsa", "reverse-vsa"):
            defaults["temperature"] = VSA_TEMPERATURE
        for name, default in defaults.items():
            setattr(member, name, _checked(name, given.get(name, default), OF_GHOST))
    return teams


def _is_file(name: str) -> bool:
    return name.lower().endswith(".toml") or os.path.isfile(name)


def _settings_of(name: str) -> dict[str, Any]:
    """Return what `--ghosts` names, as the settings of a team file. An unknown name has none."""
    if name in TEAMS:
        return TEAMS[name]
    if _is_file(name):
        return read_toml(Path(name), "team file", MAX_BYTES, 'acceptance = "msa"')
    return {CLASS: name} if ":" in name else {}


def _checked(name: str, value: object, parameters: Iterable[Parameter]) -> float:
    numbers = {parameter.name: parameter for parameter in parameters}
    if name in numbers:
        return numbers[name].checked(value)
    if name in GHOST_NAMES:
        raise InputError(f"{name} must head a table of its own. Write [{name}], and its settings below.")
    if name not in RULES:
        known = [*RULES, *numbers]
        close = difflib.get_close_matches(name.lower(), [*known, *GHOST_NAMES], 1)
        remedy = f"Did you mean {close[0]}?" if close else f"Use {', '.join(known)}, or {', '.join(GHOST_NAMES)}."
        raise InputError(f"there is no setting or ghost called {name!r} here. {remedy}")
    if not isinstance(value, str) or value not in RULES[name]:
        raise InputError(f"there is no {name} called {value!r}. Choose from {', '.join(RULES[name])}.")
    return RULES[name][value]


def _line_of(text: str, table: str, key: str) -> int:
    """Return the line that sets `key`, at or after the first mention of `table`. tomllib keeps no positions."""
    lines = [line.partition("#")[0] for line in text.split("\n")]
    found = 0
    for word in (table, key):
        pattern = re.compile(rf"(?<![\w-]){re.escape(word)}[\"']?\s*[=.\]]")
        found = next((index for index in range(found, len(lines)) if pattern.search(lines[index])), found)
    return found + 1
