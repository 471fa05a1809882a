"""Draws a scene: the game, the influence map as a cloud on its floor, the planned routes and the chosen move."""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from ...game.direction import Direction
from ...game.game_state import Point
from ...game.platforms import Lens
from ...game.state import Phase
from .scene import Image, Scene

ATTRACTS, REPELS, NEUTRAL = np.array([(40, 235, 130), (255, 40, 70), (6, 10, 48)], np.float32)
WHITE = (255, 255, 255)
GHOST_COLOURS = ((240, 160, 60), (90, 220, 200), (240, 130, 230), (240, 80, 80))
ARROWS = {"UP": (0, -1), "RIGHT": (1, 0), "DOWN": (0, 1), "LEFT": (-1, 0)}
TUNNEL_JUMP = 80  # pixels: a longer stretch of a route is a tunnel, and isn't drawn


def draw(scene: Scene) -> Image:
    lens, thoughts = scene.lens, scene.thoughts
    frame = scene.frames[0].copy()
    for older in scene.frames[1:]:
        cv2.copyTo(older, _floor(frame, lens), frame)
    playing = scene.state.phase in (Phase.PLAY, Phase.EATING)
    if thoughts.influence is not None:
        cv2.copyTo(_cloud(scene, frame.shape[:2], playing), _floor(frame, lens), frame)
    picture: Image = cv2.resize(frame, None, None, *lens.zoom, cv2.INTER_NEAREST)  # pyright: ignore[reportAssignmentType]
    if playing:
        for route, colour in zip(thoughts.ghost_routes, GHOST_COLOURS, strict=False):
            _draw_route(picture, lens, route, colour, 1)
        _draw_route(picture, lens, thoughts.route, WHITE, 2)
        _draw_move(picture, _place(lens, scene.state.pacman), scene.stick)
    return picture


def _floor(frame: Image, lens: Lens) -> cv2.typing.MatLike:
    colour = np.array(lens.floor, np.uint8)
    return cv2.inRange(frame, colour, colour)


def _cloud(scene: Scene, shape: Sequence[int], playing: bool) -> Image:
    values, maze = np.asarray(scene.thoughts.influence), scene.state.layout
    heat = np.zeros(shape, np.float32)
    if playing and len(values) == maze.cell_count:
        x = (maze.cell_x[: len(values)] + scene.lens.offset[0]).astype(int)
        y = (maze.cell_y[: len(values)] + scene.lens.offset[1]).astype(int)
        # Scaled to the map itself, as agents' units differ, and compressed so that a dot shows beside a ghost.
        heat[y, x] = np.tanh(values / (np.percentile(abs(values), 85) + 1e-9))
        weight = np.zeros(shape, np.float32)
        weight[y, x] = 1
        heat, weight = (cv2.GaussianBlur(layer, (0, 0), 3.5, None, 4.5) for layer in (heat, weight))
        heat = heat / (weight + 1e-3)
    heat = 0.75 * heat[..., None]
    return (NEUTRAL + heat.clip(0) * (ATTRACTS - NEUTRAL) - heat.clip(None, 0) * (REPELS - NEUTRAL)).astype(np.uint8)


def _place(lens: Lens, point: Point) -> Point:
    return int((point[0] + lens.offset[0]) * lens.zoom[0]), int((point[1] + lens.offset[1]) * lens.zoom[1])


def _draw_route(picture: Image, lens: Lens, route: Sequence[Point], colour: Sequence[int], width: int) -> None:
    for one, other in pairwise(route):
        if abs(one[0] - other[0]) < TUNNEL_JUMP:
            cv2.line(picture, _place(lens, one), _place(lens, other), colour, width, cv2.LINE_AA)
    if route:
        cv2.circle(picture, _place(lens, route[-1]), 4, colour, -1, cv2.LINE_AA)


def _draw_move(picture: Image, centre: Point, stick: Direction) -> None:
    for name in stick.name.split("_"):
        if name in ARROWS:
            along = np.array(ARROWS[name])
            base = centre + along * (20, 14)
            corners = np.array([base + along * 10, base + along[::-1] * 7, base - along[::-1] * 7], np.int32)
            cv2.fillConvexPoly(picture, corners, WHITE, cv2.LINE_AA)
