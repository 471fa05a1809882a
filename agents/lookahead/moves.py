"""The moves that the search is made of: the joystick held one way for a stride."""

import numpy as np

from ...game.direction import opposite
from ...game.maze import NO_CELL, Maze
from ...game.state import Game, Phase
from ...game.world import World
from ...simulator.rules import step
from ...support.kernel import inlined, kernel

STRIDE = 8  # frames for which a move holds the joystick
LIKELY_DICE = np.uint64(1036)  # its first four rolls are middling, which in these games is also what is likeliest


@inlined
def moves(game: Game, maze: Maze) -> int:
    """One bit for each way that makes a difference: on (or waiting, at a wall), back, and any turn in reach."""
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


@kernel
def make_move(game: Game, world: World, stick: int, beat: int) -> int:
    """Play to the next beat, through any pause, or until she dies or clears the level. Returns the frames."""
    frames = 0
    while True:
        step(game, world, stick)
        frames += 1
        if game.phase > Phase.EATING or (game.phase == Phase.PLAY and ((game.clock - beat) & (STRIDE - 1)) == 0):
            return frames


@kernel
def hold(game: Game, world: World, stick: int, frames: int) -> None:
    for _ in range(frames):
        step(game, world, stick)


@inlined
def is_dead(game: Game) -> bool:
    return game.phase == Phase.DYING or game.phase == Phase.OVER
