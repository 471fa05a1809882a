"""Finds where she is in her step patterns, so that the rules foresee her to the pixel.

Many guesses take each step beside her. One that misses is drawn again, and the one that has lasted longest is believed.
"""

from ....game.arcade import ArcadeWorld
from ....game.state import PacMan
from ....simulator.dice import roll
from ....support.kernel import inlined, kernel
from .belief import GUESSES, Belief, gap
from .observation import SEEN, Sighting
from .pacman import move_her

PATTERN = 32  # half frames


@kernel
def try_rhythms(belief: Belief, world: ArcadeWorld, found: Sighting, stick: int, frames: int) -> bool:
    """Before she moves. Returns whether she has been given a rhythm that takes her to `found`."""
    longest, trial = 0, belief.trial
    for index in range(GUESSES):
        belief.trial = belief.game
        _copy_rhythm(trial.pacman, belief.rhythms[index])
        move_her(trial, world, stick, 2 * frames)
        missed = found.status == SEEN and gap(trial.pacman.x, trial.pacman.y, found.x, found.y) > 0
        belief.lasted[index] = 0 if missed else belief.lasted[index] + 1
        if belief.lasted[index] > longest:
            longest = belief.lasted[index]
            _copy_rhythm(belief.game.pacman, belief.rhythms[index])
        _copy_rhythm(belief.rhythms[index], trial.pacman)
    return longest > 0


@kernel
def redraw_rhythms(belief: Belief) -> None:
    """After she has moved. The first guess to be drawn is her own rhythm, and the others are variations on it."""
    game, own = belief.game, True
    for index in range(GUESSES):
        if belief.lasted[index] == 0:
            guess = belief.rhythms[index]
            _copy_rhythm(guess, game.pacman)
            belief.lasted[index] = own
            if not own:
                guess.arcade.rotations[int(game.blue_ticks > 0)] = roll(game, PATTERN)
                guess.chewing = max(guess.chewing + roll(game, 3) - 1, 0)
            own = False


@inlined
def _copy_rhythm(to: PacMan, source: PacMan) -> None:
    to.chewing, to.arcade = source.chewing, source.arcade
