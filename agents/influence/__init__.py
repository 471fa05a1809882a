"""The influence map without the paper's weaknesses: travel times, heading-aware danger, escape routes and pills."""

from collections.abc import Sequence

import numpy as np

from ...game.game_state import GameState
from ..influence_map import InfluenceMap
from ..map_agent import LAYER, Legend, MapAgent
from .decision import decide
from .state import InfluenceState, Layer

# A cell that no route reaches is one that a ghost gets to first.
LEGEND = Legend((*(layer.name.lower() for layer in Layer), "momentum", LAYER), fall=4.0, fall_cause="danger")


class Influence(MapAgent, name="influence", state=InfluenceState, decide=decide):
    version = 1

    def layers(self, state: GameState) -> dict[str, np.ndarray]:
        """What the last decision's routes were valued by: each layer's value at each cell."""
        layers = self.states[0].layers[:, : state.layout.cell_count].copy()
        return {layer.name.lower(): layers[layer] for layer in Layer}

    def _maps(self) -> Sequence[InfluenceMap]:
        return [self.states[0].map]

    def _deciding_map(self) -> tuple[InfluenceMap, Legend]:
        return self.states[0].map, LEGEND
