"""What a team of ghosts does to her: how often it presses, flanks and blocks her."""

from ...game.arcade import TILE, ArcadeWorld
from ...game.direction import allows
from ...game.maze import Maze
from ...game.state import TICK, Game, Phase, is_roaming
from ...game.world import GHOST_COUNT
from ...simulator.arcade.motion import quickest_way
from ...support.kernel import inlined, kernel
from ...support.record import Int64, Record, Records

PRESSING_TILES = 8  # along the corridors
DEFINITIONS = (
    f"Every {TICK} frames she is pressed if a hostile ghost is within {PRESSING_TILES} tiles along the corridors; "
    "flanked if two such ghosts' shortest routes reach her from different sides; and blocked if such a ghost has "
    "stood still since the last count, on or beside the next junction in one of her ways. "
    "Both are shares of the pressed counts."
)


class TacticCounts(Record):
    """In how many ticks each thing was so."""

    pressed: Int64
    flanked: Int64
    blocked: Int64
    previous: Game  # as it was at the last count


@kernel
def count_tactics(all_counts: Records[TacticCounts], games: Records[Game], worlds: Records[ArcadeWorld]) -> None:
    """Adds the game's present tick to the counts."""
    counts = all_counts[0]
    game = games[0]
    maze = worlds[0].mazes[game.maze]
    if game.phase == Phase.PLAY:
        here = maze.cell_at[game.pacman.y, game.pacman.x]
        exits = maze.exits[maze.cell_y[here], maze.cell_x[here]]
        sides = 0  # a bit for each heading from which she is pressed
        blocked = False
        for index in range(GHOST_COUNT):
            ghost = game.ghosts[index]
            cell = maze.cell_at[ghost.y, ghost.x]
            if is_roaming(ghost) and not ghost.edible and maze.travel[here, cell] <= PRESSING_TILES * TILE:
                sides |= 1 << quickest_way(maze, here, exits, cell)
                before = counts.previous.ghosts[index]
                stood_still = counts.previous.phase == Phase.PLAY and ghost.x == before.x and ghost.y == before.y
                blocked |= stood_still and _guards_a_junction(maze, cell, here, exits)
        several_sides = (sides & (sides - 1)) != 0
        counts.pressed += sides != 0
        counts.flanked += several_sides
        counts.blocked += blocked
    counts.previous = game


@inlined
def _guards_a_junction(maze: Maze, cell: int, here: int, exits: int) -> bool:
    """Whether `cell` is on or beside the next junction by any of her exits from `here`."""
    for way in range(4):
        if allows(exits, way) and maze.travel[maze.junction[here, way], cell] <= TILE:
            return True
    return False
