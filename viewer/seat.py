"""The seat at the window. Whoever is in it can pause, take the joystick, go about a replay, and retry."""

from ..game.direction import Direction
from ..game.state import Phase
from ..play.emulators.replay import Moment, Replay
from ..play.loop import Match
from .controls import SHIFT, KeyRow
from .navigation import Timeline, frame_of, go_to
from .scene import FRAME_RATE, Camera, Scene
from .window import Window

STEERING = {
    "up": Direction.UP,
    "w": Direction.UP,
    "right": Direction.RIGHT,
    "d": Direction.RIGHT,
    "down": Direction.DOWN,
    "s": Direction.DOWN,
    "left": Direction.LEFT,
    "a": Direction.LEFT,
}
STEPS = {"b": -1, "left": -2 * FRAME_RATE, "right": 2 * FRAME_RATE}  # in frames
JUMPS = {"d": Moment.DEATH, "e": Moment.CATCH, "l": Moment.LEVEL}

WATCHING: KeyRow = (("J", "take the joystick"),)
PLAYING: KeyRow = (("Arrows or WASD", "steer"), ("I", "hints"), ("J", "hand over"))
RETRYING: KeyRow = (("R", "retry again"), ("B", "back to the replay"))
REPLAYING: KeyRow = (
    ("B", "frame back"),
    ("Left, Right", "2 s"),
    ("D, E, L", "next death, catch, level (Shift: last)"),
    ("R", "retry"),
)


class Seat:
    def __init__(self, window: Window, camera: Camera, retry_from: int | None = None) -> None:
        self._window = window
        self._camera = camera
        self._first_retry = retry_from
        self._waiting = False  # for the person's first move
        self._explored = False  # so the replay's end is no reason to close the window
        self._is_new = True

    def show(self, match: Match, scene: Scene) -> None:
        """Returns when the next frame is to be played."""
        window = self._window
        self._fill_in_legend(match)
        if self._is_new:  # this comes after the first frame, so that the kernels are compiled by the first key
            self._is_new = False
            self._waiting = match.person.steers
            self._prepare_hints(match)
            if isinstance(match.emulator, Replay):
                window.timeline = Timeline(match.emulator)
            if self._first_retry is not None:
                self._retry(match, self._first_retry)
        else:
            window.show(scene)
        if window.timeline:
            window.timeline.look_further()
        if match.state.phase in (Phase.DYING, Phase.LEVEL_CHANGE):
            match.person.stick = Direction.NONE
        self._obey(match)
        while (prompt := self._prompt(match)) or window.controls.holds_the_game():
            self._fill_in_legend(match)
            window.hold(self._camera.shoot(match)._replace(prompt=prompt))
            self._obey(match)

    def _prepare_hints(self, match: Match) -> None:
        """Their kernel would otherwise be compiled in mid-game."""
        match.person.hints = True
        self._camera.shoot(match)
        match.person.hints = False

    def _prompt(self, match: Match) -> str:
        """What the game is waiting for, if anything."""
        if self._explored and (ending := match.ending()):
            return f"{ending.capitalize()}. Esc quits."
        return "Press an arrow to start." if self._waiting else ""

    def _fill_in_legend(self, match: Match) -> None:
        keys = PLAYING if match.person.steers else WATCHING
        if isinstance(match.emulator, Replay):
            keys = keys + RETRYING if match.emulator.obeys else REPLAYING
            self._window.goal = match.emulator.goal
        self._window.game_keys = keys

    def _obey(self, match: Match) -> None:
        person = match.person
        if self._window.sought is not None and isinstance(match.emulator, Replay):
            self._go_to(match, match.emulator, self._window.sought)
        for pressed in self._window.pressed:
            key = pressed.removeprefix(SHIFT)
            if person.steers and key in STEERING:
                person.stick = STEERING[key]  # it stays in force, so a turn can be tapped before its corner
                self._waiting = False
            elif key == "i":
                person.hints = not person.hints
            elif key == "j" and match.emulator.obeys:
                person.steers = not person.steers
                person.stick = match.emulator.stick
                self._waiting = False
            elif isinstance(match.emulator, Replay):
                self._go_about(match, match.emulator, key, backward=key != pressed)

    def _go_about(self, match: Match, replay: Replay, key: str, backward: bool) -> None:
        origin = match.frames if replay.retry_from is None else replay.retry_from
        if key in ("r", "j"):
            self._retry(match, origin)
        elif key in STEPS:
            self._window.controls.paused |= key == "b"
            self._go_to(match, replay, origin + STEPS[key])
        elif key in JUMPS:
            self._go_to(match, replay, frame_of(replay, JUMPS[key], origin, backward))

    def _go_to(self, match: Match, replay: Replay, frame: int) -> None:
        go_to(match, replay, frame, self._camera)
        self._explored = True
        self._waiting = False

    def _retry(self, match: Match, frame: int) -> None:
        replay = match.emulator
        assert isinstance(replay, Replay)
        self._go_to(match, replay, frame)
        replay.retry()
        match.person.steers = self._waiting = True
        self._window.controls.paused = False
