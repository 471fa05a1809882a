"""All of `wakka tune`: a search, a check of its winner on games that didn't choose it, and their files."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from ..agents.parameters import write_params
from ..evaluation.cores import across_cores
from ..evaluation.forecast import most_seconds
from ..evaluation.provenance import provenance
from ..evaluation.statistics import ci95
from ..evaluation.workers import scores_of
from ..support.files import write_text
from ..support.progress import progress
from .journal import BEST, PARAMETERS_PLOT, PROGRESS_PLOT, REPORT
from .plots import plot_parameters, plot_progress
from .search import Search, best_of, opened, play_trials

ROM_GAME = "atari"  # the one simulated game whose ROM can be played
USUAL_ROM_GAMES = 10


def tune(
    search: Search,
    out: Path,
    fresh_games: int | None = None,
    rom_games: int | None = None,
    jobs: int = 0,
    scheduler: str | None = None,
) -> dict[str, Any]:
    """The report, as JSON values. Each stage's files are written before the next, slower one starts."""
    fresh_games = 4 * search.games if fresh_games is None else fresh_games
    rom_games = min((search.games + 1) // 2, USUAL_ROM_GAMES) if rom_games is None else rom_games
    fresh_seeds = range(search.seeds.stop, search.seeds.stop + fresh_games)
    rom_seeds = range(fresh_seeds.stop, fresh_seeds.stop + rom_games * (search.conditions.game == ROM_GAME))
    with opened(search, out, jobs, scheduler) as (plan, journal, workers):
        left = (plan.trials - len(journal.trials)) * search.games
        most = None if scheduler else most_seconds(search.setup, left + 2 * fresh_games, jobs)
        a_game = most / (left + 2 * fresh_games) if most else 0
        with progress("Trials", plan.trials, a_game * left) as advance:
            trials = play_trials(search, plan, journal, workers, lambda _: advance())
        best = best_of(trials)
        about = f"The best of {len(trials)} trials of {search.method}, by its mean in {search.games} simulated games."
        write_params(out / BEST, search.agent, search.setup.params | best.params, f"{about}\n{journal.caution}")
        plot_progress(out / PROGRESS_PLOT, trials)
        plot_parameters(out / PARAMETERS_PLOT, trials, list(plan.space.free))

        plain = search.setup
        winner = replace(plain, params=plain.params | best.params)
        fresh = scores_of(workers, winner, fresh_seeds, "Winner", a_game * fresh_games)
        defaults = scores_of(workers, plain, fresh_seeds, "Defaults", a_game * fresh_games)
        on_rom = replace(winner, emulator="ale")
        most = most_seconds(on_rom, len(rom_seeds), jobs)
        real = scores_of(partial(across_cores, jobs=jobs), on_rom, rom_seeds, "ROM games", most)
        report = {
            "format": 1,
            "caution": journal.caution or None,
            "trials": len(trials),
            "best_trial": best.number,
            "best_score": best.mean,
            "best_params": best.params,
            "search": _figures(best.scores, search.seeds),
            "fresh": _figures(fresh, fresh_seeds),
            "rom": _figures(real, rom_seeds),
            "defaults": _figures(defaults, fresh_seeds),
        } | provenance(winner, search.seeds)
        write_text(out / REPORT, json.dumps(report, indent=1) + "\n")
    return report


def _figures(scores: Sequence[int], seeds: range) -> dict[str, Any] | None:
    if not scores:
        return None
    return {"mean": fmean(scores), "ci95": ci95(scores), "seeds": list(seeds), "scores": list(scores)}
