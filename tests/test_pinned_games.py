import json

import pytest
from pinned import PINS, play_on_rom

AGENTS = json.loads(PINS.read_text())["agents"]


@pytest.mark.parametrize(("agent", "options"), [(agent, game) for agent in AGENTS for game in AGENTS[agent]["games"]])
def test_a_game_on_the_rom_opens_as_pinned(agent, options):
    assert play_on_rom(agent, options, stretches=1)["marks"] == AGENTS[agent]["games"][options]["marks"].split()[0]
