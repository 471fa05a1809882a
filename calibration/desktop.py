"""Finds the running game on a live desktop, on whichever monitor it is."""

import time
from typing import NamedTuple

import cv2
import numpy as np

from ..bridge.grabber import Area, Grabber, Image
from ..game.errors import InputError
from ..perception.rectifier import Rect
from .finder import SAME_MAZE, Candidate, StillError, find_mazes, no_game, overlap, region_text
from .profile import Profile, learn_profile

WATCH = 1.0  # seconds in which a running game surely changes: pills blink and ghosts flicker
GLANCE = 0.03  # seconds between grabs
LEAST_CHANGES = 2  # one might be a window being drawn


class FoundGame(NamedTuple):
    profile: Profile
    image: Image  # of its monitor, in RGB
    candidate: Candidate  # in that image


def grab_area(profile: Profile) -> Area:
    """Return the part of the screen that the profile's rectifier needs."""
    left, top, width, height = profile.scenery.region(profile.box)
    return Area(left, top, left + width, top + height)


def find_live_game(grabber: Grabber, region: Rect | None = None, game: str | None = None) -> FoundGame:
    """Return the one maze that moves; with `region`, in the screen's coordinates, the one centred in it."""
    games: list[FoundGame] = []
    fault: InputError | None = None  # of a maze that can't be played
    for monitor in grabber.monitors():
        try:
            for found in _search(grabber, monitor, region, game):
                if all(overlap(found.profile.box, known.profile.box) < SAME_MAZE for known in games):
                    games.append(found)  # only once, though monitors may mirror or overlap each other
        except InputError as error:
            fault = error
    if not games:
        raise fault or no_game(region)
    live = _moving(grabber, games)
    if not live:
        raise fault or StillError("The only maze in view is a still picture, or the game is paused. Let the game run.")
    if len(live) > 1:
        options = " or ".join(f"--region {region_text(one.profile.box)}" for one in live)
        raise InputError(f"There are {len(live)} running games on screen. Choose one with {options}.")
    return live[0]


def _search(grabber: Grabber, monitor: Area, region: Rect | None, game: str | None) -> list[FoundGame]:
    image: Image = cv2.cvtColor(grabber.grab(monitor), cv2.COLOR_BGRA2RGB)  # pyright: ignore[reportAssignmentType]
    origin = monitor.left, monitor.top
    scale = image.shape[1] / (monitor.right - monitor.left)
    within = tuple((np.array(region) - np.tile(origin, 2)) * scale) if region else None
    mazes = find_mazes(image, within, game)
    return [FoundGame(learn_profile(image, maze, origin, scale), image, maze) for maze in mazes]


def _moving(grabber: Grabber, games: list[FoundGame]) -> list[FoundGame]:
    areas = [grab_area(found.profile) for found in games]
    last = [grabber.grab(area) for area in areas]
    changes = [0] * len(areas)
    for _ in range(round(WATCH / GLANCE)):
        time.sleep(GLANCE)
        for index, area in enumerate(areas):
            grab = grabber.grab(area)
            changes[index] += not np.array_equal(grab, last[index])
            last[index] = grab
        if min(changes) >= LEAST_CHANGES:
            break
    return [found for found, count in zip(games, changes, strict=True) if count >= LEAST_CHANGES]
