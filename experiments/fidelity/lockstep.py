"""Steps the simulator beside a trace of the ROM."""

import numpy as np

from ...game.direction import allows, step_x, step_y
from ...game.maze import Maze, onward_exits
from ...game.state import Game, Ghost, Mode, Phase
from ...game.world import GHOST_COUNT, World
from ...simulator.rules import step
from ...support.kernel import kernel
from ...support.record import Array, Records

WINDOW = 60  # frames
ROLLS = 4000  # enough to hit on any outcome of a frame: the rarest, four corners at once, is 1 in 2,048
SAMPLES = 1000  # for a choice's probabilities


@kernel
def follow(pair: Records[Game], world: World, stick: int, before: Game, after: Game, leash: bool) -> None:
    """Step `pair[0]` with dice that make the choices that the ROM made, and on a `leash` its fruit where the ROM's is.

    Choices are ghosts' plans and turns, never their positions. The rules themselves stay untouched.
    """
    if leash and pair[0].fruit.present and before.fruit.present:
        pair[0].fruit = before.fruit
    pair[1] = pair[0]
    for seed in range(8 * ROLLS):
        pair[0] = pair[1]
        pair[0].dice = np.uint64(seed)
        step(pair[0], world, stick)
        if pair[0].dice == np.uint64(seed) or _same_choices(pair[0], after):
            break
    if not after.fruit.present and after.score == before.score and pair[0].phase == Phase.PLAY:
        pair[0].fruit.present = False  # it has left by the tunnel
    elif after.fruit.present and not before.fruit.present:
        pair[0].fruit = after.fruit


@kernel
def _same_choices(one: Game, other: Game) -> bool:
    for index in range(GHOST_COUNT):
        a = one.ghosts[index]
        b = other.ghosts[index]
        if a.mode != b.mode or a.atari.corner != b.atari.corner or a.atari.count != b.atari.count:
            return False
        if a.mode != Mode.PEN and a.heading != b.heading:
            return False
    return one.fruit.kind == other.fruit.kind


@kernel
def run_on(
    states: Records[Game],
    sticks: Array,
    starts: Array,
    frames: int,
    leash: bool,
    ends: Records[Game],
    pair: Records[Game],
    worlds: Records[World],
) -> None:
    """Load the state at each of `starts`, and put in `ends` what the simulator makes of it `frames` later."""
    for index, start in enumerate(starts):
        pair[0] = states[start]
        for frame in range(start, start + frames):
            follow(pair, worlds[0], sticks[frame], states[frame], states[frame + 1], leash)
        ends[index] = pair[0]


@kernel
def junction_choices(states: Records[Game], sticks: Array, scratch: Records[Game], worlds: Records[World]) -> Array:
    """A row for each turn that a ghost chose: frame, the turn, and the model's odds of each way (-1 if shut)."""
    rows = np.zeros((len(sticks), 6))
    count = 0
    for frame in range(len(sticks)):
        before = states[frame]
        after = states[frame + 1]
        if before.phase != Phase.PLAY or after.phase != Phase.PLAY:
            continue
        for index in range(before.ghost_count):
            exits = _exits_passed(worlds[0].mazes[before.maze], before.ghosts[index], after.ghosts[index])
            if (exits & (exits - 1)) == 0 or count == len(rows):
                continue
            row = rows[count]
            row[0] = frame
            row[1] = after.ghosts[index].heading
            count = count + 1
            for seed in range(SAMPLES):
                scratch[0] = before
                scratch[0].dice = np.uint64(seed)
                step(scratch[0], worlds[0], sticks[frame])
                row[2 + scratch[0].ghosts[index].heading] += 1
            for way in range(4):
                row[2 + way] = row[2 + way] / SAMPLES if allows(exits, way) else -1
    return rows[:count]


@kernel
def _exits_passed(maze: Maze, before: Ghost, after: Ghost) -> int:
    """The ways on from a place that the ghost left in this frame, if that offered a choice."""
    if after.mode > Mode.CHASE and after.mode != Mode.EYES:
        return 0
    moved = abs(after.x - before.x) + abs(after.y - before.y)
    for steps in range(moved if moved <= 2 else 0):
        x, y = before.x + steps * step_x(before.heading), before.y + steps * step_y(before.heading)
        exits = onward_exits(maze.exits[y, x], before.heading)
        if exits & (exits - 1):
            return exits
    return 0
