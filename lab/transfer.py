"""Measures whether the simulator ranks parameter sets, and scores the defaults, as the ROM does."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import correlation, fmean
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from wakka.agents.parameters import Params
from wakka.agents.registry import load_params
from wakka.evaluation.documents import Document, Plot, Table, new_plot
from wakka.evaluation.games import run_games
from wakka.evaluation.statistics import estimate
from wakka.evaluation.workers import open_workers
from wakka.play.provenance import provenance
from wakka.play.setup import SIMULATOR, Setup
from wakka.play.simulated import Conditions
from wakka.support.files import make_folder, write_text
from wakka.support.progress import tracked
from wakka.tuning import Search, Trial, run_search

AGENT = "influence"
FIRST_SEED = 5000  # past those on which the sets were picked and the defaults tuned


class Size(NamedTuple):
    sets: int
    frames: int  # the limit for each set's games, which is low because ROM games take nearly all the time
    rom_games: int
    whole_frames: int  # the limit for the default parameters' games
    whole_rom_games: int


FULL = Size(20, 15_000, 6, Setup().max_frames, 10)
QUICK = Size(4, 1500, 1, 1500, 2)
SIMULATED_PER_ROM_GAME = 4


def transfer(out: Path, quick: bool = False, jobs: int = 0) -> dict[str, Any]:
    size = QUICK if quick else FULL
    short, whole = (Setup(agent=AGENT, max_frames=frames) for frames in (size.frames, size.whole_frames))
    make_folder(out)
    with TemporaryDirectory() as folder:
        pool = run_search(
            Search(AGENT, "random", 4 * size.sets, 2, conditions=Conditions(max_frames=size.frames)), Path(folder), jobs
        )
    defaults = load_params(AGENT, None)
    sets = [*(trial.params for trial in spread(pool, size.sets - 1)), defaults]
    pairs = [
        scores_on_both(params, short, size.rom_games, jobs) for params in tracked(sets, len(sets), "Parameter sets")
    ]
    simulated, real = ([fmean(scores) for scores in side] for side in zip(*pairs, strict=True))
    whole_simulated, whole_real = map(estimate, scores_on_both(defaults, whole, size.whole_rom_games, jobs))
    figures = {
        "rank_correlation": correlation(ranks(simulated), ranks(real)),
        "simulator_means": simulated,
        "rom_means": real,
        "defaults_simulator": whole_simulated._asdict(),
        "defaults_rom": whole_real._asdict(),
        "defaults_difference": whole_simulated.mean / whole_real.mean - 1,
        "parameter_sets": sets,
    } | provenance(replace(short, params=defaults), range(FIRST_SEED, FIRST_SEED + size.rom_games))

    rows = [(*means, *params.values()) for *means, params in zip(simulated, real, sets, strict=True)]
    write_text(out / "transfer.csv", Table(("simulator", "rom", *defaults), rows).as_csv())
    figure, (panel,) = new_plot()
    panel.axline((0, 0), slope=1, color="grey", linewidth=1)
    panel.scatter(simulated, real)
    panel.set(xlabel="Mean score in the simulator", ylabel="Mean score on the ROM")
    method = (
        f"{size.sets} parameter sets of {AGENT} played {size.rom_games} ROM games and {SIMULATED_PER_ROM_GAME} times "
        f"as many simulated ones, of at most {size.frames:,} frames. "
        f"The rank correlation of their means is {figures['rank_correlation']:.3f}."
    )
    plot = Plot(figure, "Each set's mean on the ROM against its mean in the simulator")
    verdict = (
        f"In games of at most {size.whole_frames:,} frames, the defaults average {whole_simulated} in the simulator "
        f"and {whole_real} on the ROM. The simulator's mean is off by {figures['defaults_difference']:+.1%}."
    )
    Document("Transfer from the simulator to the ROM", [method, plot, verdict]).write(out / "transfer.html")
    return figures


def spread(trials: Sequence[Trial], count: int) -> list[Trial]:
    """Return the trials nearest to evenly spaced scores, from the worst to the best."""
    left = sorted(trials, key=lambda trial: trial.mean)
    targets = np.linspace(left[0].mean, left[-1].mean, count)
    return [left.pop(int(np.argmin([abs(trial.mean - target) for trial in left]))) for target in targets]


def ranks(values: Sequence[float]) -> list[float]:
    """Rank the values from 0. Ties share their mean rank."""
    return [sum(other < value for other in values) + (values.count(value) - 1) / 2 for value in values]


def scores_on_both(params: Params, setup: Setup, rom_games: int, jobs: int) -> tuple[Sequence[int], Sequence[int]]:
    """Return these parameters' scores in the simulator, and their scores on the ROM."""
    on_rom = replace(setup, params=params)
    simulated = replace(on_rom, emulator=SIMULATOR)
    seeds = range(FIRST_SEED, FIRST_SEED + SIMULATED_PER_ROM_GAME * rom_games)
    games = [(simulated, seed) for seed in seeds] + [(on_rom, seed) for seed in seeds[:rom_games]]
    with open_workers(jobs) as workers, run_games(games, workers, label=None) as outcomes:
        scores = [outcome.score for outcome in outcomes.values()]
    return scores[: len(seeds)], scores[len(seeds) :]
