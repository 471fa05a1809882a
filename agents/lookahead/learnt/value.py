"""Values a line by one objective: each head's count on the way and its estimate of the rest, at that head's price."""

from ....game.state import Game
from ....game.world import World
from ....support.kernel import inlined
from ....support.record import Record
from ..line import Line
from ..moves import LIKELY_DICE
from ..style import Style
from .encodings import make_typical
from .heads import FRAMES, HEADS, count_gains
from .network import Accumulator, Activations, Network, estimate, refresh, update


class Evaluation(Record):
    network: Network
    activations: Activations
    style: Style


@inlined
def prepare(evaluation: Evaluation, root: Line, world: World) -> None:
    refresh(evaluation.network, root.accumulator, root.game, world)
    estimate(evaluation.network, root.accumulator, evaluation.activations, root.game, world)


@inlined
def earnings(evaluation: Evaluation, parent: Line, line: Line, world: World) -> float:
    """A move is worth what it adds to the estimate, which already allows for all that usually follows.

    That worth goes in `line.by_cause` too. It is discounted by the chance that the game has left the line by then,
    so a line's value is a λ-return, in which each position on the way counts.
    """
    style = evaluation.style
    before = parent.game
    game = line.game
    rolled_dice = game.dice != LIKELY_DICE
    line.discount = parent.discount * (style.chance_discount if rolled_dice else 1)
    ate_pill = game.blue_ticks > before.blue_ticks
    line.pills = parent.pills + ate_pill
    line.position_bucket = _position_bucket(game) if style.ambushes else 0
    make_typical(game, world, before)

    old = parent.accumulator
    new = line.accumulator
    update(evaluation.network, old, new, before, game, world)
    estimate(evaluation.network, new, evaluation.activations, game, world)

    time_saved = haste(style, before.dots_left - game.dots_left, old, new)
    earned = time_saved - style.pill_cost * ate_pill + new.pooled - old.pooled
    count_gains(line.by_cause, before, game)
    for head in range(HEADS):
        worth = style.prices[head] * (line.by_cause[head] + new.outlook[head] - old.outlook[head])
        line.by_cause[head] = line.discount * worth
        earned += worth
    line.by_cause[FRAMES] += line.discount * time_saved
    return line.discount * earned


@inlined
def haste(style: Style, dots: int, old: Accumulator, new: Accumulator) -> float:
    """A bonus for eating dots, or else for nearing one. Unlike the network's count of frames, it has no noise."""
    return style.dot_bonus * dots if dots else style.approach_bonus * (old.food_time - new.food_time)


@inlined
def _position_bucket(game: Game) -> int:
    """An ambush is timed to a pixel or two."""
    return ((game.pacman.x + game.pacman.y) >> 1) & 3
