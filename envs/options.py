"""What an environment can be asked for. The names and defaults are those of `ALE/MsPacman-v5`, where it has them."""

from dataclasses import dataclass
from numbers import Real

from ..bridge.ale import MODES, STICKY
from ..game.errors import InputError, check_range
from ..play.player import MAX_FRAME_SKIP
from ..play.setup import MAX_FRAMES
from ..play.teams import CLASSIC

BACKENDS = ("simulator", "ale")
RENDER_MODES = ["rgb_array"]
NO_LIMIT = 2**31 - 1


@dataclass(frozen=True)
class Options:
    backend: str = "simulator"
    obs_type: str = "objects"
    game: str = "atari"
    ghosts: str = CLASSIC
    mode: int = 0
    frameskip: int = 4
    repeat_action_probability: float = STICKY
    max_num_frames_per_episode: int | None = MAX_FRAMES
    render_mode: str | None = None

    def __post_init__(self) -> None:
        if self.backend not in BACKENDS:
            raise InputError(f"There is no backend called {self.backend!r}. Choose from {', '.join(BACKENDS)}.")
        if self.backend == "ale" and self.game != "atari":
            raise InputError(f"ALE runs only the 2600's game. Play {self.game!r} with backend='simulator'.")
        if self.game == "atari" and self.ghosts != CLASSIC:
            raise InputError("The 2600's game has its own ghosts only. Choose game='arcade' or game='thesis'.")
        if self.render_mode not in (None, *RENDER_MODES):
            raise InputError(f"There is no render_mode called {self.render_mode!r}. Choose 'rgb_array'.")
        sticky = self.repeat_action_probability
        if not isinstance(sticky, Real) or not 0 <= sticky <= 1:
            raise InputError(f"repeat_action_probability is {sticky!r}. It must be a number from 0 to 1.")
        check_range("mode", self.mode, MODES[0], MODES[-1])
        check_range("frameskip", self.frameskip, 1, MAX_FRAME_SKIP)
        check_range("max_num_frames_per_episode", self.max_frames, 1, NO_LIMIT)

    @property
    def max_frames(self) -> int:
        return self.max_num_frames_per_episode or NO_LIMIT
