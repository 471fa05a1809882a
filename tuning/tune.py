"""All of `wakka tune`: a search, a check of its winner on games that didn't choose it, and their files."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..agents.parameters import Params, write_params
from ..agents.registry import load_params
from ..game.files import write_text
from ..play.cores import across_cores
from ..play.loop import play_game
from ..play.setup import Setup
from ..play.statistics import estimate
from .journal import BEST, FORMAT, PARAMETERS_PLOT, PROGRESS_PLOT, REPORT
from .plots import plot_parameters, plot_progress
from .search import Search, best_of, opened, play_trials
from .workers import play_candidates

ROM_GAME = "atari"  # the one simulated game whose ROM can be played
USUAL_ROM_GAMES = 10
WINNER, DEFAULTS = 0, 1

# Is told a stage's name and size, and returns what to call as each part of it finishes.
Progress = Callable[[str, int], Callable[[], object]]


def no_progress(_stage: str, _size: int) -> Callable[[], None]:
    return lambda: None


def tune(
    search: Search,
    out: Path,
    fresh_games: int | None = None,
    rom_games: int | None = None,
    jobs: int = 0,
    scheduler: str | None = None,
    progress: Progress = no_progress,
) -> dict[str, Any]:
    """The report, as JSON values. Each stage's files are written before the next, slower one starts."""
    plan, contest = search.plan(), search.contest()
    fresh_games = 4 * search.games if fresh_games is None else fresh_games
    rom_games = min((search.games + 1) // 2, USUAL_ROM_GAMES) if rom_games is None else rom_games
    fresh_seeds = range(contest.seeds.stop, contest.seeds.stop + fresh_games)
    rom_seeds = range(fresh_seeds.stop, fresh_seeds.stop + rom_games * (search.conditions.game == ROM_GAME))
    with opened(search, out, jobs, scheduler) as (journal, workers):
        advance = progress("Trials", plan.trials)
        trials = play_trials(search, journal, workers, lambda _: advance())
        best = best_of(trials)
        about = f"The best of {len(trials)} trials of {search.method}, by its mean in {search.games} simulated games."
        write_params(out / BEST, search.agent, best.params, about)
        plot_progress(out / PROGRESS_PLOT, trials)
        plot_parameters(out / PARAMETERS_PLOT, trials, list(plan.space.free))

        advance = progress("Fresh seeds", 2)
        rivals, fresh = {WINNER: best.params, DEFAULTS: load_params(search.agent, None)}, {}
        for rival, scores in play_candidates(workers, contest._replace(seeds=fresh_seeds), rivals):
            fresh[rival] = scores
            advance()
        real = rom_scores(search.agent, best.params, search.conditions, rom_seeds, jobs, progress)
        report = {
            "format": FORMAT,
            "trials": len(trials),
            "best_trial": best.number,
            "best_score": best.mean,
            "best_params": best.params,
            "search": _figures(best.scores, contest.seeds),
            "fresh": _figures(fresh.get(WINNER, ()), fresh_seeds),
            "rom": _figures(real, rom_seeds),
            "defaults": _figures(fresh.get(DEFAULTS, ()), fresh_seeds),
        }
        write_text(out / REPORT, json.dumps(report, indent=1) + "\n")
    return report


def rom_scores(agent: str, params: Params, conditions: Setup, seeds: range, jobs: int, progress: Progress) -> list[int]:
    """The real ROM's scores under the simulator's conditions, on this machine."""
    setup = replace(conditions, agent=agent, params=params)
    advance, scores = progress("ROM games", len(seeds)), {}
    for outcome in across_cores(play_game, [(setup, seed) for seed in seeds], jobs):
        scores[outcome.seed] = outcome.score
        advance()
    return [scores[seed] for seed in seeds]


def _figures(scores: Sequence[int], seeds: range) -> dict[str, Any] | None:
    if not scores:
        return None
    mean, low, high = estimate(scores)
    return {"mean": mean, "ci95": [low, high], "seeds": list(seeds), "scores": list(scores)}
