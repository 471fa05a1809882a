"""Calibration on the live screen: where the game is, whether keys reach it, and how late."""

import random
import statistics
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from ..calibration.desktop import FoundGame
from ..game.direction import Direction, is_horizontal, opposite
from ..game.errors import InputError
from ..game.game_state import GameState
from ..game.state import Phase
from ..perception.reader import Reader
from .emulator import WindowEmulator
from .feed import Shot
from .key_delay import SETTLED, Response, Reversals, offset
from .opening import WindowOptions, open_window_emulator

TRIALS = 8
MOST_UNANSWERED = 8  # keys in a row
HELD = 8  # frames before its junction: longer than any tap lasts
TURN_WAIT = 90  # frames

DEAF = "The game starts, but she doesn't answer the keys {}. Name the emulator's joystick keys with --keys."
TAPPED = (
    "Keys arrive, but the game takes a held key for a tap, so she can't turn. "
    "Turn off the emulator's key filters, or use --launch."
)


def calibrate_live(options: WindowOptions) -> FoundGame:
    """Starts a game and steers her about for a few seconds. The profile in the result has the keys' delay."""
    with open_window_emulator(replace(options, afresh=True)) as window:
        window.start()
        responses = list(islice(reverse_her(window, Reader("pixels", window.feed.game)), TRIALS))
        _check_held_key(window)
        delay = round(1000 * statistics.median(response.seconds for response in responses), 1)
        return window.found._replace(profile=window.feed.profile.model_copy(update={"key_delay_ms": delay}))


def reverse_her(window: WindowEmulator, reader: Reader) -> Iterator[Response]:
    """Turns her back and forth wherever she is, and yields each response."""
    reversals, unanswered, held = Reversals(), 0, 0
    for shot, state in _in_play(window, reader):
        if response := reversals.seen(state, shot.frames, shot.grabbed):
            unanswered = 0
            yield response
        held, stick = held + shot.frames, window.stick
        # At random, so as not to keep step with her even frames.
        if held > SETTLED and not reversals.waiting and random.random() < 0.5:
            held, stick, unanswered = 0, Direction(opposite(int(state.heading))), unanswered + 1
            if unanswered > MOST_UNANSWERED:
                raise InputError(DEAF.format(", ".join(window.keys[:4])))
        reversals.sent(stick, state, window.clock.perf_counter())
        window.hold(stick)


def _check_held_key(window: WindowEmulator) -> None:
    """The game doesn't remember a turn: she takes one asked for early only if its key is still down."""
    failures, waited = 0, 0
    turn: tuple[Direction, tuple[int, int]] | None = None
    for shot, state in _in_play(window, Reader("pixels", window.feed.game)):
        waited += shot.frames
        if turn and offset(state.pacman, turn[1], turn[0])[0] > 2:
            return
        if not turn and (way := _turn_ahead(state)) is not None:
            turn, waited = (way, state.pacman), 0
        elif waited > TURN_WAIT:
            turn, waited, failures = None, 0, failures + 1
            if failures == 5:
                raise InputError(TAPPED)
        if turn:
            window.hold(turn[0])
        else:
            window.hold(
                state.heading if state.heading in state.exits else random.choice(state.exits or [state.heading])
            )


def _turn_ahead(state: GameState) -> Direction | None:
    """The first side turn on her way, if that is some way off."""
    maze, heading, (x, y) = state.layout, int(state.heading), state.pacman
    cell, frames = maze.ahead[y, x, heading], maze.ahead_frames[y, x, heading]
    while cell >= 0 and frames < TURN_WAIT / 2:
        for way in range(4):
            if is_horizontal(way) != is_horizontal(heading) and maze.neighbour[cell, way] >= 0:
                return Direction(way) if frames >= HELD else None
        cell, frames = maze.neighbour[cell, heading], frames + maze.edge_frames[cell, heading]
    return None


def _in_play(window: WindowEmulator, reader: Reader) -> Iterator[tuple[Shot, GameState]]:
    """The frames in which she can be steered, through as many games as it takes."""
    state = None
    while True:
        if shot := window.look():
            state = reader.follow(shot.observation, shot.frames)
            if state.phase == Phase.PLAY and not window.controls.obstacle:
                yield shot, state
            else:
                window.hold(Direction.NONE)
        if state and window.ending(state):
            window.start()
            reader.reset()
            state = None
