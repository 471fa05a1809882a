"""All that the search asks of an evaluation. The 2600's is learnt, and any other platform's is a set of prices."""

from typing import Any

from ...game.state import Game
from ...game.world import World
from ...support.kernel import by_record, inlined
from ...support.record import Records
from ..influence.state import InfluenceState
from . import prices
from .learnt import value
from .line import Line
from .plan import Effort

Evaluation = value.Learnt | prices.Prices
KINDS = {value.Learnt: value, prices.Prices: prices}


def is_learnt(worlds: Records[Any]) -> bool:
    """Whether the network has learnt this world."""
    return worlds.dtype == World.dtype


@inlined
def _learnt(agent: Any, world: World) -> Evaluation:
    return agent.learnt


@inlined
def _prices(agent: Any, world: World) -> Evaluation:
    return agent.prices


@by_record("world", {World: _learnt}, default=_prices)
def evaluation_in(agent: Any, world: World) -> Evaluation: ...


@by_record("evaluation", {kind: each.effort for kind, each in KINDS.items()})
def effort(evaluation: Evaluation) -> Effort: ...


@by_record("evaluation", {kind: each.life_worth for kind, each in KINDS.items()})
def life_worth(evaluation: Evaluation, game: Game) -> float:
    """Scales the costs of danger."""
    ...


@by_record("evaluation", {kind: each.observe for kind, each in KINDS.items()})
def observe(evaluation: Evaluation, game: Game, held: int) -> None:
    """Take note of each decision's state, `held` frames after the last."""


@by_record("evaluation", {kind: each.prepare for kind, each in KINDS.items()})
def prepare(evaluation: Evaluation, root: Line, world: World, influence: InfluenceState) -> None:
    """Work out what all the lines of a search share."""


@by_record("evaluation", {kind: each.earnings for kind, each in KINDS.items()})
def earnings(evaluation: Evaluation, parent: Line, line: Line, world: World) -> float:
    """The worth of the move from `parent` to `line`.

    It puts that move's dots, ghosts, fruit and time in `line.by_cause`, and sets the line's discount, pills and bucket.
    """
    ...


@by_record("evaluation", {kind: each.promise for kind, each in KINDS.items()})
def promise(evaluation: Evaluation, line: Line, world: World, spare_moves: int) -> float:
    """Any worth of a line's position that its earnings have left out."""
    ...
