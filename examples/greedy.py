"""An agent of your own. From this folder: wakka play --agent greedy:Greedy"""

import math

from wakka.agents import Direction, GameState, Parameter

# Each direction is judged by the point four pixels along it.
STEPS = {Direction.UP: (0, -4), Direction.RIGHT: (4, 0), Direction.DOWN: (0, 4), Direction.LEFT: (-4, 0)}
OPPOSITE = {
    Direction.UP: Direction.DOWN,
    Direction.RIGHT: Direction.LEFT,
    Direction.DOWN: Direction.UP,
    Direction.LEFT: Direction.RIGHT,
}


class Greedy:
    """An agent that heads for the nearest dot by Manhattan distance, and turns back only to flee a ghost."""

    parameters = (Parameter("fear", default=20, low=0, high=60, meaning="Pixels at which a ghost matters"),)

    def __init__(self, fear: float) -> None:
        self.fear = fear

    def decide(self, state: GameState) -> Direction:
        x, y = state.pacman
        food = state.dots + state.pills
        ghosts = [(ghost.x, ghost.y) for ghost in state.ghosts if not ghost.edible]

        def distance_to_nearest(way: Direction, places: list[tuple[int, int]]) -> float:
            dx, dy = STEPS[way]
            return min((abs(x + dx - to_x) + abs(y + dy - to_y) for to_x, to_y in places), default=math.inf)

        def appeal(way: Direction) -> tuple[float, bool, float]:
            """Rank a direction by safety, then by not turning back, and then by the nearness of a dot."""
            safety = min(distance_to_nearest(way, ghosts), self.fear)
            goes_on = way != OPPOSITE[state.heading]
            return safety, goes_on, -distance_to_nearest(way, food)

        return max(state.exits, key=appeal, default=Direction.NONE)
