"""A window and a video as one spectator. The video is drawn and encoded on the side, so that play doesn't wait."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ..play.loop import Match, Spectator
from ..play.setup import Setup
from .scene import Camera
from .video import open_video
from .window import open_window

# Scenes, of 100 kB each, that may wait for the encoder. Only a game in real time needs many.
BACKLOG, REAL_TIME_BACKLOG = 60, 6000


@contextmanager
def open_audience(setup: Setup, watch: bool, video_path: Path | None, video_from: int = 0) -> Iterator[Spectator]:
    camera, backlog = Camera(setup.game), deque[Future[None]]()
    with ExitStack() as stack:
        window = stack.enter_context(open_window()) if watch else None
        video = stack.enter_context(open_video(video_path)) if video_path else None
        encoder = stack.enter_context(ThreadPoolExecutor(1))

        def catch_up(most: int) -> None:
            while backlog and (backlog[0].done() or len(backlog) > most):
                backlog.popleft().result()

        def spectate(match: Match) -> None:
            filming = video and match.frames >= video_from
            if window or filming:
                scene = camera.shoot(match)
                if video and filming:
                    backlog.extend(encoder.submit(video.show, scene) for _ in range(match.emulator.elapsed))
                    catch_up(BACKLOG if match.emulator.state else REAL_TIME_BACKLOG)
                if window:
                    window.show(scene)

        yield spectate
        catch_up(0)  # after a failure the pool still drains, but nothing of its own hides that failure
