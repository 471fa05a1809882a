"""Explains where Ms. Pac-Man is seen: by which position of the joystick, and which phase of her pattern of steps."""

from ....game.arcade import TILE, ArcadeWorld
from ....game.direction import DOWN, LEFT, NONE, RIGHT, UP, allows, opposite
from ....game.state import Game, PacMan, Phase
from ....game.world import GHOST_COUNT
from ....simulator.arcade.rules import open_half
from ....simulator.dice import roll
from ....support.kernel import inlined, kernel
from .belief import GUESSES, SEEN, ArcadeBelief, ArcadeSighting, across, gap
from .looks import HER_HEADINGS
from .sprites import FAINT, wrapped

MOST_SLIP = 2  # half frames
WAYS = 6  # to try the joystick: as given, centred, and each heading


@kernel
def move_her(game: Game, world: ArcadeWorld, stick: int, halves: int) -> None:
    """She moves and eats by the rules, but meets no ghost: only the picture may say that she has."""
    game.ghost_count = 0
    for _ in range(halves):
        if game.phase == Phase.PLAY:
            open_half(game, world, world.mazes[game.maze], stick)
    game.ghost_count = GHOST_COUNT


@kernel
def slip_her(game: Game, world: ArcadeWorld, stick: int, halves: int) -> None:
    """Put her alone so many half frames on, or hold her back."""
    if halves < 0:
        game.pacman.chewing -= halves
    elif halves > 0:
        move_her(game, world, stick, halves)


@kernel
def try_her(belief: ArcadeBelief, world: ArcadeWorld, stick: int, slip: int, frames: int) -> None:
    """Simulates her moves on a copy of the game, `belief.trial`."""
    belief.trial = belief.game
    slip_her(belief.trial, world, stick, slip)
    move_her(belief.trial, world, stick, 2 * frames)


@kernel
def explain_her(
    belief: ArcadeBelief, world: ArcadeWorld, found: ArcadeSighting, given: int, frames: int
) -> tuple[int, int]:
    """The joystick and the slip that best take her to `found`. The `given` joystick may be wrong, or may have stuck."""
    if found.status != SEEN:
        return given, 0
    best = (given, 0)
    least = 1 << 30
    for attempt in range(WAYS * (2 * MOST_SLIP + 1)):
        way = NONE + 1 - attempt % WAYS
        tries = attempt // WAYS
        stick = given if way > NONE else way
        slip = (tries + 1) // 2 * (1 if tries % 2 else -1)
        try_her(belief, world, stick, slip, frames)
        pacman = belief.trial.pacman
        cost = 8 * gap(pacman.x, pacman.y, found.x, found.y) + 3 * abs(slip)
        cost += 2 * (pacman.heading != HER_HEADINGS[found.look] and found.fit >= FAINT)
        if cost < least:
            best = (stick, slip)
            least = cost
        if cost == 0:
            break
    return best


@kernel
def place_her(game: Game, world: ArcadeWorld, found: ArcadeSighting, last: ArcadeSighting) -> None:
    """Puts her where she is seen, when no joystick and slip would take her exactly there."""
    pacman = game.pacman
    if gap(pacman.x, pacman.y, found.x, found.y) == 0:
        facing = HER_HEADINGS[found.look]
        stands = last.status == SEEN and last.look == found.look and gap(last.x, last.y, found.x, found.y) == 0
        if stands and found.fit >= FAINT and not allows(world.mazes[game.maze].exits[found.y, found.x], facing):
            pacman.heading = facing  # she has missed a turn that the rules would have let her make
        return
    sideways = across(last.x, found.x)
    down = found.y - last.y
    if last.status != SEEN or (sideways != 0) == (down != 0):
        pacman.heading = HER_HEADINGS[found.look]
    else:
        pacman.heading = RIGHT if sideways > 0 else LEFT if sideways < 0 else DOWN if down > 0 else UP
    pacman.x, pacman.y = found.x, found.y


@inlined
def hold_her_in(game: Game, found: ArcadeSighting) -> None:
    """Keeps her in a tunnel from which she is overdue. If someone else is steering, she has probably turned back."""
    pacman = game.pacman
    overdue = across(pacman.x, found.x)
    if not game.unsteered:
        pacman.x = found.x
    elif abs(overdue) > 1:
        pacman.x = wrapped(found.x + (TILE if overdue > 0 else -TILE))
        pacman.heading = opposite(pacman.heading)


@inlined
def meets_wall(game: Game, world: ArcadeWorld) -> bool:
    return not allows(world.mazes[game.maze].exits[game.pacman.y, game.pacman.x], game.pacman.heading)


# A particle filter for her phase in her step patterns, so that the rules predict her to the pixel.
# Each particle moves beside her. One that misses is drawn again, and the one that has lasted longest is believed.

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
