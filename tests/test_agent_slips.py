"""The slips that people make in a subclass of a built-in agent."""

import numpy as np
import pytest

from wakka.agents.influence import Influence
from wakka.agents.lookahead import Lookahead
from wakka.bridge.ale import load_rom
from wakka.game.errors import InputError
from wakka.play import Player


def slipped(base, **members):
    return type("Slipped", (base,), members)


@pytest.mark.parametrize(
    ("agent", "remedy"),
    [
        (slipped(Influence, layer=lambda self: 0), r"def layer\(self, state\)"),
        (slipped(Influence, layer=np.zeros(3)), r"def layer\(self, state\)"),
        (slipped(Influence, layer=lambda self, state: [10**400] * len(state.graph.places)), "array of floats"),
        (slipped(Influence, thoughts=lambda self: None), r"def thoughts\(self, state\)"),
        (slipped(Influence, __init__=lambda self, **params: None), r"super\(\).__init__"),
        (slipped(Lookahead, __init__=lambda self, **params: None), r"super\(\).__init__"),
        (slipped(Lookahead, weights=None), "Give the path"),
    ],
)
def test_a_slip_in_a_subclass_gets_a_message_with_its_remedy(agent, remedy):
    with pytest.raises(InputError, match=remedy):
        Player(agent).act(load_rom().getRAM())
