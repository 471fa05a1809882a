"""The moves that the search is made of: the joystick held one way for a stride, in some scenario."""

import numpy as np

from ...game.direction import opposite
from ...game.maze import NO_CELL, Maze
from ...game.state import STRIDE, Game, Ghost, Phase, is_roaming
from ...game.world import World
from ...simulator.rules import step
from ...simulator.scenarios import disturb
from ...support.kernel import inlined, kernel
from ...support.record import Bool, Int8, Record

LIKELY_DICE = np.uint64(1036)  # its first four rolls are middling, which in these games is also what is likeliest
MEETING = 26  # pixels: a ghost's distances before and after a move in which she goes through it add up to less


class Scenario(Record):
    """One way in which the game may go on from now."""

    game: Game
    stick: Int8  # where the joystick is
    beat: Int8  # moves end where the clock is this, modulo STRIDE
    drawn: Bool  # it rolls its own dice, and things go wrong in it. Otherwise it is the likeliest
    late: Int8  # frames by which one key lands late
    late_ply: Int8  # the number of moves before that key's


@inlined
def moves(game: Game, maze: Maze) -> int:
    """Return one bit for each way that makes a difference: on (or waiting, at a wall), back, and any turn in reach."""
    pacman = game.pacman
    ways = (1 << pacman.heading) | maze.exits[pacman.y, pacman.x]
    ahead = maze.ahead[pacman.y, pacman.x, pacman.heading]
    if ahead != NO_CELL and maze.ahead_frames[pacman.y, pacman.x, pacman.heading] < STRIDE - 0.5:
        ways |= maze.exits[maze.cell_y[ahead], maze.cell_x[ahead]] | (1 << opposite(pacman.heading))
    if maze.cuts_corners and ahead == maze.cell_at[pacman.y, pacman.x]:
        beyond = maze.neighbour[ahead, pacman.heading]  # its tile is in reach, and a turn gains most at its edge
        if beyond != NO_CELL:
            ways |= maze.exits[maze.cell_y[beyond], maze.cell_x[beyond]]
    return ways


@inlined
def move_in(scenario: Scenario, game: Game, world: World, last_stick: int, stick: int, ply: int) -> None:
    """Make a move as it would go in this scenario, in a game that has come `ply` moves from the scenario's."""
    if scenario.drawn:
        disturb(game, world)
    else:
        game.dice = LIKELY_DICE
    make_late_move(game, world, last_stick, stick, scenario.late * (ply == scenario.late_ply), scenario.beat)


@kernel
def make_late_move(game: Game, world: World, last_stick: int, stick: int, late: int, beat: int) -> int:
    """Play to the next beat, through any pause, or until she dies or clears the level. Return the frames."""
    frames = 0
    while True:
        step(game, world, last_stick if frames < late else stick)
        frames += 1
        if game.phase > Phase.EATING or (game.phase == Phase.PLAY and ((game.clock - beat) & (STRIDE - 1)) == 0):
            return frames


@inlined
def make_move(game: Game, world: World, stick: int, beat: int) -> int:
    return make_late_move(game, world, stick, stick, 0, beat)


@kernel
def hold(game: Game, world: World, stick: int, frames: int) -> None:
    for _ in range(frames):
        step(game, world, stick)


@inlined
def is_dead(game: Game) -> bool:
    return game.phase == Phase.DYING or game.phase == Phase.OVER


@inlined
def is_fatal(before: Game, after: Game, world: World) -> bool:
    """Tell whether a move kills her, or would if the rules were off by half a frame."""
    return is_dead(after) or (not world.proven and passes_ghost(before, after))


@inlined
def passes_ghost(before: Game, after: Game) -> bool:
    """Tell whether a move takes her through a hostile ghost. The arcade allows that on just one half frame."""
    for index in range(after.ghost_count):
        was = before.ghosts[index]
        ghost = after.ghosts[index]
        across, down = ghost.x - after.pacman.x, ghost.y - after.pacman.y
        was_across, was_down = was.x - before.pacman.x, was.y - before.pacman.y
        near = abs(across) + abs(down) + abs(was_across) + abs(was_down) < MEETING
        changed_sides = across * was_across + down * was_down < 0
        if near and changed_sides and _is_hostile(was) and _is_hostile(ghost):
            return True
    return False


@inlined
def _is_hostile(ghost: Ghost) -> bool:
    return is_roaming(ghost) and not ghost.edible
