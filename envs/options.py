"""What an environment can be asked for. The names and defaults are those of `ALE/MsPacman-v5`, where it has them."""

from dataclasses import dataclass
from numbers import Real

from ..bridge.ale import STICKY
from ..game.errors import InputError, check_range
from ..game.platforms import MAX_FRAMES, platform_named
from ..play.player import MAX_FRAME_SKIP
from ..play.setup import DEFAULT_GAME, SIMULATOR, Setup
from ..play.teams import CLASSIC

ROM_BACKEND = "ale"
BACKENDS = (SIMULATOR, ROM_BACKEND)
RENDER_MODES = ["rgb_array"]
FRAME_RATE = 60


@dataclass(frozen=True)
class EnvOptions:
    backend: str = SIMULATOR
    obs_type: str = "objects"
    game: str = DEFAULT_GAME
    ghosts: str = CLASSIC
    mode: int = 0
    frameskip: int = 4
    repeat_action_probability: float = STICKY
    max_num_frames_per_episode: int | None = MAX_FRAMES
    render_mode: str | None = None

    def __post_init__(self) -> None:
        # A setup would refuse most of these too, but by the names that they have on the command line.
        if self.backend not in BACKENDS:
            raise InputError(f"There is no backend called {self.backend!r}. Choose from {', '.join(BACKENDS)}.")
        if self.on_rom and not platform_named(self.game).in_ale:
            raise InputError(f"ALE runs only the 2600's game. Play {self.game!r} with backend='simulator'.")
        if self.ghosts != CLASSIC and not platform_named(self.game).customisable:
            raise InputError(f"The game {self.game} has its own ghosts only. Choose game='arcade' or game='thesis'.")
        if self.render_mode not in (None, *RENDER_MODES):
            raise InputError(f"There is no render_mode called {self.render_mode!r}. Choose 'rgb_array'.")
        sticky = self.repeat_action_probability
        if not isinstance(sticky, Real) or not 0 <= sticky <= 1:
            raise InputError(f"repeat_action_probability is {sticky!r}. It must be a number from 0 to 1.")
        check_range("frameskip", self.frameskip, 1, MAX_FRAME_SKIP)
        setup = self.setup()
        setup.emulator_class.check(setup)

    @property
    def on_rom(self) -> bool:
        return self.backend == ROM_BACKEND

    @property
    def steps_a_second(self) -> float:
        """At the game's real speed."""
        return FRAME_RATE / self.frameskip

    def setup(self) -> Setup:
        """The same, in the emulators' terms."""
        return Setup(
            self.game,
            emulator=self.backend,
            ghosts=self.ghosts,
            mode=self.mode,
            frame_skip=self.frameskip,
            sticky=self.repeat_action_probability,
            max_frames=self.max_num_frames_per_episode or 0,
        )
