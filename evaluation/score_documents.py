"""Scores as documents for a paper: tables in CSV, Markdown or LaTeX, and a plot of the means with their intervals."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zlib import crc32

from ..game.errors import InputError
from ..play.outcome import few_searches
from ..play.teams import CLASSIC, TEAMS
from ..support.files import FileKind, check_writable, place_for_part, starts_with, whole, write_text
from ..support.progress import printable
from .documents import DOTS_AN_INCH, PANEL_HEIGHT, Table, new_plot
from .statistics import estimate
from .summary import Summary

if TYPE_CHECKING:
    from matplotlib.figure import Figure

GAME_COLUMNS = ("seed", "score", "levels", "frames", "ending")
MOST_NAMED_PARAMS = 3  # if rows differ in more, a checksum stands for them
MOST_REASONS = 3  # that a table gives for one agent's or team's forfeits
UNKNOWN_VERSION = "of unknown version"

# How wakka's own tables start. The last two match to the file's end, since a user may have written on after one.
SIGNATURES = {
    ".csv": (
        rb"agent,seed,score,levels,frames,ending"
        rb"(,emulator,source,games_planned(,ghosts)?(,conditions)?(,forfeit)?)?\r\n"
    ),
    ".md": rb"\| Agent \| (Games \| Mean|Rank) [^\n]*\n(\|[^\n]*\n)+\nMs\. Pac-Man \([^\n]*\n\Z",
    ".tex": (
        rb"\\begin\{table\*\}\n\\centering\\small\n\\caption\{Ms\. Pac-Man \([^\n]*\n\\begin\{tabular\}[^\n]*\n"
        rb"(\\hline\n|[^\n]* \\\\\n)+\\end\{tabular\}\n\\end\{table\*\}\n\Z"
    ),
}
TABLES = {suffix: FileKind("table of scores", starts_with(signature)) for suffix, signature in SIGNATURES.items()}

SIGNATURE = "Scores plotted by wakka"
SIGNED_AS = {".png": "Software", ".svg": "Creator", ".pdf": "Creator"}  # each format's field for the signature
PLOT = FileKind("plot of scores", starts_with(rb"(\x89PNG|<\?xml|%PDF).*" + SIGNATURE.encode()))
BARS_HEIGHT = 0.8  # of one row's bars together, where rows are 1 apart
INCHES_A_BAR = 0.1
MOST_INCHES = 100
LONGEST_NAME = 40  # characters

Bars = Mapping[tuple[str, str], Sequence[float]]  # by row and by series, the values whose mean a bar shows


class ScoreFiles:
    """The tables and the plot that a run will write. Make it before the work, so that a bad path is refused first."""

    def __init__(self, tables: Sequence[Path] = (), plot: Path | None = None) -> None:
        self._tables = tables
        self._plot = plot
        for path in tables:
            if path.suffix.lower() not in TABLES:
                raise InputError(f"Can't tell what kind of table {path} is. End its name in .csv, .md or .tex.")
            check_writable(path, TABLES[path.suffix.lower()])
        if plot:
            if plot.suffix.lower() not in SIGNED_AS:
                raise InputError(f"Can't tell what kind of figure {plot} is. End its name in .png, .svg or .pdf.")
            check_writable(plot, PLOT)

    @contextmanager
    def writing(self, comparison: Summary) -> Iterator[None]:
        """Write every file as the block ends, even if the block or another file fails. Each agent needs a "name"."""
        with ExitStack() as stack:
            if any(result["scores"] for result in comparison["agents"]):
                if self._plot:
                    stack.callback(_write_plot, self._plot, comparison)
                for path in self._tables:
                    stack.callback(_write_table, path, comparison)
            yield


def _is_stopped(results: Sequence[Summary]) -> bool:
    return any(shortfall(result) for result in results if "saved_in" not in result)


def reasons(results: Sequence[Summary], side: str | None = None) -> str:
    """Say how many games were forfeited, and why: by `side` if it is given, and otherwise by either."""
    counts = Counter(game["reason"] for each in results for game in each["forfeits"] if side in (None, game["by"]))
    told = counts.most_common(MOST_REASONS)
    if untold := counts.total() - sum(count for _, count in told):
        told.append(("other reasons.", untold))
    return " ".join(f"{_games(count)}: {reason}" for reason, count in told)


def cross_table(comparison: Summary) -> Table:
    """Return a row for each agent and a column for each team, both by rank. Columns of words come last."""
    results = comparison["agents"]
    teams = comparison["teams"]
    by_agent = defaultdict(list)
    for result in results:
        by_agent[result["name"]].append(result)
    own = dict(zip(map(id, results), own_conditions(results, crossed=True), strict=True))
    rows = []
    for agent in comparison["ranking"]:
        played = by_agent[agent["name"]]
        cells = {each["ghosts"]: _cell(each, each["forfeits"], few_searches(each["search_share"])) for each in played}
        conditions = "; ".join(dict.fromkeys(phrase for each in played for phrase in own[id(each)]))
        figures = [*(cells.get(team["name"], "") for team in teams), _cell(agent)]
        rows.append([agent["name"], agent["rank"], *figures, reasons(played, "agent"), conditions])
    faults = (reasons([each for each in results if each["ghosts"] == team["name"]], "ghosts") for team in teams)
    why = " ".join(f"{team['name']}, {fault}" for team, fault in zip(teams, faults, strict=True) if fault)
    rows.append(["All agents", "", *map(_cell, teams), "", why, ""])
    rows.append(["Team's rank", "", *(team["rank"] for team in teams), "", "", ""])
    header = ["Agent", "Rank", *(team["name"] for team in teams), "All teams", "Forfeits", "Conditions"]
    filled = [column for column in range(len(header)) if column < len(header) - 2 or any(row[column] for row in rows)]
    return Table([header[column] for column in filled], [[row[column] for column in filled] for row in rows])


def _cell(figures: Summary, forfeits: Sequence[object] = (), remark: str = "") -> str:
    if figures["mean"] is None:
        return ""
    margin = f" ±{figures['ci95'][1] - figures['mean']:,.0f}" if figures["ci95"] else ""
    return f"{figures['mean']:,.0f}{margin}{'*' * bool(forfeits)}{f' ({remark})' * bool(remark)}"


def _games(count: int) -> str:
    return f"{count:,} game{'s' * (count != 1)}"


def marked(figure: str, result: Summary, *remarks: str) -> str:
    """Return a figure with remarks in brackets. If it is simulated, or had few searches, that is always said."""
    simulated = "simulator" if result["protocol"]["simulated"] else ""
    remarks = tuple(filter(None, (simulated, few_searches(result["search_share"]), *remarks)))
    return f"{figure} ({'; '.join(remarks)})" if remarks else figure


def span(ends: Sequence[float], style: str = ",.0f") -> str:
    return " to ".join(format(end, style) for end in ends)


def shortfall(result: Summary) -> str:
    """Say which of the planned games don't count, if there are any."""
    sentences = []
    if result["games_played"] < result["games_planned"]:
        sentences.append(f"Stopped after {result['games_played']:,} of {result['games_planned']:,} games.")
    if void := result["void_games"]:
        sentences.append(f"Left out as void: {len(void):,} of the {result['games_played']:,} games played.")
    return " ".join(sentences)


def own_conditions(results: Sequence[Summary], crossed: bool = False) -> list[list[str]]:
    """Return for each result the conditions that not all share, and how it differs from others of its agent.

    A `crossed` table, of agents against teams, names each team in a column. It is a condition only if it varies there.
    """
    shared = _shared_phrases(results) | set(_teams_of(results) if crossed else ())
    namesakes = defaultdict(list)
    for result in results:
        namesakes[result["agent"]].append(result)
    differences = {agent: _agent_differences(group) for agent, group in namesakes.items()}
    return [
        [*next(differences[result["agent"]]), *(phrase for phrase in _phrases(result) if phrase not in shared)]
        for result in results
    ]


def pairing(result: Summary, first: Summary) -> str:
    """Say how a result's lead over the first was worked out, if the two have different seeds."""
    if result["seeds"] == first["seeds"]:
        return ""
    count = len(result["lead"]["differences"])
    return f"paired on {count:,} seeds" if count else "not paired"


def _write_table(path: Path, comparison: Summary) -> None:
    results = comparison["agents"]
    crossed = "teams" in comparison
    if (suffix := path.suffix.lower()) == ".csv":
        text = _games_table(results, crossed).as_csv()
    else:
        table = cross_table(comparison) if crossed else _agents_table(results)
        text = (table.as_markdown if suffix == ".md" else table.as_latex)(caption(results, crossed))
    write_text(place_for_part(path) if _is_stopped(results) else path, text, TABLES[suffix])


def _games_table(results: Sequence[Summary], crossed: bool) -> Table:
    """Return a row for each game that counts, for programs to read."""
    rows = []
    for result, own in zip(results, own_conditions(results, crossed), strict=True):
        about = {name: result["protocol"][name] for name in ("emulator", "source")}
        about |= {"games_planned": result["games_planned"], "ghosts": result["ghosts"] if crossed else ""}
        counted = set(result["seeds"])
        forfeits = {game["seed"]: game["reason"] for game in result["forfeits"]}
        for game in result["games"]:
            if game["seed"] in counted:
                remarks = {"conditions": "; ".join(own), "forfeit": forfeits.get(game["seed"], "")}
                rows.append({"agent": result["name"]} | {name: game[name] for name in GAME_COLUMNS} | about | remarks)
    return _table_of(rows)


def _agents_table(results: Sequence[Summary]) -> Table:
    """Return a row for each agent, for people to read."""
    all_paired = not any(pairing(result, results[0]) for result in results)
    rows = []
    for result, own in zip(results, own_conditions(results), strict=True):
        counted = len(result["scores"])
        games = f"{counted:,} of {result['games_planned']:,}" if shortfall(result) else counted
        row = {"Agent": result["name"], "Games": games}
        if counted:
            row["Mean"] = marked(f"{result['mean']:,.0f}", result)
            row["95% interval"] = span(result["ci95"]) if result["ci95"] else "none"
            row["Median"] = f"{result['median']:,.0f}"
            row["Range"] = span(result["range"])
            row["At frame limit"] = result["reached_frame_limit"]
        if (lead := result.get("lead")) and lead["difference"] is not None:
            row["Lead over the first"] = f"{lead['difference']:+,.0f}"
            row["Its 95% interval"] = span(lead["ci95"], "+,.0f") if lead["ci95"] else "none"
            row["Pairing"] = "" if all_paired else pairing(result, results[0]) or "paired"
        rows.append(row | {"Conditions": "; ".join(own), "Forfeits": reasons([result])})
    return _table_of(rows)


def _table_of(rows: Sequence[dict[str, Any]]) -> Table:
    """Return rows of named cells as a table, without the columns that no row fills."""
    header = dict.fromkeys(column for row in sorted(rows, key=len, reverse=True) for column in row)
    filled = [column for column in header if any(row.get(column, "") != "" for row in rows)]
    return Table(filled, [[row.get(column, "") for column in filled] for row in rows])


def caption(results: Sequence[Summary], crossed: bool) -> str:
    """State the protocol that the results share, and whatever else a reader of their table must know."""
    first = results[0]
    games, emulators = (
        " and ".join(dict.fromkeys(str(_known(result["protocol"][name])) for result in results))
        for name in ("game", "emulator")
    )
    shared = _shared_phrases(results)
    sentences = [
        f"Ms. Pac-Man ({games}, on {emulators}): {'; '.join(each for each in _conditions(first) if each in shared)}.",
        shortfall(first) if all(shortfall(result) == shortfall(first) for result in results) else "",
        *(_cross_notes(results) if crossed else _missing_intervals(results)),
        f"{_release(first)}." if _release(first) in shared else "",
    ]
    return " ".join(filter(None, sentences))


def _cross_notes(results: Sequence[Summary]) -> Iterator[str]:
    yield "Each cell is her mean score, ± its 95% interval if the games differed."
    if any(result["forfeits"] for result in results):
        yield "* has forfeited games, which count with the score that they had."
        yield "The means over all leave out opponents that forfeit, and a team that does ranks last."
    if versions := [phrase for phrase in _teams_of(results) if phrase.removeprefix("ghosts ") not in TEAMS]:
        yield f"With {'; '.join(versions)}."


def _teams_of(results: Sequence[Summary]) -> list[str]:
    """Describe each team that is the same in all its results."""
    described = defaultdict(set)
    for result in results:
        described[result["ghosts"]].add(_team(result["protocol"]))
    return [min(phrases) for phrases in described.values() if len(phrases) == 1]


def _team(protocol: Summary) -> str:
    values = [f"{name}={_text(value)}" for name, value in (protocol["ghost_params"] or {}).items()]
    version = [] if protocol["ghosts"] in TEAMS else [_version(protocol["ghosts_version"])]
    return " ".join(["ghosts", _text(protocol["ghosts"]), *values, *version])


def _phrases(result: Summary) -> list[str]:
    protocol = result["protocol"]
    return [str(_known(protocol["game"])), f"on {_known(protocol['emulator'])}", *_conditions(result), _release(result)]


def _shared_phrases(results: Sequence[Summary]) -> set[str]:
    """Return the phrases that hold for all results. Two teams of one name and unknown versions may differ."""
    shared = set.intersection(*(set(_phrases(result)) for result in results))
    return {phrase for phrase in shared if len(results) == 1 or UNKNOWN_VERSION not in phrase}


def _agent_differences(results: Sequence[Summary]) -> Iterator[list[str]]:
    """Yield for each of one agent's results its version and parameters, where those are not the same in all."""
    versions = {result["agent_version"] for result in results}
    may_differ = len(versions) > 1 or (None in versions and sum(each["params"] is not None for each in results) > 1)
    params = [result["params"] or {} for result in results]
    varied = sorted({name for own in params for name in own | params[0] if own.get(name) != params[0].get(name)})
    for result, own in zip(results, params, strict=True):
        phrases = [f"{name}={_text(own.get(name))}" for name in varied]
        if len(varied) > MOST_NAMED_PARAMS or (varied and len(versions) > 1):
            phrases = [f"parameters {_checksum(repr(sorted(own.items())))}"]
        if may_differ:
            phrases.insert(0, f"agent {_version(result['agent_version'])}")
        yield phrases


def _release(result: Summary) -> str:
    versions = result["versions"]
    rules = _known(result["protocol"]["rules_version"])
    return f"wakka {versions['wakka']}, ale-py {versions['ale_py']}, rules {rules}"


def _conditions(result: Summary) -> list[str]:
    protocol = result["protocol"]
    phrases = [f"mode {_known(protocol['mode'])}", f"from {_known(protocol['source'])}"]
    if protocol["delay"]:
        compensation = "" if protocol["compensate"] else " without compensation"
        phrases.append(f"{protocol['delay']} frames late{compensation}")
    if protocol["ghosts"] != CLASSIC:
        phrases.append(_team(protocol))
    if protocol["maze"]:
        phrases.append(f"custom maze {_checksum('/'.join(protocol['maze']))}")
    if protocol["level"] != 1:
        phrases.append(f"starting on level {_known(protocol['level'])}")
    phrases.append(f"sticky actions {_known(protocol['sticky'])}")
    phrases.append(f"frame skip {_known(protocol['frame_skip'])}")
    limits = {"frames": protocol["max_frames"], "points": protocol["max_score"]}
    in_force = [f"{limit:,} {unit}" for unit, limit in limits.items() if limit]
    phrases.append(f"at most {' or '.join(in_force)}" if in_force else "no limit")
    return [*phrases, _seeds(result["seeds"])]


def _known(value: object) -> object:
    return "unknown" if value is None else value


def _text(value: object) -> str:
    """Return a value as text, without the user's folders if it is a file's name."""
    return os.path.basename(str(_known(value)))


def _version(version: str | None) -> str:
    if version is None:
        return UNKNOWN_VERSION
    return f"of version {version if len(version) < 8 else _checksum(version)}"


def _checksum(text: str) -> str:
    return f"{crc32(text.encode(errors='replace')):08x}"


def _seeds(seeds: Sequence[int]) -> str:
    if not seeds:
        return "no seeds"
    unbroken = seeds[-1] - seeds[0] == len(seeds) - 1
    return f"seeds {seeds[0]} to {seeds[-1]}" if unbroken else f"seeds {', '.join(map(str, seeds))}"


def _missing_intervals(results: Sequence[Summary]) -> Iterator[str]:
    for result in results:
        if reason := result["no_interval"]:
            yield f"No interval for {result['name']}: {reason}."
        if result.get("lead") and (reason := result["lead"]["no_interval"]):
            yield f"No interval for the lead of {result['name']}: {reason}."


def _write_plot(path: Path, comparison: Summary) -> None:
    """Draw the agents from the best down, with a colour for each team, in the order of the teams' ranks."""
    results = [result for result in comparison["agents"] if result["scores"]]
    if "teams" in comparison:
        agents, teams = ([entry["name"] for entry in comparison[side]] for side in ("ranking", "teams"))
        results.sort(key=lambda result: (agents.index(result["name"]), teams.index(result["ghosts"])))
    forfeited = {result["name"] for result in results if any(each["by"] == "agent" for each in result["forfeits"])}
    forfeited |= {result["ghosts"] for result in results if any(each["by"] != "agent" for each in result["forfeits"])}

    def label(name: str) -> str:
        return f"{name} (forfeits)" if name in forfeited else name

    bars = {(label(each["name"]), label(each["ghosts"]) * ("teams" in comparison)): each["scores"] for each in results}
    where = " in the simulator" if all(result["protocol"]["simulated"] for result in results) else ""
    figure = plot_bars({f"mean score{where}, with its 95% interval": bars})
    with whole(path, PLOT, stopped=lambda: _is_stopped(comparison["agents"])) as draft:
        figure.savefig(draft, dpi=DOTS_AN_INCH, metadata={SIGNED_AS[path.suffix.lower()]: SIGNATURE})


def plot_bars(panels: Mapping[str, Bars]) -> "Figure":
    """Draw a panel for each quantity, with a group of bars in each row, and a colour for each series."""
    from matplotlib import colormaps, rc_context

    first = next(iter(panels.values()))
    rows, series = (list(dict.fromkeys(names)) for names in zip(*first, strict=True))
    colours = colormaps["tab10" if len(series) <= 10 else "tab20"]
    height = BARS_HEIGHT / len(series)
    with rc_context({"text.parse_math": False}):  # a name stays text
        figure, axes = new_plot(len(panels))
        figure.set_figheight(min(max(PANEL_HEIGHT, 1 + INCHES_A_BAR * len(rows) * (len(series) + 1)), MOST_INCHES))
        keys = {}
        for panel, (quantity, bars) in zip(axes, panels.items(), strict=True):
            for (row, name), values in bars.items():
                mean, low, _ = estimate(values)
                place = series.index(name)
                middle = rows.index(row) - BARS_HEIGHT / 2 + (place + 0.5) * height
                colour = colours(place % colours.N)
                keys[name] = panel.barh(middle, mean, height, xerr=mean - low, color=colour, error_kw={"lw": 0.7})
            panel.set_yticks(range(len(rows)), map(_shown, rows))
            panel.set(xlabel=quantity, xlim=0, ylim=(len(rows) - 0.5, -0.5))
        if any(series):
            figure.legend(keys.values(), list(map(_shown, keys)), loc="outside upper center", ncols=3)
    return figure


def _shown(name: str) -> str:
    return printable(name)[-LONGEST_NAME:]
