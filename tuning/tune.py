"""All of `wakka tune`: a search, a check of its winner on games that didn't choose it, and their files."""

import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from statistics import fmean
from typing import Any

from ..agents.parameters import Params
from ..evaluation.documents import new_plot, png_of
from ..evaluation.games import most_seconds
from ..evaluation.statistics import ci95
from ..evaluation.workers import Workers, open_workers
from ..game.errors import InputError
from ..play.emulators import check_setup
from ..play.provenance import provenance
from ..play.setup import Setup
from ..support.files import IN_OWN_FOLDER, check_writable, whole, write_text
from ..support.progress import progress
from .folder import BEST, PARAMETERS_PLOT, PROGRESS_PLOT, REPORT, earlier_searches
from .journal import Trial, best_of
from .run import SearchRun, open_search
from .search import Search
from .space import Side

REPORT_FORMAT = 1
ROM_EMULATOR = "ale"
FRESH_GAMES_PER_SEARCH_GAME = 4  # by default
MOST_DEFAULT_ROM_GAMES = 10


def tune(
    search: Search,
    out: Path,
    fresh_games: int | None = None,
    rom_games: int | None = None,
    jobs: int = 0,
    scheduler: str | None = None,
) -> dict[str, Any]:
    """Returns the report, as JSON values. Each stage's files are written before the next, slower one starts."""
    search.plan()  # so that a mistake shows before any worker is sought
    if out.is_dir():
        check_writable(out / BEST, IN_OWN_FOLDER)
    fresh_seeds, rom_seeds = check_seeds(search, fresh_games, rom_games)
    with open_workers(jobs, scheduler) as workers, open_search(search, out, workers) as run:
        trials = finish_with_progress(run)
        best = best_of(trials)
        defaults = search.setup
        side = search.tuned
        winner = side.with_params(defaults, _playable(side, best.params))
        about = f"The best of {len(trials)} trials of {search.method}, by its mean in {search.games} simulated games."
        side.write(out / BEST, winner, f"{about}\n{run.caution}")
        _plot_progress(out / PROGRESS_PLOT, trials)
        _plot_parameters(out / PARAMETERS_PLOT, trials, run.varied)

        def check(setup: Setup, seeds: range, label: str) -> dict[str, Any] | None:
            scores = run.games.play_all([setup], seeds, label)[0] if seeds else []
            return _figures([side.sign * score for score in scores], seeds) if scores else None

        report = {
            "format": REPORT_FORMAT,
            "side": search.side,
            "caution": run.caution or None,
            "trials": len(trials),
            "trial_versions": run.versions,
            "earlier": earlier_searches(out),
            "best_trial": best.number,
            "best_score": best.mean,
            "best_params": best.params,
            "search": _figures(best.scores, search.seeds),
            "fresh": check(winner, fresh_seeds, "Winner"),
            "defaults": check(defaults, fresh_seeds, "Defaults"),
            "rom": check(replace(winner, emulator=ROM_EMULATOR), rom_seeds, "ROM games"),
        } | provenance(winner, search.seeds)
        write_text(out / REPORT, json.dumps(report, indent=1) + "\n", IN_OWN_FOLDER)
        run.games.clear()
    return report


def check_seeds(search: Search, fresh_games: int | None, rom_games: int | None) -> tuple[range, range]:
    """The seeds on which the winner is checked, in the simulator and on the ROM. They follow the search's own."""
    if fresh_games is None:
        fresh_games = FRESH_GAMES_PER_SEARCH_GAME * search.games
    if rom_games is None:
        rom_games = min((search.games + 1) // 2, MOST_DEFAULT_ROM_GAMES)
    if not rom_can_play(search):
        rom_games = 0
    fresh = range(search.seeds.stop, search.seeds.stop + fresh_games)
    return fresh, range(fresh.stop, fresh.stop + rom_games)


def rom_can_play(search: Search) -> bool:
    """Whether the cartridge can be played in the search's conditions. It has one game, which starts on level 1."""
    on_rom = replace(search.setup, emulator=ROM_EMULATOR)
    try:
        check_setup(on_rom)
    except InputError:
        return False
    return True


def finish_with_progress(run: SearchRun) -> list[Trial]:
    with progress("Trials", run.total, _forecast(run, run.games.workers)) as advance:
        return run.finish(lambda _: advance())


def _forecast(run: SearchRun, workers: Workers) -> float | None:
    games_left = (run.total - len(run.journal.trials)) * run.search.games
    return most_seconds(run.search.setup, games_left, workers.count) if workers.local else None


def _playable(side: Side, params: Params) -> Params:
    """The values as the side takes them now. An earlier version may have had more parameters, or wider ranges."""
    kept = [parameter for parameter in side.parameters if parameter.name in params]
    return {each.name: min(max(params[each.name], each.low), each.high) for each in kept}


def _figures(scores: Sequence[int], seeds: range) -> dict[str, Any]:
    return {"mean": fmean(scores), "ci95": ci95(scores), "seeds": list(seeds), "scores": list(scores)}


# Plots of a search: its progress, and score against each parameter.

MOST_COLUMNS = 4
SCORE_LABEL = "Mean simulated score"


def _plot_progress(path: Path, trials: Sequence[Trial]) -> None:
    numbers = [trial.number for trial in trials]
    means = [trial.mean for trial in trials]
    figure, (panel,) = new_plot()
    panel.scatter(numbers, means, s=12, alpha=0.6, label="Trial")
    panel.step(numbers, list(accumulate(means, max)), where="post", color="tab:red", label="Best so far")
    panel.set(xlabel="Trial", ylabel=SCORE_LABEL)
    panel.locator_params("x", integer=True)
    panel.legend()
    _save(figure, [panel], path)


def _plot_parameters(path: Path, trials: Sequence[Trial], names: Sequence[str]) -> None:
    numbers = [trial.number for trial in trials]
    means = [trial.mean for trial in trials]
    best = best_of(trials)
    figure, panels = new_plot(len(names), min(len(names), MOST_COLUMNS))
    for panel, name in zip(panels, names, strict=True):
        panel.scatter([trial.params[name] for trial in trials], means, c=numbers, s=12, alpha=0.8)
        panel.scatter(best.params[name], best.mean, s=110, marker="*", color="tab:red")
        panel.set_xlabel(name, parse_math=False)
    figure.supylabel(SCORE_LABEL, size="medium")
    figure.colorbar(panels[0].collections[0], ax=panels, label="Trial (the star is the best)", aspect=40)
    _save(figure, panels, path)


def _save(figure: Any, panels: Sequence[Any], path: Path) -> None:
    for panel in panels:
        panel.yaxis.set_major_formatter("{x:,.0f}")
    with whole(path, IN_OWN_FOLDER) as draft:
        draft.write_bytes(png_of(figure))
