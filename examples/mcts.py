"""Monte Carlo tree search. From this folder: wakka compare paper mcts:Mcts --games 4 --max-frames 10000"""

import math
import random

from wakka.agents import Direction, GameState, Parameter, Phase
from wakka.simulator import rollouts, step

MOVE = 8  # frames for which each move is held
HORIZON = 160  # frames of a rollout
ROLLOUTS = 8  # played from each new leaf
POINTS_UNIT = 200  # the points that are worth as much as a life


class Node:
    """A sequence of moves. It holds no game state, since chance can give the same moves different outcomes."""

    def __init__(self) -> None:
        self.children: dict[Direction, Node] = {}
        self.visits = 0
        self.total = 0.0


class Mcts:
    """An agent that plays open-loop UCT, and takes the most visited move."""

    parameters = (
        Parameter("iterations", default=40, low=5, high=2000, meaning="Descents of the tree for a move", whole=True),
        Parameter("curiosity", default=0.5, low=0, high=3, meaning="Weight of UCB1's bonus"),
    )

    def __init__(self, iterations: int, curiosity: float) -> None:
        self.iterations = iterations
        self.curiosity = curiosity
        self.dice = random.Random(0)  # seeded, so that a game can be repeated
        self.stick = Direction.NONE
        self.cell = None

    def decide(self, state: GameState) -> Direction:
        """Search whenever Ms. Pac-Man enters a cell, and again if she stands at a wall."""
        cell = state.graph.cell(*state.pacman)
        if state.phase == Phase.PLAY and (cell != self.cell or self.stick not in ways_from(state)):
            root = Node()
            for _ in range(self.iterations):
                self.descend(root, state)
            self.stick = max(root.children, key=lambda way: root.children[way].visits)
            self.cell = cell
        return self.stick

    def descend(self, node: Node, state: GameState) -> float:
        """Run one iteration from this node, and return its reward: 1 for staying alive, and more for points."""
        if state.phase not in (Phase.PLAY, Phase.EATING):
            worth = 2.0 if state.phase == Phase.LEVEL_CHANGE else 0.0
        elif node.visits == 0:
            played = rollouts(state, [[]] * ROLLOUTS, HORIZON, self.dice.getrandbits(32))
            worth = float((~played.died + played.points / POINTS_UNIT).mean())
        else:
            way = max(ways_from(state), key=lambda way: self.promise(node, node.children.setdefault(way, Node())))
            later = step(state, way, MOVE, self.dice.getrandbits(32))
            gain = (later.score - state.score) / POINTS_UNIT
            worth = self.descend(node.children[way], later) + gain
            node.children[way].total += gain
        node.visits += 1
        node.total += worth
        return worth

    def promise(self, parent: Node, child: Node) -> float:
        """Return the child's upper confidence bound, by UCB1."""
        if child.visits == 0:
            return math.inf
        return child.total / child.visits + self.curiosity * math.sqrt(math.log(parent.visits) / child.visits)


def ways_from(state: GameState) -> list[Direction]:
    return list(state.graph.neighbours(state.graph.cell(*state.pacman)))
