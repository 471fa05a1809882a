"""Expectimax over the nearest ghost's turns. From this folder: wakka compare paper expectimax:Expectimax"""

from statistics import fmean

from wakka.agents import Direction, GameState, Parameter, Phase
from wakka.simulator import step

MOVE = 12  # frames that the search looks ahead for each move
REPLAN = 4  # frames between two searches
DEATH = 5000  # the price of a life, in points
NEAR = 60  # travel time to a ghost, in frames, beyond which its turns are ignored
WAYS = (Direction.UP, Direction.RIGHT, Direction.DOWN, Direction.LEFT)


class Expectimax:
    """An agent that searches every few frames, and holds the best direction in between."""

    parameters = (Parameter("depth", default=2, low=1, high=5, meaning="Moves to look ahead", whole=True),)

    def __init__(self, depth: int) -> None:
        self.depth = depth
        self.frames = 0
        self.stick = Direction.NONE

    def decide(self, state: GameState) -> Direction:
        self.frames += 1
        if state.phase == Phase.PLAY and self.frames % REPLAN == 0:
            self.stick = max(WAYS, key=lambda way: expected(state, way, self.depth))
        return self.stick


def best(state: GameState, depth: int) -> float:
    """Return the value of Ms. Pac-Man's best move. At depth 0, that is the score less a cost for the nearest dot."""
    if state.phase == Phase.DYING:
        return state.score - DEATH
    if depth and state.phase == Phase.PLAY:
        return max(expected(state, way, depth) for way in state.exits or WAYS)
    distances = state.graph.distances[state.graph.cell(*state.pacman)]
    x, y = state.pacman
    nearest = sorted(state.dots + state.pills, key=lambda dot: abs(dot[0] - x) + abs(dot[1] - y))[:3]
    return state.score - min((distances[state.graph.cell(*dot)] for dot in nearest), default=0) / 20


def expected(state: GameState, way: Direction, depth: int) -> float:
    """Return a move's mean value over the nearest ghost's turns. For minimax, use `min` in place of `fmean`."""
    distances = state.graph.distances[state.graph.cell(*state.pacman)]
    gap, name = min((distances[state.graph.cell(ghost.x, ghost.y)], ghost.name) for ghost in state.ghosts)
    orders = [{name: turn} for turn in state.ways[name] if gap < NEAR] or [{}]
    return fmean(best(step(state, way, MOVE, seed=0, ghosts=order), depth - 1) for order in orders)
