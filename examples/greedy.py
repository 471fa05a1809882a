"""An agent of your own. From this folder: wakka play --agent greedy:Greedy"""

from wakka.agents import Direction, GameState, Parameter

STEPS = {Direction.UP: (0, -4), Direction.RIGHT: (4, 0), Direction.DOWN: (0, 4), Direction.LEFT: (-4, 0)}


class Greedy:
    """Heads for the nearest dot as the crow flies, and turns back only from a ghost."""

    parameters = (Parameter("fear", default=20, low=0, high=60, meaning="Pixels at which a ghost matters"),)

    def __init__(self, fear: float) -> None:
        self.fear = fear

    def decide(self, state: GameState) -> Direction:
        x, y = state.pacman
        food = state.dots + state.pills
        ghosts = [(ghost.x, ghost.y) for ghost in state.ghosts if not ghost.edible]

        def nearest(way: Direction, places: list[tuple[int, int]]) -> int:
            dx, dy = STEPS[way]
            return min((abs(x + dx - a) + abs(y + dy - b) for a, b in places), default=999)

        def appeal(way: Direction) -> tuple[float, bool, int]:
            return min(nearest(way, ghosts), self.fear), way != state.heading ^ 2, -nearest(way, food)

        return max(state.exits, key=appeal, default=Direction.NONE)
