"""A scene: all that one picture needs, taken cheaply so that it can be drawn later or never."""

from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..agents.agent import Thoughts
from ..agents.registry import title_of
from ..game.direction import Direction
from ..game.errors import InputError
from ..game.game_state import GameState
from ..game.platforms import Viewport, platform_named
from ..play.loop import Match
from ..play.setup import Setup
from ..support.plug_ins import check_method
from .sound import SILENCE, Sound, Tones

if TYPE_CHECKING:
    from .cabinet import Cabinet
    from .diagram import Diagram

FRAME_RATE = 60
NAME_LENGTH = 11  # characters of each side's name that fit above a painted maze

Image = NDArray[np.uint8]  # rows, columns, RGB


class Scene(NamedTuple):
    frames: Sequence[Image]  # the newest first, and as many as it takes to hide the flicker
    viewport: Viewport
    state: GameState
    stick: Direction
    thoughts: Thoughts
    sound: Sound = SILENCE
    frame: int = 0
    agent: str = ""
    explained: bool = False  # the agent tells its thoughts, though in some frames it has none


class Camera:
    """Takes the scenes of one game: from the emulator's screen or, if it has none, painted from the state."""

    def __init__(self, game: str) -> None:
        self._platform = platform_named(game)
        self._frames: deque[Image] = deque(maxlen=self._platform.viewport.flicker)
        self._tones = Tones(FRAME_RATE)
        self._painter: Cabinet | Diagram | None = None

    def shoot(self, match: Match, banner: str = "") -> Scene:
        """Call it every frame. A painted scene can have a `banner` across it, in place of the agent's thoughts."""
        agent = match.player and match.player.agent
        name = match.setup.agent.rpartition(":")[2] if agent else "replay"
        return self._scene(match, banner)._replace(frame=match.frames, agent=name, explained=hasattr(agent, "thoughts"))

    def _scene(self, match: Match, banner: str) -> Scene:
        emulator = match.emulator
        thoughts = Thoughts() if banner else _thoughts_in(match)
        picture = emulator.picture()
        if picture is None:
            return self._painter_for(match.setup).shoot(match.state, emulator.stick, thoughts, banner)
        viewport = self._platform.viewport
        self._frames.appendleft(picture[: viewport.rows])
        state = match.state.copy()
        if (sound := emulator.sound()) is None:
            sound = self._tones(state)
        return Scene(tuple(self._frames), viewport, state, emulator.stick, thoughts, sound)

    def _painter_for(self, setup: Setup) -> "Cabinet | Diagram":
        self._painter = self._painter or new_painter(setup.game, _title(setup))
        return self._painter


def new_painter(game: str, title: str) -> "Cabinet | Diagram":
    # They need OpenCV and Pillow, which a game that nobody watches does without.
    from .cabinet import Cabinet
    from .diagram import Diagram

    platform = platform_named(game)
    return Cabinet(title) if platform.customisable else Diagram(title, platform.viewport.zoom)


def _title(setup: Setup) -> str:
    """Such as "PAPER v PINCER"."""
    agent = setup.agent.rpartition(":")[2]
    ghosts = Path(setup.ghosts).stem.rpartition(":")[2]
    return f"{agent[:NAME_LENGTH].upper()} v {ghosts[:NAME_LENGTH].upper()}"


def _thoughts_in(match: Match) -> Thoughts:
    player = match.player
    if not (player and player.state and hasattr(player.agent, "thoughts")):
        return Thoughts()
    title = title_of(match.setup.agent)
    check_method(player.agent, title, "thoughts", "state")
    thoughts = player.agent.thoughts(player.state)
    if not isinstance(thoughts, Thoughts):
        raise InputError(f"The {title} returned {thoughts!r} from thoughts(). It must return a Thoughts.")
    return thoughts
