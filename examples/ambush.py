"""A team of ghosts. From this folder: wakka duel --agent influence --ghosts ambush:Ambush

Tune it with: wakka tune --side ghosts --game arcade --ghosts ambush:Ambush --agent paper
"""

from wakka.agents import Direction, GameState, GhostState, Parameter


class Ambush:
    """A team in which red chases Ms. Pac-Man, and the others aim ahead of her until they are close."""

    parameters = (
        Parameter("lead", default=4, low=0, high=16, meaning="Cells ahead of her that they aim at", whole=True),
        Parameter("pounce", default=40, low=0, high=200, meaning="Travel time in frames, below which they chase"),
    )

    def __init__(self, lead: int, pounce: float) -> None:
        self.lead = lead
        self.pounce = pounce

    def choose(self, state: GameState, ghost: GhostState, ways: list[Direction]) -> Direction:
        graph = state.graph
        here = graph.cell(ghost.x, ghost.y)
        goal = graph.cell(*state.pacman)
        if ghost.name != "red" and graph.distances[here, goal] > self.pounce:
            for _ in range(self.lead):
                goal = graph.neighbours(goal).get(state.heading, goal)
        neighbours = graph.neighbours(here)
        return min(ways, key=lambda way: graph.distances[neighbours[way], goal])
