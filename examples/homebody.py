"""A layer of your own on the influence map. From this folder: wakka play --agent homebody:Homebody --watch

Tune its weight with: wakka tune --agent homebody:Homebody --only homesickness --max-frames 10000
"""

import numpy as np

from wakka.agents import GameState, Parameter
from wakka.agents.lookahead import Lookahead


class Homebody(Lookahead):
    """An agent that prefers the bottom left corner, so it clears that first and waits for the ghosts there."""

    parameters = (
        *Lookahead.parameters,
        Parameter("homesickness", default=0.1, low=0, high=0.5, meaning="Cost of each frame of travel from home"),
    )

    def __init__(self, homesickness: float, **others: float) -> None:
        super().__init__(**others)
        self.homesickness = homesickness

    def layer(self, state: GameState) -> np.ndarray:
        home = state.graph.cell(0, 255)
        return -self.homesickness * state.graph.distances[home]
