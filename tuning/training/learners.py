"""One learner's part of a round: it starts from the shared weights, and plays games of its own."""

from typing import Any

import numpy as np

from ...agents.lookahead.learnt import arcade, atari
from ...agents.lookahead.learnt.encodings import ENCODINGS, ROWS
from ...agents.lookahead.learnt.features import BIAS, BRANCH_ROWS, FIRST_INPUT, OUTPUTS
from ...agents.lookahead.learnt.weights import Weights, load
from ...support.record import Array, Records
from ...support.vectors import LANES
from .curriculum import sessions
from .schedule import RECIPES, Round
from .self_play import LEAK, Learner, practise

# A position has so many dots that their rows start smaller, and take shorter steps. The arcade's share a few rows.
DOT_ROWS = {
    "atari": np.arange(atari.DOT[0], atari.HER[0]),
    "arcade": np.arange(arcade.DOT[0], arcade.HER[0]) + [[0], [arcade.SET_ROWS]],  # noqa: RUF005
}
DOT_SHARE = {"atari": 0.4, "arcade": 0.1}
SHARED_SHARE = 0.3  # of the step, for the rows that every position uses. Long steps kill their units
FAITH = 0.93  # training has its own values for the agent's parameters, so that tuning those leaves it repeatable


def random_weights(game: str, seed: int) -> Weights:
    spread = np.full((ROWS[game], 1), 0.02)
    spread[DOT_ROWS[game]] *= DOT_SHARE[game]
    spread[:FIRST_INPUT] = 0.15
    spread[:FIRST_INPUT].reshape(-1, BRANCH_ROWS)[:, OUTPUTS:] = 0.002  # she starts by the baseline alone
    rows = (spread * np.random.default_rng(seed).standard_normal((len(spread), LANES))).astype(np.float32)
    rows[BIAS:FIRST_INPUT:BRANCH_ROWS] = 0.1
    return Weights(game, rows)


def new_learner(weights: Weights, this_round: Round) -> Records[Learner]:
    recipe = RECIPES[this_round.game]
    learners = Learner.zeros()
    learner: Any = learners[0]
    load(learner.evaluation.network, weights)
    prices = learner.evaluation.prices
    prices.frame = this_round.rate
    prices.life = prices.risk = this_round.death_price
    prices.exposure = LEAK  # so that a line pays for the risk that the estimate forgets
    prices.faith = FAITH
    prices.trust = recipe.trust
    prices.ambushes = True
    learner.descent.step_share[:] = 1
    learner.descent.step_share[:FIRST_INPUT] = SHARED_SHARE
    learner.descent.step_share[DOT_ROWS[this_round.game]] = DOT_SHARE[this_round.game]
    learner.width = this_round.width
    learner.depth = this_round.depth
    learner.step = this_round.step
    learner.plan_life = recipe.plan_life
    learner.first_late_level = recipe.first_late_level
    learner.dot_bonus = recipe.dot_bonus
    learner.trace = recipe.trace
    learner.importance = recipe.importance
    return learners


def play_round(weights: Weights, this_round: Round, seed: list[int]) -> tuple[Array, Array]:
    """Return the weights learnt; and for the early and the late levels, each head's total and the levels cleared."""
    learners = new_learner(weights, this_round)
    for session in sessions(this_round.game, this_round.batches, np.random.default_rng(seed)):
        learners[0].totals[:] = 0  # pyright: ignore[reportIndexIssue]  # only the last is in the game's own mazes
        practise(learners, *session)
    learner: Any = learners[0]
    learnt = learner.evaluation.network.weights[ENCODINGS.index(this_round.game), : len(weights.rows)]
    return learnt.copy(), np.column_stack([learner.totals["gained"], learner.totals["cleared"]])
