"""What the network expects of the rest of a level, with no search."""

from typing import NamedTuple

from ...game.state import Game
from ...game.world import World
from ...support.kernel import kernel
from ...support.record import Records
from .beam import root_at
from .learnt.encodings import set_baseline
from .learnt.heads import DOTS, FRAMES, FRUIT, GHOSTS
from .learnt.network import POOLED_RATE
from .learnt.value import prepare
from .state import LookaheadState
from .style import choose_style


class Outlook(NamedTuple):
    points: float
    frames: float
    frame_price: float  # in points


@kernel
def outlook_of(agents: Records[LookaheadState], games: Records[Game], worlds: Records[World]) -> tuple[float, ...]:
    evaluation = agents[0].evaluation
    choose_style(agents[0], games[0], worlds[0])
    price = -evaluation.style.prices[FRAMES]
    root = root_at(agents[0].beam, games[0], worlds[0])
    prepare(evaluation, root, worlds[0])
    accumulator = root.accumulator
    heads = accumulator.outlook
    if accumulator.pooled:  # one output stands for both, so the frames are taken to be the baseline's
        set_baseline(heads, root.game, worlds[0], evaluation.activations.features, accumulator.runs)
        return accumulator.pooled + POOLED_RATE * heads[FRAMES], heads[FRAMES], price
    return heads[DOTS] + heads[GHOSTS] + heads[FRUIT], heads[FRAMES], price
