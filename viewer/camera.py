"""`Camera`, which takes a game's scenes from the emulator's screen or from a painter, with the agent's thoughts."""

from collections import deque
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..agents.agent import Thoughts
from ..agents.registry import title_of
from ..game.direction import PARTS, Direction
from ..game.errors import InputError
from ..game.game_state import GameState
from ..game.platforms import platform_named
from ..play.loop import Match
from ..play.outcome import HUMAN, few_searches
from ..support.plug_ins import check_method
from .scene import Image, Scene, Tones

NAME_LENGTH = 11  # characters of each side's name that fit above a painted maze


class Camera:
    """The camera of one game. It takes the emulator's screen or, if there is none, has the state painted."""

    def __init__(self, game: str) -> None:
        self._game = game
        self._viewport = platform_named(game).viewport
        self._frames: deque[Image] = deque(maxlen=self._viewport.flicker)
        self._last_frame = -1
        self._tones = Tones()
        self._painter: Any = None

    def shoot(self, match: Match, banner: str = "") -> Scene:
        """Take this frame's scene. A painted one can have a `banner` across it, in place of the agent's thoughts."""
        emulator = match.emulator
        state = match.state.copy()
        thoughts = Thoughts() if banner else _thoughts_in(match)
        if (picture := emulator.picture()) is None:
            from .painters import Painter  # it needs OpenCV and Pillow, which a game that nobody watches does without

            self._painter = self._painter or Painter(self._game)
            scene = self._painter.paint(state, emulator.stick, thoughts, _title(match), banner)
        else:
            if match.frames != self._last_frame:  # a game that is held is shot again and again
                self._frames.appendleft(picture[: self._viewport.rows])
            self._last_frame = match.frames
            scene = Scene(tuple(self._frames), self._viewport, state, emulator.stick, thoughts)
        if (sound := emulator.sound()) is None:
            sound = self._tones(state)
        return scene._replace(sound=sound, frame=match.frames, player=_caption(match), explained=_shows_thoughts(match))


def _at_the_joystick(match: Match) -> str:
    if match.person.steers:
        return HUMAN
    name = match.setup.agent if match.emulator.obeys else match.emulator.earlier_player or "replay"
    return name.rpartition(":")[2]


def _caption(match: Match) -> str:
    """Name the player. Add whose map is shown if it is another's, or that the agent has had little time to search."""
    name = _at_the_joystick(match)
    if _shows_thoughts(match) and (match.person.steers or not match.emulator.obeys):
        return f"{name[: 2 * NAME_LENGTH]}, with {match.setup.agent.rpartition(':')[2]}'s map"
    few = few_searches(match.protocol.search_share) if match.emulator.obeys else ""
    return f"{name[: 2 * NAME_LENGTH]}, {few}" if few else name


def _title(match: Match) -> str:
    """Return the line above a painted maze, such as "PAPER v PINCER"."""
    sides = _at_the_joystick(match), Path(match.protocol.ghosts or "").stem.rpartition(":")[2]
    return " v ".join(side[:NAME_LENGTH].upper() for side in sides if side)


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
    """Rename as `NONE` the best of the moves that hold her against a wall, and drop the others."""
    exits = set(state.exits)
    waits = [] if state.heading in exits else [move for move in thoughts.moves if exits.isdisjoint(PARTS[move])]
    if not waits:
        return thoughts
    best = max(waits, key=lambda move: sum(thoughts.moves[move].values()))
    moves = {move: causes for move, causes in thoughts.moves.items() if move not in waits}
    choice = Direction.NONE if thoughts.choice in waits else thoughts.choice
    return replace(thoughts, moves=moves | {Direction.NONE: thoughts.moves[best]}, choice=choice)
