"""The influence map without the paper's weaknesses: travel times, heading-aware danger, escape routes and pills."""

import numpy as np

from ...game.game_state import GameState
from ..agent import CompiledAgent, Thoughts
from .mind import InfluenceMind, Layer
from .routes import decide


class Influence(CompiledAgent, name="influence", mind=InfluenceMind, decide=decide):
    version = 1

    def layers(self, state: GameState) -> dict[str, np.ndarray]:
        """The map behind the last decision: each layer's value at each cell."""
        layers = self.minds[0].layers[:, : state.layout.cell_count].copy()
        return {layer.name.lower(): layers[layer] for layer in Layer}

    def thoughts(self, state: GameState) -> Thoughts:
        layers = self.layers(state)
        # The danger layer stops at the safe cells' edge. Beyond it, show how soon a ghost can come.
        arrival = self.minds[0].arrival[: state.layout.cell_count]
        layers["danger"] = np.minimum(layers["danger"], -12 * np.exp(-arrival / 25))
        # These two are read at one cell of a route, not summed along it, and would drown the rest.
        del layers["escape"], layers["scent"]
        return Thoughts(np.sum(list(layers.values()), axis=0))
