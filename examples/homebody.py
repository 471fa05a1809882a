"""A layer of your own on her influence map. From this folder: wakka play --agent homebody:Homebody --watch

Tune its weight with: wakka tune --agent homebody:Homebody --only homesickness --max-frames 10000
"""

import numpy as np

from wakka.agents import GameState, Parameter
from wakka.agents.lookahead import Lookahead


class Homebody(Lookahead):
    """Stays near the bottom left corner while she can, so she clears it first and waits for the ghosts there."""

    parameters = (
        *Lookahead.parameters,
        Parameter("homesickness", default=0.1, low=0, high=0.5, meaning="Cost of each frame between her and home"),
    )

    def __init__(self, homesickness: float, **others: float) -> None:
        super().__init__(**others)
        self.homesickness = homesickness

    def layer(self, state: GameState) -> np.ndarray:
        home = state.graph.cell(0, 255)
        return -self.homesickness * state.graph.distances[home]
