"""Times each agent from grab to key. The agents take turns in one window, so a busy machine slows them alike."""

from dataclasses import replace
from typing import Any

from wakka.evaluation.games import FIRST_TUNING_SEED
from wakka.play.loop import play_game
from wakka.play.setup import Setup
from wakka.screen.emulator import WindowEmulator, warm_up
from wakka.screen.monitor import handling
from wakka.screen.opening import WindowOptions
from wakka.support.progress import tracked

AGENTS = ("lookahead", "influence")


def key_times(rounds: int, max_frames: int) -> dict[str, Any]:
    """Return each agent's timings, dropped frames and missed turns, over all the rounds."""
    base = Setup(emulator="window", source="pixels", sticky=0.0, max_frames=max_frames)
    setups = [replace(base, agent=agent) for agent in AGENTS]
    for setup in setups:
        warm_up(setup)
    with WindowEmulator.open(base, WindowOptions("stella")) as emulator:
        for seed in tracked(range(FIRST_TUNING_SEED, FIRST_TUNING_SEED + rounds), rounds, "Rounds"):
            for setup in setups:
                play_game(setup, seed, emulator=emulator)
        return {agent: handling(emulator.monitors[turn :: len(AGENTS)]) for turn, agent in enumerate(AGENTS)}
