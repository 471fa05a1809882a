"""A window and a video as one spectator of a game on the ROM."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ..loop import Moment, Spectator
from .scene import RomCamera
from .video import open_video
from .window import open_window


@contextmanager
def open_audience(watch: bool, video_path: Path | None, video_from: int = 0) -> Iterator[Spectator]:
    with ExitStack() as stack:
        window = stack.enter_context(open_window()) if watch else None
        video = stack.enter_context(open_video(video_path)) if video_path else None
        camera = RomCamera()

        def spectate(moment: Moment) -> None:
            filming = video and moment.referee.frames >= video_from
            if window or filming:
                scene = camera.shoot(moment)
                if video and filming:
                    video.show(scene)
                if window:
                    window.show(scene)

        yield spectate
