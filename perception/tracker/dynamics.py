"""System identification: measures in play how this copy of the arcade game departs from the board's rules.

Each state is played on by those rules to the time of the next, and the differences are put down to each mover's speed,
to her cornering or to the blue time. A state that carries the estimates is then predicted and searched by them.
"""

from collections.abc import Sequence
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
from ...support.record import Array, Bool, Float, Int8, Int16, Int32, Record

# Finds out when the game's ghosts choose: a tile before a junction, as the board does, or later.

MOMENTS = 3  # the board's, on entering the junction's tile, and on its centre
APART = TILE // 2  # pixels between them
CHOICES_REMEMBERED = 40  # choices on which the moments differ
SURE_LEAD = 3  # such choices, by which a later moment must beat the board's


class Approach(Record):
    """One ghost's, to a junction."""

    ways: Annotated[Array, np.int8, MOMENTS]  # what it would choose at each moment
    heading: Int8
    distance: Int8  # plus 1; 0 while it approaches none


class ChoiceTiming(Record):
    approaches: Annotated[Sequence[Approach], Approach, GHOST_COUNT]
    hits: Annotated[Array, np.float64, MOMENTS]


@kernel
def _time_choices(timing: ChoiceTiming, game: Game, world: ArcadeWorld) -> int:
    """Take in one more frame. Returns `Dynamics.late`, and corrects the turns that have been chosen by then."""
    best = 0
    for moment in range(1, MOMENTS):
        if timing.hits[moment] > max(timing.hits[best], timing.hits[0] + SURE_LEAD):
            best = moment
    for index in range(game.ghost_count):
        approach = timing.approaches[index]
        ghost = game.ghosts[index]
        distance = to_centre(ghost)
        if approach.distance and (distance >= approach.distance or ghost.heading != approach.heading):
            _vote_on_moment(timing, approach, ghost.heading)
        _follow_approach(approach, game, world, index)
        if best and approach.distance and distance < TILE - best * APART:
            ghost.arcade.turn = approach.ways[best]
    return best * APART


@inlined
def _follow_approach(approach: Approach, game: Game, world: ArcadeWorld, index: int) -> None:
    ghost = game.ghosts[index]
    maze = world.mazes[game.maze]
    ways = choices(ghost, world, maze)
    distance = to_centre(ghost)
    began = approach.distance > 0 or distance > APART
    if not (began and ways & (ways - 1) and is_chasing(ghost) and ghost.arcade.turn != NONE):
        approach.distance = 0
        return
    approach.heading = ghost.heading
    approach.distance = distance + 1
    if distance > APART:
        approach.ways[0] = ghost.arcade.turn
    for moment in range(1, MOMENTS):
        if distance >= TILE - moment * APART:
            approach.ways[moment] = classic_turn(game, world, maze, index)


@inlined
def _vote_on_moment(timing: ChoiceTiming, approach: Approach, taken: int) -> None:
    """For a ghost that has just left the junction, or turned back."""
    differ = approach.ways[0] != approach.ways[1] or approach.ways[0] != approach.ways[2]
    if differ and approach.distance <= APART and taken != opposite(approach.heading):
        for moment in range(MOMENTS):
            timing.hits[moment] += (approach.ways[moment] == taken) - timing.hits[moment] / CHOICES_REMEMBERED
    approach.distance = 0


LONGEST_GAP = 16  # frames between two states that can still be compared

# Speeds. Distances are in steps, of a pixel each.
WINDOW = 24
HALT = 4  # a mover that loses so much in a window has stopped, which says nothing of its speed
MEMORY = 1500
KEPT_MEMORY = 40  # through a pause between lives or levels, after which speeds may be different
LEAST_GAIN = 2.5  # less may be a misreading
LEAST_HASTE = 0.004  # as shares of its speed
MOST_SLOWNESS = 0.12
MOST_HASTE = 0.99

# Cornering. A late key looks like a corner that wasn't cut, but nothing else looks like one that was.
CUT_VOTES = 8
SQUARE_AT = 9
MOST_VOTES = 24
SURELY_LANDED = 8  # frames for which a key has been down
SURE_VOTES = 5  # that a frame then has, so that two corners are enough

BLUE_SLACK = 3  # frames by which a reading of the blue time may be off


class Speed(Record):
    """One mover's steps by the board's rules, and what it has gained on those."""

    steps: Float
    gain: Float
    window_steps: Int16
    window_gain: Int16


class Estimator(Record):
    dynamics: Dynamics  # the estimates
    speeds: Annotated[Sequence[Speed], Speed, MOVERS]
    timing: ChoiceTiming
    square_votes: Int16
    stick: Int16
    held: Int32  # frames for which the joystick has been there
    on_pill: Bool  # since a pill that was seen
    blue_frames: Int32  # of play, since then
    before: Game  # the last state
    expected: Game  # what the rules made of it


@kernel
def _identify_arcade(estimator: Estimator, game: Game, world: ArcadeWorld, stick: int, frames: int) -> None:
    before = estimator.before
    estimator.held = frames + estimator.held * (stick == estimator.stick)
    estimator.stick = stick
    if game.phase > Phase.EATING:
        for mover in range(MOVERS):
            _forget(estimator.speeds[mover], KEPT_MEMORY)
    if game.phase == before.phase == Phase.PLAY and 0 < frames <= LONGEST_GAP:
        _measure_speeds(estimator, game, world, frames)
        if frames == 1:
            for _ in range(SURE_VOTES if estimator.held >= SURELY_LANDED else 1):
                estimator.square_votes = vote_on_cornering(estimator.square_votes, before, game, world, stick)
            estimator.dynamics.square_turns = estimator.square_votes >= SQUARE_AT
            estimator.dynamics.late = _time_choices(estimator.timing, game, world)
    _measure_blue_time(estimator, game, frames)
    game.arcade.dynamics = estimator.dynamics
    estimator.before = game
    if estimator.on_pill and estimator.dynamics.extra_blue < 0:  # a reader of pictures counts the board's blue time
        set_blue_time(game, min(blue_time(game), 2 * max(pill_frames(game) - estimator.blue_frames, 1)))


@inlined
def _trust(estimator: Estimator, game: Game, world: World, stick: int, frames: int) -> None:
    """Any other platform's rules are taken as they are."""


@by_record("world", {ArcadeWorld: _identify_arcade}, default=_trust)
def identify(estimator: Estimator, game: Game, world: World, stick: int, frames: int) -> None:
    """Take in a state, `frames` after the last and with the joystick at `stick`, and give it the estimates."""


@inlined
def _measure_speeds(estimator: Estimator, game: Game, world: ArcadeWorld, frames: int) -> None:
    before = estimator.before
    estimator.expected = before
    expected = estimator.expected
    for mover in range(MOVERS):
        expected.arcade.dynamics.haste[mover] = 0
    expected.dice = 0  # so that nothing depends on what a state gives away
    for _ in range(frames):
        step(expected, world, game.pacman.heading)
    if expected.phase != Phase.PLAY or (game.blue_ticks > 0) != (before.blue_ticks > 0):
        return

    her = game.pacman
    way_is_open = allows(world.mazes[game.maze].exits[her.y, her.x], her.heading)
    if way_is_open and her.heading == before.pacman.heading and _is_in_view(game, world, before.pacman):
        steps = _her_steps(before.pacman, expected.pacman)
        _note_steps(estimator, HER, steps, _her_steps(before.pacman, her) - steps)
    for index in range(GHOST_COUNT):
        was = before.ghosts[index]
        due = expected.ghosts[index]
        ghost = game.ghosts[index]
        went_on = opposite(was.heading) != due.heading and opposite(was.heading) != ghost.heading
        if went_on and is_roaming(was) and is_roaming(ghost) and not was.edible and _is_in_view(game, world, was):
            steps = _ghost_steps(was, due)
            _note_steps(estimator, index, steps, _ghost_steps(was, ghost) - steps)


@inlined
def _is_in_view(game: Game, world: ArcadeWorld, actor: PacMan | Ghost) -> bool:
    """Tunnels hide their movers, and slow them by rules of their own."""
    return TILE < actor.x < world.width - TILE and not is_in_tunnel(game, world, actor)


@inlined
def _her_steps(start: PacMan, end: PacMan) -> int:
    """In a corner she goes along both axes at once."""
    return max(abs(end.x - start.x), abs(end.y - start.y))


@inlined
def _ghost_steps(start: Ghost, end: Ghost) -> int:
    return abs(end.x - start.x) + abs(end.y - start.y)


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
            dynamics.haste[mover] = round(WHOLE_STEP * _haste(speed))
        speed.window_steps = 0
        speed.window_gain = 0

    # An extra step that is early or late shows when the next is due, as in a phase-locked loop.
    lead = dynamics.lead[mover] + dynamics.haste[mover] * steps - WHOLE_STEP * gain
    sign = 1 if dynamics.haste[mover] > 0 else -1
    dynamics.lead[mover] = sign * min(max(sign * lead, 0), WHOLE_STEP - 1)


@inlined
def _haste(speed: Speed) -> float:
    haste = speed.gain / speed.steps
    if abs(speed.gain) < LEAST_GAIN or abs(haste) < LEAST_HASTE:
        return 0.0
    return min(max(haste, -MOST_SLOWNESS), MOST_HASTE)


@inlined
def _forget(speed: Speed, memory: float) -> None:
    if speed.steps > memory:
        speed.gain *= memory / speed.steps
        speed.steps = memory


@kernel
def vote_on_cornering(votes: int, before: Game, game: Game, world: ArcadeWorld, stick: int) -> int:
    """Returns the votes for square turns after one more frame, which counts if the board would have cut a corner."""
    was = before.pacman
    her = game.pacman
    if stick >= NONE or is_horizontal(stick) == is_horizontal(was.heading) or (her.x == was.x and her.y == was.y):
        return votes
    across, down = off_centre(was)
    early = abs(down if is_horizontal(stick) else across) > TURNING_SLACK + 1
    if not (early and allows(world.mazes[game.maze].exits[was.y, was.x], stick)):
        return votes
    cut = her.heading == stick and her.x != was.x and her.y != was.y
    return max(votes - CUT_VOTES, 0) if cut else min(votes + 1, MOST_VOTES)


@inlined
def _measure_blue_time(estimator: Estimator, game: Game, frames: int) -> None:
    before = estimator.before
    if game.phase > Phase.EATING:
        estimator.on_pill = False
    elif _ate_pill(before, game):
        estimator.on_pill = True
        estimator.blue_frames = 0
    elif estimator.on_pill:
        estimator.blue_frames += frames * (before.phase == Phase.PLAY)
        estimator.on_pill = game.blue_ticks > 0
        usual = blue_frames_of_level(game.level)
        if not estimator.on_pill and usual and _any_edible(before):  # or else it ended as the last was eaten
            extra = estimator.blue_frames - usual
            sure = abs(extra) > BLUE_SLACK + frames + game.ghosts_eaten
            estimator.dynamics.extra_blue = min(100 * extra // usual, 100) if sure else 0


@inlined
def _ate_pill(before: Game, game: Game) -> bool:
    return game.dots_left < before.dots_left and game.blue_ticks > before.blue_ticks


@inlined
def _any_edible(game: Game) -> bool:
    for index in range(game.ghost_count):
        if game.ghosts[index].edible:
            return True
    return False
