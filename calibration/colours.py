"""Learns how a screen shows the game's colours, and predicts those that it hasn't shown yet."""

from functools import cache

import numpy as np

from ..game import palette
from .scenery import BOTTOM, LUMA, PANEL_BOTTOM, STRIPES, TOP, WIDTH, Match, Pixels, walls

Learnt = dict[str, tuple[float, float, float]]  # by the names below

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
NAMES = list(COLOURS)
ALE = np.array(list(COLOURS.values()), np.uint8)
BLACK, BACKGROUND, FIRST_WALL, WHITE, SCORE, LIVES = map(
    NAMES.index, ("black", "background", "maze 0", "white", "score", "lives")
)
FRUITS = np.unique([list(COLOURS.values()).index(colour) for colour in palette.FRUITS])
ACTORS = np.array([WHITE, *range(NAMES.index("pacman"), NAMES.index("blue ghost") + 1)])

SCORE_ROW, FRUIT_COLUMN = 186, 112  # where the panel's parts begin
REACH = 50  # the farthest that a colour is believed to lie from its prediction
LEAST_PIXELS = 8


def predict(learnt: Learnt) -> Pixels:
    """Every colour as this screen should show it, by Gaussian-process regression of the change from ALE's."""
    known = [NAMES.index(name) for name in learnt]
    change = np.reshape(list(learnt.values()), (-1, 3)) - ALE[known]
    expected = ALE.astype(np.float32)
    for channel, kinship in enumerate(_kinship()):
        weights = np.linalg.solve(kinship[np.ix_(known, known)], change[:, channel])
        expected[:, channel] += kinship[:, known] @ weights
    return expected.clip(0, 255)


@cache
def _kinship() -> Pixels:
    """`[channel, colour, colour]`: palettes differ by gains, by mixing of channels, and alike for like colours."""
    colours = ALE / 255
    gaps = np.square(colours[:, None] - colours).sum(2)
    shared = 0.1 + 0.3 * colours @ colours.T + 0.1 * np.exp(-gaps / 0.15) + 0.003 * np.eye(len(colours))
    return np.array([shared + np.outer(channel, channel) for channel in colours.T])


def wall_colour(seen: Match, expected: Pixels) -> int:
    """The maze's own colour, or white while it flashes between levels."""
    own = FIRST_WALL + seen.maze
    return min(own, WHITE, key=lambda colour: np.square(expected[colour] - seen.wall).sum())


def learn(picture: Pixels, seen: Match, learnt: Learnt) -> Learnt:
    """`learnt`, brought up to date with one sampled picture of a maze in plain view."""
    learnt = dict(learnt)

    def note(colour: int, rgb: Pixels) -> None:
        red, green, blue = ((rgb + np.array(learnt.get(NAMES[colour], rgb), float)) / 2).round(1).tolist()
        learnt[NAMES[colour]] = red, green, blue

    # First the colours that their places name; they foretell the sprites' well enough to tell those apart.
    black = np.median(picture[BOTTOM + 2 :, 100:FRUIT_COLUMN].reshape(-1, 3), 0)
    note(BLACK, black)
    note(BACKGROUND, seen.background)
    note(wall_colour(seen, predict(learnt)), seen.wall)
    panel = picture[BOTTOM + 1 : SCORE_ROW]
    for choices, part in (
        ([LIVES], panel[:, :FRUIT_COLUMN]),
        ([SCORE], picture[SCORE_ROW:PANEL_BOTTOM]),
        (FRUITS, panel[:, FRUIT_COLUMN:]),
    ):
        if (ink := _ink(part, black)) is not None:
            gaps = np.linalg.norm(predict(learnt)[choices] - ink, axis=1)
            if gaps.min() < 1.5 * REACH:
                note(int(choices[gaps.argmin()]), ink)

    solid = _solid_sprite_pixels(picture, seen)
    choices = np.array([*ACTORS, *_fruit_shown(panel, black, predict(learnt))])
    gaps = np.linalg.norm(solid[:, None] - predict(learnt)[choices], axis=2)
    for index, colour in enumerate(ACTORS):
        own = solid[(gaps.argmin(1) == index) & (gaps[:, index] < REACH)]
        if len(own) >= LEAST_PIXELS:
            note(colour, np.median(own, 0))
    return learnt


def _fruit_shown(panel: Pixels, black: Pixels, expected: Pixels) -> list[int]:
    ink = _ink(panel[:, FRUIT_COLUMN:], black)
    return [] if ink is None else [int(FRUITS[np.linalg.norm(expected[FRUITS] - ink, axis=1).argmin()])]


def _ink(part: Pixels, black: Pixels) -> Pixels | None:
    """The colour of what is drawn on black. Blur only dims, so the brightest pixels are the truest."""
    pixels = part.reshape(-1, 3)
    light = (pixels - black) @ LUMA
    if np.count_nonzero(light > 30) < LEAST_PIXELS:
        return None
    return np.median(pixels[light > 0.85 * light.max()], 0)


def _solid_sprite_pixels(picture: Pixels, seen: Match) -> Pixels:
    """Those in the corridors that are like their neighbours, so not blurred, and unlike the scenery."""
    maze = picture[TOP:BOTTOM].reshape(-1, 3).astype(np.float32)
    inside = ~walls()[seen.maze, TOP:BOTTOM] & (np.arange(WIDTH) > STRIPES) & (np.arange(WIDTH) < WIDTH - 1)
    at = np.flatnonzero(inside.ravel() & (maze @ LUMA > seen.background @ LUMA + 30))
    at = at[np.linalg.norm(maze[at] - seen.wall, axis=1) > 30]
    return maze[at[np.maximum(abs(maze[at - 1] - maze[at]), abs(maze[at + 1] - maze[at])).max(1) < 20]]
