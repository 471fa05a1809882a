"""Learns how a screen shows the 2600's colours."""

from functools import cache, partial

import cv2
import numpy as np

from ...grabs.palette import REACH, Learnt, Palette
from ...grabs.scenery import MazeFit, Pixels, median
from .. import palette
from .scenery import BOTTOM, LUMA, PANEL_BOTTOM, STRIPES, WIDTH, dot_places, walls

COLOURS = {
    "black": palette.BLACK,
    "background": palette.BACKGROUND,
    **{f"maze {maze}": colour for maze, colour in enumerate(palette.WALLS)},
    "white": palette.WHITE,
    "pacman": palette.PACMAN,
    **dict(zip(("orange ghost", "cyan ghost", "pink ghost", "red ghost"), palette.GHOSTS, strict=True)),
    "blue ghost": palette.BLUE_GHOST,
    "score": palette.SCORE,
    "lives": palette.LIVES,
    "cherry": palette.CHERRY,
    "orange": palette.ORANGE,
    "pretzel": palette.PRETZEL,
}
PALETTE = Palette(COLOURS)
NAMES = PALETTE.names
BLACK, BACKGROUND, FIRST_WALL, WHITE, SCORE, LIVES = map(
    NAMES.index, ("black", "background", "maze 0", "white", "score", "lives")
)
FRUITS = sorted({list(COLOURS.values()).index(colour) for colour in palette.FRUITS})
BEAR = NAMES.index("orange ghost")  # the easier modes show bears in place of the level's fruit
ACTORS = np.array([WHITE, *range(NAMES.index("pacman"), NAMES.index("blue ghost") + 1)])
# Distances to fruit count for more: it is coloured much like her or a ghost, and matters less.
DOUBTS = np.where(np.isin(range(len(NAMES)), ACTORS), 1.0, 1.5)

# The panel's parts.
LIFE, BLANK, ICON = np.s_[174:182, 10:22], np.s_[174:182, 70:90], np.s_[174:182, 126:134]
FIRST_BEAR, DIGITS = np.s_[174:182, 139:146], np.s_[186:PANEL_BOTTOM, 56:104]

LEAST_PIXELS = 8
LEAST_DOT_PIXELS = 40  # five dots, and more than a sprite covers of them
AFTERGLOW = 0.65  # with phosphor, up to this share of the corridors' blue lingers in a sprite


def wall_colour(picture: Pixels, seen: MazeFit, expected: Pixels) -> int:
    """The maze's own colour, or white while it flashes between levels. That it does only once the dots are gone."""
    own = FIRST_WALL + seen.maze
    if np.square(expected[own] - seen.wall).sum() <= np.square(expected[WHITE] - seen.wall).sum():
        return own
    dots = picture.reshape(-1, 3).take(_dot_pixels(seen.maze), 0)
    lit = np.linalg.norm(dots - seen.wall, axis=1) < 0.25 * np.linalg.norm(seen.background - seen.wall)
    return own if np.count_nonzero(lit) >= LEAST_DOT_PIXELS else WHITE


@cache
def _dot_pixels(maze: int) -> Pixels:
    return np.flatnonzero(dot_places() & (cv2.dilate(walls()[maze].astype(np.uint8), np.ones((3, 3))) == 0))


def learn(picture: Pixels, seen: MazeFit, learnt: Learnt) -> Learnt:
    """`learnt`, brought up to date with one sampled picture of a maze in plain view."""
    learnt = dict(learnt)
    note, predict = partial(PALETTE.note, learnt), PALETTE.predict

    # First the colours that their places name; they foretell the sprites' well enough to tell those apart.
    black = median(picture[BLANK].reshape(-1, 3))
    note(BLACK, black)
    note(BACKGROUND, seen.background)
    note(wall_colour(picture, seen, predict(learnt)), seen.wall)
    for colour, part in ((LIVES, LIFE), (SCORE, DIGITS)):
        ink = _ink(picture[part], black)
        if ink is not None and (_is_crisp(picture[part], ink) or np.linalg.norm(ink - predict(learnt)[colour]) < REACH):
            note(colour, ink)
    icon, ink = icon_colour(picture, predict(learnt)), _ink(picture[ICON], black)
    if icon != BEAR and ink is not None and _is_crisp(picture[ICON], ink):
        note(icon, ink)

    solid, floor = _solid_sprite_pixels(picture, seen), AFTERGLOW * seen.background
    choices, expected = sprite_colours(icon), predict(learnt)
    gaps = np.linalg.norm(np.maximum(solid, floor)[:, None] - np.maximum(expected[choices], floor), axis=2)
    gaps[:, choices == SCORE] = np.inf  # she is always there, and could pass for the rare banana
    # Blended with the corridor, a flickering cyan ghost looks much like a blue one.
    halves = (expected[ACTORS] + seen.background) / 2
    gaps[np.linalg.norm(solid[:, None] - halves, axis=2).min(1) < gaps.min(1)] = np.inf
    nearest = (gaps * DOUBTS[choices]).argmin(1)
    for index, colour in enumerate(ACTORS):
        own = solid[(nearest == index) & (gaps[:, index] < REACH)]
        if len(own) >= LEAST_PIXELS:
            rgb = median(own)
            note(colour, np.where(rgb > floor, rgb, np.minimum(rgb, expected[colour])))
    return learnt


def icon_colour(picture: Pixels, expected: Pixels) -> int:
    """Which fruit's colour the panel shows; by hue, which best survives the blurring of so small a thing."""
    black = expected[BLACK]
    if _ink(picture[FIRST_BEAR], black) is not None or (ink := _ink(picture[ICON], black)) is None:
        return BEAR
    return FRUITS[abs(_hue(expected[FRUITS] - black) - _hue(ink - black)).argmin()]


def sprite_colours(icon: int) -> Pixels:
    """Those that may be in the maze while the panel's icon has this colour. Bears don't tell the fruit."""
    return np.array([*ACTORS, *(FRUITS if icon == BEAR else [icon])])


def _ink(part: Pixels, black: Pixels) -> Pixels | None:
    """The colour of what is drawn on black. Blur only dims, so the brightest pixels are the truest."""
    pixels = part.reshape(-1, 3)
    light = (pixels - black) @ LUMA
    if np.count_nonzero(light > 30) < LEAST_PIXELS:
        return None
    return median(pixels[light > 0.75 * light.max()])


def _is_crisp(part: Pixels, ink: Pixels) -> bool:
    """A blurred cherry would be learnt as pale as the red ghost."""
    return np.sum(abs(part - ink).max(2) < 3) >= 1.5 * LEAST_PIXELS


def _hue(colours: Pixels) -> Pixels:
    """As a complex number of length 1."""
    chroma = colours @ np.exp(2j * np.pi * np.arange(3) / 3)
    return chroma / (abs(chroma) + 1e-6)


def _solid_sprite_pixels(picture: Pixels, seen: MazeFit) -> Pixels:
    """Bright pixels in the open that are like their neighbours, and so not blurred."""
    pixels, at = picture.reshape(-1, 3), _in_the_open(seen.maze)
    at = at[pixels.take(at, 0) @ LUMA > seen.background @ LUMA + 30]
    around = pixels[at + np.array([[0], [-1], [1], [-WIDTH]])].astype(np.float32)
    return around[0, abs(around - around[0]).max((0, 2), initial=0) < 30]


@cache
def _in_the_open(maze: int) -> Pixels:
    """Flat indices of the corridors' pixels that touch no wall and no dot."""
    scenery = cv2.dilate((walls()[maze] | dot_places()).astype(np.uint8), np.ones((3, 3)))
    scenery[BOTTOM:] = scenery[:, :STRIPES] = 1
    return np.flatnonzero(scenery == 0)
