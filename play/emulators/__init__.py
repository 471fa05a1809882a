"""Emulators: the places where a game can run, and what each of them can do."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from ...game.direction import Direction
from ...game.errors import InputError
from ...game.game_state import GameState
from ...game.platforms import part, platform_named
from ...support.plug_ins import check_constructor, check_method, load_plug_in, watch_plug_in
from ..outcome import Ending, Protocol, ending_in
from ..player import Player
from ..referee import FrameHook, Referee
from ..setup import Setup
from ..teams import CLASSIC

if TYPE_CHECKING:
    from ...bridge.grabber import Area

# Each is imported only when it is chosen, so that playing from RAM never loads what a desktop needs.
EMULATORS = {
    "ale": "play.emulators.ale:Ale",
    "gymnasium": "play.emulators.ale:GymnasiumAle",
    "simulator": "play.emulators.simulator:Simulator",
    "mame": "play.emulators.mame:Mame",
    "window": "screen.emulator:WindowEmulator",
}


class Feature(NamedTuple):
    """A field of a `Setup` that not every emulator can honour."""

    unused: object  # the value that asks for nothing
    refusal: str  # follows the emulator's title


OPTIONAL_FEATURES = {
    "sticky": Feature(0, "has no sticky actions. Use --sticky 0."),
    "mode": Feature(0, "plays only mode 0. Leave out --mode."),
    "level": Feature(1, "starts only on level 1. Leave out --level, or use --launch simulator."),
    "ghosts": Feature(CLASSIC, "has its own ghosts only. Leave out --ghosts, or use --launch simulator."),
    "maze": Feature(None, "has its own mazes only. Leave out --maze, or use --launch simulator."),
    "rom": Feature(None, "takes no ROM. Leave out --rom."),
}
# The loop provides these on any emulator that waits for the player.
LOCK_STEP_FEATURES = {
    "delay": Feature(0, "runs in real time, and its delay is measured. To add one, use --delay with --source pixels."),
    "frame_skip": Feature(1, "runs in real time, and every frame is answered. Leave out --frame-skip."),
}


class Emulator(ABC):
    """A subclass is made from a `Setup`. Its class attributes say what it can do, and `check` refuses the rest."""

    games: ClassVar[Collection[str] | None] = None  # the platforms that it plays; None for all
    sources: ClassVar[Sequence[str]] = ("ram",)  # what `observe` can give; the first is the default
    honours: ClassVar[Collection[str]] = ()  # which of `OPTIONAL_FEATURES`
    simulated: ClassVar[bool] = False  # it runs wakka's rules and not a ROM, which results must say
    shows_state: ClassVar[bool] = False  # `observe` gives a `GameState`, which needs no reader
    real_time: ClassVar[bool] = False  # it doesn't wait for the player, and has no true state
    replayable: ClassVar[bool] = False  # ale-py can play its games again from their seeds and inputs
    starts_quickly: ClassVar[bool] = False  # so that a short trial game costs little

    state: GameState | None = None  # the true one. It is for the referee and the spectators, never for the player
    stick = Direction.NONE  # the last one asked for
    elapsed = 1  # frames between the last two observations
    obeys = True  # the joystick. A replay doesn't, until a retry
    asks_player = True  # in this frame. Where it doesn't obey, the player need think only if someone will see its map
    earlier_player: str | None = None  # of the recording that it plays

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    @classmethod
    def title(cls) -> str:
        """What messages call it, after "The"."""
        path = f"{cls.__module__}:{cls.__name__}"
        names = {f"wakka.{own_path}": name for name, own_path in EMULATORS.items()}
        return f"emulator {names.get(path, path)}"

    @staticmethod
    def console_seed(seed: int) -> int:
        """The one that ale-py needs, to play a `replayable` game again."""
        return seed

    @classmethod
    def check(cls, setup: Setup) -> None:
        """Refuses a setup that asks for more than this emulator can do."""
        platform_named(setup.game)
        if cls.games is not None and setup.game not in cls.games:
            raise InputError(
                f"The {cls.title()} plays only --game {' or '.join(cls.games)}. "
                f"For {setup.game}, use --launch simulator."
            )
        if setup.source not in cls.sources:
            raise InputError(
                f"The {cls.title()} has no source called {setup.source!r}. Use --source {' or '.join(cls.sources)}."
            )
        lacking = {name: feature for name, feature in OPTIONAL_FEATURES.items() if name not in cls.honours}
        if cls.real_time:
            lacking |= LOCK_STEP_FEATURES
        for name, feature in lacking.items():
            if getattr(setup, name) != feature.unused:
                raise InputError(f"The {cls.title()} {feature.refusal}")

    @classmethod
    def promised(cls, asked: Protocol) -> Protocol:
        """Corrects what a setup asks for, by what is known of this emulator before a game."""
        return asked

    @classmethod
    def open(cls, setup: Setup) -> AbstractContextManager[Self]:
        """The emulator, for the length of a `with` block. Override it to hold something across several games."""
        check_constructor(cls, cls.title(), "setup")
        emulator = cls(setup)
        check_method(emulator, cls.title(), "start", "seed")
        check_method(emulator, cls.title(), "observe")
        check_method(emulator, cls.title(), "hold", "stick")
        return nullcontext(emulator)

    @abstractmethod
    def start(self, seed: int) -> None:
        """Begin a game, and set `state`."""

    @abstractmethod
    def observe(self) -> Any:
        """The RAM, a frame or a state, which is the player's to keep. In real time, None if it is slow to come."""

    @abstractmethod
    def hold(self, stick: Direction) -> None:
        """Put the joystick at `stick`. Unless in real time, then play one frame, and update `state`."""

    def frame_hook(self, player: Player | None) -> FrameHook:
        """The frame hook for the game just started."""
        return _RefereeOn(self)

    def played(self, promised: Protocol) -> Protocol:
        """Corrects what was promised, by what the game has shown so far."""
        return promised

    def picture(self) -> Any:
        """The screen in RGB, if there is one. Otherwise the viewer paints the state."""
        return None

    def area(self) -> "Area | None":
        """Where its game is on the desktop, if it has a window of its own. The viewer opens beside that."""
        return None

    def sound(self) -> Any:
        """The last frame's 512 samples, as 16-bit integers, if it has any and the setup asks for them."""
        return None

    def ending(self, state: GameState) -> Ending | None:
        """Why the game has ended, if it has. The loop sees to the setup's limits."""
        return ending_in(state)

    def close(self) -> None:
        """Let go of the game, which is done."""
        return


class _RefereeOn(Referee):
    """Follows an emulator whether it updates its state in place or replaces it."""

    def __init__(self, emulator: Emulator) -> None:
        if not emulator.state:
            raise InputError(f"The {emulator.title()} has no state. Set self.state in start(), and in each hold().")
        super().__init__(emulator.state)
        self._emulator = emulator

    def watch(self) -> None:
        self.state = self._emulator.state or self.state
        super().watch()


def check_setup(setup: Setup) -> None:
    """Refuses whatever the setup's emulator can't do, without starting a game."""
    emulator_of(setup).check(setup)


def playable(setup: Setup) -> Setup:
    """Returns the setup, unless its emulator or its agent can't take it. It starts no game."""
    check_setup(setup)
    new_player(setup)
    return setup


def new_player(setup: Setup, emulator: Emulator | None = None) -> Player:
    """Returns a player for the setup's emulator, unless another is given."""
    shows_state = (emulator or emulator_of(setup)).shows_state
    return Player(
        setup.agent,
        None if shows_state else setup.source,
        setup.delay,
        setup.frame_skip,
        game=setup.game,
        params=setup.params,
        compensate=setup.compensate,
        max_frames=setup.max_frames,
    )


def emulator_of(setup: Setup) -> type[Emulator]:
    return emulator_named(setup.emulator)


def emulator_named(name: str) -> type[Emulator]:
    """One of `EMULATORS`, or a user's own as `module:Class`."""
    if name in EMULATORS:
        return part(EMULATORS[name])
    if ":" not in name:
        raise InputError(f"There is no emulator called {name!r}. Choose {', '.join(EMULATORS)}, or module:Class.")
    found = load_plug_in(name, "emulator")
    if not (isinstance(found, type) and issubclass(found, Emulator)):
        raise InputError(f"{name!r} is not an emulator. It must be a subclass of wakka.play.Emulator.")
    watch_plug_in(found, found.title())
    _check_declarations(found)
    return found


def _check_declarations(emulator: type[Emulator]) -> None:
    """Refuses a user's emulator whose class attributes are not what they must be."""

    def are_names(value: object) -> bool:
        return isinstance(value, tuple | list | set | frozenset) and all(isinstance(each, str) for each in value)

    sources, games, honours = emulator.sources, emulator.games, emulator.honours
    checks = {
        "sources": (are_names(sources) and isinstance(sources, Sequence) and sources, ("ram",)),
        "games": (games is None or (are_names(games) and games), ("atari",)),
        "honours": (are_names(honours) and set(honours) <= set(OPTIONAL_FEATURES), tuple(OPTIONAL_FEATURES)),
    }
    for name, (is_right, example) in checks.items():
        if not is_right:
            given = getattr(emulator, name)
            raise InputError(f"The {emulator.title()} has {name} = {given!r}. Write it like: {name} = {example}")
