"""`wakka eval`, `wakka compare` and `wakka dataset`: many games."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

from typer import Argument, Option

from ..agents.parameters import agent_named_in
from ..bridge.ale import MAX_SEED
from ..evaluation.dataset import make_dataset
from ..evaluation.entries import MOVE_MS, Entry, end_process, enter_agent, enter_team
from ..evaluation.games import FIRST_COMPARISON_SEED, FIRST_REPORTED_SEED, FIRST_TUNING_SEED, REPORTED_GAMES
from ..evaluation.outputs import OutputFolders
from ..evaluation.score_documents import ScoreFiles
from ..evaluation.scoring import compare, evaluate
from ..evaluation.summary import Summary
from ..perception.arrays import OBS_TYPES
from ..play.teams import CLASSIC
from . import options
from .game import SCREEN_ONLY, Chosen, with_game_options
from .output import JsonOption, show
from .terminal import describe_comparison, describe_dataset, describe_result


@with_game_options
def eval_command(
    chosen: Chosen,
    seed: options.FirstSeed = FIRST_REPORTED_SEED,
    games: options.Games = REPORTED_GAMES,
    jobs: options.Jobs = 0,
    scheduler: options.Scheduler = None,
    record: options.RecordFolder = None,
    video: options.VideoFolder = None,
    deaths: Annotated[Path | None, Option(metavar="DIR", help="Save a clip and states of each death here.")] = None,
    watch: Annotated[bool, Option("--watch", help="Show the games in a window, one by one.")] = False,
    by_level: Annotated[bool, Option("--by-level", help="Also print where the points came from.")] = False,
    table: options.Tables = None,
    json: JsonOption = False,
) -> None:
    """Score an agent over many games. The defaults are the standard protocol."""
    seeds = range(seed, seed + games)
    folders = OutputFolders(record, video, deaths, watch)
    with evaluate(chosen.setup, seeds, jobs, scheduler, folders, ScoreFiles(table or ()), chosen.open_window) as result:
        show(json, result, describe_result(result, by_level))


COMPARED_GAMES = 10
CONTENDERS_HELP = "Agents' names, .toml parameter files or saved .json results. LABEL=... names one's row."
SEED_HELP = f"Seed of the first game: {FIRST_COMPARISON_SEED:,}, or as in the first saved result."
GAMES_HELP = f"How many games: {COMPARED_GAMES}, or as in the first saved result."
MOVE_TIME_HELP = (
    "Milliseconds after which a user's agent or team forfeits the game, if it hasn't moved; 0 for no limit."
)


class Contender(NamedTuple):
    """An agent to play, or an agent's saved results."""

    names: list[str]  # that it could have, from the shortest
    agent: str = ""
    params: Path | None = None
    saved: Sequence[Summary] = ()


@partial(with_game_options, without=("params", "show_params", "ghosts", *SCREEN_ONLY))
def compare_command(
    chosen: Chosen,
    contenders: Annotated[list[str], Argument(help=CONTENDERS_HELP)],
    seed: Annotated[int | None, Option(min=0, max=MAX_SEED - options.MAX_GAMES, help=SEED_HELP)] = None,
    games: Annotated[int | None, Option(min=1, max=options.MAX_GAMES, help=GAMES_HELP)] = None,
    ghosts: options.Teams = None,
    move_time: Annotated[int, Option(metavar="MS", min=0, max=10**9, help=MOVE_TIME_HELP)] = MOVE_MS,
    jobs: options.Jobs = 0,
    scheduler: options.Scheduler = None,
    table: options.Tables = None,
    plot: Annotated[Path | None, Option(metavar="FILE", help="Also draw the scores as .png, .svg or .pdf.")] = None,
    json: JsonOption = False,
) -> None:
    """Play agents or parameter files against teams of ghosts on the same seeds, beside any saved results."""
    given = [each for argument in contenders for each in _contenders_in(argument, chosen.setup.agent)]
    seeds = _seeds(seed, games, next((each.saved[0]["seeds"] for each in given if each.saved), None))
    ghosts = list(dict.fromkeys(ghosts or [CLASSIC]))
    try:
        team_names = _distinct([_tails(Path(team)) if os.path.isfile(team) else [team] for team in ghosts])
        teams = [enter_team(name, team, chosen.setup) for name, team in zip(team_names, ghosts, strict=True)]
        names = _distinct([each.names for each in given])
        agents = [_enter(name, each, chosen) for name, each in zip(names, given, strict=True)]
        with compare(agents, teams, seeds, jobs, scheduler, move_time, ScoreFiles(table or (), plot)) as comparison:
            show(json, comparison, describe_comparison(comparison))
    finally:
        end_process()


def _contenders_in(argument: str, usual_agent: str) -> Iterator[Contender]:
    label, _, given = ("", "", argument) if "=" not in argument or os.path.isfile(argument) else argument.partition("=")
    path = Path(given)
    if given.lower().endswith(".json"):
        from ..evaluation.saved_results import read_results  # it needs pydantic, which is slow to import

        by_name = defaultdict(list)
        repeats = Counter[tuple[str, str]]()  # an earlier release let two rows have one name
        for result in read_results(path):
            repeats[result["name"], result["ghosts"]] += 1
            by_name[result["name"], repeats[result["name"], result["ghosts"]]].append(result)
        for (own, _), saved in by_name.items():
            files = [label] if label else [""] * bool(own) + _tails(path.with_suffix(""))
            yield Contender([f"{file} {own}".strip() for file in files], saved=saved)
    elif given.lower().endswith(".toml"):  # one that names no agent is for that of --agent
        yield Contender([label] if label else _tails(path), agent_named_in(path) or usual_agent, path)
    else:
        yield Contender([label or given], given)


def _enter(name: str, contender: Contender, chosen: Chosen) -> Entry | list[Summary]:
    if contender.saved:
        return [result | {"name": name} for result in contender.saved]
    make_setup = partial(options.make_setup, contender.agent, contender.params, **chosen.fields)
    return enter_agent(name, contender.agent, make_setup, chosen.setup)


def _tails(path: Path) -> list[str]:
    """Return a file's name, and then that name with one more of its folders at a time."""
    return [Path(*path.parts[-count:]).as_posix() for count in range(1, len(path.parts) + 1)]


def _distinct(choices: Sequence[Sequence[str]]) -> list[str]:
    """Give each row the first of its names that no other could have, or else its first name with a number."""
    wanted = Counter(name for names in choices for name in names)
    given = Counter[str]()
    distinct: dict[str, None] = {}
    for names in choices:
        name = next((name for name in names if wanted[name] == 1), "")
        while not name or name in distinct:
            given[names[0]] += 1
            name = f"{names[0]} ({given[names[0]]})"
        distinct[name] = None
    return list(distinct)


def _seeds(first: int | None, count: int | None, saved: Sequence[int] | None) -> Sequence[int]:
    """Return the seeds asked for, or else those of the first saved result, so that new games are paired with it."""
    usual = saved or range(FIRST_COMPARISON_SEED, FIRST_COMPARISON_SEED + COMPARED_GAMES)
    if first is None and count is None:
        return usual
    start = usual[0] if first is None else first
    return range(start, start + (count or len(usual)))


@with_game_options
def dataset_command(
    chosen: Chosen,
    out: Annotated[Path, Option(metavar="FILE", help="The .npz file to write.")] = Path("dataset.npz"),
    obs_type: Annotated[str, Option(help=f"What to keep of each step: {', '.join(OBS_TYPES)}.")] = "objects",
    seed: options.FirstSeed = FIRST_TUNING_SEED,
    games: options.Games = 30,
    jobs: options.Jobs = 0,
    record: options.RecordFolder = None,
    video: options.VideoFolder = None,
    json: JsonOption = False,
) -> None:
    """Write an agent's games as observations, actions and rewards."""
    seeds = range(seed, seed + games)
    with make_dataset(out, obs_type, chosen.setup, seeds, jobs, OutputFolders(record, video)) as result:
        show(json, result, describe_dataset(result))
