"""Whether any play at all could have kept her alive, by a search that is exact to two frames."""

import numpy as np

from ...agents.lookahead.caution import passes_ghost
from ...agents.lookahead.moves import is_dead, moves
from ...game.direction import Direction, allows, is_horizontal
from ...game.game_state import GameState
from ...game.maze import MAX_PIXELS
from ...game.state import Game, Phase
from ...game.world import World
from ...simulator.dice import draw_hidden_plans
from ...simulator.rules import step
from ...support.kernel import inlined, kernel
from ...support.record import Array, Records

STRIDE = 2  # frames between choices
FIRM = 4  # strides
ROLLS = 5  # of the ghosts' random turns
MOST_ROLLS = 3
SLOTS = 65_521  # for the places that have been tried: a prime
MOST_TRIES = 200_000


def safe_way(state: GameState, frames: int) -> Direction | None:
    """A way that lets her live so long under most rolls. Of those, the best is one that she can hold firmly."""
    ways = _moves_from(state.games, state.worlds)
    safe = [Direction(way) for way in range(4) if ways >> way & 1 and _escapes(state, frames, way, 1) >= MOST_ROLLS]
    return max(safe, key=lambda way: (_escapes(state, frames, way, FIRM), way in state.exits), default=None)


def safe_turn(state: GameState, frames: int) -> Direction | None:
    """One to her left or right, from where she is."""
    turns = (way for way in state.exits if is_horizontal(way) != is_horizontal(state.heading))
    return next((way for way in turns if _escapes(state, frames, way, FIRM) >= MOST_ROLLS), None)


def _escapes(state: GameState, frames: int, way: int, held: int) -> int:
    """The number of rolls under which she can live so long, after holding this way for so many strides."""
    trail = Game.zeros(frames // STRIDE + 2)
    untried = np.empty(len(trail), np.int64)
    tried = np.empty(SLOTS, np.int64)
    opening = (int(way), held)
    return sum(_can_escape(state.games, state.worlds, opening, dice, trail, untried, tried) for dice in range(ROLLS))


@kernel
def _moves_from(games: Records[Game], worlds: Records[World]) -> int:
    return moves(games[0], worlds[0].mazes[games[0].maze])


@kernel
def _can_escape(
    games: Records[Game],
    worlds: Records[World],
    opening: tuple[int, int],
    dice: int,
    trail: Records[Game],
    untried: Array,
    tried: Array,
) -> bool:
    """Depth first, to the end of the trail. The opening is a way, and the strides for which it is held."""
    first_way, held = opening
    world = worlds[0]
    for slot in range(SLOTS):
        tried[slot] = 0
    trail[0] = games[0]
    trail[0].dice = np.uint64(dice)
    draw_hidden_plans(trail[0])
    untried[0] = 1 << first_way
    depth = 0
    tries = 0
    while depth >= 0 and tries < MOST_TRIES:
        if not untried[depth]:
            depth -= 1
            continue
        way = trail[depth].pacman.heading
        while not allows(untried[depth], way):
            way = (way + 1) & 3
        untried[depth] &= ~(1 << way)
        tries += 1
        trail[depth + 1] = trail[depth]
        game = trail[depth + 1]
        _play_stride(game, world, way)
        if is_dead(game) or passes_ghost(trail[depth], game) or _was_tried(tried, game, depth):
            continue
        depth += 1
        if depth == len(trail) - 1 or game.phase == Phase.LEVEL_CHANGE:
            return True
        untried[depth] = 1 << first_way if depth < held else moves(game, world.mazes[game.maze])
    return False


@inlined
def _play_stride(game: Game, world: World, way: int) -> None:
    played = 0
    while played < STRIDE and game.phase <= Phase.EATING:
        step(game, world, way)
        played += game.phase == Phase.PLAY


@inlined
def _was_tried(tried: Array, game: Game, depth: int) -> bool:
    her = game.pacman
    place = (((depth + 1) * MAX_PIXELS + her.x) * MAX_PIXELS + her.y) * 4 + her.heading
    key = 2 * place + (game.blue_ticks > 0)
    found = tried[key % SLOTS] == key
    tried[key % SLOTS] = key
    return found
