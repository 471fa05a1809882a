"""Scenes to a file."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ..game.errors import InputError
from ..support.files import check_writable, whole
from .scene import Scene

SUFFIXES = (".mp4", ".webm", ".gif")


class Video:
    """Show it every frame's scene. If it can't be written, it raises `InputError` and any older file stays."""

    def __init__(self, path: Path) -> None:
        from .encoders import Gif, Movie  # a game that nobody films does without OpenCV and PyAV

        self.shown = 0
        self._opened, self._failure = ExitStack(), None
        draft = self._opened.enter_context(whole(path))
        self._encoder = (Gif if path.suffix.lower() == ".gif" else Movie)(draft)
        self._opened.callback(self._encoder.finish)

    def show(self, scene: Scene) -> None:
        if self._failure:
            raise self._failure
        try:
            self._encoder.add(scene, self.shown)
        except OSError as error:
            self._abandon(error)
        self.shown += 1

    def close(self) -> None:
        with self._opened:
            if not self.shown:
                raise InputError("The game ended before the video's first frame. Lower --video-from.")

    def _abandon(self, error: OSError) -> None:
        try:
            with self._opened:  # `whole` drops the draft, and names the file
                raise error
        except InputError as failure:
            self._failure = failure
            raise


@contextmanager
def open_video(path: Path) -> Iterator[Video]:
    """However the block ends, the frames so far are kept."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"Can't tell what kind of video {path} is. End its name in .mp4, .webm or .gif.")
    check_writable(path)
    video = Video(path)
    try:
        yield video
    except BaseException:
        with suppress(InputError):  # the first failure is the one to report
            video.close()
        raise
    video.close()
