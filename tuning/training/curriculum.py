"""The games of a training round: their worlds and levels, and the rates at which things go wrong in each."""

from collections.abc import Iterator
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from ...game.arcade import arcade_world, thesis_world
from ...game.atari import atari_world
from ...game.state import MOVERS, WHOLE_STEP
from ...game.world import GHOST_COUNT
from ...support.record import Array, Records
from .mazes import random_maze
from .self_play import Episode

MOST_GAMES = 96  # in play at once
BATCHES_A_GAME = 3  # at least, so that each gets through a few levels

# Most games are late ones, as most frames are.
ATARI_LEVELS = np.repeat([1, 2, 3, 4, 5, 6, 7, 8, 9], [2, 2, 2, 3, 3, 4, 4, 22, 22])
ARCADE_LEVELS = np.array([*range(1, 21), *[21, 25] * 12])

# The share of games at each of the rates in simulator/scenarios.py.
LATE_SHARES = (0.15, 0.1, 0.5, 0.17, 0.08)
SLIP_SHARES = (0.5, 0.1, 0.15, 0.25)
STRAY_SHARES = (0.05, 0.17, 0.17, 0.25, 0.22, 0.1, 0.04)

# On the 2600:
FEWER_GHOSTS = 1 / 24  # the share of games
DOUBTS = (0, 0, 0.8, 0.9)  # `Episode.doubt`: from RAM, from pixels, and under frame skip
# On the arcade. The faults of the team `foreign` are held out.
EXACT_SHARE = 0.25  # of games, in which only her keys go wrong
MOST_HASTE = 0.12  # by which a mover's speed is off. In most games it is far less
SQUARE_SHARE = 0.65  # of games with slips, in which she can't cut corners either


class Session(NamedTuple):
    """Some games in one world."""

    episodes: Records[Episode]
    worlds: Records[Any]
    batches: int


def sessions(game: str, batches: int, random: np.random.Generator) -> Iterator[Session]:
    """Yield a round's sessions, which share its `batches` between them."""
    if game == "atari":
        yield _on_atari(batches, random)
        return
    yield _on_arcade(arcade_world(random_maze(random)), ceil(0.06 * batches), random)
    yield _on_arcade(thesis_world(), ceil(0.03 * batches), random)
    yield _on_arcade(arcade_world(), ceil(0.91 * batches), random)


def _on_atari(batches: int, random: np.random.Generator) -> Session:
    episodes = _new_episodes(batches, ATARI_LEVELS, random)
    fewer = random.random(len(episodes)) < FEWER_GHOSTS
    episodes["ghost_count"][fewer] = random.integers(1, GHOST_COUNT, fewer.sum())
    episodes["doubt"] = random.choice(DOUBTS, len(episodes))
    return Session(episodes, atari_world(), batches)


def _on_arcade(worlds: Records[Any], batches: int, random: np.random.Generator) -> Session:
    episodes = _new_episodes(batches, ARCADE_LEVELS, random)
    count = len(episodes)
    games = episodes["truth"]["game"]
    faulty = random.random(count) >= EXACT_SHARE
    games["rates"]["slip"] = faulty * _bands(SLIP_SHARES, count, random)
    games["rates"]["stray"] = faulty * _bands(STRAY_SHARES, count, random)
    spread = faulty * MOST_HASTE * random.random(count) ** 2
    games["arcade"]["dynamics"]["haste"] = WHOLE_STEP * spread[:, None] * random.uniform(-1, 1, (count, MOVERS))
    games["arcade"]["dynamics"]["square_turns"] = (games["rates"]["slip"] > 0) & (random.random(count) < SQUARE_SHARE)
    return Session(episodes, worlds, batches)


def _new_episodes(batches: int, levels: Array, random: np.random.Generator) -> Any:
    count = min(ceil(batches / BATCHES_A_GAME), MOST_GAMES)
    episodes: Any = Episode.zeros(count)
    episodes["level"] = np.sort(random.choice(levels, count))  # those on one maze together, to spare the cache
    episodes["ghost_count"] = GHOST_COUNT
    episodes["truth"]["drawn"] = True
    episodes["truth"]["game"]["dice"] = random.integers(1 << 63, size=count)
    episodes["truth"]["game"]["rates"]["late"] = _bands(LATE_SHARES, count, random)
    return episodes


def _bands(shares: tuple[float, ...], count: int, random: np.random.Generator) -> Array:
    return random.choice(len(shares), count, p=shares)
