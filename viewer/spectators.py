"""A window and a video as one spectator. The video is drawn and encoded on a thread, so that play doesn't wait."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from sys import maxsize
from typing import NamedTuple

from ..bridge.grabber import Area
from ..game.world import FRAME_RATE
from ..play.loop import Match
from ..play.outcome import Ending
from .camera import Camera
from .scene import Scene
from .video import Video, open_video
from .window import Seat, open_window

# Scenes, of 100 kB each, that may wait for the encoder. A game in real time can't be held up, so it gets more.
BACKLOG = 60
REAL_TIME_BACKLOG = 6000

EVERY_FRAME = range(maxsize)
BANNERS = {Ending.GAME_OVER: "GAME OVER", Ending.LAST_LEVEL: "ALL CLEAR"}
LAST_SCENE_FRAMES = 2 * FRAME_RATE

Show = Callable[[Match, Scene], object]  # shows a scene in a window


class Showing(NamedTuple):
    """How a game is to be shown."""

    watch: bool = False  # in a window
    video: Path | None = None
    filmed: range = EVERY_FRAME
    lingers: bool = False  # on the last scene
    retry_from: int | None = None  # a frame of a replay

    @property
    def is_wanted(self) -> bool:
        return self.watch or bool(self.video)


class Viewer:
    """The spectator that shows a game in a window, films it, or both."""

    def __init__(
        self, showing: Showing, camera: Camera, window: Show | None, video: Video | None, encoder: Executor
    ) -> None:
        self._showing = showing
        self._camera = camera
        self._window = window
        self._video = video
        self._encoder = encoder
        self._backlog: deque[Future[None]] = deque()

    def __call__(self, match: Match) -> None:
        self._show(match)
        if self._showing.lingers and (ending := match.ending()):
            for _ in range(LAST_SCENE_FRAMES):
                self._show(match, BANNERS.get(ending, "TIME UP"))

    def wait_for_encoder(self, most_waiting: int = 0) -> None:
        """Raises any error that the encoder has met."""
        while self._backlog and (self._backlog[0].done() or len(self._backlog) > most_waiting):
            self._backlog.popleft().result()

    def _show(self, match: Match, banner: str = "") -> None:
        video = self._video if match.frames in self._showing.filmed else None
        if not (video or self._window):
            return
        scene = self._camera.shoot(match, banner)
        if video:
            for _ in range(match.emulator.elapsed):  # the scene also stands for any frames that were dropped
                self._backlog.append(self._encoder.submit(video.show, scene))
            self.wait_for_encoder(REAL_TIME_BACKLOG if match.emulator.real_time else BACKLOG)
        if self._window:
            self._window(match, scene)


@contextmanager
def open_viewer(game: str, showing: Showing, beside: Area | None = None) -> Iterator[Viewer]:
    """`beside` is where the game is on the desktop, if it has a window of its own."""
    with ExitStack() as stack:
        camera = Camera(game)
        window = None
        if showing.watch and beside:
            from .companion import open_companion  # it needs OpenCV

            window = stack.enter_context(open_companion(game, beside)).show
        elif showing.watch:
            window = Seat(stack.enter_context(open_window()), camera, showing.retry_from).show
        video = stack.enter_context(open_video(showing.video)) if showing.video else None
        viewer = Viewer(showing, camera, window, video, stack.enter_context(ThreadPoolExecutor(1)))
        yield viewer
        # After a failure the pool still drains, but none of its own errors hides that failure.
        viewer.wait_for_encoder()
