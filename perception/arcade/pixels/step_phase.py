"""A particle filter for her phase in her step patterns, so that the rules predict her to the pixel.

Each particle moves beside her. One that misses is drawn again, and the one that has lasted longest is believed.
"""

from ....game.arcade import ArcadeWorld
from ....game.state import PacMan
from ....simulator.dice import roll
from ....support.kernel import inlined, kernel
from .belief import GUESSES, ArcadeBelief, gap
from .observation import SEEN, ArcadeSighting
from .pacman import move_her

PATTERN = 32  # half frames


@kernel
def match_step_phases(belief: ArcadeBelief, world: ArcadeWorld, found: ArcadeSighting, stick: int, frames: int) -> bool:
    """Before she moves, gives her a phase that takes her to `found`. Returns whether any particle has one."""
    longest = 0
    trial = belief.trial
    for index in range(GUESSES):
        belief.trial = belief.game
        _copy_phase(trial.pacman, belief.step_phases[index])
        move_her(trial, world, stick, 2 * frames)
        missed = found.status == SEEN and gap(trial.pacman.x, trial.pacman.y, found.x, found.y) > 0
        belief.lasted[index] = 0 if missed else belief.lasted[index] + 1
        if belief.lasted[index] > longest:
            longest = belief.lasted[index]
            _copy_phase(belief.game.pacman, belief.step_phases[index])
        _copy_phase(belief.step_phases[index], trial.pacman)
    return longest > 0


@kernel
def resample_step_phases(belief: ArcadeBelief) -> None:
    """After she has moved, replaces the particles that failed: the first by her own phase, the rest by variations."""
    game = belief.game
    own = True
    for index in range(GUESSES):
        if belief.lasted[index] == 0:
            guess = belief.step_phases[index]
            _copy_phase(guess, game.pacman)
            belief.lasted[index] = own
            if not own:
                guess.arcade.rotations[int(game.blue_ticks > 0)] = roll(game, PATTERN)
                guess.chewing = max(guess.chewing + roll(game, 3) - 1, 0)
            own = False


@inlined
def _copy_phase(to: PacMan, source: PacMan) -> None:
    to.chewing = source.chewing
    to.arcade = source.arcade
