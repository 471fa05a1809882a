"""All that the search asks of an evaluation. The 2600's is learnt, and the arcade's is a set of prices."""

from typing import Any

from ...game.arcade import ArcadeWorld
from ...game.state import Game
from ...game.world import World
from ...support.kernel import by_record, inlined
from ..influence.mind import InfluenceMind
from . import prices
from .learnt import appraisal
from .line import Line
from .plan import Effort

Evaluation = appraisal.Learnt | prices.Prices
KINDS = {appraisal.Learnt: appraisal, prices.Prices: prices}


@inlined
def _learnt(mind: Any, world: World) -> Evaluation:
    return mind.learnt


@inlined
def _prices(mind: Any, world: World) -> Evaluation:
    return mind.prices


@by_record("world", {World: _learnt, ArcadeWorld: _prices})
def evaluation_in(mind: Any, world: World) -> Evaluation: ...


@by_record("evaluation", {kind: each.effort for kind, each in KINDS.items()})
def effort(evaluation: Evaluation) -> Effort: ...


@by_record("evaluation", {kind: each.life_worth for kind, each in KINDS.items()})
def life_worth(evaluation: Evaluation, game: Game) -> float:
    """The share of the costs of danger that counts now."""
    ...


@by_record("evaluation", {kind: each.observe for kind, each in KINDS.items()})
def observe(evaluation: Evaluation, game: Game, held: int) -> None:
    """At each decision, `held` frames after the last."""


@by_record("evaluation", {kind: each.prepare for kind, each in KINDS.items()})
def prepare(evaluation: Evaluation, root: Line, world: World, influence: InfluenceMind) -> None:
    """Before each search."""


@by_record("evaluation", {kind: each.earnings for kind, each in KINDS.items()})
def earnings(evaluation: Evaluation, parent: Line, line: Line, world: World) -> float:
    """The worth of the move from `parent` to `line`. This also brings the line's trust, pills and nuance up to date."""
    ...


@by_record("evaluation", {kind: each.promise for kind, each in KINDS.items()})
def promise(evaluation: Evaluation, line: Line, world: World, spare_moves: int) -> float:
    """Any worth of a line's position that its earnings have left out."""
    ...
