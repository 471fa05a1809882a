"""All of `wakka tune`: a search, a check of its winner on games that didn't choose it, and their files."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from statistics import fmean
from typing import Any

from ..agents.parameters import Params
from ..evaluation.documents import file_content, new_plot, png_of
from ..evaluation.games import most_seconds
from ..evaluation.statistics import ci95
from ..evaluation.workers import open_workers
from ..game.errors import InputError
from ..play.emulators import check_setup
from ..play.provenance import provenance
from ..play.setup import Setup
from ..support.files import check_writable, write_bytes
from ..support.progress import progress
from .folder import BEST, PARAMETERS_PLOT, PROGRESS_PLOT, REPORT
from .journal import Trial, best_of
from .run import SearchRun, open_search
from .search import Search
from .space import Side

REPORT_FORMAT = 1
ROM_EMULATOR = "ale"
FRESH_GAMES_PER_SEARCH_GAME = 4  # by default
MOST_DEFAULT_ROM_GAMES = 10
MOST_COLUMNS = 4  # of panels in a plot
SCORE_LABEL = "Mean simulated score"


def tune(
    search: Search,
    out: Path,
    fresh_games: int | None = None,
    rom_games: int | None = None,
    jobs: int = 0,
    scheduler: str | None = None,
) -> dict[str, Any]:
    """Return the report, as JSON values. Each stage's files are written before the next, slower stage starts."""
    search.plan()  # so that a mistake shows before any worker is sought
    if out.is_dir():
        check_writable(out / BEST)
    fresh_seeds, rom_seeds = _seeds_of_checks(search, fresh_games, rom_games)
    with open_workers(jobs, scheduler) as workers, open_search(search, out, workers) as run:
        trials = finish_with_progress(run)
        best = best_of(trials)
        side = search.tuned
        winner = side.with_params(search.setup, _playable(side, best.params))
        about = f"The best of {len(trials)} trials of {search.method}, by its mean in {search.games} simulated games."
        side.write(out / BEST, winner, f"{about}\n{run.caution}")
        for name, plot in _plots(trials, run.varied).items():
            write_bytes(out / name, png_of(plot))

        def check(setup: Setup, seeds: range, label: str) -> dict[str, Any] | None:
            return _figures([side.sign * score for score in run.games.play_all([setup], seeds, label)[0]], seeds)

        report = {
            "format": REPORT_FORMAT,
            "side": search.side,
            "caution": run.caution or None,
            "trials": len(trials),
            "trial_versions": run.versions,
            "best_trial": best.number,
            "best_score": best.mean,
            "best_params": best.params,
            "search": _figures(best.scores, search.seeds),
            "fresh": check(winner, fresh_seeds, "Winner"),
            "defaults": check(search.setup, fresh_seeds, "Defaults"),
            "rom": check(replace(winner, emulator=ROM_EMULATOR), rom_seeds, "ROM games"),
        } | provenance(winner, search.seeds)
        write_bytes(out / REPORT, file_content(report))
        run.games.clear()
    return report


def _seeds_of_checks(search: Search, fresh_games: int | None, rom_games: int | None) -> tuple[range, range]:
    """Return the seeds on which the winner is checked, in the simulator and on the ROM. They follow the search's."""
    if fresh_games is None:
        fresh_games = FRESH_GAMES_PER_SEARCH_GAME * search.games
    if rom_games is None:
        rom_games = min((search.games + 1) // 2, MOST_DEFAULT_ROM_GAMES)
    on_rom = replace(search.setup, emulator=ROM_EMULATOR)
    try:
        check_setup(on_rom)
    except InputError:  # the cartridge has one game, which starts on level 1
        rom_games = 0
    fresh = range(search.seeds.stop, search.seeds.stop + fresh_games)
    return fresh, range(fresh.stop, fresh.stop + rom_games)


def finish_with_progress(run: SearchRun) -> list[Trial]:
    workers = run.games.workers
    resumed = len(run.journal.trials)
    games_left = (run.total - resumed) * run.search.games
    forecast = most_seconds(run.search.setup, games_left, workers.count) if workers.local else None
    with progress("Trials", run.total, forecast, resumed) as advance:
        return run.finish(lambda _: advance(len(run.journal.trials)))


def _playable(side: Side, params: Params) -> Params:
    """Return the values as the side takes them now. An earlier version may have had more, or wider ranges."""
    kept = [parameter for parameter in side.parameters if parameter.name in params]
    return {each.name: min(max(params[each.name], each.low), each.high) for each in kept}


def _figures(scores: Sequence[int], seeds: range) -> dict[str, Any] | None:
    if not scores:
        return None
    return {"mean": fmean(scores), "ci95": ci95(scores), "seeds": list(seeds), "scores": list(scores)}


def _plots(trials: Sequence[Trial], varied: Sequence[str]) -> dict[str, Any]:
    """Return a plot of the search's progress, and one of the score against each parameter, by their files' names."""
    numbers = [trial.number for trial in trials]
    means = [trial.mean for trial in trials]
    best = best_of(trials)

    by_trial, (course,) = new_plot()
    course.scatter(numbers, means, s=12, alpha=0.6, label="Trial")
    course.step(numbers, list(accumulate(means, max)), where="post", color="tab:red", label="Best so far")
    course.set(xlabel="Trial", ylabel=SCORE_LABEL)
    course.locator_params("x", integer=True)
    course.legend()

    by_parameter, panels = new_plot(len(varied), MOST_COLUMNS)
    for panel, name in zip(panels, varied, strict=True):
        panel.scatter([trial.params[name] for trial in trials], means, c=numbers, s=12, alpha=0.8)
        panel.scatter(best.params[name], best.mean, s=110, marker="*", color="tab:red")
        panel.set_xlabel(name, parse_math=False)
    by_parameter.supylabel(SCORE_LABEL, size="medium")
    by_parameter.colorbar(panels[0].collections[0], ax=panels, label="Trial (the star is the best)", aspect=40)

    for panel in (course, *panels):
        panel.yaxis.set_major_formatter("{x:,.0f}")
    return {PROGRESS_PLOT: by_trial, PARAMETERS_PLOT: by_parameter}
