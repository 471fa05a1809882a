"""Draws a scene: the game, the influence map as a cloud on its floor, the planned routes and the chosen move."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from ..game.direction import PARTS, STEPS, Direction
from ..game.game_state import Point
from ..game.platforms import Viewport
from ..game.state import Phase
from .scene import Image, Scene

ATTRACTS, REPELS = (30, 180, 105), (150, 10, 60)  # no ghost is as dark as the second
WHITE = (255, 255, 255)
GHOST_COLOURS = ((240, 160, 60), (90, 220, 200), (240, 130, 230), (240, 80, 80))
TUNNEL_JUMP = 80  # pixels: a longer stretch of a route is a tunnel, and isn't drawn
RIM = np.ones((5, 5), np.uint8)  # two pixels of the picture all round
SPRITE_REACH = 10  # pixels of a frame from an actor's centre, with room for one drawn a few frames ago


def draw(scene: Scene, overlays: bool = True) -> Image:
    viewport, thoughts = scene.viewport, scene.thoughts
    frame = scene.frames[0].copy()
    for older in scene.frames[1:]:
        cv2.copyTo(older, _floor(frame, viewport), frame)
    playing = scene.state.phase in (Phase.PLAY, Phase.EATING)
    if overlays and thoughts.influence is not None:
        floor = _floor(frame, viewport)
        cv2.copyTo(_cloud(scene, frame.shape[:2], playing), floor, frame)
        picture = _zoomed(frame, viewport)
        _outline_ghosts(picture, _zoomed(floor, viewport), scene)
    else:
        picture = _zoomed(frame, viewport)
    if overlays and playing:
        for route, colour in zip(thoughts.ghost_routes, GHOST_COLOURS, strict=False):
            _draw_route(picture, viewport, route, colour, 1)
        _draw_route(picture, viewport, thoughts.route, WHITE, 2)
        _draw_move(picture, _place(viewport, scene.state.pacman), scene.stick)
    return picture


def _zoomed(frame: Image, viewport: Viewport) -> Image:
    return cv2.resize(frame, None, None, *viewport.zoom, cv2.INTER_NEAREST)  # pyright: ignore[reportReturnType]


def _floor(frame: Image, viewport: Viewport) -> Image:
    colour = np.array(viewport.floor, np.uint8)
    return cv2.inRange(frame, colour, colour)  # pyright: ignore[reportReturnType]


def _cloud(scene: Scene, shape: Sequence[int], playing: bool) -> Image:
    values, maze = np.asarray(scene.thoughts.influence), scene.state.layout
    # At half size, which the blur hides. One layer sums the cells' heat, and the other counts the cells.
    layers = np.zeros((shape[0] // 2, shape[1] // 2, 2), np.float32)
    if playing and len(values) == maze.cell_count:
        x = ((maze.cell_x[: len(values)] + scene.viewport.offset[0]) // 2).astype(int).clip(0, layers.shape[1] - 1)
        y = ((maze.cell_y[: len(values)] + scene.viewport.offset[1]) // 2).astype(int).clip(0, layers.shape[0] - 1)
        # Scaled to the map itself, as agents' units differ, and compressed so that a dot shows beside a ghost.
        values = np.nan_to_num(values.astype(np.float32))
        layers[y, x, 0], layers[y, x, 1] = np.tanh(values / (np.percentile(abs(values), 85) + 1e-9)), 1
    heat, cells = cv2.split(cv2.GaussianBlur(layers, (0, 0), 1.75, None, 2.25))
    shades = cv2.convertScaleAbs(heat / (cells + 4e-3), alpha=127, beta=128)
    return cv2.resize(cv2.applyColorMap(shades, _palette(scene.viewport.floor)), shape[::-1])  # pyright: ignore[reportReturnType]


@cache
def _palette(floor: tuple[int, int, int]) -> Image:
    stops = np.array([REPELS, np.array(floor) // 3, ATTRACTS]).T
    return np.stack([np.interp(range(256), (1, 128, 255), channel) for channel in stops], 1).astype(np.uint8)[:, None]


def _outline_ghosts(picture: Image, floor: Image, scene: Scene) -> None:
    """A black rim parts each ghost from a cloud of any colour."""
    reach_x, reach_y = (SPRITE_REACH * zoom for zoom in scene.viewport.zoom)
    for ghost in scene.state.ghosts:
        x, y = _place(scene.viewport, (ghost.x, ghost.y))
        near = np.s_[max(y - reach_y, 0) : max(y + reach_y, 0), max(x - reach_x, 0) : max(x + reach_x, 0)]
        if floor[near].size:  # in a tunnel it may be off the screen
            picture[near][floor[near] > cv2.erode(floor[near], RIM)] = 0


def _place(viewport: Viewport, point: Point) -> Point:
    return int((point[0] + viewport.offset[0]) * viewport.zoom[0]), int(
        (point[1] + viewport.offset[1]) * viewport.zoom[1]
    )


def _draw_route(picture: Image, viewport: Viewport, route: Sequence[Point], colour: Sequence[int], width: int) -> None:
    if len(route):
        points = np.array(route)
        tunnels = np.flatnonzero(abs(np.diff(points[:, 0])) >= TUNNEL_JUMP) + 1
        places = ((points + viewport.offset) * viewport.zoom).astype(np.int32)
        cv2.polylines(picture, np.split(places, tunnels), False, colour, width, cv2.LINE_AA)
        cv2.circle(picture, places[-1].tolist(), 4, colour, -1, cv2.LINE_AA)


def _draw_move(picture: Image, centre: Point, stick: Direction) -> None:
    for way in PARTS[stick]:
        along = np.array(STEPS[way])
        base = centre + along * (20, 14)
        corners = np.array([base + along * 10, base + along[::-1] * 7, base - along[::-1] * 7], np.int32)
        cv2.fillConvexPoly(picture, corners, WHITE, cv2.LINE_AA)
