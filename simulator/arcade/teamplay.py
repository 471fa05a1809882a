"""A frame of the arcade game in which a team steers the hostile ghosts, and each way that a team has of choosing."""

import math

from ...game.arcade import TILE, ArcadeWorld
from ...game.direction import DOWN, LEFT, NONE, RIGHT, UP, allows, only_way, opposite
from ...game.maze import NO_CELL, Maze, onward_exits
from ...game.state import HER, WHOLE_STEP, Game, Mode, Phase, is_roaming
from ...game.world import FRAME_RATE, GHOST_COUNT
from ...support.kernel import inlined, kernel
from ..dice import chance, roll
from .ghosts import (
    choices,
    choose_turns,
    classic_turn,
    is_choosing,
    nearest_way,
    next_centre,
    random_way,
    steps_due,
    target,
)
from .levels import reversals_of_level
from .rules import close_frame, close_half, open_frame, open_half, step_ghost
from .team import MAX_ROUTE, Acceptance, Colony, Member, Proposal, Question, Team, manhattan


@kernel
def step_against(game: Game, world: ArcadeWorld, team: Team, stick: int) -> None:
    """Advance one frame, as `step` does, with a team. Blue ghosts, eyes and those in the pen stay classic."""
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
    _reverse_by_chance(game, team)
    for index in range(game.ghost_count):
        if is_choosing(game, index) and is_roaming(game.ghosts[index]):
            game.ghosts[index].arcade.turn = _faulty_turn(game, world, team.members[index], index)
    choose_turns(game, world, maze)


@inlined
def _start_life(game: Game, team: Team) -> None:
    _draw_faults(game, team)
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
    """Decide for a ghost on a tile's centre. Return its way, or NONE to stay."""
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
        way = ghost.arcade.turn if chosen else _faulty_turn(game, world, member, index)
    elif member.proposal == Proposal.ANTS:
        way = _ant_way(team.colony, game, world, index, cell)
    if not allows(exits, way):  # those two also fall back on the heuristic when a ghost is in their way
        way = _propose(member, game, maze, cell, ghost.heading, exits, goal)
    distance = manhattan(maze, cell, goal)
    better = manhattan(maze, maze.neighbour[cell, way], goal) < distance
    accepted = chance(game, acceptance(member, distance, better))
    member.iteration += 1
    return way if accepted else NONE


@inlined
def _ask(question: Question, game: Game, index: int, ways: int) -> int:
    """Return a Python ghost's answer, or ask for it. Until it comes any way will do, as the frame is to be undone."""
    if question.answers[index]:
        return only_way(question.answers[index])
    if not question.ways:
        question.ways = ways
        question.ghost = index
        question.game = game
    return only_way(ways & -ways)


@inlined
def _free_exits(game: Game, maze: Maze, index: int, cell: int, separation: int) -> int:
    """Return a ghost's exits, without those that lead too near the tile that another holds or is moving to."""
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


# Hoque's ghosts (2019): a heuristic proposes a neighbouring tile, and a rule accepts it or not.

ITERATIONS = 400  # of one of his trials; reverse vSA is hottest from then on
UPDATE_EVERY = 10


@kernel
def temperature(member: Member, distance: int) -> float:
    iteration = member.iteration // UPDATE_EVERY * UPDATE_EVERY
    if member.acceptance == Acceptance.VSA:
        power = float(iteration)
    elif member.acceptance == Acceptance.REVERSE_VSA:
        power = float(max(ITERATIONS - iteration, 0))
    elif member.acceptance == Acceptance.MSA_PRINTED:
        power = 2.0**distance
    else:
        power = 1 + (distance - 1) * 999 / 49  # his plots run distances 1 to 50 over 1,000 points
    return max(member.temperature * member.cooling**power, 1e-300)


@kernel
def acceptance(member: Member, distance: int, better: bool) -> float:
    """Return the chance that a ghost `distance` tiles from her takes a proposed move."""
    rule = member.acceptance
    if rule == Acceptance.ALWAYS or (better and rule <= Acceptance.REVERSE_VSA):
        return 1.0
    if rule == Acceptance.HILL_CLIMB:
        return 0.0
    if rule <= Acceptance.REVERSE_VSA:
        return math.exp(-1 / temperature(member, distance))
    eager = 1 / (1 + math.exp(-6 * distance / temperature(member, distance)))
    if rule == Acceptance.BLOCKING:
        return max(eager - member.epsilon, 0.0) if better else member.epsilon
    return eager if better else 1 - eager


@inlined
def _propose(member: Member, game: Game, maze: Maze, cell: int, heading: int, exits: int, goal: int) -> int:
    """Propose one of `exits` for a ghost that came to `cell` by `heading`."""
    if member.proposal == Proposal.RANDOM:
        return random_way(game, exits)
    straight = maze.exits[maze.cell_y[cell], maze.cell_x[cell]] == ((1 << heading) | (1 << opposite(heading)))
    if straight and allows(exits, heading) and member.iteration > 0:
        # Here alone the two heuristics can differ, and a ghost that has both tosses a coin.
        tossed = member.proposal == Proposal.BOTH and roll(game, 2) == 0
        if tossed or member.proposal == Proposal.MEMORY_BASED:
            return heading
    across, upright = maze.cell_x[goal] - maze.cell_x[cell], maze.cell_y[goal] - maze.cell_y[cell]
    first = RIGHT if across > 0 else LEFT if across < 0 else NONE
    second = DOWN if upright > 0 else UP if upright < 0 else NONE
    if abs(upright) > abs(across):
        first, second = second, first
    if allows(exits, first):
        return first
    return second if allows(exits, second) else random_way(game, exits)


# Ant colony ghosts, as Hoque's chapter 6 describes them. It gives no constants, so these are ours.

FRESH, MINIMUM = 1.0, 0.01  # pheromone
DEPOSIT = 400.0  # shared out along the best explorer's route
TURNING_BACK = 3  # tiles added to a route that starts backward, or ghosts would dither between two


@inlined
def _ant_way(colony: Colony, game: Game, world: ArcadeWorld, index: int, cell: int) -> int:
    """Return a ghost's next move. One round of ants plans the moves of all the ghosts."""
    if colony.planned_at[index] != cell:
        _plan(colony, game, world)
    colony.planned_at[index] = NO_CELL
    return colony.way[index]


@kernel
def _plan(colony: Colony, game: Game, world: ArcadeWorld) -> None:
    maze = world.mazes[game.maze]
    her = maze.cell_at[game.pacman.y, game.pacman.x]
    for cell in range(maze.cell_count):
        colony.pheromone[cell] = FRESH
    for index in range(GHOST_COUNT):
        ghost = game.ghosts[index]
        hunting = index < game.ghost_count and is_roaming(ghost) and not ghost.edible
        colony.planned_at[index] = maze.ahead[ghost.y, ghost.x, ghost.heading] if hunting else NO_CELL

    _send(colony, game, maze, her, NO_CELL, NONE, True)
    for taken in range(colony.best_length):
        _blend(colony, colony.best_route[taken], FRESH + DEPOSIT / colony.best_length)
    nearest = _nearest_ghost(colony, maze, colony.best_route[colony.best_length - 1])

    for turn in range(GHOST_COUNT):
        index = (nearest + turn) % GHOST_COUNT
        if colony.planned_at[index] != NO_CELL:
            heading = game.ghosts[index].heading
            colony.way[index] = _send(colony, game, maze, colony.planned_at[index], her, heading, world.ghosts_reverse)
            for taken in range(colony.best_length):
                colony.pheromone[colony.best_route[taken]] = MINIMUM


@kernel
def _send(colony: Colony, game: Game, maze: Maze, nest: int, goal: int, heading: int, may_reverse: bool) -> int:
    """Send ants from beside `nest` to `goal`, or else to any ghost. Keep the best route, and return its first move."""
    exits = maze.exits[maze.cell_y[nest], maze.cell_x[nest]]
    exits = exits if may_reverse else onward_exits(exits, heading)
    best = NONE
    least = 1 << 30
    for _ in range(colony.ants):
        first = way = _pick(colony, game, maze, nest, exits, goal)
        cell = nest
        length = 0
        gap = 1
        while gap and length < MAX_ROUTE:
            cell = colony.route[length] = maze.neighbour[cell, way]
            length = length + 1
            gap = _gap(colony, maze, cell, goal)
            if goal == NO_CELL:
                _blend(colony, cell, MINIMUM)  # so that the next explorer tries another way
            onward = onward_exits(maze.exits[maze.cell_y[cell], maze.cell_x[cell]], way)
            way = _pick(colony, game, maze, cell, onward, goal)
        cost = length + gap + TURNING_BACK * (first == opposite(heading))
        if cost < least:
            best = first
            least = cost
            colony.best_length = length
            for taken in range(length):
                colony.best_route[taken] = colony.route[taken]
    return best


@kernel
def _pick(colony: Colony, game: Game, maze: Maze, cell: int, exits: int, goal: int) -> int:
    """Draw an ant's next way, in proportion to its pheromone, times four if it leads closer."""
    if (exits & (exits - 1)) == 0:
        return random_way(game, exits)
    greedy = chance(game, colony.greed)
    gap = _gap(colony, maze, cell, goal)
    best = NONE
    highest = 0.0
    total = 0.0
    for way in range(4):
        if allows(exits, way):
            there = maze.neighbour[cell, way]
            appeal = colony.pheromone[there] * (4.0 if _gap(colony, maze, there, goal) < gap else 1.0)
            total += appeal
            if appeal > highest if greedy else chance(game, appeal / total):
                best = way
                highest = appeal
    return best


@inlined
def _gap(colony: Colony, maze: Maze, cell: int, goal: int) -> int:
    return manhattan(maze, cell, colony.planned_at[_nearest_ghost(colony, maze, cell)] if goal == NO_CELL else goal)


@kernel
def _nearest_ghost(colony: Colony, maze: Maze, cell: int) -> int:
    nearest = 0
    least = 1 << 30
    for index in range(GHOST_COUNT):
        if colony.planned_at[index] != NO_CELL and manhattan(maze, cell, colony.planned_at[index]) < least:
            nearest = index
            least = manhattan(maze, cell, colony.planned_at[index])
    return nearest


@inlined
def _blend(colony: Colony, cell: int, level: float) -> None:
    colony.pheromone[cell] += colony.evaporation * (level - colony.pheromone[cell])


# The ways in which a team can make the board's rules a little wrong, as a real board's may be.

MINUTE = 60 * FRAME_RATE


@kernel
def _draw_faults(game: Game, team: Team) -> None:
    """Draw the errors in the rules for a new life or level."""
    dynamics = game.arcade.dynamics
    dynamics.haste[HER] = round(WHOLE_STEP * (team.her_speed - 1))
    dynamics.extra_blue = round(100 * (team.blue_time - 1))
    dynamics.square_turns = not team.cornering
    for index in range(game.ghost_count):
        member = team.members[index]
        if member.speed_error:
            dynamics.haste[index] = round(WHOLE_STEP * member.speed_error * (roll(game, 2001) / 1000 - 1))
        if member.aim_error:
            member.aim_across = roll(game, 2 * member.aim_error + 1) - member.aim_error
            member.aim_down = roll(game, 2 * member.aim_error + 1) - member.aim_error


@inlined
def _reverse_by_chance(game: Game, team: Team) -> None:
    if team.reversals and chance(game, team.reversals / MINUTE):
        for index in range(game.ghost_count):
            game.ghosts[index].arcade.reversing = True


@kernel
def _faulty_turn(game: Game, world: ArcadeWorld, member: Member, index: int) -> int:
    """Choose as `classic_turn` does, for a roaming ghost with this member's faults."""
    maze = world.mazes[game.maze]
    ghost = game.ghosts[index]
    ways = choices(ghost, world, maze)
    if member.whim and chance(game, member.whim):
        return random_way(game, ways)
    if ghost.edible or not (member.aim_error or member.clockwise):
        return classic_turn(game, world, maze, index)
    x, y = next_centre(ghost, world)
    column, row = target(game, world, index)
    across = column + member.aim_across - (x >> 3)
    down = row + member.aim_down - (y >> 3)
    return nearest_way(ways, across, down, member.clockwise)
