"""The ways in which a team can make the board's rules a little wrong, as a real board's may be."""

from ...game.arcade import ArcadeWorld
from ...game.platform_state import HER, WHOLE_STEP
from ...game.state import Game
from ...support.kernel import inlined, kernel
from ..dice import chance, roll
from .levels import SECOND
from .steering import choices, classic_turn, nearest_way, next_centre, random_way, target
from .team import Member, Team

MINUTE = 60 * SECOND


@kernel
def draw_faults(game: Game, team: Team) -> None:
    """For a new life or level."""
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
def reverse_by_chance(game: Game, team: Team) -> None:
    if team.reversals and chance(game, team.reversals / MINUTE):
        for index in range(game.ghost_count):
            game.ghosts[index].arcade.reversing = True


@kernel
def faulty_turn(game: Game, world: ArcadeWorld, member: Member, index: int) -> int:
    """As `classic_turn`, for a roaming ghost with this member's faults."""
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
