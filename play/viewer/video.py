"""Scenes to a file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ...game.errors import InputError
from ...game.files import check_writable, whole
from .scene import Scene

FRAME_RATE = 60
GIF_SECONDS = 30  # a GIF is built in memory
CODECS = {".webm": "VP80", ".mp4": "vp09"}  # what browsers play, of those in OpenCV's wheel


class Video:
    """Show it every frame's scene. It keeps every second, or for a GIF every third."""

    def __init__(self, draft: Path) -> None:
        self._draft, self._is_gif = draft, draft.suffix.lower() == ".gif"
        self._every = 3 if self._is_gif else 2
        self._writer: Any = None
        self._stills: list[Any] = []
        self.shown = 0

    def show(self, scene: Scene) -> None:
        import cv2
        from PIL import Image

        from .picture import draw

        self.shown += 1
        if (self.shown - 1) % self._every or (self._is_gif and self.shown > GIF_SECONDS * FRAME_RATE):
            return
        picture = draw(scene)
        if self._is_gif:
            self._stills.append(Image.fromarray(picture).quantize(64, Image.Quantize.FASTOCTREE))
            return
        if self._writer is None:
            codec = cv2.VideoWriter.fourcc(*CODECS[self._draft.suffix.lower()])
            with _hushed():
                self._writer = cv2.VideoWriter(str(self._draft), codec, FRAME_RATE / self._every, picture.shape[1::-1])
            if not self._writer.isOpened():
                raise InputError(f"This OpenCV can't write {self._draft.suffix} files. Use .gif.")
        self._writer.write(cv2.cvtColor(picture, cv2.COLOR_RGB2BGR))

    def close(self) -> None:
        if self._writer:
            self._writer.release()
        elif self._stills:
            first, *rest = self._stills
            first.save(self._draft, append_images=rest, duration=1000 * self._every // FRAME_RATE, loop=0)


@contextmanager
def open_video(path: Path) -> Iterator[Video]:
    if path.suffix.lower() not in (*CODECS, ".gif"):
        raise InputError(f"Can't tell what kind of video {path} is. End its name in .webm, .mp4 or .gif.")
    check_writable(path)
    with whole(path) as draft:
        video = Video(draft)
        try:
            yield video
        finally:
            video.close()
        if not video.shown:
            raise InputError(f"The game ended before the first frame of {path}. Lower --video-from.")


@contextmanager
def _hushed() -> Iterator[None]:
    """OpenCV prints a false alarm about WebM's codec tag straight to standard error."""
    saved = os.dup(2)
    try:
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
            yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
