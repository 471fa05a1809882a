"""`Recorder`: the spectator that records a game, wherever it is played."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Lock, Thread

from ..game.errors import InputError
from ..game.game_state import GameState
from ..game.state import Phase
from ..support.files import check_writable, free_name, holds_anything, place_for_part, set_aside, write_text, writing
from ..support.progress import notes
from .emulators.replay import Replay
from .loop import Match
from .outcome import HUMAN
from .recordings import RECORDING, Recording, StateRecording, is_only_copy

NEAR = 48  # pixels from her, within which a ghost's place matters
MISPLACED = 6  # pixels
REMEMBERED_FRAMES = 90  # before a death
SAVING_INTERVAL = 1  # seconds, in a person's game

_saving = Lock()  # two threads of one process would share a draft


class Recorder:
    """Of a replay, it keeps the latest retry, with the game that led up to it."""

    def __init__(self) -> None:
        self.recording: Recording | StateRecording | None = None
        self.lock = Lock()  # held while a frame is being added
        self._truths: deque[GameState] = deque()
        self._misread: deque[int] = deque(maxlen=REMEMBERED_FRAMES)

    def __call__(self, match: Match) -> None:
        with self.lock:
            self._add_frame(match)

    def _add_frame(self, match: Match) -> None:
        emulator = match.emulator
        if isinstance(emulator, Replay):
            if emulator.retry_from is None:
                return
            if match.frames == emulator.retry_from + 1:
                self.recording = emulator.recording.until(emulator.retry_from)
        self.recording = self.recording or _blank_for(match)
        self.recording.watch(match)
        self.recording.protocol = match.protocol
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
    return StateRecording(match.seed)


class _File:
    """The file to which one game is saved, once or again and again."""

    def __init__(self, path: Path, recorder: Recorder) -> None:
        check_writable(path, RECORDING)
        self._path = path
        self._recorder = recorder
        self._saved = b""

    def save_as_it_goes(self, ended: Event) -> None:
        """Runs on a thread, so that neither a slow disk nor a pause holds the other up."""
        while not ended.wait(SAVING_INTERVAL):
            if self._is_a_persons():
                with suppress(InputError):  # the game goes on, and its last saving reports the fault
                    self.save()

    def save(self, stopped: bool = False) -> None:
        with self._recorder.lock:
            if not (recording := self._recorder.recording):
                return
            text = recording.as_text()
        with _saving, writing(self._path):
            self._make_room(stopped, unique=self._is_a_persons() or recording.protocol.source == "screen")
            write_text(self._path, text, RECORDING)
        self._saved = text.encode()

    def _is_a_persons(self) -> bool:
        recording = self._recorder.recording
        return bool(recording and HUMAN in str(recording.player).split("+"))

    def _make_room(self, stopped: bool, unique: bool) -> None:
        """Only a whole game that can be played again replaces another, and only another such."""
        path = self._path
        if not holds_anything(path):
            return
        if self._saved:
            if path.read_bytes() != self._saved:
                self._path = free_name(path, "new")
                notes.print(f"Something else has written {path}, so this game goes to {self._path}.")
        elif stopped and not unique:
            self._path = place_for_part(path)
        elif RECORDING.recognises(path) and (unique or is_only_copy(path)):
            set_aside(path)


@contextmanager
def open_recorder(path: Path | None) -> Iterator[Recorder]:
    """Saves the recording however the game ends, if there is a `path`."""
    recorder = Recorder()
    if not path:
        yield recorder
        return
    file = _File(path, recorder)
    ended = Event()
    saver = Thread(target=file.save_as_it_goes, args=(ended,), daemon=True)
    saver.start()
    stopped = True
    try:
        yield recorder
        stopped = False
    finally:
        ended.set()
        saver.join()
        file.save(stopped)
