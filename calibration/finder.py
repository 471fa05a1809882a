"""Finds the game's mazes in a picture of a screen, by their walls' shape alone."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from ..game.errors import InputError
from ..perception.grabs.rectifier import GAMES, rectifier_of
from ..perception.grabs.scenery import WHOLE, MazeFit, Pixels, Rect, Scenery
from .alignment import align, shrink
from .guesses import guess_mazes

MOST_FAILURES = 12  # guesses that come to nothing, before giving up
LEAST_AGREEMENT = 0.35
PART = 0.85  # the fit of the part in view, for a maze that runs off the screen
GLIMPSE = 0.5  # the least fit that is still taken for a covered maze
RIVAL = 0.7  # and that is beyond doubt one
SAME = 0.8  # the overlap of two boxes for one maze
OVERHANG = 1.5  # screen pixels by which a box may pass the image's edge, being no more exact than that

NO_GAME = (
    "No Ms. Pac-Man maze is in view. Show the game with its maze on screen, clear of other windows, "
    "and at least 160 pixels wide for the Atari 2600 or 224 for the arcade."
)
COVERED = "The game is partly covered. Bring its window to the front, with the score showing."
OTHER_GAME = "The game in view is {0}, not {1}. Give --game {0}."
OFF_SCREEN = (
    "The game is partly off screen, past the {} edge. Move its window so that the maze and the score show on one "
    "monitor."
)


@dataclass(frozen=True)
class Candidate:
    game: str  # the platform's name
    box: Rect  # of the outer wall, in the image's pixels
    maze: int
    fit: float
    fault: str = ""  # what keeps it from being played

    def __str__(self) -> str:
        """As `--region` takes it."""
        return ",".join(str(round(edge)) for edge in self.box)


def find_mazes(image: Pixels, region: Rect | None = None, game: str | None = None) -> list[Candidate]:
    """Every maze in plain view in an RGB image, from left to right; with `region`, those centred in it.

    Without `game`, it looks for every platform's.
    Raises InputError, with the cause, if there is none but one is covered or runs off the image.
    """
    return _in_plain_view(_survey(image, region, game))


def find_maze(image: Pixels, region: Rect | None = None, game: str | None = None) -> Candidate:
    """The one maze in a screenshot. Nothing in one picture tells a running game from a picture of it."""
    candidates = _survey(image, region, game)
    if not _in_plain_view(candidates):
        raise InputError(NO_GAME + (" Check --region too, or leave it out." if region else ""))
    # A half-hidden maze may be the live game, and the one in plain view a picture.
    rivals = [candidate for candidate in candidates if candidate.fit > RIVAL]
    if len(rivals) > 1:
        options = " or ".join(f"--region {rival}{' (partly hidden)' * bool(rival.fault)}" for rival in rivals)
        raise InputError(
            f"There are {len(rivals)} candidate mazes, and a screenshot can't show which is the live game. "
            f"Choose one with {options}."
        )
    return rivals[0]


def parse_region(text: str) -> Rect:
    """From `LEFT,TOP,RIGHT,BOTTOM`, or a `maze_box` pasted as it was printed."""
    try:
        left, top, right, bottom = map(float, text.strip("[]() ").replace(",", " ").split())
        if left < right and top < bottom and np.isfinite([left, top, right, bottom]).all():
            return left, top, right, bottom
    except ValueError:
        pass
    raise InputError(
        f"The region {text!r} is no rectangle. Give its edges as LEFT,TOP,RIGHT,BOTTOM, such as 100,50,900,700."
    )


def _in_plain_view(candidates: list[Candidate]) -> list[Candidate]:
    whole = [candidate for candidate in candidates if not candidate.fault]
    if candidates and not whole:
        raise InputError(max(candidates, key=lambda candidate: candidate.fit).fault)
    return whole


def _survey(image: Pixels, region: Rect | None, game: str | None) -> list[Candidate]:
    """Every maze, hidden in part or not."""
    found: list[Candidate] = []
    for name in sorted(GAMES, key=lambda name: name != game):
        mazes = _mazes_of(rectifier_of(name).scenery(), image, region)
        in_view = [maze for maze in mazes if not maze.fault]
        if in_view and game not in (None, name) and all(maze.fit <= RIVAL for maze in found):
            raise InputError(OTHER_GAME.format(name, game))
        found += mazes if game in (None, name) else []
        if in_view and game:
            break
    return sorted(found, key=lambda candidate: candidate.box)


def _mazes_of(scenery: Scenery, image: Pixels, region: Rect | None) -> list[Candidate]:
    gray = scenery.gray(np.ascontiguousarray(image))
    guesses = [guess for guess in guess_mazes(scenery, gray) if guess.agreement > LEAST_AGREEMENT]
    guesses = [guess for guess in guesses if region is None or _centred_in(guess.box, region)]
    sums = cv2.integral(gray, sdepth=cv2.CV_64F)
    found: list[Candidate] = []
    failures = 0
    while guesses and failures < MOST_FAILURES:
        _, maze, rough = guesses.pop(0)
        box = align(scenery, sums, rough, maze)
        candidate = _inspect(scenery, image, sums, box) if box else None
        failures += candidate is None or candidate.fit < RIVAL
        if candidate and not any(overlap(candidate.box, one.box) > SAME for one in found if one.fit > RIVAL):
            found.append(candidate)
        if candidate and candidate.fit > RIVAL:
            # A maze is somewhat like itself shifted, so only a good guess that overlaps it is another maze.
            guesses = [
                guess
                for guess in guesses
                if overlap(guess.box, candidate.box) < (SAME if guess.agreement > RIVAL else 0.05)
            ]
        else:
            guesses = [guess for guess in guesses if guess.maze != maze or overlap(guess.box, rough) < SAME]
    return found


def _inspect(scenery: Scenery, image: Pixels, sums: Pixels, box: Rect) -> Candidate | None:
    """The maze at `box`, if there is one."""
    rows, columns = image.shape[:2]
    x, y = scenery.place(box, scenery.probe_x, scenery.probe_y)
    in_view = (x >= 0) & (x < columns) & (y >= 0) & (y < rows)
    if in_view.mean() < 0.25:
        return None
    seen = scenery.match(_probe_colours(scenery, image, box), in_view)
    found = Candidate(scenery.game, box, seen.maze, seen.fit)
    left, top = scenery.place(box, 0, scenery.view_top)
    right, bottom = scenery.place(box, scenery.width, scenery.view_bottom)
    beyond = {"left": -left, "top": -top, "right": right - columns, "bottom": bottom - rows}
    if edges := [edge for edge, pixels in beyond.items() if pixels > OVERHANG]:
        return replace(found, fault=OFF_SCREEN.format(" and ".join(edges))) if seen.fit > PART else None
    if seen.fit < GLIMPSE:
        return None
    return replace(found, fault=COVERED) if seen.fit < WHOLE or _panel_covered(scenery, sums, box, seen) else found


def _probe_colours(scenery: Scenery, image: Pixels, box: Rect) -> Pixels:
    """Each is a mean over a few rows, which evens out scanlines."""
    rows, columns = image.shape[:2]
    x, y = scenery.place(box, scenery.probe_x, scenery.probe_y + np.linspace(-1.5, 1.5, 13)[:, None])
    return image[y.astype(int).clip(0, rows - 1), x.astype(int).clip(0, columns - 1)].mean(0)


def _panel_covered(scenery: Scenery, sums: Pixels, box: Rect, seen: MazeFit) -> bool:
    """Outside the maze, all is black but the lives, the fruit and the score."""
    bright = shrink(scenery, sums, box, scenery.view_bottom) > scenery.brightness(seen.wall + seen.background) / 2
    return any(bright[panel].mean() > 0.25 for panel in scenery.panels)


def _centred_in(box: Rect, region: Rect) -> bool:
    return all(region[axis] <= (box[axis] + box[axis + 2]) / 2 <= region[axis + 2] for axis in (0, 1))


def overlap(one: Rect, other: Rect) -> float:
    """The shared area, as a share of the first box."""
    width = min(one[2], other[2]) - max(one[0], other[0])
    height = min(one[3], other[3]) - max(one[1], other[1])
    return max(width, 0) * max(height, 0) / ((one[2] - one[0]) * (one[3] - one[1]))
