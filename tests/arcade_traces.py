"""Follows the traces of an independent remake in the simulator, frame by frame, and counts what agrees.

The simulator is told only what its rules leave open or the remake does its own way: random choices, the lengths of
pauses, the fruit's idling, and when a mover's steps fall. Speeds are counted apart. What disagrees is put right.

To print the figures: PYTHONPATH=. python tests/arcade_traces.py FOLDER_OF_TRACES
"""

import csv
import gzip
import sys
from enum import IntEnum
from functools import cache
from pathlib import Path

import numpy as np
from numba import njit

from lab.arcade.traces import read_trace
from wakka.game.arcade import arcade_world
from wakka.game.direction import NONE, allows, opposite
from wakka.game.state import Game, Mode, Phase, is_roaming
from wakka.simulator.arcade.fruit import see_fruit
from wakka.simulator.arcade.ghosts import choices, gait_of, next_centre, wave_mode
from wakka.simulator.arcade.levels import GHOST_PATTERNS, HER_PATTERNS, Gait, pause, speed_row
from wakka.simulator.arcade.motion import on_centre
from wakka.simulator.arcade.rules import open_half, start_level, start_life, step


def rows_of(path):
    with gzip.open(path, "rt") as file:
        return list(csv.DictReader(file))


@cache
def load(path):
    """As games, with what a trace tells filled in; and the joystick that led to each."""
    games, sticks = read_trace(path)
    games["fruit"]["x"] -= 1  # the remake's is a pixel to the right
    return games, sticks


class Check(IntEnum):
    HER_STEP = 0
    HER_TURN = 1
    GHOST_STEP = 2
    GHOST_CHOICE = 3
    RANDOM_CHOICE_ALLOWED = 4
    PEN = 5
    BLUE = 6
    DOTS_AND_SCORE = 7
    MEETING = 8
    NO_MEETING = 9
    FRUIT_OUT = 10
    FRUIT_PLACE = 11


@cache
def follow(path):
    """The simulator's states; each check's (agreed, all) by frame; and by gait, the (remake's, simulator's) pixels."""
    theirs, sticks = load(path)
    ours, counts = np.zeros(len(theirs), Game.dtype), np.zeros((len(theirs), len(Check), 2), int)
    pixels = np.zeros((len(Gait), 2))
    _follow(ours, theirs, sticks, arcade_world(), counts, pixels)
    return ours, counts, pixels


@njit
def _follow(ours, theirs, sticks, worlds, counts, pixels):
    world = worlds[0]
    ours[0].ghost_count = 4
    for frame in range(len(theirs)):
        ours[frame] = ours[max(frame - 1, 0)]
        game, before, after, tally = ours[frame], theirs[max(frame - 1, 0)], theirs[frame], counts[frame]
        if after.phase == Phase.INTRO:
            if after.level != game.level:
                start_level(game, world, after.level)
            elif before.phase == Phase.DYING:
                start_life(game, world)
        elif before.phase == Phase.PLAY:
            _play(ours, theirs, frame, sticks[frame], world, tally, pixels)
        elif after.phase == Phase.EATING:
            pause(game, Phase.EATING, 2)
            game.arcade.caught = after.arcade.caught  # of two on one tile, the remake may take the other first
            step(game, world, NONE)
            _compare_ghosts(game, before, after, world, tally)
        game.phase, game.score, game.lives = after.phase, after.score, after.lives


@njit
def _play(ours, theirs, frame, stick, world, tally, pixels):
    game, before, after, last = ours[frame], theirs[frame - 1], theirs[frame], ours[frame - 1]
    maze, her = world.mazes[game.maze], after.pacman
    # The remake reads the stick after each step, where the board reads it before.
    for steps, held in ((0, NONE), (1, NONE), (2, NONE), (2, stick)):
        ours[frame] = last
        _time_ghosts(game, theirs, frame, world, tally, pixels, steps == 0)
        game.pacman.chewing = 2 - steps
        game.fruit.arcade.stride = max(game.fruit.arcade.stride, 0)  # the remake's never idles
        for slot in range(2):
            game.pacman.arcade.rotations[slot] = _rotation(
                HER_PATTERNS[speed_row(game, world), slot], 2 if steps == 2 else 3
            )
        step(game, world, held)
        if game.pacman.x == her.x and game.pacman.y == her.y:
            break
    if game.phase == Phase.PLAY and after.phase != Phase.PLAY:
        _meet_late(ours, frame, world)
    met, should = Phase.EATING <= game.phase <= Phase.DYING, Phase.EATING <= after.phase <= Phase.DYING
    _count(tally, Check.MEETING if should else Check.NO_MEETING, game.phase == after.phase)
    if met and not should:
        game.ghosts_eaten = last.ghosts_eaten
    elif not met:
        _count(tally, Check.HER_STEP, game.pacman.x == her.x and game.pacman.y == her.y)
        if steps:
            turns = allows(maze.exits[her.y, her.x], stick)
            _count(tally, Check.HER_TURN, her.heading == (stick if turns else game.pacman.heading))
    game.pacman.x, game.pacman.y, game.pacman.heading = her.x, her.y, her.heading
    _compare_ghosts(game, before, after, world, tally)

    fruit_eaten = (before.fruit.present and not after.fruit.present) or (last.fruit.present and not game.fruit.present)
    if not fruit_eaten:  # the remake's reach for it is longer
        _count(tally, Check.DOTS_AND_SCORE, game.score == after.score and game.dots_left == after.dots_left)
        _count(tally, Check.FRUIT_OUT, game.fruit.present == after.fruit.present)
    if after.fruit.present:
        near = abs(game.fruit.x - after.fruit.x) + abs(game.fruit.y - after.fruit.y) == 0
        _count(tally, Check.FRUIT_PLACE, game.fruit.present and near)
        game.fruit.present = last.fruit.present
        see_fruit(game, world, after.fruit.x, after.fruit.y)
    game.fruit.present = after.fruit.present


@njit
def _meet_late(ours, frame, world):
    """The board tests for collisions before its steps, so it may notice one half a frame after the remake."""
    game, trial = ours[frame], ours[frame : frame + 1].copy()
    trial[0].pacman.chewing = 2
    open_half(trial[0], world, world.mazes[game.maze], NONE)
    if trial[0].phase != Phase.PLAY:
        ours[frame] = trial[0]


@njit
def _count(tally, check, agrees):
    tally[check.value, 0] += agrees
    tally[check.value, 1] += 1


@njit
def _rotation(pattern, steps):
    """One at which the next frame has so many steps; or for 3, at which the next half frame has one."""
    for rotation in range(32):
        first, second = pattern >> 31 - rotation & 1, pattern >> (30 - rotation & 31) & 1
        if first == 1 if steps == 3 else first + second == steps:
            return rotation
    return 0


@njit
def _gap(one, other):
    across = abs(one.x - other.x)
    return min(across, 256 - across) + abs(one.y - other.y)


@njit
def _time_ghosts(game, theirs, frame, world, tally, pixels, counting):
    """Have each take the steps that the remake's takes, and make the random choice that it makes."""
    maze = world.mazes[game.maze]
    for index in range(4):
        ghost, steps = game.ghosts[index], _gap(theirs[frame - 1].ghosts[index], theirs[frame].ghosts[index])
        if not is_roaming(ghost):
            continue
        for gait in range(5):
            ghost.arcade.rotations[gait] = _rotation(GHOST_PATTERNS[speed_row(game, world), gait], steps)
        if counting and 0 < ghost.x <= 224 and theirs[frame].phase == Phase.PLAY:  # the remake is slow off the screen
            pattern = GHOST_PATTERNS[speed_row(game, world), gait_of(game, world, index)]
            pixels[gait_of(game, world, index), 0] += steps
            for bit in range(32):
                pixels[gait_of(game, world, index), 1] += (pattern >> bit & 1) / 16
        x, y = next_centre(ghost, world)
        ways = choices(ghost, world, maze)
        leaves = abs(x - ghost.x) + abs(y - ghost.y) < steps
        if leaves and ways & ways - 1 and not ghost.arcade.reversing:
            taken = theirs[frame].ghosts[index].heading
            if ghost.edible or ghost.mode == Mode.WANDER:
                if counting:
                    _count(tally, Check.RANDOM_CHOICE_ALLOWED, allows(ways, taken))
                ghost.arcade.turn = taken if allows(ways, taken) else ghost.arcade.turn
            elif counting:
                _count(tally, Check.GHOST_CHOICE, ghost.arcade.turn == taken)


@njit
def _compare_ghosts(game, before, after, world, tally):
    for index in range(4):
        ghost, true, was = game.ghosts[index], after.ghosts[index], before.ghosts[index]
        same_mode = max(ghost.mode, Mode.CHASE.value) == true.mode
        if true.mode == Mode.CHASE or true.mode == Mode.EYES:
            if was.mode == true.mode and game.phase == before.phase:
                _count(tally, Check.GHOST_STEP, _gap(ghost, true) == 0)
        else:
            _count(tally, Check.PEN, same_mode and _gap(ghost, true) <= 1)
        _count(tally, Check.BLUE, ghost.edible == true.edible)
        if _gap(ghost, true) or not same_mode:
            ghost.x, ghost.y, ghost.heading, ghost.arcade.turn = true.x, true.y, true.heading, NONE
            if on_centre(true) and _gap(was, true):  # the remake's has turned already
                ghost.heading, ghost.arcade.turn = was.heading, true.heading
            if true.heading == opposite(was.heading) and true.mode == was.mode:
                ghost.arcade.reversing = False
            if not same_mode:
                ghost.mode = wave_mode(game, index).value if true.mode == Mode.CHASE else true.mode
        ghost.edible = true.edible and game.blue_ticks > 0


def shares(paths):
    counts = sum(follow(path)[1].sum(0) for path in paths)
    return {check.name.lower(): (agreed, total) for check, (agreed, total) in zip(Check, counts.tolist(), strict=True)}


if __name__ == "__main__":
    traces = sorted(Path(sys.argv[1]).glob("*.csv.gz"))
    for name, (agreed, total) in shares(traces).items():
        print(f"{name:24}{agreed / total:8.2%} of {total:,}")
    for gait, (theirs, ours) in zip(Gait, sum(follow(path)[2] for path in traces), strict=True):
        print(f"{gait.name.lower() + '_speed':24}{ours / theirs:8.2%} of {theirs:,.0f} pixels")
