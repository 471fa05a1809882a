"""`Recorder`: the spectator that records a game, wherever it is played."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..game.game_state import GameState
from ..game.state import Phase
from ..support.files import check_writable, place_for_part
from .emulators.replay import Replay
from .loop import Match
from .recordings import RECORDING, Recording, StateRecording

NEAR = 48  # pixels from her, within which a ghost's place matters
MISPLACED = 6  # pixels
REMEMBERED_FRAMES = 90  # before a death


class Recorder:
    """Of a replay, it keeps the latest retry, with the game that led up to it."""

    def __init__(self) -> None:
        self.recording: Recording | StateRecording | None = None
        self._truths: deque[GameState] = deque()
        self._misread: deque[int] = deque(maxlen=REMEMBERED_FRAMES)

    def __call__(self, match: Match) -> None:
        emulator = match.emulator
        if isinstance(emulator, Replay):
            if emulator.retry_from is None:
                return
            if match.frames == emulator.retry_from + 1:
                self.recording = emulator.recording.until(emulator.retry_from)
        self.recording = self.recording or _blank_for(match)
        self.recording.watch(match)
        self.recording.player = match.played_by
        if match.setup.source == "pixels" and emulator.state and not match.person.steers:
            self._note_misreading(match, self.recording.misread)

    def _note_misreading(self, match: Match, kept: list[int]) -> None:
        """Only now can what the player saw be set beside the truth."""
        setup = match.setup
        self._truths.append(match.state.copy())
        if len(self._truths) < setup.delay + 2:
            return
        truth = self._truths.popleft()  # what the latest observation showed
        observed = (match.frames - 1) % setup.frame_skip == 0
        if observed and match.player.seen and _is_misread(match.player.seen, truth):
            self._misread.append(match.frames)
        if match.state.phase == Phase.DYING:
            kept += (frame for frame in self._misread if frame > match.frames - REMEMBERED_FRAMES)
            self._misread.clear()


def _is_misread(seen: GameState, truth: GameState) -> bool:
    x, y = truth.pacman
    return truth.phase == Phase.PLAY and any(
        abs(real.x - read.x) + abs(real.y - read.y) > MISPLACED or read.edible > real.edible
        for real, read in zip(truth.ghosts, seen.ghosts, strict=False)
        if abs(real.x - x) + abs(real.y - y) < NEAR
    )


def _blank_for(match: Match) -> Recording | StateRecording:
    setup = match.setup
    emulator = match.emulator
    if emulator.replayable:
        return Recording(emulator.console_seed(match.seed), setup.sticky, setup.mode)
    source = emulator.protocol.get("source", setup.source)
    ghosts = Path(setup.ghosts).name  # without the user's folders
    return StateRecording(match.seed, setup.game, setup.emulator, source, emulator.simulated, ghosts, setup.maze)


@contextmanager
def open_recorder(path: Path | None) -> Iterator[Recorder]:
    """Saves the recording however the game ends, if there is a `path`. A game that is cut short replaces no other."""
    recorder = Recorder()
    if path:
        check_writable(path, RECORDING)
    try:
        yield recorder
    except BaseException:
        if path and recorder.recording:
            recorder.recording.save(place_for_part(path))
        raise
    if path and recorder.recording:
        recorder.recording.save(path)
