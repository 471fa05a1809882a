"""Learns how a screen shows the 2600's colours."""

from functools import cache

import cv2
import numpy as np

from ...rectifier import LEAST_PIXELS, MAX_DEVIATION, Learnt, MazeFit, Palette, Pixels, median
from .. import palette
from .scenery import BOTTOM, LUMA, PANEL_BOTTOM, PEN_INSIDE, STRIPES, WIDTH, dot_places, walls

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
DISTANCE_WEIGHTS = np.where(np.isin(range(len(NAMES)), ACTORS), 1.0, 1.5)

# The panel's parts.
LIFE = np.s_[174:182, 10:22]
BLANK = np.s_[174:182, 70:90]
ICON = np.s_[174:182, 126:134]
FIRST_BEAR = np.s_[174:182, 139:146]
DIGITS = np.s_[186:PANEL_BOTTOM, 56:104]

LEAST_DOT_PIXELS = 40  # five dots, and more than a sprite covers of them
DOT_TOLERANCE = 0.25  # of the distance between the walls' colour and the corridors'
AFTERGLOW = 0.65  # with phosphor, up to this share of the corridors' blue lingers in a sprite
LIT = 30  # the luma by which something drawn stands out from what is behind it
FLAT = 30  # the most that a pixel in a plain area differs from its neighbours
CRISP_PIXELS = 12  # that must be of one colour, to within CRISP levels, in a shape that isn't blurred
CRISP = 3


def wall_ink(picture: Pixels, seen: MazeFit, expected: Pixels) -> int:
    """The maze's own ink, or white while it flashes between levels. It does that only once the dots are gone."""
    own = FIRST_WALL + seen.maze
    if np.square(expected[own] - seen.wall).sum() <= np.square(expected[WHITE] - seen.wall).sum():
        return own
    dots = picture.reshape(-1, 3).take(_dot_pixels(seen.maze), 0)
    lit = np.linalg.norm(dots - seen.wall, axis=1) < DOT_TOLERANCE * np.linalg.norm(seen.background - seen.wall)
    return own if np.count_nonzero(lit) >= LEAST_DOT_PIXELS else WHITE


def icon_ink(picture: Pixels, expected: Pixels) -> int:
    """Which fruit's ink the panel shows. It goes by hue, which best survives the blurring of so small a thing."""
    black = expected[BLACK]
    colour = _drawn_colour(picture[ICON], black)
    if colour is None or _drawn_colour(picture[FIRST_BEAR], black) is not None:
        return BEAR
    return FRUITS[abs(_hue(expected[FRUITS] - black) - _hue(colour - black)).argmin()]


def sprite_inks(icon: int) -> Pixels:
    """The inks that sprites may have, given the ink of the panel's icon. If that is a bear, any fruit may come."""
    return np.array([*ACTORS, *(FRUITS if icon == BEAR else [icon])])


def learn(picture: Pixels, seen: MazeFit, learnt: Learnt) -> Learnt:
    """A copy of `learnt`, brought up to date with one picture of a maze in plain view."""
    learnt = dict(learnt)
    # First the colours that are known by their places. They predict the sprites' well enough to tell those apart.
    icon = _learn_scenery(picture, seen, learnt)
    _learn_actors(picture, seen, learnt, icon)
    return learnt


def _learn_scenery(picture: Pixels, seen: MazeFit, learnt: Learnt) -> int:
    """Learns the colours of the maze and the panel, and returns the icon's ink."""
    black = median(picture[BLANK].reshape(-1, 3))
    PALETTE.update(learnt, BLACK, black)
    PALETTE.update(learnt, BACKGROUND, seen.background)
    PALETTE.update(learnt, wall_ink(picture, seen, PALETTE.predict(learnt)), seen.wall)
    for ink, part in ((LIVES, LIFE), (SCORE, DIGITS)):
        colour = _drawn_colour(picture[part], black)
        if colour is None:
            continue
        if _is_crisp(picture[part], colour) or np.linalg.norm(colour - PALETTE.predict(learnt)[ink]) < MAX_DEVIATION:
            PALETTE.update(learnt, ink, colour)
    icon = icon_ink(picture, PALETTE.predict(learnt))
    colour = _drawn_colour(picture[ICON], black)
    if icon != BEAR and colour is not None and _is_crisp(picture[ICON], colour):
        PALETTE.update(learnt, icon, colour)
    return icon


def _learn_actors(picture: Pixels, seen: MazeFit, learnt: Learnt, icon: int) -> None:
    solid = _solid_sprite_pixels(picture, seen)
    floor = AFTERGLOW * seen.background  # below this, a channel may show the corridor and not the sprite
    choices = sprite_inks(icon)
    expected = PALETTE.predict(learnt)
    distances = np.linalg.norm(np.maximum(solid, floor)[:, None] - np.maximum(expected[choices], floor), axis=2)
    distances[:, choices == SCORE] = np.inf  # she is always there, and could pass for the rare banana
    # Blended with the corridor, a flickering cyan ghost looks much like a blue one.
    blends = (expected[ACTORS] + seen.background) / 2
    distances[np.linalg.norm(solid[:, None] - blends, axis=2).min(1) < distances.min(1)] = np.inf
    nearest = (distances * DISTANCE_WEIGHTS[choices]).argmin(1)
    for index, ink in enumerate(ACTORS):
        own = solid[(nearest == index) & (distances[:, index] < MAX_DEVIATION)]
        if len(own) >= LEAST_PIXELS:
            colour = median(own)
            PALETTE.update(learnt, ink, np.where(colour > floor, colour, np.minimum(colour, expected[ink])))


def _drawn_colour(part: Pixels, black: Pixels) -> Pixels | None:
    """The colour of what is drawn on black, if anything is. Blur only dims, so the brightest pixels are the truest."""
    pixels = part.reshape(-1, 3)
    light = (pixels - black) @ LUMA
    if np.count_nonzero(light > LIT) < LEAST_PIXELS:
        return None
    return median(pixels[light > 0.75 * light.max()])


def _is_crisp(part: Pixels, colour: Pixels) -> bool:
    """Whether a shape is unblurred. A blurred cherry would be learnt as pale as the red ghost."""
    return np.sum(abs(part - colour).max(2) < CRISP) >= CRISP_PIXELS


def _hue(colours: Pixels) -> Pixels:
    """Each colour's hue, as a complex number of length 1."""
    chroma = colours @ np.exp(2j * np.pi * np.arange(3) / 3)
    return chroma / (abs(chroma) + 1e-6)


def _solid_sprite_pixels(picture: Pixels, seen: MazeFit) -> Pixels:
    """Bright pixels in the open that are like their neighbours, and so not blurred."""
    pixels = picture.reshape(-1, 3)
    places = _open_pixels(seen.maze)
    places = places[pixels.take(places, 0) @ LUMA > seen.background @ LUMA + LIT]
    around = pixels[places + np.array([[0], [-1], [1], [-WIDTH]])].astype(np.float32)
    return around[0, abs(around - around[0]).max((0, 2), initial=0) < FLAT]


@cache
def _dot_pixels(maze: int) -> Pixels:
    """Flat indices of the dots' pixels that touch no wall."""
    return np.flatnonzero(dot_places() & (cv2.dilate(walls()[maze].astype(np.uint8), np.ones((3, 3))) == 0))


@cache
def _open_pixels(maze: int) -> Pixels:
    """Flat indices of the corridors' pixels that touch no wall and no dot, outside the pen."""
    scenery = cv2.dilate((walls()[maze] | dot_places()).astype(np.uint8), np.ones((3, 3)))
    scenery[BOTTOM:] = 1
    scenery[:, :STRIPES] = 1
    scenery[PEN_INSIDE[1:]] = 1  # ghosts wait there on one spot, and orange mixed with pink passes for red
    return np.flatnonzero(scenery == 0)
