"""The style of play: the parameters, and the prices and the size of search that follow from them on each platform."""

from ...game.state import Game
from ...game.world import World
from ...simulator.scenarios import STRAY_RATES
from ...support.kernel import by_record, inlined
from ...support.record import Float, Int32, Int64, Record
from ..parameters import tunable
from .learnt.arcade import can_hunt
from .search import MAX_DEPTH
from .value import Prices

NO_LIMIT = 10**18  # frames
USUAL_GAME = 108_000  # frames: the length for which `death_cost` is set
DEAREST_LIFE = 2.0  # in a far longer game. Any dearer, and she would give up points and be no safer
APPROACH_SHARE = 0.15  # of the dot bonus: a move toward a dot must earn less than one that eats it
NO_PILLS_SHARE = 0.1  # of a risk's price. With no refuge the network expects death anywhere, and she would only hide
HOPELESS_STRAYING = 0.0125  # a rate at which no better ambush is worth waiting for
ATARI_ONLY = frozenset({"hedges", "spare_life"})
ARCADE_ONLY = frozenset({"nerve", "pill_cost"})


class Style(Record):
    strength: Float = tunable(1, 0, 8, "Scales the search's width and its time; 0 plays as the agent influence")
    depth: Int64 = tunable(44, 1, MAX_DEPTH, "Moves of 8 frames that a plan looks ahead; 1 is no search", whole=True)
    plan_life: Int64 = tunable(3, 1, 12, "Moves between full searches, while all goes as foreseen", whole=True)
    network: Float = tunable(1, 0, 1, "Weight of what the network has learnt; 0 leaves its hand-set baseline")
    futures: Int64 = tunable(24, 0, 256, "Scenarios in which her move must leave an escape; 0 is none", whole=True)
    hedges: Int64 = tunable(6, 0, 12, "Scenarios that are searched in full while blue ghosts hide plans", whole=True)
    death_cost: Float = tunable(50000, 0, 500000, "Price of a life, in points")
    spare_life: Float = tunable(0.33, 0.1, 1, "Share of that price left by each spare life, on the 2600")
    wariness: Float = tunable(0.08, 0, 1, "Share of it that she pays for a death that only the network expects")
    exposure: Float = tunable(0.1, 0, 1, "Share of that which she pays again in each move that she is at risk")
    haste: Float = tunable(1, 0, 4, "Scales the price of a frame, which is 2 on the 2600 and 0.5 elsewhere")
    dot_bonus: Float = tunable(12, -30, 200, "Added to a dot's worth, to make her hurry more than the network would")
    faith: Float = tunable(0.92, 0.5, 1, "Share of a move's worth left after each random choice before it")
    nerve: Float = tunable(500, 50, 6000, "Frames without a dot that double its bonus, on the arcade")
    pill_cost: Float = tunable(800, 0, 3000, "Taken from a pill's worth on the arcade, as a better ambush may come")

    frames_left: Int64  # until the game is cut off
    dots_left: Int32
    frames_since_dot: Int32
    # The search that suits this decision:
    width: Float
    horizon: Int64
    escape_depth: Int64  # moves for which she must stay alive in a scenario


@inlined
def choose_prices(style: Style, prices: Prices, game: Game, world: World) -> None:
    """Set the prices, and the size of the search, for this state."""
    prices.life = style.death_cost
    prices.exposure = style.exposure
    prices.faith = style.faith
    _suit_platform(style, prices, game, world)


@inlined
def _on_atari(style: Style, prices: Prices, game: Game, world: World) -> None:
    """Price a life by the frames that are left, since lives left at the frame limit score nothing."""
    games_left = max(style.frames_left / USUAL_GAME, 1.0)
    prices.life *= min(style.spare_life * games_left, 1.0) ** (game.lives - 1) * min(games_left, DEAREST_LIFE)
    prices.risk = style.wariness * prices.life
    prices.frame = 2 * style.haste
    prices.dot_bonus = style.dot_bonus
    prices.trust = 1.0
    prices.ambushes = True
    style.width = 42
    style.horizon = style.depth
    style.escape_depth = 14


@inlined
def _elsewhere(style: Style, prices: Prices, game: Game, world: World) -> None:
    """Search further on levels where she can hunt blue ghosts than on those that she has only to survive."""
    impatience = 1 + (style.frames_since_dot / style.nerve) ** 2  # or ghosts on guard would hold her off for ever
    straying = STRAY_RATES[game.rates.stray]
    prices.frame = 0.5 * style.haste
    prices.risk = style.wariness * prices.life * (1.0 if world.mazes[game.maze].pill_count else NO_PILLS_SHARE)
    prices.dot_bonus = style.dot_bonus * impatience
    prices.approach_bonus = APPROACH_SHARE * prices.dot_bonus
    prices.pill = style.pill_cost / impatience * max(1 - straying / HOPELESS_STRAYING, 0.0)
    prices.trust = 0.99 - game.ghost_count * straying
    prices.ambushes = can_hunt(game, world)
    style.width = 24 if prices.ambushes else 10
    style.horizon = style.depth if prices.ambushes else (style.depth + 1) // 2
    style.escape_depth = 5  # further off, the network judges danger as well as a few scenarios do


@by_record("world", {World: _on_atari}, default=_elsewhere)
def _suit_platform(style: Style, prices: Prices, game: Game, world: World) -> None: ...
