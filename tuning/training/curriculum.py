"""The games of a training round: their worlds and levels, and the ways in which their rules are randomised."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from ...agents.lookahead.moves import STRIDE
from ...bridge.ale import STICKY
from ...game.arcade import arcade_world, thesis_world
from ...game.atari import atari_world
from ...game.state import Game
from ...game.world import GHOST_COUNT
from ...perception.dynamics import MOST_VOTES
from ...play.sticky import centred_joysticks
from ...play.teams import BOARD, TEAMS, make_team
from ...simulator.arcade.team import Team
from ...support.record import Records
from .episodes import Episode, Machines
from .mazes import random_maze

MOST_GAMES = 96  # in play at once
BATCHES_A_GAME = 3  # at least, so that each gets through a few levels
DELAYS = (0, 2, 3, 4, 4, 5, STRIDE - 2)
PATIENCE = 500
STICKY_SHARE = 0.15  # of the arcade's games

# Most games are late ones, as most frames are.
ATARI_LEVELS = np.repeat([1, 2, 3, 4, 5, 6, 7, 8, 9], [2, 2, 2, 3, 3, 4, 4, 22, 22])
ARCADE_LEVELS = np.array([*range(1, 21), *[21, 22] * 9])
FEWER_GHOSTS = 1 / 24  # the share of the 2600's games
# The chances that a ghost's place and its plan stay hidden at a move: from RAM, from pixels, and at frame skip 4.
ATARI_SOURCES = ((0.0, 0.0), (0.0, 0.0), (0.0, 0.95), (0.35, 0.95))

# Those of the thesis's teams that she trains against.
SPARRING_TEAMS = ("hill-climb", "msa", "blocking", "pincer")
SPARRING_SHARE = 0.2
EXACT_SHARE = 0.15


class Session(NamedTuple):
    """Some games in one world."""

    episodes: Records[Episode]
    machines: Machines
    batches: int


def sessions(game: str, batches: int, random: np.random.Generator) -> Iterator[Session]:
    """A round's sessions, which come to about so many batches."""
    if game == "atari":
        yield _on_atari(batches, random)
        return
    yield _on_arcade(arcade_world(random_maze(random)), ceil(0.1 * batches), random, SPARRING_SHARE)
    yield _on_arcade(thesis_world(), ceil(0.06 * batches), random, 1.0)
    yield _on_arcade(arcade_world(), ceil(0.84 * batches), random, SPARRING_SHARE)


def _on_atari(batches: int, random: np.random.Generator) -> Session:
    episodes, games = _new_games(batches, ATARI_LEVELS, random)
    for index in np.flatnonzero(random.random(len(games)) < FEWER_GHOSTS).tolist():
        episodes[index].ghost_count = int(random.integers(1, GHOST_COUNT))
    for episode, source in zip(episodes, random.integers(len(ATARI_SOURCES), size=len(games)), strict=True):
        episode.hiding.place, episode.hiding.plan = ATARI_SOURCES[source]
    return Session(episodes, (games, atari_world(), None, centred_joysticks(STICKY, len(games))), batches)


def _on_arcade(worlds: Records[Any], batches: int, random: np.random.Generator, sparring_share: float) -> Session:
    episodes, games = _new_games(batches, ARCADE_LEVELS, random)
    teams = Team.zeros(len(games))
    joysticks = centred_joysticks(0, len(games))
    for index in range(len(games)):
        sparring = random.random() < sparring_share
        teams[index] = make_team(TEAMS[random.choice(SPARRING_TEAMS)] if sparring else _faulty_board(random))[0]
        joysticks[index].sticky = STICKY * (random.random() < STICKY_SHARE)
        if not teams[index].cornering:  # she sees only one frame of a move here, and measuring that takes them all
            episodes[index].estimator.square_votes = MOST_VOTES
            episodes[index].estimator.dynamics.square_turns = True
    return Session(episodes, (games, worlds, teams, joysticks), batches)


def _faulty_board(random: np.random.Generator) -> dict[str, Any]:
    """A team's settings. The faults of the team `foreign` are held out."""
    if random.random() < EXACT_SHARE:
        return BOARD
    return BOARD | {
        "speed_error": random.uniform(0, 0.06),
        "whim": np.exp(random.uniform(np.log(0.015), np.log(0.3))),
        "aim_error": int(random.choice([0, 0, 0, 1, 2])),
        "reversals": float(random.choice([0, 0, 0, 1])),
        "her_speed": float(random.choice([1, 1, random.uniform(0.96, 1.04)])),
        "cornering": int(random.random() > 0.1),
    }


def _new_games(
    batches: int, levels: Sequence[int] | np.ndarray, random: np.random.Generator
) -> tuple[Records[Episode], Records[Game]]:
    count = min(ceil(batches / BATCHES_A_GAME), MOST_GAMES)
    episodes: Any = Episode.zeros(count)
    games: Any = Game.zeros(count)
    episodes["level"] = np.sort(random.choice(levels, count))  # those on one maze together, to spare the cache
    episodes["delay"] = random.choice(DELAYS, count)
    episodes["ghost_count"] = GHOST_COUNT
    episodes["caution"]["patience"] = PATIENCE
    games["dice"] = random.integers(1 << 63, size=count)
    return episodes, games
