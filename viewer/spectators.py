"""A window and a video as one spectator. The video is drawn and encoded on a thread, so that play doesn't wait."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from sys import maxsize
from typing import NamedTuple

from ..bridge.grabber import Area
from ..game.world import FRAME_RATE
from ..play.loop import Match, Spectator
from ..play.outcome import Ending
from .camera import Camera
from .video import open_video
from .window import Seat, open_window

# Scenes, of 100 kB each, that may wait for the encoder. A game in real time can't be held up, so it gets more.
BACKLOG = 60
REAL_TIME_BACKLOG = 6000

EVERY_FRAME = range(maxsize)
BANNERS = {Ending.GAME_OVER: "GAME OVER", Ending.LAST_LEVEL: "ALL CLEAR"}
LAST_SCENE_FRAMES = 2 * FRAME_RATE


class Showing(NamedTuple):
    """The ways in which a game is to be shown."""

    watch: bool = False  # in a window
    video: Path | None = None
    filmed: range = EVERY_FRAME
    lingers: bool = False  # on the last scene
    retry_from: int | None = None  # a frame of a replay

    @property
    def is_wanted(self) -> bool:
        return self.watch or bool(self.video)


@contextmanager
def open_viewer(game: str, showing: Showing, beside: Area | None = None) -> Iterator[Spectator]:
    """Yield the spectator that shows a game, films it, or both. `beside` is the game's own window, if it has one."""
    with ExitStack() as stack:
        camera = Camera(game)
        window = None
        if showing.watch and beside:
            from .companion import open_companion  # it needs OpenCV

            window = stack.enter_context(open_companion(game, beside))
        elif showing.watch:
            window = Seat(stack.enter_context(open_window()), camera, showing.retry_from)
        video = stack.enter_context(open_video(showing.video)) if showing.video else None
        encoder = stack.enter_context(ThreadPoolExecutor(1))
        backlog = deque[Future[None]]()

        def wait_for_encoder(most_waiting: int) -> None:
            while backlog and (backlog[0].done() or len(backlog) > most_waiting):
                backlog.popleft().result()  # which raises any error that the encoder met

        def show(match: Match, banner: str = "") -> None:
            film = video if match.frames in showing.filmed else None
            if not (film or window):
                return
            scene = camera.shoot(match, banner)
            if film:  # the scene also stands for any frames that were dropped
                backlog.extend(encoder.submit(film.show, scene) for _ in range(match.emulator.elapsed))
                wait_for_encoder(REAL_TIME_BACKLOG if match.emulator.real_time else BACKLOG)
            if window:
                window.show(match, scene)

        def spectate(match: Match) -> None:
            show(match)
            if showing.lingers and (ending := match.ending()):
                for _ in range(LAST_SCENE_FRAMES):
                    show(match, BANNERS.get(ending, "TIME UP"))

        yield spectate
        wait_for_encoder(0)  # after a failure the pool still drains, but none of its own errors hides that failure
