"""Explains where Ms. Pac-Man is seen: by which position of the joystick, and which phase of her pattern of steps."""

from ....game.arcade import TILE, ArcadeWorld
from ....game.direction import DOWN, LEFT, NONE, RIGHT, UP, allows, opposite
from ....game.state import Game, PacMan, Phase
from ....game.world import GHOST_COUNT
from ....simulator.arcade.rules import open_half
from ....simulator.dice import roll
from ....support.kernel import inlined, kernel
from .belief import HIDDEN, PARTICLES, SEEN, Belief, Sighting, across, apart
from .looks import HER_HEADINGS
from .sprites import FAINT, in_tunnel, wrapped

SLIPS = (0, 1, -1, 2, -2)  # half frames by which she may be ahead of the rules
MISS_COST, SLIP_COST, FACING_COST = 8, 3, 2  # of a pixel, of a half frame, and of her sprite's facing another way
PATTERN = 32  # half frames in a pattern of steps
CHEWED = 12  # frames after a dot from which her speed is surely her plain one


@kernel
def move_her(game: Game, world: ArcadeWorld, stick: int, halves: int) -> None:
    """Play her alone for some half frames, or hold her back for them. Only the picture may say that she met a ghost."""
    game.pacman.chewing -= min(halves, 0)
    game.ghost_count = 0
    for _ in range(halves):
        if game.phase == Phase.PLAY:
            open_half(game, world, world.mazes[game.maze], stick)
    game.ghost_count = GHOST_COUNT


@kernel
def try_her(belief: Belief, world: ArcadeWorld, stick: int, slip: int, frames: int) -> PacMan:
    """Return her as she would be after a slip and some frames, in the belief's scratch game."""
    belief.trial = belief.game
    move_her(belief.trial, world, stick, slip)
    move_her(belief.trial, world, stick, 2 * frames)
    return belief.trial.pacman


@kernel
def explain_her(belief: Belief, world: ArcadeWorld, found: Sighting, given: int, frames: int) -> tuple[int, int]:
    """Return the joystick and the slip that best take her to `found`. The `given` joystick may be wrong, or stuck."""
    best = (given, 0)
    least = 1 << 30
    for slip in SLIPS:
        for stick in (given, NONE, LEFT, DOWN, RIGHT, UP):
            if least == 0 or found.status != SEEN:
                return best
            tried = try_her(belief, world, stick, slip, frames)
            cost = MISS_COST * apart(tried, found) + SLIP_COST * abs(slip)
            cost += FACING_COST * (tried.heading != HER_HEADINGS[found.look] and found.fit >= FAINT)
            if cost < least:
                best = (stick, slip)
                least = cost
    return best


@kernel
def see_her(belief: Belief, world: ArcadeWorld, found: Sighting, frames: int) -> None:
    """Put her where she is seen, if no joystick and slip took her there. Note her speed, as a clue to the level."""
    game = belief.game
    her = game.pacman
    last = belief.last_pacman
    if found.status == HIDDEN and in_tunnel(found.x):  # she is due out, but hasn't come
        overdue = across(her.x, found.x)
        if not game.unsteered:
            her.x = found.x
        elif abs(overdue) > 1:  # whoever is steering has probably turned her back
            her.x = wrapped(found.x + (TILE if overdue > 0 else -TILE))
            her.heading = opposite(her.heading)
    if found.status != SEEN:
        return
    exits = world.mazes[game.maze].exits[found.y, found.x]
    facing = HER_HEADINGS[found.look]
    steady = last.status == SEEN and last.look == found.look
    sideways, down = across(last.x, found.x), found.y - last.y
    if apart(her, found):
        her.x, her.y = found.x, found.y
        way = RIGHT if sideways > 0 else LEFT if sideways < 0 else DOWN if down > 0 else UP
        her.heading = way if last.status == SEEN and (sideways != 0) != (down != 0) else facing
    elif steady and not apart(last, found) and found.fit >= FAINT and not allows(exits, facing):
        her.heading = facing  # she has missed a turn that the rules would have let her make
    steps = max(abs(found.x - last.x), abs(down))
    unhindered = belief.since_dot > CHEWED + frames and not game.blue_ticks and allows(exits, her.heading)
    if steady and unhindered and 0 < steps <= 2 * frames:
        belief.clues.pixels += steps
        belief.clues.frames += frames


# A particle filter for her phase in her step patterns, so that the rules predict her to the pixel.
# Each particle moves beside her. One that misses is drawn again, and the one that has lasted longest is believed.


@kernel
def match_step_phases(belief: Belief, world: ArcadeWorld, found: Sighting, stick: int, frames: int) -> bool:
    """Give her, before she moves, a phase that takes her to `found`. Tell whether any particle has one."""
    longest = 0
    trial = belief.trial
    for index in range(PARTICLES):
        belief.trial = belief.game
        _copy_phase(trial.pacman, belief.step_phases[index])
        move_her(trial, world, stick, 2 * frames)
        missed = found.status == SEEN and apart(trial.pacman, found) > 0
        belief.lasted[index] = 0 if missed else belief.lasted[index] + 1
        if belief.lasted[index] > longest:
            longest = belief.lasted[index]
            _copy_phase(belief.game.pacman, belief.step_phases[index])
        _copy_phase(belief.step_phases[index], trial.pacman)
    return longest > 0


@kernel
def resample_step_phases(belief: Belief, afresh: bool) -> None:
    """Replace the particles that missed, or all if `afresh`: the first by her own phase, and the rest by variations."""
    game = belief.game
    own = True
    for index, particle in enumerate(belief.step_phases):
        if afresh or belief.lasted[index] == 0:
            _copy_phase(particle, game.pacman)
            belief.lasted[index] = own
            if not own:
                particle.arcade.rotations[int(game.blue_ticks > 0)] = roll(game, PATTERN)
                particle.chewing = max(particle.chewing + roll(game, 3) - 1, 0)
            own = False


@inlined
def _copy_phase(to: PacMan, source: PacMan) -> None:
    to.chewing = source.chewing
    to.arcade = source.arcade
