"""The look-ahead's parameters and working memory. Values are points; times are frames."""

from typing import Annotated

from ...game.state import Game
from ...support.record import Bool, Float, Record, Records
from ..influence.state import InfluenceState
from .beam import Beam
from .learnt.value import Evaluation
from .plan import Plan
from .risk import RiskCheck
from .style import ArcadeStyle, AtariStyle

GUESSES = 13  # at the present, from the tracker. It is prime to the rollouts' turns at being late


class LookaheadState(Record):
    evaluation: Evaluation  # first, so that its weights start on a cache line
    beam: Beam
    atari: AtariStyle
    arcade: ArcadeStyle  # and any other platform's
    risk: RiskCheck
    plan: Plan
    influence: Annotated[Records[InfluenceState], InfluenceState, 1]
    fell_back: Bool  # on `influence` and its map, for the last decision

    # In real time:
    hurry: Float  # the share of the search that a slow machine has no time for
    will_ponder: Bool  # full searches are put off until the key has gone
    pondering: Bool
    next_frame: Annotated[Records[Game], Game, GUESSES]
