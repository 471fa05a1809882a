"""What a team does and what it costs: flanking and blocking counted, and decisions timed."""

import time
from collections.abc import Sequence

import numpy as np

from ...agents.paper import Paper
from ...game.arcade import MIDDLE, TILE, ArcadeWorld
from ...game.direction import allows
from ...game.maze import NO_CELL
from ...game.state import TICK, Game, Phase, is_roaming
from ...game.world import GHOST_COUNT
from ...play.compiled import CompiledMatch
from ...play.setup import Setup
from ...play.teams import load_team
from ...simulator.arcade.annealing import ITERATIONS
from ...simulator.arcade.motion import quickest_way
from ...simulator.arcade.team import Colony, Member, Proposal, Team
from ...simulator.arcade.teamplay import choose
from ...simulator.rules import new_game
from ...support.kernel import kernel
from ...support.record import Int64, Record, Records

NEAR = 8  # tiles along the corridors, within which a ghost presses her
DEFINITIONS = (
    f"Every {TICK} frames she is pressed if a hostile ghost is within {NEAR} tiles along the corridors; flanked if two "
    "such ghosts' shortest routes reach her from different sides; and blocked if such a ghost has stood still since "
    "the last count, on or beside the next junction in one of her ways. Both are shares of the pressed counts."
)


class Tally(Record):
    """Counts of ticks."""

    alive: Int64
    pressed: Int64
    flanked: Int64
    blocked: Int64
    last: Game


@kernel
def count_tactics(tallies: Records[Tally], games: Records[Game], worlds: Records[ArcadeWorld]) -> None:
    tally, game, maze = tallies[0], games[0], worlds[0].mazes[games[0].maze]
    if game.phase == Phase.PLAY:
        here, sides, blocked = maze.cell_at[game.pacman.y, game.pacman.x], 0, False
        exits = maze.exits[maze.cell_y[here], maze.cell_x[here]]
        for index in range(GHOST_COUNT):
            ghost, before = game.ghosts[index], tally.last.ghosts[index]
            cell = maze.cell_at[ghost.y, ghost.x]
            if is_roaming(ghost) and not ghost.edible and maze.travel[here, cell] <= NEAR * TILE:
                sides |= 1 << quickest_way(maze, here, exits, cell)
                if ghost.x == before.x and ghost.y == before.y and tally.last.phase == Phase.PLAY:
                    for way in range(4):
                        blocked |= allows(exits, way) and maze.travel[maze.junction[here, way], cell] <= TILE
        tally.alive += 1
        tally.pressed += sides != 0
        tally.flanked += sides & sides - 1 != 0
        tally.blocked += blocked
    tally.last = game


def positions(worlds: Records[ArcadeWorld], seeds: Sequence[int]) -> Records[Game]:
    """Moments from games against the classic ghosts, with each ghost in the maze moved to its tile's centre."""
    moments = []
    for seed in seeds:
        match = CompiledMatch(Paper(), new_game(worlds, seed), Setup(max_frames=3000, sticky=0.0))
        while match.play(5 * TICK):
            moments.append(match.state.games.copy())
    games = np.concatenate(moments).astype(Game.dtype)
    ghosts = games["ghosts"]
    ghosts["edible"] = False
    for axis in "xy":
        ghosts[axis] = ghosts[axis] // TILE * TILE + MIDDLE
    return games  # pyright: ignore[reportReturnType]


def decision_times(
    team: str, games: Records[Game], worlds: Records[ArcadeWorld], repeats: int, seconds: float
) -> list[float]:
    """Nanoseconds of processor time a decision, from each of so many runs."""
    teams, games, times = load_team(team), games.copy(), []
    _decide_all(games, worlds, teams)
    for _ in range(repeats):
        began, decisions = time.process_time(), 0
        while (taken := time.process_time() - began) < seconds:
            decisions += _decide_all(games, worlds, teams)
        times.append(1e9 * taken / decisions)
    return times


def decision_bytes(team: str) -> int:
    """All the memory that a decision works in, beyond the game itself."""
    has_ants = any(member.proposal == Proposal.ANTS for member in load_team(team)[0].members)
    return Member.dtype.itemsize + Colony.dtype.itemsize * has_ants


@kernel
def _decide_all(games: Records[Game], worlds: Records[ArcadeWorld], teams: Records[Team]) -> int:
    """The ghosts decide together, so a round of ants is shared among them as it is in play."""
    decisions, team = 0, teams[0]
    for moment in range(len(games)):
        for index in range(GHOST_COUNT):
            team.members[index].iteration, team.colony.planned_at[index] = moment % ITERATIONS, NO_CELL
        for index in range(GHOST_COUNT):
            if is_roaming(games[moment].ghosts[index]):
                choose(games[moment], worlds[0], team, index)
                decisions += 1
    return decisions
