"""Tables of games."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from ..evaluation.summary import summarise
from ..play.outcome import Outcome
from ..play.referee import LevelAccount
from .output import print_table, results


def interval_text(ci95: Sequence[float] | None, style: str = ",.0f") -> str:
    return f" (95% interval {ci95[0]:{style}} to {ci95[1]:{style}})" if ci95 else ""


def print_games(outcomes: Sequence[Outcome]) -> None:
    rows = [(str(game.seed), game.score, game.levels, game.frames, game.ending) for game in outcomes]
    print_table(("Seed", "Score", "Levels", "Frames", "Ending"), rows)
    summary = summarise(outcomes)
    results.print(
        f"\nMean {summary['mean']:,.0f}{interval_text(summary['ci95'])}; "
        f"median {summary['median']:,.0f}; range {summary['range'][0]:,} to {summary['range'][1]:,}.\n"
        f"{summary['reached_frame_limit']} of {len(outcomes)} games reached the frame limit."
    )


def print_handling(games: Mapping[str, dict[str, Any]]) -> None:
    """Only games in real time have any."""
    rows = [
        (
            name,
            f"{game['missed_turns']:,} of {game['intended_turns']:,}",
            f"{game['dropped_frames']:,} of {game['frames_in_play']:,}",
            " / ".join("-" if ms is None else f"{ms:.1f}" for ms in game["grab_to_key"].values()),
        )
        for name, game in games.items()
        if game
    ]
    if rows:
        print_table(("", "Turns missed", "Frames dropped", "Grab to key, ms: p50 / p95 / p99"), rows)
        results.print()


def print_levels(outcomes: Sequence[Outcome]) -> None:
    """Each level's means, over the games that reached it."""
    levels: dict[int, list[LevelAccount]] = defaultdict(list)
    for outcome in outcomes:
        for account in outcome.accounts:
            levels[account.level].append(account)

    def mean(accounts: list[LevelAccount], name: str) -> str:
        return f"{fmean(getattr(account, name) for account in accounts):,.0f}"

    rows = [
        (
            level,
            len(accounts),
            *(f"{mean(accounts, name)}/{mean(accounts, f'most_{name}')}" for name in ("dots", "ghosts", "fruit")),
            mean(accounts, "frames"),
            sum(account.deaths for account in accounts),
        )
        for level, accounts in sorted(levels.items())
    ]
    print_table(("Level", "Games", "Dots", "Ghosts", "Fruit", "Frames", "Deaths"), rows)
    results.print()
