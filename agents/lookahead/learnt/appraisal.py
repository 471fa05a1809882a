"""Values a line by one objective: its points, less a price on its frames, and the network's estimate of the rest."""

from ....game.state import Game
from ....game.world import GHOST_COUNT, World
from ....support.kernel import inlined
from ....support.record import Float, Int64, Record
from ...influence.mind import InfluenceMind
from ...parameters import tunable
from ..line import Line
from ..moves import LIKELY_DICE
from ..plan import Effort
from .network import Activity, Network, carry_over, estimate, summarise


class Learnt(Record):
    network: Network
    activity: Activity
    rate: Float = tunable(2, 0, 6, "Price of a frame")
    dot_haste: Float = tunable(12, -30, 60, "Added to a dot's worth, to make her hurry more than the network would")
    faith: Float = tunable(0.92, 0.8, 1, "Share of a move's worth left after each random choice before it")
    spare_life: Float = tunable(0.42, 0.1, 1, "Share of the costs of danger left by each life in reserve")
    width: Int64 = tunable(38, 10, 128, "Lines that the beam keeps at strength 1", whole=True)
    further: Int64 = tunable(24, 0, 52, "Moves added to the depth", whole=True)
    plan_life: Int64 = tunable(6, 1, 12, "Moves for which a plan is kept while all goes as foreseen", whole=True)


@inlined
def effort(learnt: Learnt) -> Effort:
    return Effort(learnt.width, learnt.further, learnt.plan_life, 1.0)


@inlined
def life_worth(learnt: Learnt, game: Game) -> float:
    """A life that is left at the frame limit has earned nothing, and the best ambushes are close ones."""
    return learnt.spare_life ** (game.lives - 1)


@inlined
def observe(learnt: Learnt, game: Game, held: int) -> None:
    """The network needs no memory."""


@inlined
def prepare(learnt: Learnt, root: Line, world: World, influence: InfluenceMind) -> None:
    summarise(learnt.network, root.summary, root.game, world.mazes[root.game.maze])
    estimate(learnt.network, root.summary, learnt.activity, root.game, world)


@inlined
def earnings(learnt: Learnt, parent: Line, line: Line, world: World) -> float:
    """A move is worth what it adds to the estimate, which already allows for all that usually follows."""
    before, game, old, new = parent.game, line.game, parent.summary, line.summary
    pill = game.blue_ticks > before.blue_ticks
    line.trust, line.pills = parent.trust * (learnt.faith if game.dice != LIKELY_DICE else 1), parent.pills + pill
    line.nuance = game.pacman.x + game.pacman.y >> 1 & 3  # an ambush is timed to a pixel or two
    if pill:
        _disperse(game)
    carry_over(learnt.network, old, new, before, game, world.mazes[game.maze])
    estimate(learnt.network, new, learnt.activity, game, world)
    gain = game.score - before.score - learnt.rate * (game.clock - before.clock)
    gain += learnt.dot_haste * (before.dots_left - game.dots_left)
    return line.trust * (gain + new.thumb - old.thumb + new.correction - old.correction)


@inlined
def promise(learnt: Learnt, line: Line, world: World, spare_moves: int) -> float:
    return 0.0


@inlined
def _disperse(game: Game) -> None:
    """A pill sends each ghost to a random corner. One roll of the dice would have them flee in a handy bunch."""
    for index in range(GHOST_COUNT):
        game.ghosts[index].atari.corner = index
