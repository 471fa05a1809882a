"""Scores as text for the terminal: many games' tables, and one game's running status and outcome."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from operator import itemgetter
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any

from rich.live import Live
from typer import Option

from ..evaluation.score_documents import caption, cross_table, marked, own_conditions, pairing, reasons, shortfall, span
from ..evaluation.summary import Summary, scores_by_seed
from ..play.loop import TOUCHED, Match, Spectator
from ..play.outcome import Outcome, Protocol, Untrustworthy, few_searches
from ..play.provenance import provenance
from ..support.progress import notes
from .output import print_json, print_table, results

TablesOption = Annotated[
    list[Path] | None,
    Option("--table", metavar="FILE", help="Also write the scores as .csv, .md or .tex. Repeat it for several."),
]

SOURCES_OF_POINTS = ("dots", "ghosts", "fruit")
MOST_COLUMNS = 6  # agents whose scores fit side by side


def print_result(result: Summary, by_level: bool = False) -> None:
    """One agent's games, and their figures."""
    games = result["games"]
    if not games:
        return
    if by_level:
        _print_levels(games)
    _print_handling({str(game["seed"]): game for game in games} | {"All": result})
    print_table(("Seed", "Score", "Levels", "Frames", "Ending"), map(_game_row, games))
    results.print()
    if result["scores"]:
        mean = marked(f"{result['mean']:,.0f}", result, _interval(result))
        results.print(f"Mean {mean}; median {result['median']:,.0f}; range {span(result['range'])}.")
        results.print(f"{result['reached_frame_limit']} of {len(result['scores'])} games reached the frame limit.")
    _print_shortfall(result)


def print_comparison(comparison: Summary) -> None:
    """Several agents' scores on each seed, their means, and each one's lead over the first."""
    agents = comparison["agents"]
    first, *others = agents
    if not any(agent["scores"] for agent in agents):
        return
    if "teams" in comparison:
        _print_cross_table(comparison)
        return
    if len(agents) <= MOST_COLUMNS:
        columns = [scores_by_seed(agent) for agent in agents]
        rows = [(str(seed), *(column.get(seed, "") for column in columns)) for seed in sorted(set().union(*columns))]
        print_table(("Seed", *(agent["name"] for agent in agents)), rows)
        results.print()
    for agent, own in zip(agents, own_conditions(agents), strict=True):
        if agent["scores"]:
            mean = marked(f"{agent['mean']:,.0f}", agent, _interval(agent))
            results.print(f"{', '.join([agent['name'], *own])}: mean {mean}.")
        if agent["forfeits"]:
            results.print(f"  Forfeited {reasons([agent])}")
    for agent in others:
        if agent["lead"]["difference"] is None:
            continue
        lead = agent["lead"]
        difference = marked(f"{lead['difference']:+,.0f}", agent, _interval(lead, "+,.0f"), pairing(agent, first))
        clear_of_zero = lead["ci95"] and (lead["ci95"][0] > 0 or lead["ci95"][1] < 0)
        verdict = (
            " That could be chance." if (lead["difference"] or any(lead["differences"])) and not clear_of_zero else ""
        )
        results.print(f"{agent['name']} less {first['name']}: {difference}.{verdict}")
    for missing in dict.fromkeys(filter(None, map(shortfall, agents))):
        results.print(missing)


def _print_cross_table(comparison: Summary) -> None:
    """Prints the figures, and below them the columns of words, which would not fit beside them."""
    header, rows = cross_table(comparison)
    figures = len(comparison["teams"]) + 3
    print_table(header[:figures], (row[:figures] for row in rows), unbroken=True)
    for column in range(figures, len(header)):
        results.print(f"\n{header[column]}:")
        for row in filter(itemgetter(column), rows):
            results.print(f"  {row[0]}, {row[column]}" if row[1] else f"  {row[column]}")
    results.print(f"\n{caption(comparison['agents'], crossed=True)}")


def _print_handling(games: Mapping[str, Mapping[str, Any]]) -> None:
    """How well the player kept up, for those games that were played in real time."""
    in_real_time = {name: game for name, game in games.items() if "dropped_frames" in game}
    if not in_real_time:
        return
    rows = [
        (
            name,
            f"{game['missed_turns']:,} of {game['intended_turns']:,}",
            f"{game['dropped_frames']:,} of {game['frames_in_play']:,}",
            " / ".join("-" if ms is None else f"{ms:.1f}" for ms in game["grab_to_key"].values()),
        )
        for name, game in in_real_time.items()
    ]
    print_table(("", "Turns missed", "Frames dropped", "Grab to key, ms: p50 / p95 / p99"), rows)
    for name, game in in_real_time.items():
        if game.get("void"):
            results.print(f"{name}: {game['void']}")
    results.print()


def _game_row(game: Mapping[str, Any]) -> Sequence[object]:
    score = f"{game['score']:,} (void)" if game.get("void") else game["score"]
    return str(game["seed"]), score, game["levels"], game["frames"], game["ending"]


def _interval(estimate: Summary, style: str = ",.0f") -> str:
    """That of a mean or a lead, or why it has none."""
    if estimate["ci95"]:
        return f"95% interval {span(estimate['ci95'], style)}"
    return f"no interval: {estimate['no_interval']}"


def _print_shortfall(result: Summary) -> None:
    if missing := shortfall(result):
        results.print(missing)


def _print_levels(games: Sequence[Mapping[str, Any]]) -> None:
    """Each level's means over the games that reached it: the points made, and the most that it offered."""
    by_level = defaultdict(list)
    for game in games:
        for account in game["accounts"]:
            by_level[account["level"]].append(account)

    def mean(accounts: list[dict[str, int]], field: str) -> str:
        return f"{fmean(account[field] for account in accounts):,.0f}"

    rows = []
    for level, accounts in sorted(by_level.items()):
        points = [f"{mean(accounts, source)}/{mean(accounts, f'most_{source}')}" for source in SOURCES_OF_POINTS]
        deaths = sum(account["deaths"] for account in accounts)
        rows.append((level, len(accounts), *points, mean(accounts, "frames"), deaths))
    print_table(("Level", "Games", "Dots", "Ghosts", "Fruit", "Frames", "Deaths"), rows)
    results.print()


# The terminal as a spectator: a line of status during a game, and its outcome however it ends.

# Frames between two lines of status: in a terminal, where each replaces the last, and in a log.
STATUS_EVERY = 120
LOG_EVERY = 6000


@contextmanager
def commentary(json: bool, check: Callable[[Outcome], None] | None = None, **about: str) -> Iterator[Spectator]:
    """Yields the spectator. `check` may refuse the outcome before it is printed, and `about` is added to its JSON."""
    every = STATUS_EVERY if notes.is_terminal else LOG_EVERY
    followed: Match | None = None

    def follow(match: Match) -> None:
        nonlocal followed
        followed = match
        if match.frames % every or match.emulator.real_time:  # printing could cost a real-time game a frame
            return
        if notes.is_terminal:
            live.update(_status(match), refresh=True)
        else:
            notes.print(_status(match))

    try:
        with Live(console=notes, transient=True, auto_refresh=False, redirect_stdout=False) as live:
            yield follow
    except Untrustworthy:
        followed = None
        raise
    finally:
        if followed and check:
            check(followed.outcome())
        if followed and json:
            _print_json(followed, about)
        elif followed:
            _print_text(followed)


def _status(match: Match) -> str:
    state = match.state
    return (
        f"frame {match.frames:,}  level {state.level}  score {state.score:,}  "
        f"lives {state.lives}  dots left {state.dots_left}"
    )


def _print_json(match: Match, about: dict[str, str]) -> None:
    result = provenance(match.protocol, [match.seed]) | {"player": match.played_by}
    print_json(result | about | match.outcome().as_dict())


def _print_text(match: Match) -> None:
    game = match.outcome()
    if player := game.handling.get("player") or match.emulator.earlier_player:
        results.print(f"Played by {player}.")
    if (reason := game.handling.get("void")) and reason != TOUCHED:
        results.print(f"Void: {reason}")
    results.print(f"Score {game.score:,}; levels cleared {game.levels}; {game.frames:,} frames; {game.ending}.")
    for remark in _remarks(match.protocol):
        results.print(remark)
    _print_handling({"Game": game.handling})


def _remarks(protocol: Protocol) -> Iterator[str]:
    """Yields whatever a reader of the score would not suspect."""
    if few := few_searches(protocol.search_share):
        yield f"The agent {few}."
    if protocol.speed not in (None, 1):
        yield f"The emulator ran at {protocol.speed:.0%} of the game's speed."
    if protocol.jumps:
        yield f"A saved state was loaded at frame {' and '.join(f'{last:,}' for _, last in protocol.jumps)}."
    if protocol.retry_from is not None:
        yield f"From frame {protocol.retry_from:,} it is a retry{', in the simulator' if protocol.simulated else ''}."
