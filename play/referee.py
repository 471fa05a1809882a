"""The referee's account of each level of a game: its points by source, its frames and its deaths.

It goes by the true state, whatever the player is shown. A compiled loop calls `book`; any other calls `Referee.watch`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from ..game.game_state import GameState
from ..game.state import Game, Phase
from ..game.world import DOT_POINTS, FRUIT_POINTS, FRUITS_A_LEVEL, PILL_POINTS, PRIZE_UNIT, World, points_a_pill
from ..support.kernel import inlined, kernel
from ..support.record import Bool, Int32, Record, Records

MAX_LEVEL = int(np.iinfo(np.int16).max)  # the highest that a state can hold
FRUIT_SCORING_FRAMES = 2  # the score may rise this long after an eaten fruit has vanished


@dataclass
class LevelAccount:
    """One level's points by source, each beside the most that the level offers."""

    level: int
    most_dots: int
    most_ghosts: int
    most_fruit: int
    dots: int = 0  # pills included
    ghosts: int = 0
    fruit: int = 0
    frames: int = 0
    deaths: int = 0


# The same fields, as kernels keep them. A row's level is 0 until its account is opened.
AccountRow: Any = type("AccountRow", (Record,), {"__annotations__": dict.fromkeys(LevelAccount.__annotations__, Int32)})


class Ledger(Record):
    """A game's accounts, and what `book` remembers from frame to frame."""

    level: Int32  # whose account is open
    last_level: Int32  # this and the next three are as the last frame showed them
    last_score: Int32
    was_dying: Bool
    had_fruit: Bool
    expected_fruit: Int32  # the points that `most_fruit` assumes for a fruit that has yet to appear
    fruits_seen: Int32  # on this level
    fruit_points: Int32  # of the latest fruit, until they are booked
    frames_without_fruit: Int32
    accounts: Annotated[Sequence[LevelAccount], AccountRow, MAX_LEVEL + 1]  # by level


class Referee:
    """The keeper of one game's accounts, from its first state on."""

    def __init__(self, state: GameState) -> None:
        self.ledgers = Ledger.zeros()
        _open_ledger(self.ledgers, state.games, state.worlds)

    @property
    def accounts(self) -> list[LevelAccount]:
        """The account of each level played so far, in order."""
        rows: Any = self.ledgers[0].accounts
        return [LevelAccount(*row) for row in rows[rows["level"] != 0].tolist()]

    def watch(self, state: GameState) -> None:
        _book_frame(self.ledgers, state.games, state.worlds)


@inlined
def book(ledger: Ledger, game: Game, world: World) -> None:
    """Enter the frame just played in the accounts."""
    # A new level must show in two frames running: the board's memory can be caught between two writes.
    if game.level != ledger.level and game.level == ledger.last_level:
        _open_account(ledger, game, world)
    account = ledger.accounts[ledger.level]
    account.frames += 1
    if game.phase == Phase.DYING and not ledger.was_dying:
        account.deaths += 1
    _follow_fruit(ledger, account, game)
    if game.score != ledger.last_score:
        _book_points(ledger, account, game.score - ledger.last_score)
    _remember(ledger, game)


@inlined
def _follow_fruit(ledger: Ledger, account: LevelAccount, game: Game) -> None:
    if not game.fruit.present:
        ledger.frames_without_fruit += 1
        return
    ledger.frames_without_fruit = 0
    ledger.fruit_points = FRUIT_POINTS[game.fruit.kind]
    if not ledger.had_fruit and ledger.fruits_seen < FRUITS_A_LEVEL:
        ledger.fruits_seen += 1
        account.most_fruit += ledger.fruit_points - ledger.expected_fruit  # late in the arcade, each is drawn anew


@inlined
def _book_points(ledger: Ledger, account: LevelAccount, points: int) -> None:
    dots = points % PRIZE_UNIT
    prizes = points - dots
    if ledger.frames_without_fruit == 1:
        ate_fruit = prizes >= ledger.fruit_points
    else:
        ate_fruit = 1 < ledger.frames_without_fruit <= 1 + FRUIT_SCORING_FRAMES and prizes == ledger.fruit_points
    if ate_fruit:
        account.fruit += ledger.fruit_points
        prizes -= ledger.fruit_points
        ledger.fruit_points = 0
    account.dots += dots
    account.ghosts += prizes


@inlined
def _remember(ledger: Ledger, game: Game) -> None:
    ledger.last_level = game.level
    ledger.last_score = game.score
    ledger.was_dying = game.phase == Phase.DYING
    ledger.had_fruit = game.fruit.present


@kernel
def _open_account(ledger: Ledger, game: Game, world: World) -> None:
    ledger.level = game.level
    ledger.expected_fruit = FRUIT_POINTS[game.fruit.kind]
    ledger.fruits_seen = 0
    maze = world.mazes[game.maze]
    account = ledger.accounts[game.level]
    account.level = game.level
    account.most_dots = (maze.dot_count - maze.pill_count) * DOT_POINTS + maze.pill_count * PILL_POINTS
    account.most_ghosts = maze.pill_count * points_a_pill(game.ghost_count)
    account.most_fruit = FRUITS_A_LEVEL * ledger.expected_fruit


@kernel
def _open_ledger(ledgers: Records[Ledger], games: Records[Game], worlds: Records[World]) -> None:
    ledger = ledgers[0]
    _open_account(ledger, games[0], worlds[0])
    _follow_fruit(ledger, ledger.accounts[ledger.level], games[0])
    _remember(ledger, games[0])


@kernel
def _book_frame(ledgers: Records[Ledger], games: Records[Game], worlds: Records[World]) -> None:
    book(ledgers[0], games[0], worlds[0])
