"""Films scenes into a file, which is written whole or not at all."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ..game.errors import InputError
from ..game.world import FRAME_RATE
from ..support.files import FileKind, check_writable, starts_with, whole
from ..support.progress import notes
from .scene import Scene

SUFFIXES = (".mp4", ".webm", ".gif")
GIF_SECONDS = 30  # a longer one is too large to share
SIGNATURE = "Made by wakka"  # each video's comment

_is_signed = starts_with(rb"(GIF8|\x1aE\xdf\xa3|....ftyp).*" + SIGNATURE.encode())


def _is_ours(path: Path) -> bool:
    from .encoders import is_unsigned_video

    return _is_signed(path) or is_unsigned_video(path)


VIDEO = FileKind("video", _is_ours)


class Video:
    """Show it every frame's scene. If it can't be written, it raises `InputError`, and any older file stays."""

    def __init__(self, path: Path) -> None:
        from .encoders import Gif, Movie  # a game that nobody films does without OpenCV and PyAV

        self.frames = 0
        self._cut_at = 0  # the game's first frame for which it had no room
        self._stopped = False
        self._failure: InputError | None = None
        self._opened = ExitStack()
        draft = self._opened.enter_context(whole(path, VIDEO, stopped=lambda: self._stopped))
        encoder = Gif if path.suffix.lower() == ".gif" else Movie
        self._path = path
        self._most_frames = GIF_SECONDS * FRAME_RATE if encoder is Gif else None
        self._encoder = encoder(draft, SIGNATURE)
        self._opened.callback(self._encoder.finish)

    def show(self, scene: Scene) -> None:
        if self._failure:
            raise self._failure
        if self.frames == self._most_frames:
            self._cut_at = self._cut_at or scene.frame
            return
        if not self.frames:
            self._has_panel = scene.explained  # for all of its pictures, which must be of one size
        try:
            self._encoder.add(scene._replace(explained=self._has_panel), self.frames)
        except OSError as error:
            self._abandon(error)
        self.frames += 1

    def close(self, stopped: bool = False) -> None:
        """The video of a game that was `stopped` early goes beside any older file, not over it."""
        self._stopped = stopped
        with self._opened:
            if not self.frames:
                raise InputError("The game ended before the video's first frame. Lower --video-from.")
        if self._cut_at:
            notes.print(
                f"A GIF holds {GIF_SECONDS} seconds, so {self._path} stops at frame {self._cut_at:,}. "
                "Choose another part with --video-from, or film it all as .mp4 or .webm."
            )

    def _abandon(self, error: OSError) -> None:
        try:
            with self._opened:  # `whole` drops the draft, and names the file
                raise error
        except InputError as failure:
            self._failure = failure
            raise


@contextmanager
def open_video(path: Path) -> Iterator[Video]:
    """A video of the kind that the suffix names. However the block ends, the frames so far are kept."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"Can't tell what kind of video {path} is. End its name in .mp4, .webm or .gif.")
    check_writable(path, VIDEO)
    video = Video(path)
    try:
        yield video
    except BaseException:
        with suppress(InputError):  # the first failure is the one to report
            video.close(stopped=True)
        raise
    video.close()
