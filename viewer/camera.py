"""`Camera`: takes a game's scenes, from the emulator's screen or painted from the state, with the agent's thoughts."""

from collections import deque
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..agents.agent import Thoughts
from ..agents.registry import title_of
from ..game.direction import PARTS, Direction
from ..game.errors import InputError
from ..game.game_state import GameState
from ..game.platforms import platform_named
from ..game.world import FRAME_RATE
from ..play.loop import Match
from ..play.outcome import HUMAN, few_searches
from ..support.plug_ins import check_method
from .scene import Image, Scene, Tones

if TYPE_CHECKING:
    from .painters import Cabinet, Diagram

NAME_LENGTH = 11  # characters of each side's name that fit above a painted maze


class Camera:
    """Takes the scenes of one game: from the emulator's screen or, if it has none, painted from the state."""

    def __init__(self, game: str) -> None:
        self._platform = platform_named(game)
        self._frames: deque[Image] = deque(maxlen=self._platform.viewport.flicker)
        self._last_frame = -1
        self._tones = Tones(FRAME_RATE)
        self._painter: Cabinet | Diagram | None = None
        self._title = ""

    def shoot(self, match: Match, banner: str = "") -> Scene:
        """Call it every frame. A painted scene can have a `banner` across it, in place of the agent's thoughts."""
        explained = _shows_thoughts(match)
        return self._scene(match, banner)._replace(frame=match.frames, player=_caption(match), explained=explained)

    def _scene(self, match: Match, banner: str) -> Scene:
        emulator = match.emulator
        thoughts = Thoughts() if banner else _thoughts_in(match)
        picture = emulator.picture()
        if picture is None:
            return self._painter_for(match).shoot(match.state, emulator.stick, thoughts, banner)
        viewport = self._platform.viewport
        if match.frames != self._last_frame:  # a game that is held is shot again and again
            self._frames.appendleft(picture[: viewport.rows])
        self._last_frame = match.frames
        state = match.state.copy()
        if (sound := emulator.sound()) is None:
            sound = self._tones(state)
        return Scene(tuple(self._frames), viewport, state, emulator.stick, thoughts, sound)

    def _painter_for(self, match: Match) -> "Cabinet | Diagram":
        title = _title(match)
        if not self._painter or title != self._title:
            self._painter = new_painter(match.setup.game, title)
            self._title = title
        return self._painter


def new_painter(game: str, title: str) -> "Cabinet | Diagram":
    # They need OpenCV and Pillow, which a game that nobody watches does without.
    from .painters import Cabinet, Diagram

    platform = platform_named(game)
    return Cabinet(title) if platform.customisable else Diagram(title, platform.viewport.zoom)


def _at_the_joystick(match: Match) -> str:
    if match.person.steers:
        return HUMAN
    name = match.setup.agent if match.emulator.obeys else match.emulator.earlier_player or "replay"
    return name.rpartition(":")[2]


def _caption(match: Match) -> str:
    """Says whose map it is, if not the player's, and when she has had little time to search."""
    name = _at_the_joystick(match)
    if _shows_thoughts(match) and (match.person.steers or not match.emulator.obeys):
        return f"{name[: 2 * NAME_LENGTH]}, with {match.setup.agent.rpartition(':')[2]}'s map"
    few = few_searches(match.protocol.search_share) if match.emulator.obeys else ""
    return f"{name[: 2 * NAME_LENGTH]}, {few}" if few else name


def _title(match: Match) -> str:
    """Such as "PAPER v PINCER"."""
    ghosts = Path(match.protocol.ghosts or "").stem.rpartition(":")[2]
    return f"{_at_the_joystick(match)[:NAME_LENGTH].upper()} v {ghosts[:NAME_LENGTH].upper()}"


def _shows_thoughts(match: Match) -> bool:
    wanted = match.person.hints or not match.person.steers
    thinks = match.emulator.obeys or not match.emulator.real_time
    return wanted and thinks and hasattr(match.player.agent, "thoughts")


def _thoughts_in(match: Match) -> Thoughts:
    player = match.player
    if not (player.state and _shows_thoughts(match)):
        return Thoughts()
    title = title_of(match.setup.agent)
    check_method(player.agent, title, "thoughts", "state")
    thoughts = player.agent.thoughts(player.state)
    if not isinstance(thoughts, Thoughts):
        raise InputError(f"The {title} returned {thoughts!r} from thoughts(). It must return a Thoughts.")
    return _with_waits_named(thoughts, player.state)


def _with_waits_named(thoughts: Thoughts, state: GameState) -> Thoughts:
    """Renames as `NONE` the best of the moves that hold her against a wall, and drops the others."""
    exits = set(state.exits)
    waits = [] if state.heading in exits else [move for move in thoughts.moves if exits.isdisjoint(PARTS[move])]
    if not waits:
        return thoughts
    best = max(waits, key=lambda move: sum(thoughts.moves[move].values()))
    moves = {move: causes for move, causes in thoughts.moves.items() if move not in waits}
    choice = Direction.NONE if thoughts.choice in waits else thoughts.choice
    return replace(thoughts, moves=moves | {Direction.NONE: thoughts.moves[best]}, choice=choice)
