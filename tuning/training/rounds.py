"""A training run: rounds of self-play, which resume wherever they were stopped."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from ...agents.lookahead.learnt.features import INPUTS, PLACES
from ...agents.lookahead.learnt.network import BIAS, HEAD_ROWS, OUTPUT, ROWS
from ...agents.lookahead.learnt.weights import FORMAT, make_network, read_weights, write_weights
from ...evaluation.parallel import open_workers
from ...game.atari import atari_world
from ...game.errors import InputError
from ...game.platforms import ATARI
from ...game.state import Game
from ...support.files import drop_drafts, make_folder
from ...support.lanes import LANES
from ...support.record import Array
from ..folder import locked
from .choosing import set_search
from .schedule import Round, Training
from .self_play import Learner, practise

CHECKPOINT = "checkpoint.npz"
WEIGHTS = "weights.npz"
VERSIONS = {"rules": ATARI.rules_version, "network": FORMAT}

# Most games are late ones, as most frames are. Those on one maze stand together, which spares the processor's cache.
LEVEL_OF_GAME = np.tile(np.repeat([1, 2, 3, 4, 5, 6, 9, 7, 8], [2, 2, 2, 3, 3, 4, 22, 4, 22]), 8)


Figures = dict[str, float | None]


def train(
    training: Training,
    out: Path,
    jobs: int = 0,
    scheduler: str | None = None,
    finished: Callable[[Figures], object] = lambda _: None,
) -> list[Figures]:
    """Every round's figures. Those that the folder `out` already holds are not played again."""
    with open_workers(jobs, scheduler) as workers:
        make_folder(out)
        with locked(out):
            drop_drafts(out, lambda stem: f"{stem}.npz" in (CHECKPOINT, WEIGHTS))
            weights, games, history = _resumed(training, out) or (*_initial(training), [])
            for figures in history:
                finished(figures)
            for number in range(len(history), training.rounds):
                calls = [(own_games, weights, training.round(number), VERSIONS) for own_games in games]
                learnt, played, totals = zip(*workers.map(_play_round, calls), strict=True)
                weights = np.mean(learnt, axis=0)
                games = np.stack(played)
                history.append({"round": number + 1} | _figures(np.sum(totals, axis=0)))
                about = {"command": training.command, "versions": VERSIONS, "history": history}
                write_weights(out / CHECKPOINT, weights, {"games": games, "about": json.dumps(about)})
                finished(history[-1])
            write_weights(out / WEIGHTS, weights.astype(np.float16), {"command": training.command})
    return history


def _initial(training: Training) -> tuple[Array, Array]:
    """Random weights, and each learner's games as bytes."""
    random = np.random.default_rng(training.seed)
    spread = np.full((ROWS, 1), 0.03)
    spread[:PLACES] = 0.01
    spread[INPUTS:] = 0.15
    spread[INPUTS + OUTPUT :: HEAD_ROWS] = 0.05
    weights = (spread * random.standard_normal((ROWS, LANES))).astype(np.float32)
    weights[INPUTS + BIAS :: HEAD_ROWS] = 0.1
    games = np.zeros((training.learners, len(LEVEL_OF_GAME)), Game.dtype)
    games["level"] = LEVEL_OF_GAME
    games["dice"] = random.integers(1 << 63, size=games.shape)
    return weights, games.view(np.uint8)


def _resumed(training: Training, out: Path) -> tuple[Array, Array, list[Figures]] | None:
    if not (out / CHECKPOINT).exists():
        if (out / WEIGHTS).exists():
            raise InputError(f"{out} holds a {WEIGHTS} that is not this training's. Choose another folder.")
        return None
    held = read_weights(out / CHECKPOINT)
    about = json.loads(held["about"].item()) if "about" in held else {}
    if about.get("command") != training.command:
        raise InputError(f"{out} holds a different training: {about.get('command')}. Choose another folder.")
    if about["versions"] != VERSIONS or held["games"].shape != _initial(training)[1].shape:
        raise InputError(f"The training in {out} was begun under other rules. Choose another folder.")
    return held["weights"], held["games"], about["history"]


def _play_round(games: Array, weights: Array, this_round: Round, versions: dict[str, int]) -> tuple[Array, ...]:
    """One learner's part of a round. Returns its weights, its games and its totals."""
    if versions != VERSIONS:
        raise InputError("A worker has other rules or code. Install the same wakka on all, and restart them.")
    learners = Learner.zeros()
    games = games.copy()
    learner: Any = learners[0]
    learner.chooser.learnt.network = make_network(weights)[0]
    learner.step = this_round.step
    set_search(learner.chooser, this_round.width, this_round.depth, this_round.rate)
    practise(learners, games.view(Game.dtype), atari_world(), this_round.batches)  # pyright: ignore[reportArgumentType]
    return learner.chooser.learnt.network.weights.copy(), games, np.array(learner.totals.tolist())


def _figures(totals: Array) -> Figures:
    """Means for each level cleared, without the pauses between levels and lives. They are None if none was."""
    return {
        f"{levels}_{name}": round(float(count / cleared), 2) if cleared else None
        for levels, (frames, points, ghosts, cleared, deaths) in zip(("early", "late"), totals, strict=True)
        for name, count in (("points", points), ("ghost_points", ghosts), ("frames", frames), ("deaths", deaths))
    }
