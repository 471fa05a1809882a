"""The kinds of video file. Each is given every frame's scene, and draws only those that it keeps."""

from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import av
import cv2
import numpy as np
from PIL import Image
from PIL.GifImagePlugin import getdata, getheader

from ..game.world import FRAME_RATE
from .panel import compose
from .scene import SAMPLES, Scene


class Codecs(NamedTuple):
    picture: str
    picture_options: dict[str, str]
    sound: str
    container_options: dict[str, str]


# What browsers and chat programs play, at the settings that cost least. With faststart, an MP4 plays as it downloads.
CODECS = {
    ".mp4": Codecs("libx264", {"preset": "superfast", "crf": "23"}, "aac", {"movflags": "+faststart"}),
    ".webm": Codecs("libvpx", {"deadline": "realtime", "cpu-used": "-12", "crf": "10", "b": "2M"}, "libopus", {}),
}
SOUND_RATE = 48_000  # which both kinds take
SOUND_BIT_RATE = 64_000
BT_601 = 6  # FFmpeg's number for the colours that OpenCV converts to. Unless told, players guess by the size.
GIF_COLOURS = 127  # and one more, which is transparent


class Movie:
    """An MP4 or WebM file, with sound."""

    FRAMES_A_PICTURE = 2

    def __init__(self, path: Path, comment: str) -> None:
        self._codecs = CODECS[path.suffix.lower()]
        # Without "file:", FFmpeg takes whatever precedes a colon in the name for a protocol.
        self._file = av.open(f"file:{path}", "w", container_options=self._codecs.container_options)
        self._file.metadata["comment"] = comment
        self._pictures: Any = None
        self._sounds: Any = None

    def add(self, scene: Scene, frame: int) -> None:
        if frame % self.FRAMES_A_PICTURE == 0:
            picture = compose(scene)
            if frame == 0:
                self._add_streams(*picture.shape[:2])
            planes: Any = cv2.cvtColor(picture, cv2.COLOR_RGB2YUV_I420)
            self._file.mux(self._pictures.encode(av.VideoFrame.from_ndarray(planes, "yuv420p")))
        sound = av.AudioFrame.from_ndarray(scene.sound[None], "s16", "mono")
        sound.sample_rate = SAMPLES * FRAME_RATE
        sound.time_base = Fraction(1, sound.sample_rate)
        sound.pts = SAMPLES * frame
        self._file.mux(self._sounds.encode(sound))

    def finish(self) -> None:
        with self._file:
            for stream in filter(None, (self._pictures, self._sounds)):
                self._file.mux(stream.encode())

    def _add_streams(self, height: int, width: int) -> None:
        codecs = self._codecs
        rate = FRAME_RATE // self.FRAMES_A_PICTURE
        self._pictures = self._file.add_stream(codecs.picture, rate, codecs.picture_options, width=width, height=height)
        self._pictures.codec_context.colorspace = BT_601
        self._pictures.codec_context.thread_count = 1  # VP8's threads spin while they wait, on a busy machine for ever
        self._sounds = self._file.add_stream(codecs.sound, SOUND_RATE, layout="mono", bit_rate=SOUND_BIT_RATE)


class Gif:
    """A GIF, written as it goes. Each picture holds only the pixels that differ from the last."""

    FRAMES_A_PICTURE = 3

    def __init__(self, path: Path, comment: str) -> None:
        self._file = path.open("wb")
        self._comment = comment
        self._last: Any = None

    def add(self, scene: Scene, frame: int) -> None:
        if frame % self.FRAMES_A_PICTURE:
            return
        picture = compose(scene)
        if self._last is None:
            self._last = ~picture
            blank = Image.new("P", picture.shape[1::-1])
            self._file.writelines(getheader(blank, info={"loop": 0, "comment": self._comment})[0])
        changed = (picture != self._last).any(axis=2)
        changed[0, 0] |= not changed.any()  # a GIF has no empty picture
        self._last = picture
        left, top, width, height = cv2.boundingRect(changed.view(np.uint8))
        box = np.s_[top : top + height, left : left + width]
        still = Image.fromarray(picture[box]).quantize(GIF_COLOURS, Image.Quantize.FASTOCTREE)
        still.paste(GIF_COLOURS, mask=Image.fromarray(~changed[box]))
        still.putpalette([*(still.getpalette() or ()), *bytes(768)][: 3 * (GIF_COLOURS + 1)])
        options = {"duration": 1000 * self.FRAMES_A_PICTURE // FRAME_RATE, "transparency": GIF_COLOURS, "disposal": 1}
        self._file.writelines(getdata(still, (left, top), include_color_table=True, **options))

    def finish(self) -> None:
        with self._file:
            self._file.write(b";")
