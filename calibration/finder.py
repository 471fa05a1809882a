"""Finds the game's mazes in a picture of a screen, by their walls' shape alone: guess a box, align it, and judge it."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from ..game.errors import InputError
from ..perception.rectifier import FULL_FIT, GAMES, Pixels, Rect, Scenery, rectifier_of
from .boxes import align, guess_mazes, pixels_at, shrink

MOST_FAILURES = 12  # guesses that come to nothing, before giving up
LEAST_AGREEMENT = 0.35  # of a guess that is worth aligning
# Fits: the share of a maze that looks as it should.
COVERED_FIT = 0.5  # the least that is still taken for a covered maze
SURE_FIT = 0.7  # the least that is beyond doubt a maze
OFF_SCREEN_FIT = 0.85  # the least of the part in view, for a maze that runs off the screen
LEAST_IN_VIEW = 0.25  # the share of such a maze
# Overlaps of two boxes.
SAME_MAZE = 0.8
MOSTLY = 0.6
APART = 0.05
OVERHANG = 1.5  # screen pixels by which a box may pass the image's edge, being no more exact than that
MOST_LIT_PANEL = 0.25  # the share of a panel that the score, the lives and the fruit can light
PROBE_SAMPLES = 13  # each way


# Why no game was found. Callers tell the causes apart by class, since some are worth waiting out.
class NoGameError(InputError):
    """No maze is in view."""


class CoveredError(InputError):
    """Another window hides part of the game."""


class OffScreenError(InputError):
    """The game runs past the screen's edge."""


class StillError(InputError):
    """The maze in view doesn't move."""


def no_game(region: Rect | None) -> NoGameError:
    return NoGameError(
        "No Ms. Pac-Man maze is in view. Show the game with its maze on screen, clear of other windows, "
        "and at least 160 pixels wide for the Atari 2600 or 224 for the arcade."
        + (" Check --region too, or leave it out." if region else "")
    )


@dataclass(frozen=True)
class Candidate:
    """A maze in an image."""

    game: str  # the platform's name
    box: Rect  # of the outer wall, in the image's pixels
    maze: int
    fit: float
    fault: InputError | None = None  # what keeps it from being played

    def __str__(self) -> str:
        return region_text(self.box)


def find_mazes(image: Pixels, region: Rect | None = None, game: str | None = None) -> list[Candidate]:
    """Return every maze in plain view in an RGB image, from left to right; with `region`, those centred in it.

    Without `game`, it looks for every platform's.
    If there is none, but one is covered or runs off the image, it raises that fault.
    """
    return _in_plain_view(_all_candidates(image, region, game))


def find_maze(image: Pixels, region: Rect | None = None, game: str | None = None) -> Candidate:
    """Return the one maze in a screenshot. Two are refused, as nothing tells a running game from a picture of one."""
    candidates = _all_candidates(image, region, game)
    if not (playable := _in_plain_view(candidates)):
        raise no_game(region)
    # A half-hidden maze may be the live game, unless it lies mostly under one in plain view, and owes its fit to that.
    mazes = [maze for maze in candidates if maze.fit > SURE_FIT]
    mazes = [maze for maze in mazes if not maze.fault or all(overlap(maze.box, one.box) <= MOSTLY for one in playable)]
    if len(mazes) > 1:
        options = " or ".join(f"--region {maze}" + (" (partly hidden)" if maze.fault else "") for maze in mazes)
        raise InputError(
            f"There are {len(mazes)} candidate mazes, and a screenshot can't show which is the live game. "
            f"Choose one with {options}."
        )
    return mazes[0]


def _in_plain_view(candidates: list[Candidate]) -> list[Candidate]:
    playable = [candidate for candidate in candidates if not candidate.fault]
    best = max(candidates, key=lambda candidate: candidate.fit, default=None)
    if best and best.fault and not playable:
        raise best.fault
    return playable


def _all_candidates(image: Pixels, region: Rect | None, game: str | None) -> list[Candidate]:
    """Return every maze, hidden in part or not. Other platforms than `game` are tried only to explain a failure."""
    found: list[Candidate] = []
    for name in sorted(GAMES, key=lambda name: name != game):
        mazes = _candidates_of(rectifier_of(name).scenery(), image, region)
        any_playable = any(not maze.fault for maze in mazes)
        if game in (None, name):
            found += mazes
        elif any_playable and all(maze.fit <= SURE_FIT for maze in found):
            raise InputError(f"The game in view is {name}, not {game}. Give --game {name}.")
        if any_playable and game:
            break
    return sorted(found, key=lambda candidate: candidate.box)


def _candidates_of(scenery: Scenery, image: Pixels, region: Rect | None) -> list[Candidate]:
    """Return one platform's mazes. Each guess that is tried rules out those like it."""
    gray = scenery.gray(np.ascontiguousarray(image))
    guesses = [guess for guess in guess_mazes(scenery, gray) if guess.agreement > LEAST_AGREEMENT]
    guesses = [guess for guess in guesses if region is None or _centred_in(guess.box, region)]
    sums = cv2.integral(gray, sdepth=cv2.CV_64F)
    found: list[Candidate] = []
    failures = 0
    while guesses and failures < MOST_FAILURES:
        tried = guesses.pop(0)
        box = align(scenery, sums, tried.box, tried.maze)
        candidate = _judge(scenery, image, sums, box) if box else None
        if candidate and not any(overlap(candidate.box, one.box) > SAME_MAZE for one in found if one.fit > SURE_FIT):
            found.append(candidate)
        if candidate and candidate.fit > SURE_FIT:
            # A maze is somewhat like itself shifted, so only a good guess may overlap one that has been found.
            others = [one for one in guesses if overlap(one.box, candidate.box) < SAME_MAZE]
            guesses = [one for one in others if one.agreement > SURE_FIT or overlap(one.box, candidate.box) < APART]
        else:
            failures += 1
            guesses = [one for one in guesses if one.maze != tried.maze or overlap(one.box, tried.box) < SAME_MAZE]
    return found


def _judge(scenery: Scenery, image: Pixels, sums: Pixels, box: Rect) -> Candidate | None:
    """Return the maze at `box`, if there is one, with its fault."""
    rows, columns = image.shape[:2]
    x, y = scenery.place(box, scenery.probe_x, scenery.probe_y)
    in_view = (x >= 0) & (x < columns) & (y >= 0) & (y < rows)
    if in_view.mean() < LEAST_IN_VIEW:
        return None
    # Each probe's colour is a mean over a small patch, which evens out scanlines.
    across, down = (np.unique(np.linspace(-radius, radius, PROBE_SAMPLES)) for radius in scenery.probe_radius)
    patches = scenery.place(box, scenery.probe_x + across[:, None, None], scenery.probe_y + down[:, None])
    seen = scenery.match(pixels_at(image, *patches).mean((0, 1)), in_view)
    found = Candidate(scenery.game, box, seen.maze, seen.fit)
    left, top = scenery.place(box, 0, scenery.view_top)
    right, bottom = scenery.place(box, scenery.width, scenery.view_bottom)
    overhangs = {"left": -left, "top": -top, "right": right - columns, "bottom": bottom - rows}
    if edges := " and ".join(edge for edge, pixels in overhangs.items() if pixels > OVERHANG):
        remedy = "Move its window so that the maze and the score show on one monitor."
        fault = OffScreenError(f"The game is partly off screen, past the {edges} edge. {remedy}")
        return replace(found, fault=fault) if seen.fit > OFF_SCREEN_FIT else None
    if seen.fit < COVERED_FIT:
        return None
    lit = shrink(scenery, sums, box, scenery.view_bottom) > scenery.brightness(seen.wall + seen.background) / 2
    if seen.fit < FULL_FIT or any(lit[panel].mean() > MOST_LIT_PANEL for panel in scenery.panels):
        remedy = "Bring its window to the front, with the score showing."
        return replace(found, fault=CoveredError(f"The game is partly covered. {remedy}"))
    return found


def parse_region(text: str) -> Rect:
    """Read `LEFT,TOP,RIGHT,BOTTOM`, or a `maze_box` pasted as it was printed."""
    try:
        left, top, right, bottom = map(float, text.strip("[]() ").replace(",", " ").split())
        if left < right and top < bottom and np.isfinite([left, top, right, bottom]).all():
            return left, top, right, bottom
    except ValueError:
        pass
    raise InputError(
        f"The region {text!r} is no rectangle. Give its edges as LEFT,TOP,RIGHT,BOTTOM, such as 100,50,900,700."
    )


def region_text(box: Rect) -> str:
    """Return a box as `--region` takes it."""
    return ",".join(str(round(edge)) for edge in box)


def _centred_in(box: Rect, region: Rect) -> bool:
    return all(region[axis] <= (box[axis] + box[axis + 2]) / 2 <= region[axis + 2] for axis in (0, 1))


def overlap(one: Rect, other: Rect) -> float:
    """Return the area that two boxes share, as a share of the first box."""
    width = min(one[2], other[2]) - max(one[0], other[0])
    height = min(one[3], other[3]) - max(one[1], other[1])
    return max(width, 0) * max(height, 0) / ((one[2] - one[0]) * (one[3] - one[1]))
