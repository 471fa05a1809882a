"""System identification: measures in play how this copy of the arcade game departs from the board's rules.

Each state is played on by those rules to the time of the next, and the differences are put down to each mover's speed,
to Ms. Pac-Man's cornering, to when the ghosts choose, or to the blue time. Prediction and search use the estimates.
"""

from typing import Annotated

import numpy as np

from ...game.arcade import TILE, ArcadeWorld
from ...game.direction import NONE, allows, is_horizontal, opposite
from ...game.state import HER, MOVERS, WHOLE_STEP, Dynamics, Game, Ghost, PacMan, Phase, is_roaming
from ...game.world import GHOST_COUNT, World
from ...simulator.arcade.ghosts import choices, classic_turn, is_chasing, is_in_tunnel
from ...simulator.arcade.levels import blue_frames_of_level, blue_time, pill_frames, set_blue_time
from ...simulator.arcade.motion import TURNING_SLACK, off_centre, to_centre
from ...simulator.arcade.rules import step
from ...support.kernel import by_record, inlined, kernel
from ...support.record import Array, Bool, Float, Int8, Int16, Int32, Record, Records

LONGEST_GAP = 16  # frames between two states that can still be compared

# Speeds. Distances are in steps, of a pixel each.
WINDOW = 24
HALT = 4  # a mover that loses so much in a window has stopped, which says nothing of its speed
MEMORY = 1500
KEPT_MEMORY = 40  # through a pause between lives or levels, after which speeds may be different
LEAST_GAIN = 2.5  # less may be a misreading
MOST_SLOWNESS, LEAST_HASTE, MOST_HASTE = 0.12, 0.004, 0.99  # as shares of its speed

# Cornering. A late key looks like a corner that wasn't cut, but nothing else looks like one that was.
CUT_VOTES = 8  # that a cut corner takes away. A frame in which she could have cut one, and didn't, adds 1
SQUARE_AT, MOST_VOTES = 9, 24
SURELY_LANDED = 8  # frames for which a key has been down
SURE_VOTES = 5  # that a frame then has, so that two corners are enough

# When the ghosts choose: a tile before a junction, as on the board, on entering the junction's tile, or on its centre.
MOMENTS = 3
APART = TILE // 2  # pixels between them
CHOICES_REMEMBERED = 40  # of those on which the moments differ
SURE_LEAD = 3  # such choices, by which a later moment must beat the board's

BLUE_SLACK = 3  # frames by which a reading of the blue time may be off


class Speed(Record):
    """One mover's steps by the board's rules, and what it has gained on those."""

    steps: Float
    gain: Float
    window_steps: Int16
    window_gain: Int16


class Approach(Record):
    """One ghost's approach to a junction."""

    ways: Annotated[Array, np.int8, MOMENTS]  # what it would choose at each moment
    heading: Int8
    distance: Int8  # plus 1; 0 while it approaches none


class Estimator(Record):
    dynamics: Dynamics  # the estimates
    speeds: Annotated[Records[Speed], Speed, MOVERS]
    approaches: Annotated[Records[Approach], Approach, GHOST_COUNT]
    hits: Annotated[Array, np.float64, MOMENTS]  # choices that each moment has foretold
    square_votes: Int16
    stick: Int16
    held: Int32  # frames for which the joystick has been there
    on_pill: Bool  # since a pill that was seen
    blue_frames: Int32  # of play, since then
    last_extra_blue: Int8  # a longer blue time must be seen twice, since one missed freeze looks the same
    before: Game  # the last state
    expected: Game  # what the rules made of it


@kernel
def _identify_arcade(estimator: Estimator, game: Game, world: ArcadeWorld, stick: int, frames: int) -> None:
    before = estimator.before
    estimator.held = frames + estimator.held * (stick == estimator.stick)
    estimator.stick = stick
    if game.phase > Phase.EATING:
        for speed in estimator.speeds:
            _forget(speed, KEPT_MEMORY)
    if game.phase == before.phase == Phase.PLAY and 0 < frames <= LONGEST_GAP:
        _measure_speeds(estimator, game, world, frames)
        if frames == 1:
            for _ in range(SURE_VOTES if estimator.held >= SURELY_LANDED else 1):
                estimator.square_votes = vote_on_cornering(estimator.square_votes, before, game, world, stick)
            estimator.dynamics.square_turns = estimator.square_votes >= SQUARE_AT
            _time_choices(estimator, game, world)
    _measure_blue_time(estimator, game, frames)
    game.arcade.dynamics = estimator.dynamics
    estimator.before = game
    if estimator.on_pill and estimator.dynamics.extra_blue < 0:  # a reader of pictures counts the board's blue time
        set_blue_time(game, min(blue_time(game), 2 * max(pill_frames(game) - estimator.blue_frames, 1)))


@inlined
def _trust(estimator: Estimator, game: Game, world: World, stick: int, frames: int) -> None:
    """Take any other platform's rules as they are."""


@by_record("world", {ArcadeWorld: _identify_arcade}, default=_trust)
def identify(estimator: Estimator, game: Game, world: World, stick: int, frames: int) -> None:
    """Take in a state, `frames` after the last and with the joystick at `stick`, and give it the estimates."""


@inlined
def _measure_speeds(estimator: Estimator, game: Game, world: ArcadeWorld, frames: int) -> None:
    """Compare the steps of each mover that went straight on, in plain view, with those that the rules give it."""
    before = estimator.before
    estimator.expected = before
    expected = estimator.expected
    expected.arcade.dynamics.haste[:] = 0
    expected.dice = 0  # so that nothing depends on what a state gives away
    for _ in range(frames):
        step(expected, world, game.pacman.heading)
    if expected.phase != Phase.PLAY or (game.blue_ticks > 0) != (before.blue_ticks > 0):
        return

    her, was, due = game.pacman, before.pacman, expected.pacman
    way_is_open = allows(world.mazes[game.maze].exits[her.y, her.x], her.heading)
    if way_is_open and her.heading == was.heading and _is_in_view(game, world, was):
        steps = max(abs(due.x - was.x), abs(due.y - was.y))  # in a corner she goes along both axes at once
        _note_steps(estimator, HER, steps, max(abs(her.x - was.x), abs(her.y - was.y)) - steps)
    for index in range(GHOST_COUNT):
        ghost, start, end = game.ghosts[index], before.ghosts[index], expected.ghosts[index]
        went_on = opposite(start.heading) != end.heading and opposite(start.heading) != ghost.heading
        if went_on and is_roaming(start) and is_roaming(ghost) and not start.edible and _is_in_view(game, world, start):
            steps = abs(end.x - start.x) + abs(end.y - start.y)
            _note_steps(estimator, index, steps, abs(ghost.x - start.x) + abs(ghost.y - start.y) - steps)


@inlined
def _is_in_view(game: Game, world: ArcadeWorld, actor: PacMan | Ghost) -> bool:
    """Tell whether a mover is clear of the tunnels, which hide it, and slow it by rules of their own."""
    return TILE < actor.x < world.width - TILE and not is_in_tunnel(game, world, actor)


@kernel
def _note_steps(estimator: Estimator, mover: int, steps: int, gain: int) -> None:
    if abs(gain) > steps + 2 or steps > 2 * LONGEST_GAP:  # a jump, as when it was found again after being lost
        return
    dynamics = estimator.dynamics
    speed = estimator.speeds[mover]
    speed.window_steps += steps
    speed.window_gain += gain
    if speed.window_steps >= WINDOW:
        if speed.window_gain > -HALT:
            speed.steps += speed.window_steps
            speed.gain += speed.window_gain
            _forget(speed, MEMORY)
            haste = min(max(speed.gain / speed.steps, -MOST_SLOWNESS), MOST_HASTE)
            sure = abs(speed.gain) >= LEAST_GAIN and abs(haste) >= LEAST_HASTE
            dynamics.haste[mover] = round(WHOLE_STEP * haste) if sure else 0
        speed.window_steps = speed.window_gain = 0

    # An extra step that is early or late shows when the next is due, as in a phase-locked loop.
    lead = dynamics.lead[mover] + dynamics.haste[mover] * steps - WHOLE_STEP * gain
    sign = 1 if dynamics.haste[mover] > 0 else -1
    dynamics.lead[mover] = sign * min(max(sign * lead, 0), WHOLE_STEP - 1)


@inlined
def _forget(speed: Speed, memory: float) -> None:
    if speed.steps > memory:
        speed.gain *= memory / speed.steps
        speed.steps = memory


@kernel
def vote_on_cornering(votes: int, before: Game, game: Game, world: ArcadeWorld, stick: int) -> int:
    """Return the votes for square turns after one more frame, which counts if the board would have cut a corner."""
    her, was = game.pacman, before.pacman
    if stick >= NONE or is_horizontal(stick) == is_horizontal(was.heading) or (her.x == was.x and her.y == was.y):
        return votes
    across, down = off_centre(was)
    early = abs(down if is_horizontal(stick) else across) > TURNING_SLACK + 1
    if not (early and allows(world.mazes[game.maze].exits[was.y, was.x], stick)):
        return votes
    cut = her.heading == stick and her.x != was.x and her.y != was.y
    return max(votes - CUT_VOTES, 0) if cut else min(votes + 1, MOST_VOTES)


@kernel
def _time_choices(estimator: Estimator, game: Game, world: ArcadeWorld) -> None:
    """Find the moment that best foretells the ghosts' turns, and correct the turns that have been chosen by then."""
    maze = world.mazes[game.maze]
    hits = estimator.hits
    best = 0
    for moment in range(1, MOMENTS):
        if hits[moment] > max(hits[best], hits[0] + SURE_LEAD):
            best = moment
    estimator.dynamics.late = best * APART
    for index in range(game.ghost_count):
        approach, ghost = estimator.approaches[index], game.ghosts[index]
        distance = to_centre(ghost)
        if approach.distance and (distance >= approach.distance or ghost.heading != approach.heading):
            # It has just left the junction, or turned back.
            differ = approach.ways[0] != approach.ways[1] or approach.ways[0] != approach.ways[2]
            if differ and approach.distance <= APART and ghost.heading != opposite(approach.heading):
                for moment in range(MOMENTS):
                    hits[moment] += (approach.ways[moment] == ghost.heading) - hits[moment] / CHOICES_REMEMBERED
            approach.distance = 0
        ways = choices(ghost, world, maze)
        began = approach.distance > 0 or distance > APART
        if not (began and ways & (ways - 1) and is_chasing(ghost) and ghost.arcade.turn != NONE):
            approach.distance = 0
            continue
        approach.heading = ghost.heading
        approach.distance = distance + 1
        if distance > APART:
            approach.ways[0] = ghost.arcade.turn
        for moment in range(1, MOMENTS):
            if distance >= TILE - moment * APART:
                approach.ways[moment] = classic_turn(game, world, maze, index)
        if best and distance < TILE - best * APART:
            ghost.arcade.turn = approach.ways[best]


@inlined
def _measure_blue_time(estimator: Estimator, game: Game, frames: int) -> None:
    before = estimator.before
    if game.phase > Phase.EATING:
        estimator.on_pill = False
    elif game.dots_left < before.dots_left and game.blue_ticks > before.blue_ticks:  # she ate a pill
        estimator.on_pill = True
        estimator.blue_frames = 0
    elif estimator.on_pill:
        estimator.blue_frames += frames * (before.phase == Phase.PLAY)
        estimator.on_pill = game.blue_ticks > 0
        usual = blue_frames_of_level(game.level)
        any_left = False  # or else it ended as the last ghost was eaten
        for index in range(before.ghost_count):
            any_left |= before.ghosts[index].edible
        if not estimator.on_pill and usual and any_left:
            extra = estimator.blue_frames - usual
            sure = abs(extra) > BLUE_SLACK + frames + game.ghosts_eaten
            reading = min(100 * extra // usual, 100) if sure else 0
            estimator.dynamics.extra_blue = min(reading, max(estimator.last_extra_blue, 0))
            estimator.last_extra_blue = reading
