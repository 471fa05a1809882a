"""A recording as an emulator. It can go to any frame, and from there become a live game: a retry."""

from abc import abstractmethod
from collections.abc import Container
from copy import deepcopy
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from random import getrandbits
from typing import Any, NamedTuple

import numpy as np

from ...bridge.ale import stick_of
from ...game.direction import Direction
from ...game.errors import InputError
from ...game.game_state import GameState
from ...game.platforms import PLATFORMS
from ...game.state import Game, Phase
from ...game.world import FRAME_RATE
from ..outcome import HUMAN, Ending, Protocol, ending_in
from ..player import Player
from ..recordings import BLOCK_FRAMES, Recording, StateRecording, damaged, load_recording
from ..referee import Referee
from ..setup import SIMULATOR, Setup
from ..teams import CLASSIC, TEAMS
from . import Emulator, check_setup
from .ale import Ale
from .simulator import Simulator

SHORTEST_LIFE = 120  # frames. From a screen, one death can seem to begin twice
LOOKS_AHEAD = 10 * FRAME_RATE  # frames, for a retry's goal


class Moment(StrEnum):
    DEATH = "death"
    CATCH = "catch"
    LEVEL = "level"


def as_time(frames: int) -> str:
    """Return a number of frames as minutes and seconds, such as "2:05"."""
    return "{}:{:02}".format(*divmod(frames // FRAME_RATE, 60))


@dataclass
class Goal:
    """A retry's goal: to be alive at `frame`, with more than any `score`. Its text is one line for the player."""

    frame: int
    score: int | None = None
    met: bool | None = None  # None while it is open
    _status: str = ""

    def __str__(self) -> str:
        return self._status

    def watch(self, state: GameState, frame: int) -> None:
        """Take in the retry's state after this frame."""
        if self.met is not None:
            return
        left = f"{(self.frame - frame) / FRAME_RATE:.1f} s"
        if state.phase in (Phase.DYING, Phase.OVER):
            self.met, self._status = False, "Not this time: you were caught."
        elif frame < self.frame:
            self._status = f"Stay alive for {left}." if self.score is None else f"Beat {self.score:,} within {left}."
        elif self.score is None:
            self.met, self._status = True, "You did it: you got away."
        else:
            self.met = state.score > self.score
            self._status = f"{'You did it' if self.met else 'Not this time'}: {state.score:,} against {self.score:,}."

    def as_dict(self) -> dict[str, Any]:
        return {"frame": self.frame, "score": self.score, "met": self.met}


class Replay(Emulator):
    """An emulator that plays a recording. Its player is shown the true states, and only advises until a retry."""

    shows_state = True
    state: Any

    def __init__(self, setup: Setup, recording: Recording | StateRecording) -> None:
        super().__init__(setup)
        self.recording = recording
        self.length = recording.frame_count
        self.frame = 0  # those played so far
        self.retry_from: int | None = None
        self.goal: Goal | None = None  # of the retry
        self.advised: Container[int] = ()  # the frames in which the player is asked, since someone will see its map
        self.moments: dict[Moment, list[int]] = {moment: [] for moment in Moment}  # as far as it has ever played
        self._furthest = 0

    @classmethod
    def check(cls, setup: Setup) -> None:
        """Refuse nothing, since the setup comes from the recording."""

    @property
    def obeys(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        return self.retry_from is not None

    @property
    def asks_player(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        return self.obeys or self.frame in self.advised

    @property
    def earlier_player(self) -> str | None:  # pyright: ignore[reportIncompatibleVariableOverride]
        """The recording's player, and in a retry a person too, since one chose its frame."""
        players = (self.recording.player, HUMAN if self.obeys else None)
        return "+".join(filter(None, players)) or None

    def played(self, promised: Protocol) -> Protocol:
        """Return the recording's protocol. Only a retry is played by this emulator's setup."""
        recorded = self.recording.protocol
        if self.retry_from is None:
            return recorded
        before = recorded.until(self.retry_from)
        return replace(promised, jumps=before.jumps, retry_from=self.retry_from, retried=before)

    def start(self, seed: int = 0) -> None:
        self._rewind(0)
        self.referee = Referee(self.state)
        self._before = self.state.copy()

    def observe(self) -> GameState:
        return self.state.copy()

    def hold(self, stick: Direction) -> None:
        if self.obeys:
            self._play(stick)
        else:
            self.stick = self._show_next()
        self.frame += 1
        if self.goal:
            self.goal.watch(self.state, self.frame)
        if self.frame > self._furthest and not self.obeys:
            self._take_note()

    def seek(self, frame: int) -> None:
        """Go to the state after this frame of the recording, or to its end. That ends any retry."""
        frame = min(max(frame, 0), self.length)
        start = self._start_before(min(frame, self._furthest))
        if self.obeys or not start <= self.frame <= frame:
            self._rewind(start)
            self.frame = start
        self.retry_from = self.goal = None
        while self.frame < frame and not self.ending(self.state):
            self.hold(Direction.NONE)

    def next_moment(self, moment: Moment, after: int) -> int | None:
        """Return the frame of the first such moment after that one. To find it, the replay may play on."""
        frames = self.moments[moment]
        if not (frames and frames[-1] > after):
            self.seek(self._furthest)
        while not (frames and frames[-1] > after) and not self.ending(self.state):
            self.hold(Direction.NONE)
        return next((frame for frame in frames if frame > after), None)

    def retry(self) -> None:
        """Take over with a goal: to outlive the next death by a second if it is near, or else to beat the score."""
        start = self.frame
        self.seek(start + LOOKS_AHEAD)
        death = next((frame for frame in self.moments[Moment.DEATH] if start < frame <= self.frame), None)
        goal = Goal(death + FRAME_RATE) if death else Goal(start + LOOKS_AHEAD, self.state.score)
        self.seek(start)
        self.take_over(getrandbits(63))
        if self.state.phase not in (Phase.DYING, Phase.OVER):
            self.goal = goal
            goal.watch(self.state, start)

    def take_over(self, dice: int) -> None:
        """Obey the joystick from this frame on. The dice are for a game that is then simulated."""
        self.retry_from = self.frame

    def open_books(self, player: Player | None = None) -> None:
        """Keep the accounts that `start` began, since frames may be skipped or shown twice."""

    def book_frame(self) -> None:
        """Leave that to `hold`, which knows whether the frame is new."""

    def booked(self) -> dict[str, Any]:
        accounts = self.referee.accounts if self.frame == self._furthest and not self.obeys else []
        return {"accounts": accounts, "handling": {"goal": self.goal.as_dict()} if self.goal else {}}

    def ending(self, state: GameState) -> Ending | None:
        return Ending.END_OF_RECORDING if self.frame >= self.length and not self.obeys else None

    def _take_note(self) -> None:
        before = self._before.game
        game = self.state.game
        deaths = self.moments[Moment.DEATH]
        died = game.phase in (Phase.DYING, Phase.OVER) and before.phase <= Phase.EATING
        if died and not (deaths and self.frame - deaths[-1] < SHORTEST_LIFE):
            deaths.append(self.frame)
        if game.ghosts_eaten > before.ghosts_eaten and game.phase == Phase.EATING:
            self.moments[Moment.CATCH].append(self.frame)
        if game.level != before.level:
            self.moments[Moment.LEVEL].append(self.frame)
        self._before.games[0] = game
        self.referee.watch(self.state)
        self._furthest = self.frame

    @abstractmethod
    def _start_before(self, frame: int) -> int:
        """Return the latest frame up to this one that `_rewind` can go to."""

    @abstractmethod
    def _rewind(self, frame: int) -> None:
        """Set `state` as it was after this frame."""

    @abstractmethod
    def _show_next(self) -> Direction:
        """Play the recording's next frame, and return where the joystick was."""

    @abstractmethod
    def _play(self, stick: Direction) -> None:
        """Play a frame of a retry."""


CHECKPOINT_EVERY = 120  # frames, at least
NEGLIGIBLE = 1e-9  # as the chance that an action has not yet got past the sticky joystick


class Checkpoint(NamedTuple):
    """A saved state of ALE, and of the reader that follows it.

    ALE doesn't save the action that a sticky frame repeats. So a checkpoint is taken only where one action has been
    held for so long that it must be that one.
    """

    console: Any
    reader: Any
    held: int  # frames for which the last action had been held


class AleReplay(Replay):
    """A recording of inputs, played again on the ROM just as they were sent, with the button.

    Its checkpoints only go back to frames of the recording. No player can reach them, and a retry takes none.
    """

    replayable = True

    def __init__(self, setup: Setup, recording: Recording) -> None:
        super().__init__(setup, recording)
        self._rom = Ale(setup)
        self._actions = np.fromiter(recording.frames(), np.int8)
        self._checkpoints: dict[int, Checkpoint] = {}  # by frame, in order
        self._held = 0

    def picture(self) -> Any:
        return self._rom.picture()

    def sound(self) -> Any:
        return self._rom.sound()

    def ending(self, state: GameState) -> Ending | None:
        return self._rom.ending(state) or super().ending(state)

    def _start_before(self, frame: int) -> int:
        # A saved state has no picture until a frame is played, so it must be an earlier frame's.
        return next((each for each in reversed(self._checkpoints) if each < frame), 0)

    def _rewind(self, frame: int) -> None:
        rom = self._rom
        self._held = 0
        if checkpoint := self._checkpoints.get(frame):
            rom.ale.restoreState(checkpoint.console)
            for _ in range(checkpoint.held):
                rom.ale.act(int(self._actions[frame - 1]))
            rom.ale.restoreState(checkpoint.console)
            rom.reader = deepcopy(checkpoint.reader)
            rom.read()
        else:
            rom.start(self.recording.seed)
        self.state = rom.state

    def _show_next(self) -> Direction:
        frame = self.frame
        action = int(self._actions[frame])
        self._held = self._held + 1 if action == self._actions[frame - 1] else 1
        self._rom.ale.act(action)
        self._rom.read()
        due = frame >= next(reversed(self._checkpoints), 0) + CHECKPOINT_EVERY
        if due and self.setup.sticky**self._held < NEGLIGIBLE:
            console = self._rom.ale.cloneState(include_rng=True)
            self._checkpoints[frame + 1] = Checkpoint(console, deepcopy(self._rom.reader), self._held)
        return stick_of(action)

    def _play(self, stick: Direction) -> None:
        self._rom.hold(stick)


class StateReplay(Replay):
    """A recording of states, shown one by one. A retry goes on in the simulator."""

    recording: StateRecording

    def __init__(self, setup: Setup, recording: StateRecording) -> None:
        super().__init__(setup, recording)
        self._simulator = Simulator(setup)
        self.state = GameState(Game.zeros(), self._simulator.worlds)
        self._block: tuple[int, Any] = (-1, None)

    def take_over(self, dice: int) -> None:
        super().take_over(dice)
        self.state.game.dice = np.uint64(dice)
        self._simulator.resume(self.state)

    def ending(self, state: GameState) -> Ending | None:
        """Return the game's end only at the last frame or in a retry, since a misread state may show a false one."""
        cut_off = super().ending(state)
        return (ending_in(state) or cut_off) if self.obeys or cut_off else None

    def _start_before(self, frame: int) -> int:
        return frame

    def _rewind(self, frame: int) -> None:
        self.stick = self._load(max(frame - 1, 0))

    def _show_next(self) -> Direction:
        return self._load(self.frame)

    def _play(self, stick: Direction) -> None:
        self._simulator.hold(stick)

    def _load(self, index: int) -> Direction:
        block, row = divmod(index, BLOCK_FRAMES)
        if self._block[0] != block:
            self._block = block, self.recording.block(block)
        frame = self._block[1][row]
        self.state.games[0] = frame.game
        return Direction(frame.stick)


def open_replay(path: Path, game: str | None = None, sound: bool = False) -> Replay:
    """Open a recording's file. No file may make wakka import code, so the user must name a `game` of their own."""
    recording = load_recording(path)
    if not recording.frame_count:
        raise damaged(path, "it holds no frame")
    played = recording.protocol.game
    if game not in (None, played):
        raise InputError(f"{path} is a game of {played}, not of {game}. Leave out --game.")
    if played not in PLATFORMS and not game:
        raise InputError(f"{path} is a game of {played}, which is not wakka's. To load that code, name it in --game.")
    return replay_of(recording, sound)


def replay_of(recording: Recording | StateRecording, sound: bool = False) -> Replay:
    """Return a replay whose setup has the default agent. A team that isn't built in gives way to the game's own."""
    if isinstance(recording, Recording):
        return AleReplay(Setup(max_frames=0, sticky=recording.sticky, mode=recording.mode, sound=sound), recording)
    played = recording.protocol
    setup = Setup(
        str(played.game),
        max_frames=0,
        sticky=0.0,
        emulator=SIMULATOR,
        level=int(recording.block(0)[0].game.level),
        ghosts=str(played.ghosts) if played.ghosts in TEAMS else CLASSIC,
        maze=played.maze,
    )
    if setup.ghosts != CLASSIC:
        check_setup(setup)
    return StateReplay(setup, recording)
