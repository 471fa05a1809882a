"""The games of a training, as she meets them in play: late, and through the tracker. Each repeats its own level."""

from typing import Annotated, Any

import numpy as np

from ...agents.lookahead.caution import Caution, watch
from ...agents.lookahead.moves import STRIDE
from ...game.direction import NONE
from ...game.points import LIVES
from ...game.state import Game, Phase
from ...game.world import World
from ...perception.dynamics import Estimator, identify
from ...perception.tracker import predict
from ...play.simulated_frame import play_frame
from ...simulator.rules import start, start_level
from ...support.kernel import inlined, kernel
from ...support.record import Array, Int32, Record, Records
from .hiding import Hiding, hide

LONGEST_LEVEL = 12_000  # frames, after which one that she can't finish starts again

# The true games, their world, their teams or None, and their joysticks, as `play_frame` takes them.
Machines = tuple[Records[Game], Records[World], Any, Any]


class Episode(Record):
    """What the player knows of one game."""

    delay: Int32  # below STRIDE
    level: Int32
    ghost_count: Int32
    seen: Annotated[Records[Game], Game, 1]  # the true state, `delay` frames ago
    shown: Annotated[Records[Game], Game, 1]  # the present, as the tracker predicts it from that
    sent: Annotated[Array, np.int8, STRIDE]
    estimator: Estimator
    caution: Caution
    hiding: Hiding


@inlined
def needs_restart(game: Game) -> bool:
    return game.dots_left == 0 or game.clock > LONGEST_LEVEL


@kernel
def restart(episode: Episode, machines: Machines, index: int) -> None:
    games, worlds, _, _ = machines
    start(games[index], worlds[0], episode.ghost_count)
    start_level(games[index], worlds[0], episode.level)
    sit_out(episode, machines, index)


@kernel
def sit_out(episode: Episode, machines: Machines, index: int) -> None:
    """Play through the pause before a level, or after a death. She never runs out of lives."""
    games, worlds, _, _ = machines
    games[index].lives = LIVES
    episode.seen[0].phase = Phase.DYING  # the estimator must see a pause, or it would measure across it
    identify(episode.estimator, episode.seen[0], worlds[0], NONE, STRIDE)
    while games[index].phase != Phase.PLAY:
        play_move(episode, machines, index, NONE)


@kernel
def play_move(episode: Episode, machines: Machines, index: int, stick: int) -> None:
    """Play the true game to the next beat, through any catch, or until she dies or clears the level."""
    games, worlds, teams, joysticks = machines
    game = games[index]
    for frame in range(STRIDE):
        episode.sent[frame] = stick
    while True:
        play_frame(games, worlds, teams, joysticks, index, stick)
        if (game.clock + episode.delay) % STRIDE == 0:
            episode.seen[0] = game
        if game.phase > Phase.EATING or (game.phase == Phase.PLAY and game.clock % STRIDE == 0):
            return


@kernel
def observe(episode: Episode, worlds: Records[World]) -> None:
    """Set `shown`, as the player and the agent would after a move."""
    identify(episode.estimator, episode.seen[0], worlds[0], episode.sent[0], STRIDE)
    predict(episode.shown, episode.seen, worlds, episode.sent, episode.delay)
    if episode.hiding.plan:
        hide(episode.hiding, episode.shown[0], worlds[0], episode.sent[0])
    watch(episode.caution, episode.shown[0], worlds[0], episode.sent[0], STRIDE)
