"""Scores as a terminal shows them: the tables of many games, and one game's running status and outcome."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from statistics import fmean

from rich.live import Live

from ..evaluation.documents import Part, Table, WideTable
from ..evaluation.score_documents import caption, cross_table, marked, own_conditions, pairing, reasons, shortfall, span
from ..evaluation.summary import Summary, scores_by_seed
from ..play.loop import TOUCHED, Match, Spectator
from ..play.outcome import Outcome, Untrustworthy, few_searches
from ..play.provenance import provenance
from ..support.progress import notes
from .output import show

SOURCES_OF_POINTS = ("dots", "ghosts", "fruit")
MOST_COLUMNS = 6  # agents whose scores fit side by side
STATUS_EVERY = 120  # frames between two lines of status in a terminal, where each replaces the last
LOG_EVERY = 6000  # and in a log


def describe_result(result: Summary, by_level: bool = False) -> Iterator[Part]:
    """Describe one agent's games, and their figures."""
    if not (games := result["games"]):
        return
    if by_level:
        yield _levels_table(games)
    yield from _describe_handling({str(game["seed"]): game for game in games} | {"All": result})
    yield Table(("Seed", "Score", "Levels", "Frames", "Ending"), list(map(_game_row, games)))
    if result["scores"]:
        yield (
            f"Mean {_mean(result)}; median {result['median']:,.0f}; range {span(result['range'])}.\n"
            f"{result['reached_frame_limit']} of {len(result['scores'])} games reached the frame limit."
        )
    yield shortfall(result)


def describe_dataset(result: Summary) -> Iterator[Part]:
    if result["out"]:
        mean = marked(f"{result['mean']:,.0f}", result)
        written = f"{result['steps']:,} steps of {result['games']:,} games"
        yield f"Wrote {written} to {result['out']}. The mean score is {mean}."
        yield shortfall(result)


def describe_comparison(comparison: Summary) -> Iterator[Part]:
    """Describe several agents' scores on each seed, their means, and each one's lead over the first."""
    agents = comparison["agents"]
    if not any(agent["scores"] for agent in agents):
        return
    if "teams" in comparison:
        yield from _describe_cross_table(comparison)
        return
    if len(agents) <= MOST_COLUMNS:
        columns = [scores_by_seed(agent) for agent in agents]
        rows = [(str(seed), *(column.get(seed, "") for column in columns)) for seed in sorted(set().union(*columns))]
        yield Table(("Seed", *(agent["name"] for agent in agents)), rows)
    yield "\n".join(_means_and_leads(agents))
    yield from dict.fromkeys(map(shortfall, agents))


def _means_and_leads(agents: Sequence[Summary]) -> Iterator[str]:
    for agent, own in zip(agents, own_conditions(agents), strict=True):
        if agent["scores"]:
            yield f"{', '.join([agent['name'], *own])}: mean {_mean(agent)}."
        if agent["forfeits"]:
            yield f"  Forfeited {reasons([agent])}"
    first, *others = agents
    for agent in others:
        if (lead := agent["lead"])["difference"] is not None:
            difference = marked(f"{lead['difference']:+,.0f}", agent, _interval(lead, "+,.0f"), pairing(agent, first))
            is_clear = lead["ci95"] and (lead["ci95"][0] > 0 or lead["ci95"][1] < 0)
            is_doubtful = (lead["difference"] or any(lead["differences"])) and not is_clear
            yield f"{agent['name']} less {first['name']}: {difference}.{' That could be chance.' * bool(is_doubtful)}"


def _describe_cross_table(comparison: Summary) -> Iterator[Part]:
    """Give the columns of figures as a table, and below it those of words, which would not fit beside them."""
    header, rows = cross_table(comparison)
    figures = len(comparison["teams"]) + 3  # with the agent's name, rank and overall mean
    yield WideTable(header[:figures], [row[:figures] for row in rows])
    for column in range(figures, len(header)):
        lines = (f"  {row[0]}, {row[column]}" if row[1] else f"  {row[column]}" for row in rows if row[column])
        yield "\n".join([f"{header[column]}:", *lines])
    yield caption(comparison["agents"], crossed=True)


def _describe_handling(games: Mapping[str, Summary]) -> Iterator[Part]:
    """Describe how well the player kept up, in those games that were played in real time."""
    in_real_time = {name: game for name, game in games.items() if "dropped_frames" in game}
    rows = [
        (
            name,
            f"{game['missed_turns']:,} of {game['intended_turns']:,}",
            f"{game['dropped_frames']:,} of {game['frames_in_play']:,}",
            " / ".join("-" if ms is None else f"{ms:.1f}" for ms in game["grab_to_key"].values()),
        )
        for name, game in in_real_time.items()
    ]
    if rows:
        yield Table(("", "Turns missed", "Frames dropped", "Grab to key, ms: p50 / p95 / p99"), rows)
        yield "\n".join(f"{name}: {game['void']}" for name, game in in_real_time.items() if game.get("void"))


def _game_row(game: Summary) -> Sequence[object]:
    score = f"{game['score']:,} (void)" if game.get("void") else game["score"]
    return str(game["seed"]), score, game["levels"], game["frames"], game["ending"]


def _mean(result: Summary) -> str:
    return marked(f"{result['mean']:,.0f}", result, _interval(result))


def _interval(estimate: Summary, style: str = ",.0f") -> str:
    """State the interval of a mean or a lead, or why it has none."""
    if estimate["ci95"]:
        return f"95% interval {span(estimate['ci95'], style)}"
    return f"no interval: {estimate['no_interval']}"


def _levels_table(games: Sequence[Summary]) -> Table:
    """Return each level's means over the games that reached it: the points made, and the most that it offered."""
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
    return Table(("Level", "Games", "Dots", "Ghosts", "Fruit", "Frames", "Deaths"), rows)


@contextmanager
def commentary(json: bool, check: Callable[[Outcome], None] = lambda _: None, **about: str) -> Iterator[Spectator]:
    """Yield a spectator that shows a line of status during a game, and print the outcome however the game ends.

    `check` may refuse the outcome before it is printed, and `about` is added to its JSON.
    """
    every = STATUS_EVERY if notes.is_terminal else LOG_EVERY
    followed: Match | None = None

    def follow(match: Match) -> None:
        nonlocal followed
        followed = match
        if match.frames % every or match.emulator.real_time:  # printing could cost a real-time game a frame
            return
        state = match.state
        status = (
            f"frame {match.frames:,}  level {state.level}  score {state.score:,}  "
            f"lives {state.lives}  dots left {state.dots_left}"
        )
        if notes.is_terminal:
            live.update(status, refresh=True)
        else:
            notes.print(status)

    try:
        with Live(console=notes, transient=True, auto_refresh=False, redirect_stdout=False) as live:
            yield follow
    except Untrustworthy:
        followed = None
        raise
    finally:
        if followed:
            game = followed.outcome()
            check(game)
            result = provenance(followed.protocol, [followed.seed]) | {"player": followed.played_by}
            parts = "\n".join(_sentences(followed, game)), *_describe_handling({"Game": game.handling})
            show(json, result | about | game.as_dict(), parts)


def _sentences(match: Match, game: Outcome) -> Iterator[str]:
    """Yield the game's score, and whatever a reader of it would not suspect."""
    if player := game.handling.get("player") or match.emulator.earlier_player:
        yield f"Played by {player}."
    if (reason := game.handling.get("void")) and reason != TOUCHED:
        yield f"Void: {reason}"
    yield f"Score {game.score:,}; levels cleared {game.levels}; {game.frames:,} frames; {game.ending}."
    protocol = match.protocol
    if few := few_searches(protocol.search_share):
        yield f"The agent {few}."
    if protocol.speed not in (None, 1):
        yield f"The emulator ran at {protocol.speed:.0%} of the game's speed."
    if protocol.jumps:
        yield f"A saved state was loaded at frame {' and '.join(f'{last:,}' for _, last in protocol.jumps)}."
    if protocol.retry_from is not None:
        yield f"From frame {protocol.retry_from:,} it is a retry{', in the simulator' if protocol.simulated else ''}."
