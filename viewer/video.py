"""The filming of scenes into a file, which is written whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..game.errors import InputError
from ..game.world import FRAME_RATE
from ..support.files import FileKind, check_writable, starts_with, whole, writing
from ..support.progress import notes
from .scene import Scene

SUFFIXES = (".mp4", ".webm", ".gif")
GIF_SECONDS = 30  # a longer one is too large to share
SIGNATURE = "Made by wakka"  # each video's comment
VIDEO = FileKind("video", starts_with(rb"(GIF8|\x1aE\xdf\xa3|....ftyp).*" + SIGNATURE.encode()))


class Video:
    """A video in the making. Show it every frame's scene. If it can't be written, it raises `InputError`."""

    def __init__(self, path: Path, draft: Path) -> None:
        from .encoders import Gif, Movie  # a game that nobody films does without OpenCV and PyAV

        encoder = Gif if path.suffix.lower() == ".gif" else Movie
        self._path = path
        self._encoder = encoder(draft, SIGNATURE)
        self._frames = 0
        self._most_frames = GIF_SECONDS * FRAME_RATE if encoder is Gif else None
        self._cut_at = 0  # the game's first frame for which it had no room
        self._failure: InputError | None = None

    def show(self, scene: Scene) -> None:
        if self._failure:
            raise self._failure
        if self._frames == self._most_frames:
            self._cut_at = self._cut_at or scene.frame
            return
        if not self._frames:
            self._has_panel = scene.explained  # for all of its pictures, which must be of one size
        try:
            with writing(self._path):
                self._encoder.add(scene._replace(explained=self._has_panel), self._frames)
        except InputError as failure:
            self._failure = failure
            raise
        self._frames += 1

    def finish(self) -> None:
        """Close the draft, and raise `InputError` if it is not fit to keep."""
        self._encoder.finish()
        if self._failure or not self._frames:
            raise self._failure or InputError("The game ended before the video's first frame. Lower --video-from.")
        if self._cut_at:
            notes.print(
                f"A GIF holds {GIF_SECONDS} seconds, so {self._path} stops at frame {self._cut_at:,}. "
                "Choose another part with --video-from, or film it all as .mp4 or .webm."
            )


@contextmanager
def open_video(path: Path) -> Iterator[Video]:
    """Yield a video of the kind that the suffix names.

    If the block fails, the frames so far are kept, but beside any older file and not over it.
    """
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"Can't tell what kind of video {path} is. End its name in .mp4, .webm or .gif.")
    check_writable(path, VIDEO)
    failure = None
    try:
        with whole(path, VIDEO, stopped=lambda: failure is not None) as draft:
            video = Video(path, draft)
            try:
                yield video
            except BaseException as error:  # held back, or `whole` would drop the draft and blame this file
                failure = error
            video.finish()
    finally:
        if failure is not None:  # the first failure is the one to report
            raise failure
