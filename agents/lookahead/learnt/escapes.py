"""Escapes: the junctions that Ms. Pac-Man can reach before any ghost could. Times are the chart's."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from ....game.direction import LEFT, opposite
from ....game.maze import NO_CELL, Maze
from ....game.state import Game, Mode, has_dot, is_roaming
from ....game.world import GHOST_COUNT, World
from ....simulator.rules import ghost_pace
from ....support.kernel import inlined, kernel
from ....support.record import Array, Bool, Int32, Record
from .chart import UNIT_FRAMES, Chart, spot_of, time_to

MOST_SAFE = 9  # junctions that a flood visits
SAFE_LEAD = 3  # by which she must be there before a ghost, not to share its tile
IN_TILE = 2  # of a junction, she can take any of its ways
FAR = 127
PACE_BITS = 8
HARMLESS_TICKS = 4  # a ghost that is blue for longer is no threat
CHEWING = 1.125  # on her time through a corridor with dots
NO_GATE = -1


class Threat(Record):
    """A hostile ghost. A gate is a junction, times 4, plus the way back from it."""

    index: Int32
    ahead: Int32  # its next cell
    heading: Int32
    delay: Int32  # until it is there
    pace: Int32  # its time over hers, shifted by PACE_BITS
    gate: Int32  # through which it leaves its corridor
    gate_time: Int32


class Escapes(Record):
    threats: Annotated[Sequence[Threat], Threat, GHOST_COUNT]
    threat_count: Int32
    gates: Annotated[Array, np.int32, MOST_SAFE]  # the flood's queue
    times: Annotated[Array, np.int32, MOST_SAFE]

    # What the last flood found:
    junction: Int32  # the first
    time: Int32  # hers to it
    lead: Int32  # over the ghosts, there
    blocked: Bool  # a ghost is coming the other way
    best_lead: Int32  # at the junctions after that one
    second_lead: Int32
    safe: Int32  # junctions
    life: Int32  # the latest time at which a ghost reaches one of those
    shut: Int32  # ways on from them, that a ghost could shut
    shutters: Int32  # those ghosts, one bit each


@inlined
def list_threats(escapes: Escapes, game: Game, world: World, chart: Chart) -> None:
    maze = world.mazes[game.maze]
    escapes.threat_count = 0
    for index in range(game.ghost_count):
        ghost = game.ghosts[index]
        if not (is_roaming(ghost) or ghost.mode == Mode.LEAVING) or (ghost.edible and game.blue_ticks > HARMLESS_TICKS):
            continue
        threat = escapes.threats[escapes.threat_count]
        escapes.threat_count += 1
        threat.index = index
        threat.pace = int(ghost_pace(game, world, index) * (1 << PACE_BITS))
        if ghost.mode == Mode.LEAVING:
            threat.ahead = maze.door
            threat.heading = LEFT
            threat.delay = abs(ghost.y - maze.cell_y[maze.door]) + abs(ghost.x - maze.cell_x[maze.door])
            threat.gate = NO_GATE
            continue
        spot = spot_of(chart, ghost)
        threat.ahead = spot.ahead[ghost.heading]
        threat.delay = spot.time[ghost.heading]
        threat.heading = opposite(ghost.heading) if ghost.arcade.reversing else ghost.heading
        threat.gate = chart.gates[threat.ahead, threat.heading]
        threat.gate_time = threat.delay + chart.times[threat.ahead, threat.heading, threat.gate >> 2]


@inlined
def arrival_of(threat: Threat, chart: Chart, cell: int) -> int:
    time = threat.delay + chart.times[np.uint16(threat.ahead), np.uint8(threat.heading), np.uint16(cell)]
    return (time * threat.pace) >> PACE_BITS


@inlined
def first_arrival(escapes: Escapes, chart: Chart, cell: int, ignored: int) -> tuple[int, int]:
    """Return the soonest that a ghost can be at a cell, and that ghost's bit. The `ignored` bits are left out."""
    soonest = FAR
    first = 0
    for number in range(escapes.threat_count):
        threat = escapes.threats[number]
        arrival = arrival_of(threat, chart, cell)
        if arrival < soonest and not (ignored >> threat.index) & 1:
            soonest = arrival
            first = 1 << threat.index
    return soonest, first


@kernel
def flood(escapes: Escapes, game: Game, maze: Maze, chart: Chart, heading: int) -> None:
    """Search the junctions breadth first, for the case that she sets off with this heading."""
    leaders = _enter_corridor(escapes, game, chart, heading)
    escapes.life = first_arrival(escapes, chart, escapes.junction, leaders)[0]
    escapes.lead = escapes.life - escapes.time
    escapes.best_lead = escapes.second_lead = -FAR
    escapes.shut = escapes.shutters = 0
    escapes.safe = int(escapes.lead >= SAFE_LEAD and not escapes.blocked)
    taken = 0
    while taken < escapes.safe:
        here = escapes.gates[taken] >> 2
        for way in range(4):
            if maze.neighbour[here, way] != NO_CELL and way != escapes.gates[taken] & 3:
                _try_corridor(escapes, game, maze, chart, taken, way, leaders)
        taken += 1


@inlined
def _enter_corridor(escapes: Escapes, game: Game, chart: Chart, heading: int) -> int:
    """Queue her first junction. Return a bit for each ghost that goes before her, which she can safely follow."""
    spot = spot_of(chart, game.pacman)
    back = opposite(heading)
    gate = np.int64(chart.gates[spot.ahead[heading], heading])
    gate_behind = np.int64(chart.gates[spot.ahead[back], back])
    escapes.gates[0] = gate
    escapes.junction = gate >> 2  # pyright: ignore[reportAttributeAccessIssue]
    escapes.time = escapes.times[0] = time_to(chart, spot, heading, escapes.junction)
    time_behind = time_to(chart, spot, back, gate_behind >> 2)  # pyright: ignore[reportArgumentType]
    escapes.blocked = False
    leaders = 0
    for number in range(escapes.threat_count):
        threat = escapes.threats[number]
        if threat.gate == gate_behind and threat.gate_time > time_behind and escapes.time > IN_TILE:
            escapes.blocked = True
        if threat.gate == gate and threat.gate_time < escapes.time - SAFE_LEAD:
            leaders |= 1 << threat.index
    return leaders


@inlined
def _try_corridor(escapes: Escapes, game: Game, maze: Maze, chart: Chart, taken: int, way: int, leaders: int) -> None:
    here = escapes.gates[taken] >> 2
    gate = chart.gates[maze.neighbour[here, way], way]
    for index in range(escapes.safe):
        if escapes.gates[index] >> 2 == gate >> 2:
            return
    pace = CHEWING if has_dot(game, maze.neighbour[here, way]) else 1.0
    time = escapes.times[taken] + int(pace / UNIT_FRAMES * maze.junction_frames[here, way])
    arrival, shutter = first_arrival(escapes, chart, gate >> 2, leaders)
    for number in range(escapes.threat_count):
        if escapes.threats[number].gate == 4 * here + way:
            arrival = time - FAR
            shutter = 1 << escapes.threats[number].index
    lead = arrival - time
    if taken == 0:
        escapes.second_lead = max(escapes.second_lead, min(escapes.best_lead, lead))
        escapes.best_lead = max(escapes.best_lead, lead)
    if lead < SAFE_LEAD:
        escapes.shut += 1
        escapes.shutters |= shutter
    elif escapes.safe < MOST_SAFE:
        escapes.gates[escapes.safe] = gate
        escapes.times[escapes.safe] = time
        escapes.safe += 1
        escapes.life = max(escapes.life, arrival)
