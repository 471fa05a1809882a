"""The kinds of video file. Each is given every frame's scene, and draws only those that it keeps."""

from pathlib import Path
from typing import Any

import av
import cv2
from PIL import Image

from .picture import draw
from .scene import Scene
from .video import FRAME_RATE

GIF_SECONDS = 30  # a GIF is built in memory
# What browsers and chat programs play, at the settings that cost least.
CODECS = {
    ".mp4": ("libx264", {"preset": "superfast", "crf": "23"}),
    ".webm": ("libvpx", {"deadline": "realtime", "cpu-used": "-12", "crf": "10", "b": "2M"}),
}
BT_601 = 6  # FFmpeg's number for the colours that OpenCV converts to. Unless told, players guess by the size.


class Movie:
    EVERY = 2

    def __init__(self, path: Path) -> None:
        # FFmpeg takes whatever precedes a colon for a protocol. With its index first, an MP4 plays as it downloads.
        self._suffix = path.suffix.lower()
        layout = {"movflags": "+faststart"} if self._suffix == ".mp4" else {}
        self._file = av.open(f"file:{path}", "w", container_options=layout)
        self._pictures: Any = None

    def add(self, scene: Scene, frame: int) -> None:
        if frame % self.EVERY:
            return
        picture = draw(scene)
        if self._pictures is None:
            codec, options = CODECS[self._suffix]
            self._pictures = self._file.add_stream(codec, FRAME_RATE // self.EVERY, options)
            self._pictures.height, self._pictures.width = picture.shape[:2]
            self._pictures.codec_context.colorspace = BT_601
        planes: Any = cv2.cvtColor(picture, cv2.COLOR_RGB2YUV_I420)
        self._file.mux(self._pictures.encode(av.VideoFrame.from_ndarray(planes, "yuv420p")))

    def finish(self) -> None:
        with self._file:
            if self._pictures:
                self._file.mux(self._pictures.encode())


class Gif:
    EVERY = 3

    def __init__(self, path: Path) -> None:
        self._path = path
        self._stills: list[Image.Image] = []

    def add(self, scene: Scene, frame: int) -> None:
        if frame % self.EVERY == 0 and frame < GIF_SECONDS * FRAME_RATE:
            self._stills.append(Image.fromarray(draw(scene)).quantize(64, Image.Quantize.FASTOCTREE))

    def finish(self) -> None:
        if self._stills:
            first, *rest = self._stills
            first.save(self._path, append_images=rest, duration=1000 * self.EVERY // FRAME_RATE, loop=0)
