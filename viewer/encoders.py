"""The kinds of video file. Each is given every frame's scene, and draws only those that it keeps."""

from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import cv2
from PIL import Image

from .picture import draw
from .scene import FRAME_RATE, Scene
from .sound import SAMPLES

GIF_SECONDS = 30  # a GIF is built in memory
# What browsers and chat programs play, at the settings that cost least.
CODECS = {
    ".mp4": ("libx264", {"preset": "superfast", "crf": "23"}, "aac"),
    ".webm": ("libvpx", {"deadline": "realtime", "cpu-used": "-12", "crf": "10", "b": "2M"}, "libopus"),
}
SOUND_RATE = 48_000  # which both kinds take
BT_601 = 6  # FFmpeg's number for the colours that OpenCV converts to. Unless told, players guess by the size.


class Movie:
    EVERY = 2

    def __init__(self, path: Path) -> None:
        # FFmpeg takes whatever precedes a colon for a protocol. With its index first, an MP4 plays as it downloads.
        self._suffix = path.suffix.lower()
        layout = {"movflags": "+faststart"} if self._suffix == ".mp4" else {}
        self._file = av.open(f"file:{path}", "w", container_options=layout)
        self._pictures: Any = None
        self._sounds: Any = None

    def add(self, scene: Scene, frame: int) -> None:
        if frame % self.EVERY == 0:
            picture = draw(scene)
            if frame == 0:
                self._add_streams(*picture.shape[:2])
            planes: Any = cv2.cvtColor(picture, cv2.COLOR_RGB2YUV_I420)
            self._file.mux(self._pictures.encode(av.VideoFrame.from_ndarray(planes, "yuv420p")))
        sound = av.AudioFrame.from_ndarray(scene.sound[None], "s16", "mono")
        sound.sample_rate, sound.pts = SAMPLES * FRAME_RATE, SAMPLES * frame
        sound.time_base = Fraction(1, sound.sample_rate)
        self._file.mux(self._sounds.encode(sound))

    def finish(self) -> None:
        with self._file:
            for stream in filter(None, (self._pictures, self._sounds)):
                self._file.mux(stream.encode())

    def _add_streams(self, height: int, width: int) -> None:
        picture_codec, options, sound_codec = CODECS[self._suffix]
        rate = FRAME_RATE // self.EVERY
        self._pictures = self._file.add_stream(picture_codec, rate, options, width=width, height=height)
        self._pictures.codec_context.colorspace = BT_601
        self._pictures.codec_context.thread_count = 1  # VP8's threads spin while they wait, on a busy machine for ever
        self._sounds = self._file.add_stream(sound_codec, SOUND_RATE, layout="mono", bit_rate=64_000)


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
