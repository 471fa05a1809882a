"""Keeps the accounts of a game from its true state, whatever the player itself is shown."""

from dataclasses import dataclass
from typing import Any, Protocol

from ..game.game_state import GameState
from ..game.points import DOT_POINTS, FRUIT_POINTS, FRUITS_A_LEVEL, PILL_POINTS, points_a_pill
from ..game.state import Game, Phase
from ..support.kernel import kernel
from ..support.record import Records


@dataclass
class LevelAccount:
    """Points by source, each beside the most that the level offers."""

    level: int
    most_dots: int
    most_ghosts: int
    most_fruit: int
    dots: int = 0  # pills included
    ghosts: int = 0
    fruit: int = 0
    frames: int = 0
    deaths: int = 0


class Official(Protocol):
    def watch(self) -> None:
        """Take in one more frame."""

    def report(self) -> dict[str, Any]:
        """Its fields of the `Outcome`."""
        ...


class Referee:
    def __init__(self, state: GameState) -> None:
        self.state, self._last = state, state.games.copy()  # the emulator keeps `state` up to date
        self._before = Game.zeros()
        self.accounts: list[LevelAccount] = []
        self._open_account()

    def watch(self) -> None:
        self.accounts[-1].frames += 1
        if _anything_happened(self._before, self._last, self.state.games):
            self._book(self._before[0], self.state.game)

    def report(self) -> dict[str, Any]:
        return {"accounts": self.accounts}

    def _open_account(self) -> None:
        game, maze = self.state.game, self.state.layout
        dots, pills = int(maze.dot_count), int(maze.pill_count)
        self.accounts.append(
            LevelAccount(
                level=self.state.level,
                most_dots=(dots - pills) * DOT_POINTS + pills * PILL_POINTS,
                most_ghosts=pills * points_a_pill(int(game.ghost_count)),
                most_fruit=FRUITS_A_LEVEL * int(FRUIT_POINTS[game.fruit.kind]),
            )
        )

    def _book(self, before: Game, after: Game) -> None:
        account, points = self.accounts[-1], int(after.score - before.score)
        if after.level != before.level:
            self._open_account()
            return
        if after.phase == Phase.DYING and before.phase != Phase.DYING:
            account.deaths += 1
        if before.fruit.present and not after.fruit.present and points >= FRUIT_POINTS[after.fruit.kind]:
            account.fruit += int(FRUIT_POINTS[after.fruit.kind])
            points -= int(FRUIT_POINTS[after.fruit.kind])
        # Ghosts come in hundreds, and a frame's dot and pill to less than one.
        account.dots += points % 100
        account.ghosts += points - points % 100


@kernel
def _anything_happened(before: Records[Game], last: Records[Game], games: Records[Game]) -> bool:
    before[0] = last[0]
    last[0] = games[0]
    return games[0].score != before[0].score or games[0].phase != before[0].phase
