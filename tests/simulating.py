from dataclasses import replace

from wakka.play.loop import play_game
from wakka.play.setup import SIMULATOR, Setup


def simulate(agent, params, seed, setup=None):
    return play_game(replace(setup or Setup(), agent=agent, params=params, emulator=SIMULATOR), seed)
