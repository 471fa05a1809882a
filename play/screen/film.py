"""A video of a game on screen, drawn and encoded on the side so that the player doesn't wait."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from ...bridge.grabber import Image
from ...game.direction import Direction
from ..viewer.scene import FLICKER, ROM_LENS, ROM_ROWS, Scene, thoughts_of
from ..viewer.video import open_video
from .feed import Shot
from .game import Onlooker
from .pilot import Pilot

BACKLOG = 6000  # scenes, of 100 kB each; beyond that the player does wait


@contextmanager
def open_film(path: Path, start: int = 0) -> Iterator[Onlooker]:
    frames: deque[Image] = deque(maxlen=FLICKER)
    backlog: deque[Future[None]] = deque()
    with open_video(path) as video, ThreadPoolExecutor(1) as encoder:

        def film(shot: Shot, pilot: Pilot, stick: Direction) -> None:
            player = pilot.player
            frames.appendleft(shot.observation[:ROM_ROWS])
            if pilot.frames >= start and player.seen:
                thoughts = thoughts_of(player.agent, player.state)
                scene = Scene(tuple(frames), ROM_LENS, player.seen.copy(), stick, thoughts)
                backlog.extend(encoder.submit(video.show, scene) for _ in range(shot.frames))
            while backlog and (backlog[0].done() or len(backlog) > BACKLOG):
                backlog.popleft().result()

        yield film
        for work in backlog:
            work.result()
