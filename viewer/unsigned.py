"""Tells the videos of wakka 0.1, which signed none, by their unusual sizes and settings."""

from pathlib import Path
from typing import Any

import av
from av.error import FFmpegError
from PIL import Image

SIZES = ((640, 396), (672, 864), (672, 816))  # of the 2600, the arcade board and its simulator
GIF_MILLISECONDS = 50  # a picture; one that stands still is held for a multiple of that
GIF_PALETTE_BYTES = 3 * 64
CODECS = (["h264", "aac"], ["vp8", "opus"])
MOVIE_SETTINGS = {"pictures a second": 30, "colour space": 6, "samples a second": 48_000, "channels": 1}


def is_unsigned_video(path: Path) -> bool:
    return _is_our_gif(path) or _is_our_movie(path)


def _is_our_gif(path: Path) -> bool:
    try:
        with Image.open(path, formats=["GIF"]) as gif:
            milliseconds = gif.info.get("duration", 1)
            in_step = milliseconds % GIF_MILLISECONDS == 0
            return gif.size in SIZES and in_step and len(gif.getpalette() or ()) <= GIF_PALETTE_BYTES
    except (OSError, Image.DecompressionBombError):
        return False


def _is_our_movie(path: Path) -> bool:
    try:
        # Other formats, such as playlists, would have FFmpeg open whatever they name.
        with av.open(f"file:{path}", options={"format_whitelist": "mp4,webm"}, metadata_errors="ignore") as file:
            codecs: list[Any] = [stream.codec_context for stream in file.streams]
            if [codec and codec.name for codec in codecs] not in CODECS:
                return False
            picture, sound = codecs
            settings = {
                "pictures a second": file.streams.video[0].average_rate,
                "colour space": picture.colorspace,
                "samples a second": sound.sample_rate,
                "channels": sound.channels,
            }
            return (picture.width, picture.height) in SIZES and settings == MOVIE_SETTINGS
    except FFmpegError:
        return False
