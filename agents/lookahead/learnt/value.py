"""Values a line by one objective: its points, less a price on its frames, and the network's estimate of the rest."""

from ....game.state import Game
from ....game.world import GHOST_COUNT, World
from ....support.kernel import inlined
from ....support.record import Float, Int64, Record
from ...influence.state import InfluenceState
from ...parameters import tunable
from ..line import TIME, Line, split_points
from ..moves import LIKELY_DICE
from ..plan import Effort
from .network import Activations, Network, estimate, refresh, update

NO_LIMIT = 10**18  # frames
USUAL_GAME = 108_000  # frames: the length for which the costs of danger are set
DEAREST_LIFE = 2.0  # in a far longer game. Any dearer, and she would give up points and be no safer


class Learnt(Record):
    network: Network
    activations: Activations
    rate: Float = tunable(2, 0, 6, "Price of a frame")
    dot_haste: Float = tunable(12, -30, 60, "Added to a dot's worth, to make her hurry more than the network would")
    chance_discount: Float = tunable(
        0.92, 0.8, 1, "Share of a move's worth left after each random choice before it", name="faith"
    )
    spare_life: Float = tunable(0.42, 0.1, 1, "Share of the costs of danger left by each life in reserve")
    width: Int64 = tunable(24, 10, 128, "Lines that the beam keeps at strength 1", whole=True)
    further: Int64 = tunable(24, 0, 52, "Moves added to the depth", whole=True)
    plan_life: Int64 = tunable(6, 1, 12, "Moves between full searches, while all goes as foreseen", whole=True)

    frames_left: Int64  # until the game is cut off


@inlined
def effort(learnt: Learnt) -> Effort:
    return Effort(learnt.width, learnt.further, learnt.plan_life, 1.0, True)


@inlined
def life_worth(learnt: Learnt, game: Game) -> float:
    """Scales the costs of danger. It falls with each spare life, as lives left at the frame limit score nothing.

    The more frames are left, the likelier she is to need every life, and the more the last one protects.
    """
    games_left = max(learnt.frames_left / USUAL_GAME, 1.0)
    return min(learnt.spare_life * games_left, 1.0) ** (game.lives - 1) * min(games_left, DEAREST_LIFE)


@inlined
def observe(learnt: Learnt, game: Game, held: int) -> None:
    learnt.frames_left -= held


@inlined
def prepare(learnt: Learnt, root: Line, world: World, influence: InfluenceState) -> None:
    refresh(learnt.network, root.accumulator, root.game, world.mazes[root.game.maze])
    estimate(learnt.network, root.accumulator, learnt.activations, root.game, world)


@inlined
def earnings(learnt: Learnt, parent: Line, line: Line, world: World) -> float:
    """A move is worth what it adds to the estimate, which already allows for all that usually follows."""
    before = parent.game
    game = line.game
    ate_pill = game.blue_ticks > before.blue_ticks
    rolled_dice = game.dice != LIKELY_DICE
    line.discount = parent.discount * (learnt.chance_discount if rolled_dice else 1)
    line.pills = parent.pills + ate_pill
    line.position_bucket = ((game.pacman.x + game.pacman.y) >> 1) & 3  # an ambush is timed to a pixel or two
    if ate_pill:
        _disperse(game)

    old = parent.accumulator
    new = line.accumulator
    update(learnt.network, old, new, before, game, world.mazes[game.maze])
    estimate(learnt.network, new, learnt.activations, game, world)

    time_spent = learnt.rate * (game.clock - before.clock)
    time_saved = learnt.dot_haste * (before.dots_left - game.dots_left)
    split_points(line, before, line.discount)
    line.by_cause[TIME] = line.discount * (time_saved - time_spent)
    gain = game.score - before.score - time_spent + time_saved
    return line.discount * (gain + new.baseline - old.baseline + new.residual - old.residual)


@inlined
def promise(learnt: Learnt, line: Line, world: World, spare_moves: int) -> float:
    """Nothing, since the earnings include the estimate."""
    return 0.0


@inlined
def _disperse(game: Game) -> None:
    """A pill sends each ghost to a random corner. One roll of the dice would have them flee in a handy bunch."""
    for index in range(GHOST_COUNT):
        game.ghosts[index].atari.corner = index
