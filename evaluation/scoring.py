"""Scoring one agent, or comparing several. Each enters its block with the result, even that of a stopped run."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from typing import Any

from ..bridge.ale import MAX_SEED
from ..game.errors import InputError
from ..game.world import FRAME_RATE
from ..play.emulators import emulator_of
from ..play.outcome import Ending, Outcome
from ..play.setup import Setup
from .entries import Entry, end_process, play_or_forfeit
from .games import run_games, run_setups
from .outputs import OutputFolders
from .score_documents import ScoreFiles
from .summary import Summary, comparison_of, result_of
from .workers import open_workers


@contextmanager
def evaluate(
    setup: Setup,
    seeds: range,
    jobs: int,
    scheduler: str | None,
    folders: OutputFolders,
    files: ScoreFiles,
    open_window: Callable[[], AbstractContextManager[Any]] = nullcontext,
) -> Iterator[Summary]:
    """Score one agent. `open_window` is for play from the screen, where one window plays all the games."""
    on_screen = folders.watch or emulator_of(setup).real_time  # so the games go one by one, at their real speed
    if scheduler and (on_screen or folders.paths):
        raise InputError("A cluster's workers can't use this machine's screen or folders. Leave out --scheduler.")
    most_seconds = len(seeds) * setup.max_frames / FRAME_RATE if on_screen else None
    games = [(setup, seed) for seed in seeds]
    with (
        folders.claimed(setup, seeds),
        open_workers(1 if on_screen else jobs, scheduler) as workers,
        open_window() as window,
        run_games(games, workers, partial(folders.play, emulator=window), most_seconds=most_seconds) as outcomes,
    ):
        result = result_of(setup, outcomes.values(), len(seeds))
        if window:
            result |= window.totals(len(outcomes))
        with files.writing({"agents": [result | {"name": setup.agent}]}):
            yield result


@contextmanager
def compare(
    agents: Sequence[Entry | Sequence[Summary]],
    teams: Sequence[Entry],
    seeds: Sequence[int],
    jobs: int,
    scheduler: str | None,
    move_ms: float,
    files: ScoreFiles,
) -> Iterator[Summary]:
    """Play each agent against each team on the same seeds. An agent's saved, named results may stand in for it."""
    pairings = [agent.against(team) for agent in agents if isinstance(agent, Entry) for team in teams]
    if pairings and max(seeds) > MAX_SEED:
        raise InputError(f"No game can be played on seed {max(seeds):,}. Give a --seed well below {MAX_SEED:,}.")
    setups = [each.setup for each in pairings if not each.forfeit]
    if jobs != 1 and len(setups) * len(seeds) > 1:
        end_process()  # each worker will have its own
    play = partial(play_or_forfeit, move_ms=move_ms)
    with open_workers(jobs, scheduler) as workers, run_setups(setups, seeds, workers, play) as by_setup:
        played = iter(by_setup)

        def result_against(agent: Entry, team: Entry) -> Summary:
            pairing = agent.against(team)
            forfeit = pairing.forfeit
            games = [forfeit.of(Outcome(seed, 0, 0, 0, Ending.FORFEIT)) for seed in seeds] if forfeit else next(played)
            return {"name": agent.name, "ghosts": team.name} | result_of(pairing.protocol, games, len(seeds))

        results: list[Summary] = []
        for agent in agents:
            results += [result_against(agent, team) for team in teams] if isinstance(agent, Entry) else agent
        comparison = comparison_of(results)
        with files.writing(comparison):
            yield comparison
