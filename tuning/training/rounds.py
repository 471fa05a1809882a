"""A training run: rounds of self-play, which resume wherever they were stopped."""

import json
import logging
from collections.abc import Callable
from pathlib import Path

import numpy as np

from ...agents.lookahead.learnt.features import DEATHS, DOTS, FRAMES, FRUIT, GHOSTS
from ...agents.lookahead.learnt.weights import FORMAT, Weights, read_weights, write_weights
from ...evaluation.run_folder import RunFolder
from ...evaluation.workers import Workers, open_workers
from ...game.errors import InputError
from ...game.platforms import platform_named
from ...support.progress import progress
from ...support.record import Array
from .curve import CURVE, Figures, is_on_curve, score_agent, write_curve
from .learners import play_round, random_weights
from .schedule import Round, Training

CHECKPOINT = "checkpoint.npz"
WEIGHTS = "weights.npz"

Versions = dict[str, int]

logger = logging.getLogger(__name__)


def train(
    training: Training,
    out: Path,
    jobs: int = 0,
    scheduler: str | None = None,
    finished: Callable[[Figures], object] = lambda _: None,
) -> list[Figures]:
    """Train, and return every round's figures. Rounds that the folder `out` already holds are not played again."""
    names = WEIGHTS, f"{CURVE}.csv", f"{CURVE}.png"
    with open_workers(jobs, scheduler) as workers, RunFolder(out, CHECKPOINT, names):
        weights, history = _resumed(training, out) or (random_weights(training.game, training.seed), [])
        with progress("Rounds", training.rounds, resumed=len(history)) as advance:
            for number in range(len(history), training.rounds):
                weights, figures = _play_round(training, number, weights, workers)
                history.append(figures)
                about = {"command": training.command, "versions": _versions(training.game), "history": history}
                write_weights(out / CHECKPOINT, weights, {"about": json.dumps(about)})
                if "agent_score" in figures:
                    write_curve(out, history)
                finished(figures)
                advance()
        write_weights(out / WEIGHTS, _halved(weights), {"command": training.command})
    return history


def _play_round(training: Training, number: int, weights: Weights, workers: Workers) -> tuple[Weights, Figures]:
    """Return the mean of the weights that the learners reach in a round, and the round's figures."""
    seeds = [[training.seed, number, learner] for learner in range(training.learners)]
    calls = [(weights, training.round(number), seed, _versions(training.game)) for seed in seeds]
    learnt, totals = zip(*workers.map(_play_checked_round, calls), strict=True)
    weights = _halved(weights._replace(rows=np.mean(learnt, axis=0)))
    figures = {"round": number + 1} | _figures(np.sum(totals, axis=0))
    if is_on_curve(training, number + 1):
        figures |= score_agent(training, weights, workers)
    return weights, figures


def _halved(weights: Weights) -> Weights:
    """Round the weights to half precision. Each round starts from those, so a checkpoint is small and loses nothing."""
    return weights._replace(rows=weights.rows.astype(np.float16))


def _versions(game: str) -> Versions:
    return {"rules": platform_named(game).rules_version, "network": FORMAT}


def _resumed(training: Training, out: Path) -> tuple[Weights, list[Figures]] | None:
    if not (out / CHECKPOINT).exists():
        return None
    weights, arrays = read_weights(out / CHECKPOINT)
    about = json.loads(arrays["about"].item()) if "about" in arrays else {}
    command = about.get("command")
    if training.command not in (command, f"{command} --game {weights.game}"):  # format 2 named no game
        raise InputError(f"{out} holds a different training: {command}. Choose another folder.")
    if about["versions"]["rules"] != _versions(training.game)["rules"]:
        logger.warning(f"The training in {out} was begun under other rules, and goes on under today's.")
    return weights, about["history"]


def _play_checked_round(
    weights: Weights, this_round: Round, seed: list[int], versions: Versions
) -> tuple[Array, Array]:
    if versions != _versions(this_round.game):
        raise InputError("A worker has other rules or code. Install the same wakka on all, and restart them.")
    return play_round(weights, this_round, seed)


def _figures(totals: Array) -> Figures:
    """Return the means a level, without the pauses between levels and lives. They are None if none was."""
    figures: Figures = {}
    for levels, (*gained, cleared) in zip(("early", "late"), totals, strict=True):
        counts = {
            "points": gained[DOTS] + gained[GHOSTS] + gained[FRUIT],
            "ghost_points": gained[GHOSTS],
            "frames": gained[FRAMES],
            "deaths": gained[DEATHS],
        }
        for name, count in counts.items():
            figures[f"{levels}_{name}"] = round(float(count / cleared), 2) if cleared else None
    return figures
