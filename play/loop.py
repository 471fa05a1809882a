"""One game on the ROM, in ALE."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from ale_py import ALEInterface

from ..agents.parameters import Params
from ..agents.registry import DEFAULT_AGENT
from ..bridge.ale import ACTIONS, STICKY, load_rom, stick_of
from ..game.direction import Direction
from ..game.errors import InputError
from .interrupt import noting_interrupts
from .player import Player
from .recording import Recording
from .referee import LevelAccount, Referee

MAX_FRAMES = 108_000  # the standard protocol's


@dataclass(frozen=True)
class Setup:
    """Everything but the seed that decides a game. The defaults are the standard protocol."""

    agent: str = DEFAULT_AGENT
    params: Params = field(default_factory=dict)
    source: str = "ram"
    mode: int = 0
    max_frames: int = MAX_FRAMES  # 0 for no limit
    max_score: int = 0  # likewise
    delay: int = 0
    compensate: bool = True
    frame_skip: int = 1
    sticky: float = STICKY

    def __post_init__(self) -> None:
        if not 0 <= self.sticky <= 1:
            raise InputError(f"sticky is {self.sticky}. It must be a probability from 0 to 1.")

    def player(self) -> Player:
        return Player(
            self.agent, self.source, self.delay, self.frame_skip, params=self.params, compensate=self.compensate
        )


class Ending(StrEnum):
    GAME_OVER = "game over"
    FRAME_LIMIT = "frame limit"
    SCORE_LIMIT = "score limit"
    END_OF_RECORDING = "end of recording"
    INTERRUPTED = "interrupted"


@dataclass
class Outcome:
    seed: int
    score: int
    frames: int
    levels: int  # cleared
    ending: Ending
    accounts: list[LevelAccount] = field(default_factory=list)


class Moment(NamedTuple):
    """What spectators are shown after each frame. There is no player in a replay."""

    ale: ALEInterface
    referee: Referee
    stick: Direction
    player: Player | None


# A spectator ends the game by raising KeyboardInterrupt.
Spectator = Callable[[Moment], None]


def play_game(
    setup: Setup, seed: int, spectators: Sequence[Spectator] = (), recording: Recording | None = None
) -> Outcome:
    """Play to the end or to Ctrl-C, adding each action and the score to `recording`."""
    player, ale = setup.player(), load_rom(seed, setup.sticky, setup.mode)
    observe = ale.getRAM if setup.source == "ram" else ale.getScreenRGB
    observations = deque([observe()], maxlen=setup.delay + 1)
    referee, stick = Referee(ale.getRAM()), Direction.NONE
    with noting_interrupts() as interrupted:
        while not (ending := _ending(setup, ale, referee) or (Ending.INTERRUPTED if interrupted else None)):
            if referee.frames % setup.frame_skip == 0:
                stick = player.steer(observations[0])
            ale.act(ACTIONS[stick])
            observations.append(observe())
            referee.watch(ale.getRAM())
            if recording:
                recording.add(ACTIONS[stick].value)
            if spectators:
                interrupted += _show(spectators, Moment(ale, referee, stick, player))
    if recording:
        recording.score = referee.state.score
    return _outcome(seed, referee, ending)


def replay_game(recording: Recording, spectators: Sequence[Spectator] = ()) -> Outcome:
    ale = recording.start()
    referee = Referee(ale.getRAM())
    with noting_interrupts() as interrupted:
        for action in recording.frames():
            if interrupted or ale.game_over():
                break
            ale.act(action)
            referee.watch(ale.getRAM())
            if spectators:
                interrupted += _show(spectators, Moment(ale, referee, stick_of(action), None))
    ending = Ending.GAME_OVER if ale.game_over() else Ending.END_OF_RECORDING
    return _outcome(recording.seed, referee, Ending.INTERRUPTED if interrupted else ending)


def _show(spectators: Sequence[Spectator], moment: Moment) -> list[object]:
    try:
        for spectator in spectators:
            spectator(moment)
    except KeyboardInterrupt as interrupt:
        return [interrupt]
    return []


def _ending(setup: Setup, ale: ALEInterface, referee: Referee) -> Ending | None:
    if ale.game_over():
        return Ending.GAME_OVER
    if setup.max_frames and referee.frames >= setup.max_frames:
        return Ending.FRAME_LIMIT
    if setup.max_score and referee.state.score >= setup.max_score:
        return Ending.SCORE_LIMIT
    return None


def _outcome(seed: int, referee: Referee, ending: Ending) -> Outcome:
    return Outcome(seed, referee.state.score, referee.frames, referee.state.levels_cleared, ending, referee.accounts)
