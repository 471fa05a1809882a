"""`Recorder`: the spectator that records a game, wherever it is played."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, RLock, Thread

from ..game.errors import InputError
from ..game.game_state import GameState
from ..game.state import Phase
from ..support.files import check_writable, free_name, holds_anything, place_for_part, set_aside, write_text, writing
from ..support.progress import notes
from .emulators.replay import Replay
from .loop import Match
from .recordings import RECORDING, Recording, StateRecording, had_person, is_only_copy

NEAR = 48  # pixels from Ms. Pac-Man, within which a ghost's place matters
MISPLACED = 6  # pixels by which a ghost must be off to count as misread
REMEMBERED_FRAMES = 90  # before a death
SAVING_INTERVAL = 1  # seconds, in a person's game


class Recorder:
    """A spectator that keeps the game. Of a replay, it keeps the latest retry, with the game that led up to it."""

    def __init__(self) -> None:
        self.lock = RLock()  # held while a frame is being added
        self.has_person = False  # a person has had the joystick
        self._recording: Recording | StateRecording | None = None
        self._unlabelled: Match | None = None  # the match, if it has gone on since the recording took its protocol
        self._truths: deque[GameState] = deque()
        self._misread: deque[int] = deque(maxlen=REMEMBERED_FRAMES)

    @property
    def recording(self) -> Recording | StateRecording | None:
        """The game so far, if a frame has been played."""
        self._label()
        return self._recording

    def __call__(self, match: Match) -> None:
        setup, emulator = match.setup, match.emulator
        retry_from = emulator.retry_from if isinstance(emulator, Replay) else 0
        if retry_from is None:
            return
        with self.lock:
            if isinstance(emulator, Replay) and match.frames == retry_from + 1:
                self._recording = emulator.recording.until(retry_from)
            if not self._recording and emulator.replayable:
                self._recording = Recording(emulator.console_seed(match.seed), setup.sticky, setup.mode)
            self._recording = self._recording or StateRecording(match.seed)
            self._recording.extend(match.frames, match.state.game, emulator.stick)
            self._unlabelled = match
            self.has_person = had_person(match.played_by)
            if isinstance(emulator, Replay):  # it may leave the retry before the recording is asked for
                self._label()
            if setup.source == "pixels" and emulator.state and not match.person.steers:
                self._note_misreading(match, self._recording.misread)

    def _label(self) -> None:
        with self.lock:
            if self._recording and (match := self._unlabelled):
                self._recording.protocol, self._recording.player = match.protocol, match.played_by
                self._unlabelled = None

    def _note_misreading(self, match: Match, kept: list[int]) -> None:
        """Keep the frames before a death in which a near ghost was misread. A replay could no longer tell."""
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


@contextmanager
def open_recorder(path: Path | None) -> Iterator[Recorder]:
    """Yield a recorder. If there is a `path`, save its game there however it ends, and a person's as it goes."""
    recorder = Recorder()
    if not path:
        yield recorder
        return
    check_writable(path, RECORDING)
    target, saved, ended = path, b"", Event()

    def save(stopped: bool) -> None:
        nonlocal target, saved
        with recorder.lock:
            if not (recording := recorder.recording):
                return
            text = recording.as_text()
        with writing(target):
            target = _place_for(recording, target, saved, stopped)
            write_text(target, text, RECORDING)
        saved = text.encode()

    def save_as_it_goes() -> None:  # on a thread, so that neither a slow disk nor a pause holds the other up
        while not ended.wait(SAVING_INTERVAL):
            if recorder.has_person:
                with suppress(InputError):  # the game goes on, and its last saving reports the fault
                    save(stopped=False)

    saver = Thread(target=save_as_it_goes, daemon=True)
    saver.start()
    stopped = True
    try:
        yield recorder
        stopped = False
    finally:
        ended.set()
        saver.join()
        save(stopped)


def _place_for(recording: Recording | StateRecording, path: Path, saved: bytes, stopped: bool) -> Path:
    """Return where to save a game, of which `saved` was last written to `path`.

    Only a whole game that can be played again replaces another, and only another such.
    """
    if not holds_anything(path) or (saved and path.read_bytes() == saved):
        return path
    if saved:
        spare = free_name(path, "new")
        notes.print(f"Something else has written {path}, so this game goes to {spare}.")
        return spare
    unique = had_person(recording.player) or recording.protocol.source == "screen"
    if stopped and not unique:
        return place_for_part(path)
    if RECORDING.recognises(path) and (unique or is_only_copy(path)):
        set_aside(path)
    return path
