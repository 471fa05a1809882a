"""A window and a video as one spectator. The video is drawn and encoded on a thread, so that play doesn't wait."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ..play.loop import Match
from ..play.setup import Setup
from .scene import Camera
from .video import Video, open_video
from .window import Window, open_window

# Scenes, of 100 kB each, that may wait for the encoder. A game in real time can't be held up, so it gets more.
BACKLOG = 60
REAL_TIME_BACKLOG = 6000


class Viewer:
    """The spectator that shows a game in a window, films it, or both."""

    def __init__(
        self, camera: Camera, window: Window | None, video: Video | None, video_from: int, encoder: Executor
    ) -> None:
        self.camera = camera
        self.window = window
        self._video = video
        self._video_from = video_from
        self._encoder = encoder
        self._backlog: deque[Future[None]] = deque()

    def __call__(self, match: Match, banner: str = "") -> None:
        video = self._video if match.frames >= self._video_from else None
        if not (video or self.window):
            return
        scene = self.camera.shoot(match, banner)
        if video:
            for _ in range(match.emulator.elapsed):  # the scene also stands for any frames that were dropped
                self._backlog.append(self._encoder.submit(video.show, scene))
            self.wait_for_encoder(REAL_TIME_BACKLOG if match.emulator.real_time else BACKLOG)
        if self.window:
            self.window.show(scene)

    def wait_for_encoder(self, most_waiting: int = 0) -> None:
        """Raises any error that the encoder has met."""
        while self._backlog and (self._backlog[0].done() or len(self._backlog) > most_waiting):
            self._backlog.popleft().result()


@contextmanager
def open_viewer(
    setup: Setup, watch: bool, video_path: Path | None, video_from: int = 0, steering: bool = False
) -> Iterator[Viewer]:
    """With `steering`, the window's legend is for someone who plays."""
    with ExitStack() as stack:
        window = stack.enter_context(open_window(steering)) if watch else None
        video = stack.enter_context(open_video(video_path)) if video_path else None
        encoder = stack.enter_context(ThreadPoolExecutor(1))
        viewer = Viewer(Camera(setup.game), window, video, video_from, encoder)
        yield viewer
        # After a failure the pool still drains, but none of its own errors hides that failure.
        viewer.wait_for_encoder()
