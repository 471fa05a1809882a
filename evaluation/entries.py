"""Entries in a comparison. Users' code runs in a process apart, so that whatever it does costs only its own games."""

import ctypes
import gc
import os
import re
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, wait
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import cache, partial
from math import inf
from mmap import mmap
from multiprocessing import current_process
from tempfile import NamedTemporaryFile
from time import perf_counter
from typing import Any, NamedTuple, Self, TypeVar

from numba.core import event

from ..bridge.signals import interrupting
from ..game.errors import InputError
from ..play.emulators import check_setup, emulator_of, new_player, playable
from ..play.emulators.simulator import Simulator
from ..play.loop import Match, play_game
from ..play.outcome import Ending, Outcome, Protocol
from ..play.provenance import protocol_of
from ..play.setup import Setup
from ..play.teams import CLASSIC, TEAMS, class_named_by
from ..support.plug_ins import blaming_plug_ins
from ..support.progress import notes
from .workers import Pool

Result = TypeVar("Result")

AGENT = "agent"
GHOSTS = "ghosts"
MOVE_MS = 10_000  # by default, so that only an entry that hangs is stopped
START_MS = 30_000  # at least, to be imported or made
GRACE_SECONDS = 0.25  # after its time is up, an entry that still hasn't answered is killed
POLL_SECONDS = 0.05
LONGEST_REASON = 300  # characters


@dataclass
class Forfeit(Exception):
    side: str  # AGENT or GHOSTS
    reason: str

    def __reduce__(self) -> tuple[Any, ...]:
        return Forfeit, (self.side, self.reason)

    def of(self, game: Outcome) -> Outcome:
        """Return the game as forfeited, with the score that it had."""
        return replace(game, ending=Ending.FORFEIT, handling={"forfeit": self.reason, "forfeited_by": self.side})


class Entry(NamedTuple):
    """An agent or a team, as a setup in which it plays."""

    name: str
    setup: Setup
    protocol: Protocol
    forfeit: Forfeit | None = None  # set if it couldn't even be loaded, and so forfeits all its games

    @classmethod
    def of(cls, name: str, setup: Setup) -> Self:
        return cls(name, setup, protocol_of(setup))

    def against(self, team: "Entry") -> "Entry":
        """Return this agent's entry, with that team as its ghosts."""
        ghosts = {name: getattr(team.protocol, name) for name in ("ghosts", "ghost_params", "ghosts_version")}
        setup = replace(self.setup, ghosts=team.setup.ghosts)
        return Entry(self.name, setup, replace(self.protocol, **ghosts), self.forfeit or team.forfeit)


def enter_agent(name: str, agent: str, make_setup: Callable[[], Setup], usual: Setup) -> Entry:
    """Return an agent's entry. `make_setup` must be picklable, and `usual` is the same game for a built-in agent."""
    if ":" not in agent:
        return Entry.of(name, make_setup())
    try:
        return _apart(_load, name, AGENT, agent, make_setup)
    except Forfeit as forfeit:
        return _unable(name, usual, forfeit, agent=agent, params=None, agent_version=None)


def enter_team(name: str, team: str, usual: Setup) -> Entry:
    code = class_named_by(team)
    # Whether the game takes other ghosts at all is no fault of the entry's, so a built-in team stands in.
    check_setup(replace(usual, ghosts=min(TEAMS.keys() - {CLASSIC}) if code else team))
    setup = replace(usual, ghosts=team)
    if not code:
        return Entry.of(name, setup)
    try:
        return _apart(_load, name, GHOSTS, code, partial(playable, setup))
    except Forfeit as forfeit:
        return _unable(name, usual, forfeit, ghosts=os.path.basename(team), ghost_params=None)


def _unable(name: str, usual: Setup, forfeit: Forfeit, **known: Any) -> Entry:
    notes.print(f"{name} forfeits all its games. {forfeit.reason}")
    return Entry(name, usual, replace(protocol_of(usual), **known), forfeit)


def play_or_forfeit(setup: Setup, seed: int, move_ms: float) -> Outcome:
    """Play a game that a user's agent or team forfeits if it fails, or takes over `move_ms` (unless 0) to move."""
    sides = {side for side, is_code in ((AGENT, ":" in setup.agent), (GHOSTS, class_named_by(setup.ghosts))) if is_code}
    if not sides:
        return play_game(setup, seed)
    try:
        return _apart(_play, setup, seed, sides, move_ms or inf)
    except Forfeit as forfeit:
        clock = _own.clock
        return forfeit.of(Outcome(seed, clock.score, clock.frames, clock.levels, Ending.FORFEIT))


# In the process that waits


class _Clock(ctypes.Structure):
    """The time limit and the score, in memory that both processes share, so that they outlast a crash."""

    _fields_ = (
        ("side", ctypes.c_char * 8),  # whose code ran last
        ("allowed_ms", ctypes.c_double),
        ("deadline", ctypes.c_double),  # by `perf_counter`, which all processes agree on
        ("score", ctypes.c_int64),
        ("frames", ctypes.c_int64),
        ("levels", ctypes.c_int64),
    )

    @classmethod
    def in_file(cls, descriptor: int) -> Self:
        return cls.from_buffer(mmap(descriptor, ctypes.sizeof(cls)))

    def overrun(self) -> Forfeit:
        side = self.side.decode()
        return Forfeit(side, f"The {_title(side)} took too long: over its time limit of {self.allowed_ms:,g} ms.")


_own = threading.local()  # the `pool` of one process and its latest `clock`. A cluster's worker has several threads


def _apart(task: Callable[..., Result], *arguments: Any) -> Result:
    """Run the task in the other process. Raise `Forfeit` if an entry fails there, ends the process or hangs."""
    if not getattr(_own, "pool", None) or _own.pool.stopped:
        current_process().daemon = False  # a cluster's worker is one, and could start no process
        _own.pool = Pool(1)
    future = None
    try:
        with interrupting(), NamedTemporaryFile(buffering=0) as file:
            file.write(bytes(_Clock(b"", inf, inf)))
            clock = _own.clock = _Clock.in_file(file.fileno())
            future = _own.pool.submit(_run, os.getcwd(), file.name, task, *arguments)
            while not wait([future], POLL_SECONDS).done:
                if perf_counter() > clock.deadline + GRACE_SECONDS:
                    raise clock.overrun()
        return future.result()
    except BrokenExecutor:
        end_process()
        if not (side := _own.clock.side.decode()):
            raise InputError("A worker process died before any entry ran. Run again with fewer --jobs.") from None
        raise Forfeit(side, f"The {_title(side)} exited or crashed, and took its process with it.") from None
    finally:
        if not (future and future.done()):
            end_process()


def end_process() -> None:
    """Kill this thread's other process, if it has one."""
    if getattr(_own, "pool", None) and not _own.pool.stopped:
        _own.pool.stop()


def _title(side: str) -> str:
    return "team" if side == GHOSTS else side


# In the process that plays

_clock: Any = None


def _run(folder: str, clock_path: str, task: Callable[..., Result], *arguments: Any) -> Result:
    global _clock
    descriptor = os.open(clock_path, os.O_RDWR | getattr(os, "O_TEMPORARY", 0))  # Windows shares the file only so
    _clock = _Clock.in_file(descriptor)
    os.close(descriptor)
    _prepare_process()
    os.chdir(folder)  # an earlier entry may have left it
    return task(*arguments)


@cache
def _prepare_process() -> None:
    event.register("numba:compiler_lock", _Compiler())
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(line_buffering=True)  # or an entry's prints would be lost when it is killed


class _Compiler(event.Listener):
    """A listener that stops the clock while a kernel is compiled or loaded, which is not the entry's doing."""

    def __init__(self) -> None:
        self._seconds_left: list[float] = []

    def on_start(self, event: Any) -> None:
        self._seconds_left.append(_clock.deadline - perf_counter())
        _clock.deadline = inf

    def on_end(self, event: Any) -> None:
        if len(self._seconds_left) == 1:
            gc.freeze()  # a search for garbage among the compiler's objects would take as long as many moves
        _clock.deadline = perf_counter() + self._seconds_left.pop()


@contextmanager
def _turn_of(side: str, allowed_ms: float) -> Iterator[None]:
    """Turn any failure in the block, or its taking too long, into that side's `Forfeit`."""
    _clock.side, _clock.allowed_ms = side.encode(), allowed_ms
    _clock.deadline = perf_counter() + allowed_ms / 1000
    try:
        yield
        is_late = perf_counter() > _clock.deadline
    except BaseException as error:
        raise Forfeit(side, _reason(side, error)) from error
    finally:
        _clock.deadline = inf
    if is_late:
        raise _clock.overrun()


def _reason(side: str, error: BaseException) -> str:
    """Word the error as other commands would, but on one line and without the user's folders."""
    try:
        with blaming_plug_ins():
            raise error
    except InputError as refusal:
        reason = str(refusal)
    except BaseException:
        reason = f"The {_title(side)} raised {type(error).__name__}."
    reason = re.sub(r"\([^()]*[\\/]([^\\/]+, line \d+\))", r"(\1", " ".join(reason.split()))
    return reason if len(reason) <= LONGEST_REASON else f"{reason[:LONGEST_REASON]}..."


def _load(name: str, side: str, code: str, make_setup: Callable[[], Setup]) -> Entry:
    """Load a user's code as an entry. A module that isn't there is a slip in the command, and no forfeit."""
    try:
        with _turn_of(side, START_MS):
            return Entry.of(name, make_setup())
    except Forfeit as forfeit:
        cause: BaseException | None = forfeit
        while cause := cause.__context__:
            if isinstance(cause, ModuleNotFoundError) and re.match(rf"{re.escape(str(cause.name))}[.:]", code):
                raise InputError(forfeit.reason) from None
        raise


def _play(setup: Setup, seed: int, sides: set[str], move_ms: float) -> Outcome:
    def turn_of(side: str, allowed_ms: float) -> AbstractContextManager[None]:
        return _turn_of(side, allowed_ms) if side in sides else nullcontext()

    def timed(side: str, move: Callable[..., Result]) -> Callable[..., Result]:
        def timed_move(*arguments: Any, **options: Any) -> Result:
            with turn_of(side, move_ms):
                return move(*arguments, **options)

        return timed_move

    with blaming_plug_ins(), ExitStack() as stack:
        with turn_of(GHOSTS, max(move_ms, START_MS)):
            emulator = stack.enter_context(closing(stack.enter_context(emulator_of(setup).open(setup))))
            emulator.start(seed)
        with turn_of(AGENT, max(move_ms, START_MS)):
            player = new_player(setup, emulator)
        match = Match(setup, seed, emulator, player)
        player.steer = timed(AGENT, player.steer)
        if isinstance(emulator, Simulator):
            emulator.answer = timed(GHOSTS, emulator.answer)

        def outcome() -> Outcome:
            with turn_of(AGENT, max(move_ms, START_MS)):  # it asks for the agent's `search_share`
                return match.outcome()

        try:
            while not match.ending():
                match.step()
                _clock.score, _clock.frames = match.state.score, match.frames
                _clock.levels = setup.levels_cleared(match.state)
        except Forfeit as forfeit:
            return forfeit.of(outcome())
        return outcome()
