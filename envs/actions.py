"""An environment's actions: ALE's nine for this game, or all 18, in which the button does nothing."""

from typing import Any

import numpy as np
from ale_py import Action
from numpy.typing import NDArray

from ..bridge.ale import ACTIONS, stick_of
from ..game.direction import Direction
from ..game.errors import InputError
from ..perception.arrays import ACTION_DIRECTIONS

FULL_COUNT = 18
KEYS = {"NOOP": "e", "UP": "w", "DOWN": "s", "LEFT": "a", "RIGHT": "d", "FIRE": " "}  # as ale-py has them


class Actions:
    def __init__(self, full: bool) -> None:
        values = range(FULL_COUNT) if full else [ACTIONS[stick].value for stick in ACTION_DIRECTIONS]
        self.meanings = [Action(value).name for value in values]
        self._sticks = np.array([stick_of(value) for value in values], np.int64)

    def __len__(self) -> int:
        return len(self._sticks)

    def by_keys(self) -> dict[tuple[str, ...], int]:
        """Returns each action's index, by the keys that make it."""
        chords = (tuple(key for word, key in KEYS.items() if word in meaning) for meaning in self.meanings)
        return {chord: index for index, chord in enumerate(chords)}

    def index_of(self, action: Any) -> Any:
        """A `Direction` and an `ale_py.Action` are numbers too, but would be misread as indices."""
        if isinstance(action, Action):
            action = stick_of(action.value)
        return self.meanings.index(ACTIONS[action].name) if isinstance(action, Direction) else action

    def sticks(self, given: Any, count: int) -> NDArray[np.int64]:
        """Where `count` actions put the joystick."""
        indices = [self.index_of(each) for each in given] if isinstance(given, list | tuple) else self.index_of(given)
        actions = np.asarray(indices).ravel()
        are_integers = np.issubdtype(actions.dtype, np.integer)
        if len(actions) != count or not are_integers or actions.min() < 0 or actions.max() >= len(self):
            raise InputError(f"step takes {count} whole number(s) from 0 to {len(self) - 1}, not {given!r}.")
        return self._sticks[actions]
