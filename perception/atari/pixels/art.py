"""The 2600's inks and shapes, as ALE's frames show them."""

import numpy as np

from ...pixels import Pixels
from .. import palette
from ..palette import COLOURS, PALETTE

HEIGHT, WIDTH = 210, 160
MAZE_BOTTOM = 172  # the first row below the outer wall
SPRITE_WIDTH, SPRITE_HEIGHT = 8, 10
SPRITE_LEFT, SPRITE_TOP = -12, 1  # from an actor's place in RAM to its sprite's corner

BACKGROUND, WHITE, SCORE, LIVES = map([*COLOURS].index, ("background", "white", "score", "lives"))
PACMAN, BLUE = map([*COLOURS].index, ("pacman", "blue ghost"))
WALL_INKS = np.array([PALETTE.index(colour) for colour in palette.WALLS])
GHOST_INKS = np.array([PALETTE.index(colour) for colour in palette.GHOSTS])
FRUIT_INKS = np.array([PALETTE.index(colour) for colour in palette.FRUITS])


def _sheet(art: str) -> Pixels:
    """Return pictures that are drawn side by side, as `[picture, row, column]`."""
    rows = [[[mark == "#" for mark in word] for word in line.split()] for line in art.strip().splitlines()]
    return np.array(rows).swapaxes(0, 1).copy()


def _pack(pictures: Pixels) -> Pixels:
    """Return each picture as two words of five rows, a byte a row, so that a few instructions compare two."""
    halves = pictures.reshape(-1, 2, 40).astype(np.int64)
    return (halves << np.arange(40)).sum(axis=2)


# Ms. Pac-Man with her mouth wide, half open and shut: facing up, then right. Down and left are those turned round.
_UP, _RIGHT = _sheet("""
    ........ ........ ...###.. .#.###.. .#.###.. .#.###..
    ........ ..#...#. ..#####. #.###... #.#####. #.#####.
    .#.....# .##...## .####### .##.#... .##.###. .##.####
    .##...## .##...## .####### .###.... .####... .#######
    .##...## .###.### .####### .##..... .##..... .#######
    .###.### .###.### .####### .##..... .##..... .#######
    .#.#.### .#.#.### .#.##### .###.... .####... .#######
    .###.### .###.### .####### .####... .######. .#######
    #.#####. #.#####. #.#####. ..###... ..#####. ..#####.
    .#.###.. .#.###.. .#.###.. ...###.. ...###.. ...###..
""").reshape(2, 3, SPRITE_HEIGHT, SPRITE_WIDTH)
MOUTHS = 3
PACMAN_SHAPES = _pack(np.array([_UP, _RIGHT, _UP[:, ::-1, ::-1], _RIGHT[:, :, ::-1]]))  # heading, then mouth

# A ghost's two poses, its eyes alone, and its two poses when blue.
GHOSTS = _sheet("""
    ..####.. ..####.. ........ ..####.. ..####..
    .######. .######. .#....#. .######. .######.
    ##..#..# #..#..## #.#..#.# ##.##.## ##.##.##
    ##.##.## ##.##.## #.#..#.# ##..#..# #..#..##
    ##..#..# #..#..## #.#..#.# ######## ########
    ######## ######## .#....#. ######## ########
    ######## ######## ........ ##.##.## ##.##.##
    ######## ######## ........ #.#..#.# #.#..#.#
    ######## ######## ........ ######## ########
    #.#.#.#. .#.#.#.# ........ #.#.#.#. .#.#.#.#
""")
EYES = 2
GHOST_SHAPES = _pack(GHOSTS[: EYES + 1])
BLUE_SHAPES = _pack(GHOSTS[EYES + 1 :])

FRUITS = _sheet("""
    .##..... ........ ..####.. .##..##. ....##.. .....##. .......#
    #..##... ........ .######. #.####.# ...#.... ....#... .......#
    ...#.#.. ..####.. .######. #..##..# .#.#.#.. ...##... .......#
    ...#..#. .###.##. ######## #..##..# #######. ..####.. ......##
    ..#..##. .#.####. ######## #.#..#.# #######. ..####.. .....###
    .#..#### .####.#. #.###### #.#..#.# #######. ..####.. ....####
    .##.#### .##.###. #.###### .#....#. #.#####. .#.####. ...####.
    ####.##. ..####.. .#.####. .#....#. #.#####. .#.####. ..#####.
    ####.... ..##.#.. .######. #.#..#.# .#.###.. .##.###. .#####..
    .##..... ...##... ..####.. #..##..# ..###... ..####.. ####....
""")
FRUIT_SHAPES = _pack(FRUITS)

DIGITS = _sheet("""
    ........ ........ ........ ........ ........ ........ ........ ........ ........ ........ ........
    ..###... ...##... .#####.. ######.. ##..##.. ######.. .#####.. #######. .#####.. .#####.. ........
    .##.##.. ..###... ##...##. .....##. ##..##.. ##...... ##...... .....##. ##...##. ##...##. ........
    ##...##. ...##... .....##. .....##. ##..##.. ##...... ##...... ....##.. ##...##. ##...##. ........
    ##...##. ...##... ..####.. .#####.. #######. ######.. ######.. ...##... .#####.. .######. ........
    ##...##. ...##... ###..... .....##. ....##.. .....##. ##...##. ...##... ##...##. .....##. ........
    .##.##.. ...##... ##...... .....##. ....##.. .....##. ##...##. ..##.... ##...##. .....##. ........
    ..###... .######. #######. ######.. ....##.. ######.. .#####.. ..##.... .#####.. .#####.. ........
    ........ ........ ........ ........ ........ ........ ........ ........ ........ ........ ........
    ........ ........ ........ ........ ........ ........ ........ ........ ........ ........ ........
""")
