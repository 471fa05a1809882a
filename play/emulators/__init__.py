"""Emulators: the places where a game can run, and what each of them can do."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any, ClassVar, Self

from ...game.direction import Direction
from ...game.errors import InputError
from ...game.game_state import GameState
from ...game.platforms import part, platform_named
from ...support.plug_ins import check_constructor, check_method, load_plug_in, watch_plug_in
from ..outcome import Ending, Protocol, ending_in
from ..player import Player
from ..referee import Referee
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


# The fields of a `Setup` that not every emulator can honour: the value that asks for nothing, and the refusal.
OPTIONAL_FEATURES = {
    "sticky": (0, "has no sticky actions. Use --sticky 0."),
    "mode": (0, "plays only mode 0. Leave out --mode."),
    "level": (1, "starts only on level 1. Leave out --level, or use --launch simulator."),
    "ghosts": (CLASSIC, "has its own ghosts only. Leave out --ghosts, or use --launch simulator."),
    "maze": (None, "has its own mazes only. Leave out --maze, or use --launch simulator."),
    "rom": (None, "takes no ROM. Leave out --rom."),
}
# The loop provides these on any emulator that waits for the player.
LOCK_STEP_FEATURES = {
    "delay": (0, "runs in real time, and its delay is measured. To add one, use --delay with --source pixels."),
    "frame_skip": (1, "runs in real time, and every frame is answered. Leave out --frame-skip."),
}


class Emulator(ABC):
    """A place where a game runs. Its class attributes say what it can do, and `check` refuses the rest."""

    games: ClassVar[Collection[str] | None] = None  # the platforms that it plays; None for all
    sources: ClassVar[Sequence[str]] = ("ram",)  # what `observe` can give; the first is the default
    honours: ClassVar[Collection[str]] = ()  # which of `OPTIONAL_FEATURES`
    simulated: ClassVar[bool] = False  # it runs wakka's rules and not a ROM, which results must say
    shows_state: ClassVar[bool] = False  # `observe` gives a `GameState`, which needs no reader
    real_time: ClassVar[bool] = False  # it doesn't wait for the player, and has no true state
    replayable: ClassVar[bool] = False  # ale-py can play its games again from their seeds and inputs
    starts_quickly: ClassVar[bool] = False  # so that a short trial game costs little

    state: GameState | None = None  # the true one. It is for the referee and the spectators, never for the player
    stick = Direction.NONE  # where the joystick was last asked to be
    elapsed = 1  # frames between the last two observations
    obeys = True  # it follows the joystick. A replay doesn't, until a retry
    asks_player = True  # the player thinks in this frame. In a replay it does so only if its map will be seen
    earlier_player: str | None = None  # of the recording that it plays

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    @classmethod
    def title(cls) -> str:
        """Return the name by which messages call it, after "The"."""
        path = f"{cls.__module__}:{cls.__name__}"
        names = {f"wakka.{own_path}": name for name, own_path in EMULATORS.items()}
        return f"emulator {names.get(path, path)}"

    @staticmethod
    def console_seed(seed: int) -> int:
        """Return the seed that ale-py needs to play a `replayable` game again."""
        return seed

    @classmethod
    def check(cls, setup: Setup) -> None:
        """Refuse a setup that asks for more than this emulator can do."""
        platform_named(setup.game)
        title = f"The {cls.title()}"
        if cls.games is not None and setup.game not in cls.games:
            games = " or ".join(cls.games)
            raise InputError(f"{title} plays only --game {games}. For {setup.game}, use --launch simulator.")
        if setup.source not in cls.sources:
            raise InputError(f"{title} has no source called {setup.source!r}. Use --source {' or '.join(cls.sources)}.")
        for name, (unused, refusal) in (OPTIONAL_FEATURES | (LOCK_STEP_FEATURES if cls.real_time else {})).items():
            if name not in cls.honours and getattr(setup, name) != unused:
                raise InputError(f"{title} {refusal}")

    @classmethod
    def promised(cls, asked: Protocol) -> Protocol:
        """Correct what a setup asks for, by what is known of this emulator before a game."""
        return asked

    @classmethod
    def open(cls, setup: Setup) -> AbstractContextManager[Self]:
        """Make the emulator for a `with` block. Override this to hold something across several games."""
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
        """Return the RAM, a frame or a state, for the player to keep. In real time, return None if it is late."""

    @abstractmethod
    def hold(self, stick: Direction) -> None:
        """Put the joystick at `stick`. Unless in real time, then play one frame, and update `state`."""

    def open_books(self, player: Player | None = None) -> None:
        """Begin the accounts of the game just started, which this player is to play."""
        if not self.state:
            raise InputError(f"The {self.title()} has no state. Set self.state in start(), and in each hold().")
        self.referee = Referee(self.state)

    def book_frame(self) -> None:
        """Enter the frame just played in the accounts."""
        if self.state:
            self.referee.watch(self.state)

    def booked(self) -> dict[str, Any]:
        """Return the accounts so far, as fields of an `Outcome`."""
        return {"accounts": self.referee.accounts}

    def played(self, promised: Protocol) -> Protocol:
        """Correct what was promised, by what the game has shown so far."""
        return promised

    def picture(self) -> Any:
        """Return the screen in RGB, if there is one. Otherwise the viewer paints the state."""
        return None

    def area(self) -> "Area | None":
        """Return the game's place on the desktop, if it has a window of its own. The viewer opens beside it."""
        return None

    def sound(self) -> Any:
        """Return the last frame's 512 samples as 16-bit integers, if it has any and the setup asks for them."""
        return None

    def ending(self, state: GameState) -> Ending | None:
        """Return why the game has ended, if it has. The loop sees to the setup's limits."""
        return ending_in(state)

    def close(self) -> None:  # noqa: B027
        """Let go of the game, which is over."""


def check_setup(setup: Setup) -> None:
    """Refuse whatever the setup's emulator can't do, without starting a game."""
    emulator_of(setup).check(setup)


def playable(setup: Setup) -> Setup:
    """Return the setup, or refuse it if its emulator or its agent can't take it. No game is started."""
    check_setup(setup)
    new_player(setup)
    return setup


def new_player(setup: Setup, emulator: Emulator | None = None) -> Player:
    """Return a player for the setup's emulator, unless another is given."""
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
    """Return one of `EMULATORS`, or a user's own class, named as `module:Class`."""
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
    """Refuse a user's emulator whose class attributes are not collections of names."""
    sources, games, honours = emulator.sources, emulator.games, emulator.honours
    for name, is_right, example in (
        ("sources", _are_names(sources) and isinstance(sources, Sequence) and sources, ("ram",)),
        ("games", games is None or (_are_names(games) and games), ("atari",)),
        ("honours", _are_names(honours) and set(honours) <= set(OPTIONAL_FEATURES), tuple(OPTIONAL_FEATURES)),
    ):
        if not is_right:
            given = getattr(emulator, name)
            raise InputError(f"The {emulator.title()} has {name} = {given!r}. Write it like: {name} = {example}")


def _are_names(value: object) -> bool:
    return isinstance(value, tuple | list | set | frozenset) and all(isinstance(each, str) for each in value)
