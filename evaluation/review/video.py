"""A game read from a video of it: calibration finds the maze, and the pixel reader follows the play."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.error import FFmpegError

from ...bridge.emulators import takes_coins
from ...calibration.finder import SAME_MAZE, find_mazes, overlap
from ...calibration.pictures import MAX_PIXELS
from ...calibration.profile import grab_from, learn_profile
from ...game.direction import Direction
from ...game.errors import InputError
from ...game.game_state import GameState
from ...game.state import Phase
from ...game.world import FRAME_RATE
from ...perception.reader import Reader
from ...perception.rectifier import Pixels, Rectifier
from ...play.emulators.replay import Replay, open_replay, replay_of
from ...play.outcome import Protocol
from ...play.recordings import RECORDING, StateRecording
from ...screen.feed import FREEZE, LONGEST_GAP
from ...screen.timeline import Timeline
from ...screen.watchers import Debounced, is_new_game
from ...support.progress import notes, progress

SUFFIXES = (".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".flv", ".ts", ".wmv", ".ogv", ".gif")
CONTAINERS = "mov,matroska,avi,flv,mpegts,asf,ogg,gif"  # and no playlist, which could name other files
LEAST_CHANGE = 8  # pixels of the game's frame. Fewer are the noise of compression

# In seconds of the video.
LONGEST_VIDEO = 4 * 3600
LONGEST_WAIT = 300  # for the first maze
SEARCH_EVERY = (0.5, 4.0)  # at first, and after a long time without a game


def open_game(path: Path, game: str | None = None, sound: bool = False) -> Replay:
    """Open a recording, or a video of either game."""
    if path.suffix.lower() not in SUFFIXES or (os.path.isfile(path) and RECORDING.recognises(path)):
        return open_replay(path, game, sound)
    takes = [take for take in _takes_in(path, game) if take.was_played]
    if not takes:
        raise InputError(f"{path} shows a maze, but nobody playing in it. Give a video of a game.")
    best = max(takes, key=lambda take: (take.had_spare_lives, take.recording.frames))
    games = sum(take.had_spare_lives for take in takes)
    which = f"The longest of its {games} games" if games > 1 else "The game"
    notes.print(f"{which} begins {best.began:.0f} seconds into the video.")
    return replay_of(best.finished(), sound)


class _Take:
    """One game in the video, or one showing of the demo."""

    def __init__(self, game: str, began: float) -> None:
        self.game = game
        self.began = began
        self.speed = 1.0  # the timeline sets this
        self.recording = StateRecording(0)
        self.was_played = False
        self.had_spare_lives = False  # which a demo never has
        self.is_over = Debounced(False)
        self._reader = Reader("pixels", game)
        self._timeline = Timeline(self)
        self._state: GameState | None = None
        self._frames_due = 0.0

    def see(self, frame: Pixels, seconds: float, now: float) -> None:
        """Read a frame of the game, which has run for `seconds` since the last."""
        self._frames_due = min(self._frames_due + seconds * FRAME_RATE * self.speed, LONGEST_GAP)
        frames = max(round(self._frames_due), 1)
        self._frames_due = max(self._frames_due - frames, -1)
        state = self._reader.follow(frame, frames)
        before = self._state
        coins = takes_coins(self.game)
        is_reset = bool(before and not is_new_game(before, coins)) and is_new_game(state, coins)
        self.is_over.update(is_reset or state.phase == Phase.OVER, now)
        if is_reset or not self._reader.sees_maze:
            return
        self._state = state = state.copy()
        self.recording.extend(self.recording.frames + frames, state.game, Direction.NONE)
        self._timeline.watch(state, frames)
        if state.phase == Phase.PLAY and before and state.score > before.score:
            self.was_played = True
            self.had_spare_lives |= state.lives > 1

    def finished(self) -> StateRecording:
        measured = {"speed": self._timeline.speed, "jumps": tuple(self._timeline.jumps)}
        self.recording.protocol = Protocol(
            game=self.game, emulator="video", source="screen", simulated=False, **measured
        )
        return self.recording


def _takes_in(path: Path, game: str | None) -> list[_Take]:
    takes: list[_Take] = []
    rectifier: Rectifier | None = None
    fault = "no maze is in view"
    last_frame = None
    changed_at = seen_at = 0.0
    searched_at = -math.inf
    for now, picture in _pictures_in(path):
        idle = now - changed_at
        if (idle > FREEZE or not rectifier) and now - searched_at > np.clip(idle / 10, *SEARCH_EVERY):
            searched_at = now
            try:
                rectifier = _rectifier_for(picture, rectifier, game) or rectifier
            except InputError as error:
                fault = str(error)
        if not rectifier:
            if now > LONGEST_WAIT:
                break
            continue
        game = rectifier.scenery().game
        frame = rectifier.frame(grab_from(picture, rectifier.region))
        if rectifier.found and last_frame is not None and np.count_nonzero(frame != last_frame) < 3 * LEAST_CHANGE:
            continue
        if not takes or takes[-1].is_over.value:
            takes.append(_Take(game, seen_at := now))
        was_paused = now - seen_at > FREEZE
        takes[-1].see(frame, 0 if was_paused else now - seen_at, now)
        last_frame, seen_at = frame, now
        if rectifier.found:
            changed_at = now
    if not takes:
        raise InputError(
            f"No game was found in {path}, within {LONGEST_WAIT // 60} minutes of its start: {fault.rstrip('.')}. "
            "The whole maze and the score must show, flat and upright."
        )
    return takes


def _rectifier_for(picture: Pixels, current: Rectifier | None, game: str | None) -> Rectifier | None:
    """Return a rectifier for the largest maze in view, other than one that is being read already."""
    mazes = [
        maze for maze in find_mazes(picture, game=game) if not current or overlap(maze.box, current.box) < SAME_MAZE
    ]
    largest = max(mazes, key=lambda maze: maze.box[2] - maze.box[0], default=None)
    return largest and learn_profile(picture, largest).rectifier()


def _pictures_in(path: Path) -> Iterator[tuple[float, Pixels]]:
    """Yield each picture's time in seconds, and the picture in RGB. A damaged video yields what it can."""
    try:
        video = av.open(f"file:{path}", options={"format_whitelist": CONTAINERS}, metadata_errors="replace")
    except OSError as error:
        raise InputError(f"Can't read the video {path}: {error.strerror}. Check the path.") from None
    except FFmpegError:
        raise InputError(f"{path} is not a video, or is damaged. Get a whole copy.") from None
    with video:
        if not (stream := video.streams.best("video")) or not isinstance(stream, av.VideoStream):
            raise InputError(f"{path} has no picture. Give a video of a game.")
        seconds = (video.duration or 0) / av.time_base
        if seconds > LONGEST_VIDEO or stream.width * stream.height > MAX_PIXELS:
            limits = f"{LONGEST_VIDEO // 3600} hours and {MAX_PIXELS:,} pixels"
            raise InputError(f"{path} is over the limits of {limits}. Cut it down to the game.")
        start = None
        with progress("Seconds of video", math.ceil(seconds) or None) as advance:
            for number, picture in enumerate(_decoded(video, stream)):
                time = number / float(stream.guessed_rate or FRAME_RATE) if picture.time is None else picture.time
                start = time if start is None else start
                advance(int(time - start))
                yield time - start, np.rot90(picture.to_ndarray(format="rgb24"), round(picture.rotation / 90))


def _decoded(video: InputContainer, stream: av.VideoStream) -> Iterator[av.VideoFrame]:
    with suppress(FFmpegError):
        for packet in video.demux(stream):
            with suppress(FFmpegError):
                yield from packet.decode()
