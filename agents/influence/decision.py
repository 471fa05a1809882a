"""One decision: paint the layers, write each safe route's value on the map, and steer by the map."""

from ...game.direction import NONE, allows, opposite
from ...game.maze import NO_CELL, Maze
from ...game.state import Game, Phase
from ...game.world import World
from ...support.kernel import inlined, kernel
from ...support.record import Records
from ..clock import frames_between
from ..influence_map import clear, steer
from .layers import paint, paint_scent
from .routes import write_routes
from .state import InfluenceState

SHORTEST_PRESS = 2  # frames that a reversal may take to show


@kernel
def decide(agents: Records[InfluenceState], games: Records[Game], worlds: Records[World]) -> int:
    agent = agents[0]
    game = games[0]
    world = worlds[0]
    maze = world.mazes[game.maze]
    _remember(agent, game)
    clear(agent.map, maze.cell_count)
    here = maze.cell_at[game.pacman.y, game.pacman.x]
    if here == NO_CELL or game.phase > Phase.EATING:
        return NONE
    paint(agent, game, world, here)
    haste = agent.scent_haste * paint_scent(agent, game, maze)
    for way in range(4):
        if allows(maze.exits[game.pacman.y, game.pacman.x], way):
            write_routes(agent, game, world, way, haste)
    _open_ways(agent, game, maze)
    return steer(agent.map)


@inlined
def _remember(agent: InfluenceState, game: Game) -> None:
    held = max(frames_between(agent.clock, game.clock), 0)
    agent.frames_held = held
    agent.frames_since_dot += held
    agent.frames_since_reversal += held
    if game.dots_left != agent.dots_left or game.phase != Phase.PLAY:
        agent.frames_since_dot = 0
    if game.pacman.heading == opposite(agent.heading):
        agent.frames_since_reversal = 0
    agent.clock = game.clock
    agent.dots_left = game.dots_left
    agent.heading = game.pacman.heading


@kernel
def _open_ways(agent: InfluenceState, game: Game, maze: Maze) -> None:
    agent.map.tie_break = NONE
    for way in range(4):
        if allows(agent.map.rows, way):
            agent.map.sticks[way] = _stick_to_begin(agent, game, maze, way)


@inlined
def _stick_to_begin(agent: InfluenceState, game: Game, maze: Maze, way: int) -> int:
    """Where to hold the joystick so as to take that way's best route."""
    pacman = game.pacman
    route = agent.best_routes[way]
    here = maze.cell_at[pacman.y, pacman.x]
    on_a_cell = pacman.x == maze.cell_x[here] and pacman.y == maze.cell_y[here]
    if route.turn == NONE or route.turn == way or on_a_cell:
        return way
    if way == pacman.heading:
        return route.turn  # the game doesn't buffer turns, so hold it before the junction
    # Turning back this close to the junction would carry her past it again, for ever.
    too_close = route.first_time < max(agent.frames_held, SHORTEST_PRESS)
    return pacman.heading if too_close and _is_safe_to_go_on(agent, pacman.heading) else way


@inlined
def _is_safe_to_go_on(agent: InfluenceState, heading: int) -> bool:
    for way in range(4):
        onward = allows(agent.map.rows, way) and way != opposite(heading)
        if onward and agent.best_routes[way].escape_time > 2 * agent.escape_time:
            return True
    return False
