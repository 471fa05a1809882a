import json

import pytest
from pinned import PINS, play, versions_behind

from wakka.agents.registry import BUILT_IN
from wakka.game.platforms import PLATFORMS

PINNED = json.loads(PINS.read_text())


@pytest.mark.parametrize("name", PINNED)
@pytest.mark.long
def test_play_changes_only_with_a_version(name):
    assert PINNED[name]["versions"] == versions_behind(name), "Run: python tests/pinned.py --again"
    marks = play(name, whole=False)
    assert marks == PINNED[name]["marks"].split()[: len(marks)], "Play has changed. Raise a version, and pin again."


def test_every_platform_and_agent_is_pinned():
    wanted = {f"rules {game}" for game in PLATFORMS} | {
        f"{agent} {game}" for agent in BUILT_IN for game in ("atari", "arcade")
    }
    assert wanted <= PINNED.keys()
