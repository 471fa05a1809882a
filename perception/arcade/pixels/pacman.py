"""Explains where she is seen: by which position of the joystick, and how many half frames early or late."""

from ....game.arcade import TILE, ArcadeWorld
from ....game.direction import DOWN, LEFT, NONE, RIGHT, UP, allows, opposite
from ....game.state import Game, Phase
from ....game.world import GHOST_COUNT
from ....simulator.arcade.rules import open_half
from ....support.kernel import inlined, kernel
from .belief import ArcadeBelief, across, gap
from .fitting import wrapped
from .looks import HER_HEADINGS
from .observation import SEEN, ArcadeSighting
from .sprites import FAINT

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
