"""The scenes of a stretch of a replay, with the agent's map."""

from pathlib import Path

from ...play.emulators.replay import Replay
from ...play.loop import Match
from ...viewer.navigation import go_to
from ...viewer.scene import Camera, Scene
from ...viewer.spectators import EVERY_FRAME
from ...viewer.video import open_video


def scenes_of(replay: Replay, first: int, last: int) -> list[Scene]:
    replay.advised = EVERY_FRAME
    match = Match(replay.setup, replay.recording.seed, replay, replay.setup.player(replay))
    camera = Camera(replay.setup.game)
    go_to(match, replay, first, camera)
    scenes = [camera.shoot(match)]
    while match.frames < last and not match.ending():
        match.step()
        scenes.append(camera.shoot(match))
    return scenes


def film(scenes: list[Scene], path: Path) -> None:
    with open_video(path) as video:
        for scene in scenes:
            video.show(scene)
