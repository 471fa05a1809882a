"""Draws a scene's game: the influence map on its floor, the planned routes, and a value on each way open to her."""

from collections.abc import Sequence

import cv2
import numpy as np

from ..game.direction import PARTS, STEPS, Direction
from ..game.game_state import Point
from ..game.platforms import Viewport, part
from ..game.state import Phase
from .heat_map import heat_map, values_shown
from .scene import Image, Scene
from .text import BACKGROUND, LINE, WHITE, Colour, number, width_of, write

GHOST_COLOURS = ((240, 160, 60), (90, 220, 200), (240, 130, 230), (240, 80, 80))
TUNNEL_JUMP = 80  # pixels: a longer stretch of a route is a tunnel, and isn't drawn
RIM = np.ones((5, 5), np.uint8)  # two pixels of the picture all round
CLEARANCE = np.array((24, 18))  # pixels of the picture, across and down, from her centre to an arrow or a value
PADDING = 3


def draw(scene: Scene, overlays: bool = True, cause: str | None = None) -> Image:
    """With a `cause`, the floor shows that part of the map alone."""
    viewport = scene.viewport
    frame, sprites = _frame_and_sprites(scene)
    game = _zoomed(frame, viewport)
    if not overlays or scene.state.phase not in (Phase.PLAY, Phase.EATING):
        return game

    values = values_shown(scene.thoughts, cause)
    picture = game.copy() if values is None else _zoomed(heat_map(scene, values, frame.shape[:2]), viewport)
    for route, colour in zip(scene.thoughts.ghost_routes, GHOST_COLOURS, strict=False):
        _draw_route(picture, viewport, route, colour, 1)
    _draw_route(picture, viewport, scene.thoughts.route, WHITE, 2)
    sprites = _zoomed(sprites, viewport)
    picture[cv2.dilate(sprites, RIM) > 0] = 0  # parts each from a floor of any colour
    floor = np.array(viewport.floor, np.uint8)
    cv2.copyTo(game, _zoomed(~np.asarray(cv2.inRange(frame, floor, floor), np.uint8), viewport), picture)

    her = _places(viewport, [scene.state.pacman])[0]
    if scene.thoughts.moves:
        _draw_values(picture, her, scene)
        cv2.copyTo(game, sprites, picture)
    else:
        _draw_joystick(picture, her, scene.stick)
    return picture


def _frame_and_sprites(scene: Scene) -> tuple[Image, Image]:
    if scene.viewport.deflicker:
        return part(scene.viewport.deflicker)(scene.frames, scene.state)
    return scene.frames[0], np.zeros(scene.frames[0].shape[:2], np.uint8)


def _zoomed(frame: Image, viewport: Viewport) -> Image:
    return cv2.resize(frame, None, None, *viewport.zoom, cv2.INTER_NEAREST)  # pyright: ignore[reportReturnType]


def _places(viewport: Viewport, points: Sequence[Point]) -> np.ndarray:
    return ((np.array(points) + viewport.offset) * viewport.zoom).astype(np.int32)


def _draw_route(picture: Image, viewport: Viewport, route: Sequence[Point], colour: Colour, width: int) -> None:
    if len(route):
        tunnels = np.flatnonzero(abs(np.diff(np.array(route)[:, 0])) >= TUNNEL_JUMP) + 1
        places = _places(viewport, route)
        cv2.polylines(picture, np.split(places, tunnels), False, colour, width, cv2.LINE_AA)
        cv2.circle(picture, places[-1].tolist(), 4, colour, -1, cv2.LINE_AA)


def _draw_values(picture: Image, her: np.ndarray, scene: Scene) -> None:
    """The chosen move's is dark on white."""
    totals = {way: sum(causes.values()) for way, causes in scene.thoughts.moves.items()}
    largest = max(map(abs, totals.values()))
    for way, total in totals.items():
        text = number(total, largest)
        size = np.array((width_of(text) + 2 * PADDING, LINE))
        centre = her + sum(np.array(STEPS[each]) for each in PARTS[way]) * (CLEARANCE + size // 2)
        left, top = np.clip(centre - size // 2, 0, np.array(picture.shape[1::-1]) - size).tolist()
        paper, ink = (WHITE, BACKGROUND) if way == scene.thoughts.choice else (BACKGROUND, WHITE)
        picture[top : top + LINE, left : left + size[0]] = paper
        write(picture, text, left + PADDING, top, ink)


def _draw_joystick(picture: Image, her: np.ndarray, stick: Direction) -> None:
    for way in PARTS[stick]:
        along = np.array(STEPS[way])
        base = her + along * CLEARANCE
        corners = np.array([base + along * 10, base + along[::-1] * 7, base - along[::-1] * 7], np.int32)
        cv2.fillConvexPoly(picture, corners, WHITE, cv2.LINE_AA)
