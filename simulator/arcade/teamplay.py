"""A frame of the arcade-style game in which a team steers the hostile ghosts."""

from ...game.arcade import TILE, ArcadeWorld
from ...game.direction import NONE, allows
from ...game.kernel import inlined, kernel
from ...game.maze import NO_CELL, Maze, onward_exits
from ...game.state import Game, Mode, Phase, is_roaming
from ..dice import chance
from .annealing import acceptance, propose
from .ants import ant_way
from .ghosts import LAST_WAVE, classic_turn, ghost_strides, move_ghost, random_way
from .motion import on_centre, stride
from .rules import meet_ghosts, open_frame
from .team import Member, Proposal, Team, manhattan


@kernel
def step_against(game: Game, world: ArcadeWorld, team: Team, stick: int) -> None:
    """As `step`. Blue ghosts, eyes and those in the pen still do as the classic ones do."""
    playing = open_frame(game, world, stick)
    game.wave_clock = LAST_WAVE  # a team never scatters
    for index in range(game.ghost_count):
        ghost, member = game.ghosts[index], team.members[index]
        if is_roaming(ghost):
            ghost.mode = Mode.CHASE
        if game.phase == Phase.INTRO:
            member.iteration, member.resting, team.colony.planned_at[index] = 0, 0, NO_CELL
        for _ in range(ghost_strides(game, world, index) * playing):
            if ghost.edible or not is_roaming(ghost) or not on_centre(ghost):
                member.resting = 0
                move_ghost(game, world, world.mazes[game.maze], index)
            elif member.resting:
                member.resting -= 1
            else:
                _follow(game, world, index, member, choose(game, world, team, index))
    if playing:
        meet_ghosts(game, world)


@inlined
def _follow(game: Game, world: ArcadeWorld, index: int, member: Member, way: int) -> None:
    if way == NONE:
        member.resting = TILE - 1  # as long as the move would have taken
    else:
        game.ghosts[index].heading = way
        stride(game.ghosts[index], world)


@kernel
def choose(game: Game, world: ArcadeWorld, team: Team, index: int) -> int:
    """One decision of a ghost on a tile's centre: its way, or NONE to stay."""
    maze, ghost, member = world.mazes[game.maze], game.ghosts[index], team.members[index]
    cell, goal = maze.cell_at[ghost.y, ghost.x], maze.cell_at[game.pacman.y, game.pacman.x]
    exits = _free_exits(game, maze, index, cell, member.separation)
    if exits == 0:
        return NONE
    if not world.thesis:
        exits = onward_exits(exits, ghost.heading)
        if exits & exits - 1 == 0:  # a ghost that can't turn back has a choice only at a junction
            member.iteration += 1
            return random_way(game, exits)
    way = NONE
    if member.proposal == Proposal.CLASSIC:
        way = classic_turn(game, world, maze, index)
    elif member.proposal == Proposal.ANTS:
        way = ant_way(team.colony, game, world, index, cell)
    if not allows(exits, way):  # those two also fall back on the heuristic when a ghost is in their way
        way = propose(member, game, maze, cell, ghost.heading, exits, goal)
    distance = manhattan(maze, cell, goal)
    better = manhattan(maze, maze.neighbour[cell, way], goal) < distance
    accepted = chance(game, acceptance(member, distance, better))
    member.iteration += 1
    return way if accepted else NONE


@inlined
def _free_exits(game: Game, maze: Maze, index: int, cell: int, separation: int) -> int:
    """A tile too near the one that another ghost holds, or is moving to, counts as a wall."""
    exits = int(maze.exits[maze.cell_y[cell], maze.cell_x[cell]])
    for other in range(game.ghost_count if separation else 0):
        ghost = game.ghosts[other]
        if other != index and is_roaming(ghost):
            held = maze.ahead[ghost.y, ghost.x, ghost.heading]
            gap = manhattan(maze, cell, held)
            for way in range(4 if gap <= separation else 0):
                if allows(exits, way) and manhattan(maze, maze.neighbour[cell, way], held) < gap:
                    exits ^= 1 << way
    return exits
