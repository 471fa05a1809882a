"""The cure for the 2600's flicker. It has only two sprites a line, so this redraws every ghost and fruit in place."""

from collections.abc import Sequence

import cv2
import numpy as np

from ..game.game_state import GameState, GhostState, Point
from ..game.state import Mode, Phase
from ..perception.atari import palette
from ..perception.atari.palette import Colour
from ..perception.atari.pixels import art
from .scene import Image

POSE_FRAMES = 8  # for which a ghost keeps each of its two poses
LAG = 2  # pixels by which a sprite may be behind the state


def redraw_sprites(frames: Sequence[Image], state: GameState) -> tuple[Image, Image]:
    """Return the newest of the frames with all of its sprites, and a mask of their pixels."""
    frame = frames[0].copy()
    maze = frame[: art.MAZE_BOTTOM]
    sprites = np.zeros(frame.shape[:2], np.uint8)
    if state.phase == Phase.LEVEL_CHANGE:  # the walls flash in a ghost's white
        return frame, sprites
    inks = (*palette.GHOSTS, palette.BLUE_GHOST, palette.WHITE)
    lately_drawn = [ink for older in frames for ink in inks if _where(older[: art.MAZE_BOTTOM], ink).any()]
    for ink in set(lately_drawn):
        maze[_where(maze, ink) > 0] = palette.BACKGROUND
    sprites[: art.MAZE_BOTTOM] = _where(maze, palette.PACMAN)

    if state.fruit and state.phase in (Phase.PLAY, Phase.EATING):
        kind = int(state.game.fruit.kind)
        _around(maze, state.fruit)[:] = _without(_around(maze, state.fruit), palette.FRUITS[kind], state)
        _stamp(frame, sprites, art.FRUITS[kind], state.fruit, palette.FRUITS[kind])
    if lately_drawn:  # the game hides the ghosts as she dies
        blue = next((ink for ink in lately_drawn if ink not in palette.GHOSTS), palette.BLUE_GHOST)
        for ghost, ink in zip(state.ghosts, palette.GHOSTS, strict=False):
            _stamp(frame, sprites, _shape_of(ghost, state), (ghost.x, ghost.y), blue if ghost.edible else ink)
    return frame, sprites


def _shape_of(ghost: GhostState, state: GameState) -> Image:
    if ghost.mode >= Mode.EYES:
        return art.GHOSTS[art.EYES]
    pose = state.game.clock // POSE_FRAMES % 2
    return art.GHOSTS[art.EYES + 1 + pose if ghost.edible else pose]


def _where(picture: Image, ink: Colour) -> Image:
    return np.asarray(cv2.inRange(picture, np.array(ink), np.array(ink)), np.uint8)


def _around(maze: Image, place: Point) -> Image:
    left = place[0] + art.SPRITE_LEFT
    top = place[1] + art.SPRITE_TOP
    return maze[max(top - LAG, 0) : top + art.SPRITE_HEIGHT + LAG, max(left - LAG, 0) : left + art.SPRITE_WIDTH + LAG]


def _without(patch: Image, ink: Colour, state: GameState) -> Image:
    """Erase a fruit's colour from a patch, unless the walls share it, as one maze's do with the pear."""
    if ink == palette.WALLS[state.maze]:
        return patch
    return np.where((patch == ink).all(axis=2, keepdims=True), np.array(palette.BACKGROUND, np.uint8), patch)


def _stamp(frame: Image, sprites: Image, shape: Image, place: Point, ink: Colour) -> None:
    rows, columns = np.nonzero(shape)
    rows = (rows + place[1] + art.SPRITE_TOP).clip(0, art.MAZE_BOTTOM - 1)
    columns = (columns + place[0] + art.SPRITE_LEFT) % frame.shape[1]  # it wraps round in a tunnel
    frame[rows, columns] = ink
    sprites[rows, columns] = 255
