"""The learning curve: the real agent's games with the weights so far, after rounds 1, 2, 4, 8 and so on."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ...agents.lookahead import Lookahead
from ...agents.lookahead.learnt.weights import Weights, load
from ...evaluation.documents import Table, new_plot, png_of
from ...evaluation.workers import Workers
from ...game.platforms import world_named
from ...play.loop import CompiledMatch
from ...play.outcome import Outcome
from ...play.setup import Setup
from ...simulator.rules import new_game
from ...support.files import write_bytes, write_text
from .schedule import Training

CURVE = "curve"
TRIALS = {"atari": Setup("atari"), "arcade": Setup("arcade", 60_000, delay=4, sticky=0.25, ghosts="erratic", level=21)}
SEEDS = range(1000, 1010)
FRAMES_A_BATCH = 4  # in a game, for each batch of the whole training, so that a short one has short games
LABELS = {"agent_score": "Mean score", "agent_deaths": "Deaths a level", "agent_frames": "Frames a level"}

Figures = dict[str, float | None]


def is_on_curve(training: Training, rounds_done: int) -> bool:
    return rounds_done.bit_count() == 1 or rounds_done == training.rounds


def score_agent(training: Training, weights: Weights, workers: Workers) -> Figures:
    """Play the agent with these weights. Its figures a level are None if it clears none."""
    setup = TRIALS[training.game]
    setup = replace(setup, max_frames=min(setup.max_frames, FRAMES_A_BATCH * training.rounds * training.batches))
    games = workers.map(_play, [(weights, setup, seed) for seed in SEEDS])
    levels = sum(game.levels for game in games)
    deaths = sum(account.deaths for game in games for account in game.accounts)
    return {
        "agent_score": round(sum(game.score for game in games) / len(games)),
        "agent_deaths": round(deaths / levels, 3) if levels else None,
        "agent_frames": round(sum(game.frames for game in games) / levels) if levels else None,
    }


def _play(weights: Weights, setup: Setup, seed: int) -> Outcome:
    agent = Lookahead()
    load(agent.states[0].evaluation.network, weights)
    match = CompiledMatch(agent, new_game(world_named(setup.game), seed, level=setup.level), setup)
    match.play(setup.max_frames)
    return match.outcome(seed)


def write_curve(folder: Path, history: Sequence[Figures]) -> None:
    """Write the curve so far as a table and as a picture."""
    columns = ["round", *LABELS]
    points = [[figures[name] for name in columns] for figures in history if "agent_score" in figures]
    write_text(folder / f"{CURVE}.csv", Table(columns, points).as_csv())
    rounds, *series = zip(*points, strict=True)
    figure, panels = new_plot(len(LABELS), len(LABELS))
    for panel, label, values in zip(panels, LABELS.values(), series, strict=True):
        panel.plot(rounds, values, marker="o", clip_on=False)
        panel.set_xscale("log", base=2)
        panel.xaxis.set_major_formatter("{x:g}")
        panel.set(xlabel="Rounds", ylabel=label, ylim=(0, None))
    write_bytes(folder / f"{CURVE}.png", png_of(figure))
