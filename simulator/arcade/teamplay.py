"""A frame of the arcade game in which a team steers the hostile ghosts."""

from ...game.arcade import TILE, ArcadeWorld
from ...game.direction import NONE, allows, only_way
from ...game.maze import NO_CELL, Maze, onward_exits
from ...game.state import Game, Mode, Phase, is_roaming
from ...support.kernel import inlined, kernel
from ..dice import chance
from .annealing import acceptance, propose
from .ants import ant_way
from .faults import draw_faults, faulty_turn, reverse_by_chance
from .ghosts import choose_turns, is_choosing, steps_due
from .levels import reversals_of_level
from .rules import close_frame, close_half, open_frame, open_half, step_ghost
from .steering import random_way
from .team import Proposal, Question, Team, manhattan


@kernel
def step_against(game: Game, world: ArcadeWorld, team: Team, stick: int) -> None:
    """As `step`. Blue ghosts, eyes and those in the pen still do as the classic ones do."""
    playing = open_frame(game, world)
    maze = world.mazes[game.maze]
    if game.phase == Phase.INTRO:
        _start_life(game, team)
    if not team.waves:
        game.arcade.wave_clock = reversals_of_level(game.level)[1]
        for index in range(game.ghost_count):
            if is_roaming(game.ghosts[index]):
                game.ghosts[index].mode = Mode.CHASE
    if not playing:
        return
    for _ in range(2):
        if not open_half(game, world, maze, stick):
            return
        for index in range(game.ghost_count):
            for _ in range(steps_due(game, world, index)):
                _move(game, world, team, index)
        close_half(game, world, maze)
    close_frame(game, world, maze)
    reverse_by_chance(game, team)
    for index in range(game.ghost_count):
        if is_choosing(game, index) and is_roaming(game.ghosts[index]):
            game.ghosts[index].arcade.turn = faulty_turn(game, world, team.members[index], index)
    choose_turns(game, world, maze)


@inlined
def _start_life(game: Game, team: Team) -> None:
    draw_faults(game, team)
    for index in range(game.ghost_count):
        team.members[index].iteration = 0
        team.members[index].resting = 0
        team.colony.planned_at[index] = NO_CELL


@kernel
def _move(game: Game, world: ArcadeWorld, team: Team, index: int) -> None:
    maze = world.mazes[game.maze]
    ghost = game.ghosts[index]
    member = team.members[index]
    cell = maze.cell_at[ghost.y, ghost.x]
    on_cell = ghost.x == maze.cell_x[cell] and ghost.y == maze.cell_y[cell]
    if ghost.edible or not is_roaming(ghost) or ghost.arcade.reversing or not on_cell:
        member.resting = 0
    elif member.resting:
        member.resting -= 1
        return
    else:
        way = choose(game, world, team, index)
        if way == NONE:
            member.resting = TILE - 1  # as long as the move would have taken
            return
        ghost.arcade.turn = way
    step_ghost(game, world, maze, index)


@kernel
def choose(game: Game, world: ArcadeWorld, team: Team, index: int) -> int:
    """One decision of a ghost on a tile's centre: its way, or NONE to stay."""
    maze = world.mazes[game.maze]
    ghost = game.ghosts[index]
    member = team.members[index]
    cell = maze.cell_at[ghost.y, ghost.x]
    goal = maze.cell_at[game.pacman.y, game.pacman.x]
    exits = _free_exits(game, maze, index, cell, member.separation)
    if exits == 0:
        return NONE
    if not world.ghosts_reverse:
        exits = onward_exits(exits, ghost.heading)
        if (exits & (exits - 1)) == 0:  # a ghost that can't turn back has a choice only at a junction
            member.iteration += 1
            return random_way(game, exits)
    if member.proposal == Proposal.PYTHON:
        return _ask(team.question, game, index, exits)
    way = NONE
    if member.proposal == Proposal.CLASSIC:
        chosen = ghost.arcade.turn != NONE and not (world.ghosts_reverse or member.late)
        way = ghost.arcade.turn if chosen else faulty_turn(game, world, member, index)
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
def _ask(question: Question, game: Game, index: int, ways: int) -> int:
    """The ghost's answer. Until it has given one, any way will do, as the frame is to be undone."""
    if question.answers[index]:
        return only_way(question.answers[index])
    if not question.ways:
        question.ways = ways
        question.ghost = index
        question.game = game
    return only_way(ways & -ways)


@inlined
def _free_exits(game: Game, maze: Maze, index: int, cell: int, separation: int) -> int:
    """A ghost's exits, without those that lead too near the tile that another holds or is moving to."""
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
