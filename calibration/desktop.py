"""Finds the running game on a live desktop, on whichever monitor it is."""

import time
from typing import NamedTuple

import cv2
import numpy as np

from ..bridge.grabber import Area, Grabber, Image
from ..game.errors import InputError
from ..perception.grabs.sampler import region_of
from ..perception.grabs.scenery import Rect
from .finder import NO_GAME, SAME, Candidate, find_mazes, overlap
from .profile import Profile, learn_profile

WATCH = 1.0  # seconds in which a running game surely changes: pills blink and ghosts flicker
GLANCE = 0.03
CHANGES = 2  # one might be a window being drawn

STILL = "The only maze in view is a still picture, or the game is paused. Let the game run."


class FoundGame(NamedTuple):
    profile: Profile
    image: Image  # of its monitor, in RGB
    candidate: Candidate  # in that image


def grab_area(profile: Profile) -> Area:
    left, top, width, height = region_of(profile.scenery, profile.box)
    return Area(left, top, left + width, top + height)


def find_live_game(grabber: Grabber, region: Rect | None = None, game: str | None = None) -> FoundGame:
    """The one maze that moves; with `region`, in the screen's coordinates, the one centred in it."""
    games: list[FoundGame] = []
    fault = NO_GAME + (" Check --region too, or leave it out." if region else "")
    for monitor in grabber.monitors():
        try:
            found = _search(grabber, monitor, region, game)
            # Monitors may mirror or overlap each other.
            games += [new for new in found if all(overlap(new.profile.box, old.profile.box) < SAME for old in games)]
        except InputError as error:
            fault = str(error)
    if not games:
        raise InputError(fault)
    live = _moving(grabber, games)
    if not live:
        raise InputError(STILL if fault.startswith(NO_GAME) else fault)
    if len(live) > 1:
        options = " or ".join("--region {:.0f},{:.0f},{:.0f},{:.0f}".format(*one.profile.box) for one in live)
        raise InputError(f"There are {len(live)} running games on screen. Choose one with {options}.")
    return live[0]


def _search(grabber: Grabber, monitor: Area, region: Rect | None, game: str | None) -> list[FoundGame]:
    image: Image = cv2.cvtColor(grabber.grab(monitor), cv2.COLOR_BGRA2RGB)  # pyright: ignore[reportAssignmentType]
    origin, scale = monitor[:2], image.shape[1] / (monitor.right - monitor.left)
    within = tuple((np.array(region) - origin * 2) * scale) if region else None
    mazes = find_mazes(image, within, game)
    return [FoundGame(learn_profile(image, maze, origin, scale), image, maze) for maze in mazes]


def _moving(grabber: Grabber, games: list[FoundGame]) -> list[FoundGame]:
    areas = [grab_area(found.profile) for found in games]
    last, changes = [grabber.grab(area) for area in areas], [0] * len(areas)
    for _ in range(round(WATCH / GLANCE)):
        time.sleep(GLANCE)
        for index, area in enumerate(areas):
            before, last[index] = last[index], grabber.grab(area)
            changes[index] += not np.array_equal(before, last[index])
        if min(changes) >= CHANGES:
            break
    return [found for found, count in zip(games, changes, strict=True) if count >= CHANGES]
