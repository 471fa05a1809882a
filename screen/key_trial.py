"""Calibration on the live screen: where the game is, whether keys reach it, and how late."""

import random
import statistics
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from ..calibration.desktop import FoundGame
from ..game.direction import Direction, is_horizontal, opposite
from ..game.errors import InputError
from ..game.game_state import GameState, Point
from ..game.state import Phase
from ..perception.reader import Reader
from ..perception.tracker.key_delay import HEADINGS, SETTLED, SURE_PIXELS, Response, Reversals, offset
from .feed import Shot
from .opening import WindowOptions, open_game_window
from .starting import start_game
from .watchers import Watcher
from .window import GameWindow

REVERSALS = 8  # to time
MOST_IGNORED_KEYS = 8  # in a row
MOST_MISSED_TURNS = 5
REVERSAL_CHANCE = 0.5  # on each frame: a fixed period would keep step with the game's own

# All in frames.
LEAST_HOLD = 8  # of a key before its junction: longer than any tap lasts
MOST_HOLD = 45
TURN_WAIT = 90

TAPPED = (
    "Keys arrive, but the game takes a held key for a tap, so she can't turn. "
    "Turn off the emulator's key filters, or use --launch."
)


def calibrate_live(options: WindowOptions) -> FoundGame:
    """Start a game and steer Ms. Pac-Man about for a few seconds. The profile in the result has the keys' delay."""
    with open_game_window(replace(options, ignore_saved_profile=True)) as window:
        start_game(window)
        delay = measure_key_delay(window)
        _check_held_key(window)
        return window.found._replace(profile=window.feed.profile.model_copy(update={"key_delay_ms": delay}))


def measure_key_delay(window: GameWindow) -> float | None:
    """Return the median in milliseconds, or None if most reversals fell among dropped frames."""
    responses = islice(reverse_her(window, Reader("pixels", window.feed.game)), REVERSALS)
    seconds = [response.seconds for response in responses if response.well_seen]
    return round(1000 * statistics.median(seconds), 1) if len(seconds) > REVERSALS / 2 else None


def reverse_her(window: GameWindow, reader: Reader) -> Iterator[Response]:
    """Turn Ms. Pac-Man back and forth wherever she is, and yield each response."""
    reversals = Reversals()
    ignored_keys = 0
    held_frames = 0
    for shot, state in _frames_in_play(window, reader):
        if response := reversals.seen(state, shot.frames, shot.grabbed):
            ignored_keys = 0
            yield response
        held_frames += shot.frames
        stick = window.stick
        if held_frames > SETTLED and not reversals.waiting and random.random() < REVERSAL_CHANCE:
            stick = Direction(opposite(int(state.heading)))
            held_frames = 0
            ignored_keys += 1
        if ignored_keys > MOST_IGNORED_KEYS:
            keys = ", ".join(getattr(window.keys, way.name.lower()) for way in HEADINGS)
            remedy = window.remedy_for_ignored_keys()
            raise InputError(f"The game starts, but she doesn't answer the keys {keys}. {remedy}")
        reversals.sent(stick, state, window.clock.perf_counter())
        window.hold(stick)


def _check_held_key(window: GameWindow) -> None:
    """Ask for a turn early. The game doesn't remember it, so she takes it only if its key stays down."""
    missed_turns = 0
    waited = 0
    turn: Direction | None = None
    asked_at: Point = (0, 0)
    for shot, state in _frames_in_play(window, Reader("pixels", window.feed.game)):
        waited += shot.frames
        if turn is not None and offset(state.pacman, asked_at, turn).along >= SURE_PIXELS:
            return
        if turn is None and (turn := _turn_ahead(state)) is not None:
            asked_at = state.pacman
            waited = 0
        elif waited > TURN_WAIT:
            turn = None
            waited = 0
            missed_turns += 1
        if missed_turns == MOST_MISSED_TURNS:
            raise InputError(TAPPED)
        onward = state.heading if state.heading in state.exits else random.choice(state.exits or [state.heading])
        window.hold(onward if turn is None else turn)


def _turn_ahead(state: GameState) -> Direction | None:
    """Return the first side turn on her way, if that is some way off."""
    maze = state.layout
    heading = int(state.heading)
    x, y = state.pacman
    cell = maze.ahead[y, x, heading]
    frames = maze.ahead_frames[y, x, heading]
    sideways = [way for way in HEADINGS if is_horizontal(int(way)) != is_horizontal(heading)]
    while cell >= 0 and frames < MOST_HOLD:
        for way in sideways:
            if maze.neighbour[cell, way] >= 0:
                return way if frames >= LEAST_HOLD else None
        frames += maze.edge_frames[cell, heading]
        cell = maze.neighbour[cell, heading]
    return None


def _frames_in_play(window: GameWindow, reader: Reader) -> Iterator[tuple[Shot, GameState]]:
    """Yield the frames in which she can be steered, through as many games as it takes."""
    while True:
        watcher = Watcher(window, reader)
        while not watcher.ending():
            if shot := window.look():
                state = watcher.read()
                if state.phase == Phase.PLAY and not window.gate.obstacle:
                    yield shot, state
                else:
                    window.hold(Direction.NONE)
        start_game(window)
        reader.reset()
