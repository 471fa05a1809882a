"""Her style of play on each platform: the prices that she puts on the heads, and the search that suits them."""

from typing import Annotated, Any

import numpy as np

from ...game.state import Game
from ...game.world import World
from ...support.kernel import by_record, inlined
from ...support.record import Array, Bool, Float, Int64, Record
from ..parameters import tunable
from .learnt.arcade import can_hunt
from .learnt.heads import DEATHS, DOTS, FRAMES, FRUIT, GHOSTS, HEADS
from .plan import MAX_DEPTH

NO_LIMIT = 10**18  # frames
USUAL_GAME = 108_000  # frames: the length for which the 2600's costs of danger are set
DEAREST_LIFE = 2.0  # in a far longer game. Any dearer, and she would give up points and be no safer
SKIPPING_WIDTH = 1.34  # of the beam under frame skip, where a decision has more time and a plan is sooner upset
LEAST_MOVE_DISCOUNT = 0.5
HOPELESS_ERROR = 0.05  # a prediction error at which no better ambush is worth waiting for
APPROACH_SHARE = 0.15  # of the dot bonus: a move toward a dot must earn less than one that eats it
NO_PILLS_SHARE = 0.1  # of a death's price. With no refuge the network expects death anywhere, and she would only hide
ATARI_DEATH_PRICE = 600  # low, since the search gets her out of most traps that the network knows from its training


class Style(Record):
    """That of the present decision."""

    prices: Annotated[Array, np.float64, HEADS]  # in points
    dot_bonus: Float
    approach_bonus: Float  # for each unit of time by which she nears a dot
    pill_cost: Float  # for eating one
    chance_discount: Float  # on what follows a random choice
    move_discount: Float  # on what follows any move
    life_worth: Float  # scales the costs of danger that the risk check finds
    ambushes: Bool  # they are worth seeking
    width: Int64  # of the beam, at strength 1
    depth: Int64
    plan_life: Int64  # the most moves between full searches


class AtariStyle(Record):
    rate: Float = tunable(2, 0, 6, "Price of a frame")
    dot_haste: Float = tunable(12, -30, 60, "Added to a dot's worth, to make her hurry more than the network would")
    chance_discount: Float = tunable(
        0.92, 0.8, 1, "Share of a move's worth left after each random choice before it", name="faith"
    )
    spare_life: Float = tunable(0.42, 0.1, 1, "Share of the costs of danger left by each life in reserve")
    width: Int64 = tunable(42, 10, 128, "Lines that the beam keeps at strength 1", whole=True)
    further: Int64 = tunable(0, 0, 52, "Moves added to the depth", whole=True)
    plan_life: Int64 = tunable(3, 1, 12, "Moves between full searches, while all goes as foreseen", whole=True)
    hedges: Int64 = tunable(6, 0, 12, "Guesses at blue ghosts' hidden plans that are searched too", whole=True)

    frames_left: Int64  # until the game is cut off


class ArcadeStyle(Record):
    """Levels on which she can hunt blue ghosts repay a larger search than those that she has only to survive."""

    frame_price: Float = tunable(0.5, 0, 6, "Price of a frame")
    death_price: Float = tunable(9000, 0, 200000, "Price of a death that the network expects")
    hunting_death_price: Float = tunable(3000, 0, 200000, "The same, where she can hunt")
    dot_bonus: Float = tunable(10, 0, 200, "Added to a dot's worth, to make her hurry more than the network would")
    pill_cost: Float = tunable(800, 0, 3000, "Taken from a pill's worth, as she can wait for a better ambush")
    fruit_price: Float = tunable(1, 0, 10, "Price of a point of fruit")
    dice_discount: Float = tunable(0.92, 0.5, 1, "Share of a move's worth left after each random choice before it")
    move_discount: Float = tunable(0.99, 0.5, 1, "Share of a move's worth left after each move before it")
    error_discount: Float = tunable(1, 0, 10, "Taken from that share, times her prediction error")
    hunting_width: Int64 = tunable(24, 4, 128, "Lines that the beam keeps at strength 1, if she can hunt", whole=True)
    survival_width: Int64 = tunable(10, 4, 128, "The same, if she can't", whole=True)
    survival_depth: Int64 = tunable(20, 8, MAX_DEPTH, "The most moves that a plan then looks ahead", whole=True)
    search_every: Int64 = tunable(3, 1, 12, "Moves between full searches, while all goes as foreseen", whole=True)


@inlined
def set_prices(style: Style, frame: float, death: float) -> None:
    style.prices[DOTS] = style.prices[GHOSTS] = style.prices[FRUIT] = 1.0
    style.prices[FRAMES] = -frame
    style.prices[DEATHS] = -death


@inlined
def hurry(style: Style, dot_bonus: float) -> None:
    style.dot_bonus = dot_bonus
    style.approach_bonus = APPROACH_SHARE * dot_bonus


@inlined
def _on_atari(agent: Any, game: Game, world: World) -> None:
    own = agent.atari
    style = agent.evaluation.style
    set_prices(style, own.rate, ATARI_DEATH_PRICE)
    style.dot_bonus = own.dot_haste
    style.chance_discount = own.chance_discount
    style.move_discount = 1.0
    style.life_worth = _life_worth(own, game)
    style.ambushes = True
    style.width = int(own.width * (SKIPPING_WIDTH if agent.plan.skipping else 1.0))
    style.depth = min(agent.beam.depth + own.further, MAX_DEPTH)
    style.plan_life = own.plan_life


@inlined
def _life_worth(own: AtariStyle, game: Game) -> float:
    """It falls with each spare life, as lives left at the frame limit score nothing.

    The more frames are left, the likelier she is to need every life, and the more the last one protects.
    """
    games_left = max(own.frames_left / USUAL_GAME, 1.0)
    return min(own.spare_life * games_left, 1.0) ** (game.lives - 1) * min(games_left, DEAREST_LIFE)


@inlined
def _elsewhere(agent: Any, game: Game, world: World) -> None:
    own = agent.arcade
    style = agent.evaluation.style
    caution = agent.risk.caution
    hunting = can_hunt(game, world)
    death_price = own.hunting_death_price if hunting else own.death_price
    set_prices(style, own.frame_price, death_price * (1.0 if world.mazes[game.maze].pill_count else NO_PILLS_SHARE))
    hurry(style, own.dot_bonus * caution.impatience)
    style.pill_cost = own.pill_cost / caution.impatience * max(1 - caution.error / HOPELESS_ERROR, 0.0)
    style.prices[FRUIT] = own.fruit_price
    style.chance_discount = own.dice_discount
    style.move_discount = max(own.move_discount - own.error_discount * caution.error, LEAST_MOVE_DISCOUNT)
    style.life_worth = 1.0
    style.ambushes = hunting
    style.width = own.hunting_width if hunting else own.survival_width
    style.depth = agent.beam.depth if hunting else min(agent.beam.depth, own.survival_depth)
    style.plan_life = own.search_every


@by_record("world", {World: _on_atari}, default=_elsewhere)
def choose_style(agent: Any, game: Game, world: World) -> None:
    """Set the style of an agent's evaluation from its parameters, for this state."""
