"""Measures of a team of ghosts: how often it presses, flanks and blocks Ms. Pac-Man, and what a decision costs."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np

from ...game.arcade import MIDDLE, TILE, ArcadeWorld
from ...game.direction import allows
from ...game.maze import NO_CELL, Maze
from ...game.platforms import world_named
from ...game.state import TICK, Game, Phase, is_roaming
from ...game.world import GHOST_COUNT
from ...play.teams import PythonGhosts, load_team, python_team
from ...simulator.arcade.motion import quickest_way
from ...simulator.arcade.team import Colony, Member, Proposal, Team
from ...simulator.arcade.teamplay import ITERATIONS, choose
from ...support.kernel import inlined, kernel
from ...support.record import Int64, Record, Records
from .study import Study, start_match

PRESSING_TILES = 8  # along the corridors
DEFINITIONS = (
    f"Every {TICK} frames she is pressed if a hostile ghost is within {PRESSING_TILES} tiles along the corridors; "
    "flanked if two such ghosts' shortest routes reach her from different sides; and blocked if such a ghost has "
    "stood still since the last count, on or beside the next junction in one of her ways. "
    "Both are shares of the pressed counts."
)


class TacticCounts(Record):
    """The ticks in which she was pressed, flanked and blocked."""

    pressed: Int64
    flanked: Int64
    blocked: Int64
    previous: Game  # as it was at the last count


@kernel
def count_tactics(all_counts: Records[TacticCounts], games: Records[Game], worlds: Records[ArcadeWorld]) -> None:
    """Add the game's present tick to the counts."""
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
    """Tell whether `cell` is on or beside the next junction by any of her exits from `here`."""
    for way in range(4):
        if allows(exits, way) and maze.travel[maze.junction[here, way], cell] <= TILE:
            return True
    return False


# What a ghost's decision costs a team, in time and in memory.

# The positions on which all teams are timed come from short games of the paper's agent against the classic ghosts.
SAMPLED_GAMES = 10
SAMPLED_FRAMES = 3000
SAMPLE_EVERY = 5 * TICK  # frames

TIMED_RUNS = 5
NANOSECONDS_A_SECOND = 1e9


def decision_times(study: Study, teams: list[str]) -> dict[str, np.ndarray]:
    """Time each team: the nanoseconds of processor time that a decision took, in each of several runs."""
    positions = _positions(study)
    worlds = world_named(study.game, study.maze)
    seconds = study.sized(full=0.2, quick=0.04)
    return {team: _time_runs(_decider(positions.copy(), worlds, team), seconds) for team in teams}


def decision_bytes(team: str) -> int | None:
    """Return the memory that a decision works in, beyond the game itself, or None for a team written in Python."""
    if python_team(team):
        return None
    has_ants = any(member.proposal == Proposal.ANTS for member in load_team(team)[0].members)
    return Member.dtype.itemsize + (Colony.dtype.itemsize if has_ants else 0)


def _positions(study: Study) -> Records[Game]:
    """Return positions in which every ghost is hostile and at its tile's centre, where it decides."""
    sampled = []
    for seed in study.seeds(SAMPLED_GAMES):
        match = start_match(study.conditions(SAMPLED_FRAMES).setup(agent="paper"), seed)
        while match.play(SAMPLE_EVERY):
            sampled.append(match.state.games.copy())
    positions = np.concatenate(sampled).astype(Game.dtype)
    ghosts = positions["ghosts"]
    ghosts["edible"] = False
    for axis in "xy":
        ghosts[axis] = (ghosts[axis] // TILE) * TILE + MIDDLE
    return positions  # pyright: ignore[reportReturnType]


def _decider(positions: Records[Game], worlds: Records[ArcadeWorld], team: str) -> Callable[[], int]:
    """Return a function that has the team decide in all the positions, and returns how many decisions that made."""
    teams = load_team(team)
    if in_python := python_team(team):
        return partial(_ask_all, positions, worlds, teams, PythonGhosts(in_python, {}))
    return partial(_decide_all, positions, worlds, teams)


def _ask_all(positions: Records[Game], worlds: Records[ArcadeWorld], teams: Records[Team], ghosts: PythonGhosts) -> int:
    decisions = 0
    question = teams[0].question
    for number in range(len(positions)):
        question.answers[:] = 0
        position = np.asarray(positions)[number : number + 1]
        roaming = _decide_all(position, worlds, teams)  # pyright: ignore[reportArgumentType]
        while question.ways:
            ghosts.answer(teams, 0, worlds)
            _decide_all(position, worlds, teams)  # pyright: ignore[reportArgumentType]
        decisions += roaming
    return decisions


def _time_runs(decide_all: Callable[[], int], seconds_a_run: float) -> np.ndarray:
    decide_all()  # so that compiling isn't timed
    times = []
    for _ in range(TIMED_RUNS):
        decisions = 0
        began = time.process_time()
        while (seconds := time.process_time() - began) < seconds_a_run:
            decisions += decide_all()
        times.append(NANOSECONDS_A_SECOND * seconds / decisions)
    return np.array(times)


@kernel
def _decide_all(positions: Records[Game], worlds: Records[ArcadeWorld], teams: Records[Team]) -> int:
    """Have each roaming ghost decide in each position, and return how many decisions that made.

    The ghosts of a position decide together, so a round of ants is shared among them as it is in play.
    """
    team = teams[0]
    decisions = 0
    for number in range(len(positions)):
        game = positions[number]
        for index in range(GHOST_COUNT):
            team.members[index].iteration = number % ITERATIONS
            team.colony.planned_at[index] = NO_CELL
        for index in range(GHOST_COUNT):
            if is_roaming(game.ghosts[index]):
                choose(game, worlds[0], team, index)
                decisions += 1
    return decisions
