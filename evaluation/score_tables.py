"""Results as a table for a paper: CSV, Markdown or LaTeX, by the file's suffix."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from zlib import crc32

from ..game.errors import InputError
from ..play.teams import CLASSIC
from ..support.files import FileKind, check_writable, place_for_part, starts_with, write_text
from .summary import Summary
from .table import Table

GAME_COLUMNS = ("seed", "score", "levels", "frames", "ending")

# The last two must match to the file's end: a document that only begins with one of wakka's tables is the user's.
SIGNATURES = {
    ".csv": rb"agent,seed,score,levels,frames,ending(,emulator,source,games_planned)?\r\n",
    ".md": rb"\| Agent \| Games \| Mean [^\n]*\n(\|[^\n]*\n)+\nMs\. Pac-Man \([^\n]*\n\Z",
    ".tex": (
        rb"\\begin\{table\*\}\n\\centering\\small\n\\caption\{Ms\. Pac-Man \([^\n]*\n\\begin\{tabular\}[^\n]*\n"
        rb"(\\hline\n|[^\n]* \\\\\n)+\\end\{tabular\}\n\\end\{table\*\}\n\Z"
    ),
}


def check_tables(paths: Sequence[Path]) -> None:
    for path in paths:
        check_writable(path, _kind_of(path))


@contextmanager
def writing_tables(paths: Sequence[Path], results: Sequence[Summary]) -> Iterator[None]:
    """Writes every table as the block ends, even if the block or another table fails. Each result needs a "name"."""
    with ExitStack() as stack:
        for path in paths if all(result["scores"] for result in results) else ():
            stack.callback(_write_table, path, results)
        yield


def marked(figure: str, result: Summary, *remarks: str) -> str:
    """A figure of this result, and any remarks in brackets. They start with "simulator" if it was played there."""
    if result["protocol"]["simulated"]:
        remarks = "simulator", *remarks
    return f"{figure} ({'; '.join(filter(None, remarks))})" if remarks else figure


def span(ends: Sequence[float], style: str = ",.0f") -> str:
    return " to ".join(format(end, style) for end in ends)


def shortfall(result: Summary) -> str:
    """Sentences on the games that were planned but don't count, if there are any."""
    sentences = []
    if result["games_played"] < result["games_planned"]:
        sentences.append(f"Stopped after {result['games_played']:,} of {result['games_planned']:,} games.")
    if void := result["void_games"]:
        sentences.append(f"Left out as void: {len(void):,} of the {result['games_played']:,} games played.")
    return " ".join(sentences)


def own_conditions(result: Summary, results: Sequence[Summary]) -> list[str]:
    """The conditions of one result that some of the others don't share."""

    def phrases(of: Summary) -> list[str]:
        protocol = of["protocol"]
        return [protocol["game"], f"on {protocol['emulator']}", *_conditions(of), _release(of)]

    return [phrase for phrase in phrases(result) if any(phrase not in phrases(other) for other in results)]


def pairing(result: Summary, first: Summary) -> str:
    """How a result's lead over the first was worked out, if the two have other seeds."""
    if result["seeds"] == first["seeds"]:
        return ""
    count = len(result["lead"]["differences"])
    return f"paired on {count:,} seeds" if count else "not paired"


def _write_table(path: Path, results: Sequence[Summary]) -> None:
    match path.suffix.lower():
        case ".md":
            text = _agents_table(results).as_markdown(_caption(results))
        case ".tex":
            text = _agents_table(results).as_latex(_caption(results))
        case _:
            text = _games_table(results).as_csv()
    stopped = any(shortfall(result) for result in results if "saved_in" not in result)
    write_text(place_for_part(path) if stopped else path, text, _kind_of(path))


def _games_table(results: Sequence[Summary]) -> Table:
    """A row for each game that counts, to compute on."""
    rows = []
    for result in results:
        about = result["protocol"]["emulator"], result["protocol"]["source"], result["games_planned"]
        counted = set(result["seeds"])
        for game in result["games"]:
            if game["seed"] in counted:
                rows.append([result["name"], *(game[column] for column in GAME_COLUMNS), *about])
    return Table(["agent", *GAME_COLUMNS, "emulator", "source", "games_planned"], rows)


def _agents_table(results: Sequence[Summary]) -> Table:
    """A row for each agent, to be read."""
    rows = [_agent_row(result, results) for result in results]
    return Table(list(rows[0]), [list(row.values()) for row in rows])


def _agent_row(result: Summary, results: Sequence[Summary]) -> dict[str, object]:
    counted = len(result["scores"])
    row = {
        "Agent": result["name"],
        "Games": f"{counted:,} of {result['games_planned']:,}" if shortfall(result) else counted,
        "Mean": marked(f"{result['mean']:,.0f}", result),
        "95% interval": span(result["ci95"]) if result["ci95"] else "none",
        "Median": f"{result['median']:,.0f}",
        "Range": span(result["range"]),
        "At frame limit": result["reached_frame_limit"],
    }
    if len(results) > 1:
        lead = result["lead"]
        row["Lead over the first"] = f"{lead['difference']:+,.0f}" if lead else ""
        row["Its 95% interval"] = (span(lead["ci95"], "+,.0f") if lead["ci95"] else "none") if lead else ""
    if any(pairing(other, results[0]) for other in results):
        row["Pairing"] = (pairing(result, results[0]) or "paired") if result["lead"] else ""
    if any(own_conditions(other, results) for other in results):
        row["Conditions"] = "; ".join(own_conditions(result, results))
    return row


def _caption(results: Sequence[Summary]) -> str:
    first = results[0]
    games, emulators = (
        " and ".join(dict.fromkeys(result["protocol"][name] for result in results)) for name in ("game", "emulator")
    )
    own = own_conditions(first, results)
    sentences = [
        f"Ms. Pac-Man ({games}, on {emulators}): {'; '.join(each for each in _conditions(first) if each not in own)}.",
        shortfall(first) if all(shortfall(result) == shortfall(first) for result in results) else "",
        *_missing_intervals(results),
        "" if _release(first) in own else f"{_release(first)}.",
    ]
    return " ".join(filter(None, sentences))


def _release(result: Summary) -> str:
    versions = result["versions"]
    rules = versions["rules"].get(result["protocol"]["game"], "unknown")
    return f"wakka {versions['wakka']}, ale-py {versions['ale_py']}, rules {rules}"


def _conditions(result: Summary) -> list[str]:
    protocol = result["protocol"]
    phrases = [f"mode {protocol['mode']}", f"from {protocol['source']}"]
    if protocol["delay"]:
        compensation = "" if protocol["compensate"] else " without compensation"
        phrases.append(f"{protocol['delay']} frames late{compensation}")
    if protocol["ghosts"] != CLASSIC:
        values = (f" {name}={value}" for name, value in protocol.get("ghost_params", {}).items())
        phrases.append(f"ghosts {protocol['ghosts']}{''.join(values)}")
    if protocol["maze"]:
        phrases.append(f"custom maze {crc32(''.join(protocol['maze']).encode(errors='replace')):08x}")
    if protocol["level"] > 1:
        phrases.append(f"starting on level {protocol['level']}")
    phrases.append(f"sticky actions {'unknown' if protocol['sticky'] is None else protocol['sticky']}")
    phrases.append(f"frame skip {protocol['frame_skip']}")
    limits = {"frames": protocol["max_frames"], "points": protocol["max_score"]}
    in_force = [f"{limit:,} {unit}" for unit, limit in limits.items() if limit]
    phrases.append(f"at most {' or '.join(in_force)}" if in_force else "no limit")
    return [*phrases, _seeds(result["seeds"])]


def _seeds(seeds: Sequence[int]) -> str:
    unbroken = seeds[-1] - seeds[0] == len(seeds) - 1
    return f"seeds {seeds[0]} to {seeds[-1]}" if unbroken else f"seeds {', '.join(map(str, seeds))}"


def _missing_intervals(results: Sequence[Summary]) -> Iterator[str]:
    for result in results:
        if reason := result["no_interval"]:
            yield f"No interval for {result['name']}: {reason}."
        if result.get("lead") and (reason := result["lead"]["no_interval"]):
            yield f"No interval for the lead of {result['name']}: {reason}."


def _kind_of(path: Path) -> FileKind:
    if path.suffix.lower() not in SIGNATURES:
        raise InputError(f"Can't tell what kind of table {path} is. End its name in .csv, .md or .tex.")
    return FileKind("table of scores", starts_with(SIGNATURES[path.suffix.lower()]))
