"""The picture of a scene's game, with the influence map on its floor, the planned routes and the chosen move."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from ..agents.agent import Thoughts
from ..game.direction import PARTS, STEPS
from ..game.game_state import Point
from ..game.platforms import Viewport, part
from ..game.state import Phase
from ..play.outcome import HUMAN
from .scene import Image, Scene

# Words and numbers on a picture.

Colour = tuple[int, int, int]

BACKGROUND = (16, 16, 24)
WHITE = (255, 255, 255)
GREY = (175, 175, 190)
YELLOW = (255, 225, 80)
LINE = 18  # pixels: the height of text at the usual size
FONT_SIZE = 14
MOST_CHARACTERS = 80


def write(picture: Image, text: str, x: int, y: int, colour: Colour, align: float = 0, size: int = FONT_SIZE) -> int:
    """Write text whose top is `y`, and return where it ends. With `align` 0.5, `x` is its middle; with 1, its end."""
    cover = _cover(text, size)
    left = max(x - int(align * cover.shape[1]), 0)
    patch = picture[y : y + len(cover), left : left + cover.shape[1]]
    cover = cover[: patch.shape[0], : patch.shape[1]]
    patch[:] = patch + cover * (np.array(colour, np.float32) - patch)
    return left + cover.shape[1]


def number(value: float, largest: float) -> str:
    """Format a value in as few figures as tell apart values up to `largest`, since agents' units differ."""
    if abs(value) >= 10_000:
        return f"{value / 1000:,.0f}k"
    decimals = 0 if largest >= 100 else 1 if largest >= 10 else 2
    return f"{value:z,.{decimals}f}"


@lru_cache(2048)
def _cover(text: str, size: int) -> np.ndarray:
    """Return how much of each pixel the text covers."""
    text = " ".join(text[:MOST_CHARACTERS].splitlines())
    image = Pillow.new("L", (int(_font(size).getlength(text)) + 1, LINE * size // FONT_SIZE))
    ImageDraw.Draw(image).text((0, 0), text, 255, _font(size))
    return np.asarray(image, np.float32)[..., None] / 255


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


# The influence map as colours on the floor.

# Blue and orange stay apart in every common kind of colour blindness.
BEST = (10, 125, 225)
NEUTRAL = (8, 9, 16)
WORST = (190, 85, 0)
PALETTE = np.stack(
    [np.interp(range(256), (1, 128, 255), channel) for channel in zip(WORST, NEUTRAL, BEST, strict=True)], 1
).astype(np.uint8)[:, None]
LOW_PERCENTILE = 10  # a few deadly cells would otherwise leave all others one shade
BLUR = (1.5, 2.0)  # across and down, in half pixels
FAR_FROM_CELLS = 4e-3  # where the cells' blurred weight is less, the floor fades to neutral


class Scale(NamedTuple):
    """The values that are drawn as `WORST`, as `NEUTRAL`, and as `BEST`."""

    low: float
    middle: float
    high: float


def values_shown(thoughts: Thoughts, cause: str | None) -> np.ndarray | None:
    """Return the whole map, or one cause's part of it."""
    values = thoughts.causes.get(cause) if cause else thoughts.influence
    return None if values is None else np.nan_to_num(np.asarray(values, np.float64))


def scale_of(values: np.ndarray) -> Scale:
    """Return a scale that follows the map itself, as only differences between cells steer the agent."""
    high = values.max(initial=-np.inf)
    if not (others := values[values < high]).size:
        return Scale(high, high, high)
    low, middle = np.percentile(values if high > np.median(values) else others, (LOW_PERCENTILE, 50))
    return Scale(low, middle, high) if low < middle or middle == values.min() else Scale(values.min(), middle, high)


def _heat_map(scene: Scene, values: np.ndarray, shape: Sequence[int]) -> Image:
    """Return a picture of that shape, whose colour at each cell follows its value."""
    # At half size, which the blur hides. One layer sums the cells' heat, and the other counts the cells.
    layers = np.zeros((shape[0] // 2, shape[1] // 2, 2), np.float32)
    places = scene.state.graph.places
    if values.shape == (len(places),):
        x, y = ((places + scene.viewport.offset) // 2).astype(int).T
        at = y.clip(0, layers.shape[0] - 1), x.clip(0, layers.shape[1] - 1)
        layers[(*at, 0)] = _heat(values)
        layers[(*at, 1)] = 1
    heat, cells = cv2.split(cv2.GaussianBlur(layers, (0, 0), BLUR[0], None, BLUR[1]))
    shades = cv2.convertScaleAbs(heat / (cells + FAR_FROM_CELLS), alpha=127, beta=128)
    return np.asarray(cv2.resize(cv2.applyColorMap(shades, PALETTE), shape[::-1]), np.uint8)


def _heat(values: np.ndarray) -> np.ndarray:
    """Return each value's place on the scale, from -1 to 1."""
    low, middle, high = scale_of(values)
    span = np.where(values > middle, high - middle, middle - low)
    return np.divide(values - middle, span, out=np.zeros_like(values), where=span > 0).clip(-1, 1)


GHOST_COLOURS = ((255, 190, 90), (90, 230, 215), (245, 150, 235), (255, 110, 110))
# Under the map the walls are grey and the dots pale, so that only the map and the sprites have colour.
WALL = (62, 65, 78)
DOT = (232, 226, 214)
BLACK = (0, 0, 0)

# In the game's pixels
TUNNEL_JUMP = 80  # a longer stretch of a route is a tunnel, and isn't drawn
CELL = (8, 10)  # the width and height of a box that holds a cell's dot or pill, and no wall
SPRITE = (16, 16)  # and of one that holds a sprite
EDGE = 8  # the columns at the left that hold nothing but wall

# In the picture's pixels
RIM = np.ones((5, 5), np.uint8)  # two all round a sprite
CLEARANCE = np.array((24, 22))  # across and down, from her centre to her arrow
WAITING_RING = 27


class _Layers(NamedTuple):
    """A frame, and masks of what is in it."""

    frame: Image
    walls: Image
    sprites: Image
    others: Image  # dots, pills and words


def draw(scene: Scene, overlays: bool = True, cause: str | None = None) -> Image:
    """Draw a scene's game. With a `cause`, the floor shows that part of the map alone."""
    viewport = scene.viewport
    layers = _layers_of(scene)
    game = _zoomed(layers.frame, viewport)
    if not overlays:
        return game

    in_play = scene.state.phase in (Phase.PLAY, Phase.EATING)
    values = values_shown(scene.thoughts, cause) if in_play else None
    has_map = scene.explained or values is not None
    picture = _zoomed(_repainted(scene, layers, values), viewport) if has_map else game.copy()
    if in_play:
        routes = [*zip(scene.thoughts.ghost_routes, GHOST_COLOURS, strict=False), (scene.thoughts.route, WHITE)]
        for route, colour in routes:
            if len(route):
                tunnels = np.flatnonzero(abs(np.diff(np.array(route)[:, 0])) >= TUNNEL_JUMP) + 1
                draw_route(picture, np.split(_places(viewport, route), tunnels), colour, 2 if colour == WHITE else 1)
        _draw_move(picture, scene)
    sprites = _zoomed(layers.sprites, viewport)
    if has_map:
        _draw_rims(picture, sprites, scene)
    cv2.copyTo(game, sprites, picture)  # last, so that nothing covers one
    return picture


def draw_route(picture: Image, stretches: Sequence[np.ndarray], colour: Colour, width: int) -> None:
    for ink, edge in ((BLACK, 2), (colour, 0)):
        cv2.polylines(picture, stretches, False, ink, width + edge, cv2.LINE_AA)
        cv2.circle(picture, stretches[-1][-1].tolist(), 3 + width + edge // 2, ink, -1, cv2.LINE_AA)


def _layers_of(scene: Scene) -> _Layers:
    viewport = scene.viewport
    state = scene.state
    if viewport.deflicker and scene.backdrop is None:
        frame, near_actors = part(viewport.deflicker)(scene.frames, state)
    else:
        frame = scene.frames[0]
        actors = [state.pacman, state.fruit, *((ghost.x, ghost.y) for ghost in state.ghosts)]
        near_actors = _boxes(frame.shape[:2], viewport, [place for place in actors if place], SPRITE)
    drawn = _is_drawn_on(frame, viewport)
    if scene.backdrop is not None:
        walls = drawn & np.asarray(cv2.inRange(frame, scene.backdrop, scene.backdrop), np.uint8)
    else:
        # An emulator's maze has walls at the screen's left edge, and all that isn't wall lies in a cell.
        walls = drawn & ~near_actors & ~_boxes(frame.shape[:2], viewport, state.graph.places, CELL)
        rows = _rows_of(drawn[:, :EDGE])
        walls[: rows.start] = walls[rows.stop :] = 0
    return _Layers(frame, walls, drawn & ~walls & near_actors, drawn & ~walls & ~near_actors)


def _boxes(shape: Sequence[int], viewport: Viewport, places: Any, size: tuple[int, int]) -> Image:
    """Return a mask with a box round each place. Its sides are even."""
    x, y = np.add(places, viewport.offset).astype(int).T
    centres = np.zeros(shape, np.uint8)
    centres[y.clip(0, shape[0] - 1), x.clip(0, shape[1] - 1)] = 255
    box = np.ones(size[::-1], np.uint8)
    return np.asarray(cv2.dilate(centres, box, anchor=[side // 2 - 1 for side in size]), np.uint8)


def _is_drawn_on(frame: Image, viewport: Viewport) -> Image:
    """Return a mask of the pixels that are neither floor nor black."""
    floor, black = (cv2.inRange(frame, np.array(colour), np.array(colour)) for colour in (viewport.floor, BLACK))
    return ~np.asarray(cv2.bitwise_or(floor, black), np.uint8)


def _rows_of(mask: Image) -> slice:
    _, top, _, height = cv2.boundingRect(np.ascontiguousarray(mask))
    return slice(top, top + height)


def _repainted(scene: Scene, layers: _Layers, values: np.ndarray | None) -> Image:
    """Return the frame with its maze in plain colours, and with these values on the floor."""
    shape = layers.walls.shape
    maze = _filled(NEUTRAL, shape).copy() if values is None else _heat_map(scene, values, shape)
    cv2.copyTo(_filled(WALL, shape), layers.walls, maze)
    cv2.copyTo(_filled(DOT, shape), layers.others, maze)
    picture = layers.frame.copy()
    rows = _rows_of(layers.walls)
    picture[rows] = maze[rows]
    return picture


def _draw_rims(picture: Image, sprites: Image, scene: Scene) -> None:
    """Set each sprite off from a floor of any colour with a black rim, and a blue ghost with a white one round that."""
    rims = cv2.dilate(sprites, RIM)
    if prey := [(ghost.x, ghost.y) for ghost in scene.state.ghosts if ghost.edible]:
        near = _zoomed(_boxes(scene.frames[0].shape[:2], scene.viewport, prey, SPRITE), scene.viewport)
        cv2.copyTo(_filled(WHITE, sprites.shape), cv2.dilate(cv2.bitwise_and(rims, near), RIM), picture)
    cv2.copyTo(_filled(BLACK, sprites.shape), rims, picture)


@lru_cache(16)
def _filled(colour: Colour, shape: tuple[int, ...]) -> Image:
    return np.full((*shape, 3), colour, np.uint8)


def _zoomed(frame: Image, viewport: Viewport) -> Image:
    return cv2.resize(frame, None, None, *viewport.zoom, cv2.INTER_NEAREST)  # pyright: ignore[reportReturnType]


def _places(viewport: Viewport, points: Sequence[Point]) -> np.ndarray:
    return ((np.array(points) + viewport.offset) * viewport.zoom).astype(np.int32)


def _draw_move(picture: Image, scene: Scene) -> None:
    """Draw an arrow where her choice takes her now, or a ring if she waits. A person is shown the joystick instead."""
    state = scene.state
    her = _places(scene.viewport, [state.pacman])[0]
    ways = PARTS[scene.stick]
    if scene.thoughts.moves or (ways and scene.player != HUMAN):
        choice = scene.stick if scene.thoughts.choice is None else scene.thoughts.choice
        ways = [way for way in (*PARTS[choice], state.heading) if way in state.exits][:1]
        if not ways:
            cv2.circle(picture, her.tolist(), WAITING_RING, WHITE, 2, cv2.LINE_AA)
    for way in ways:
        along = np.array(STEPS[way])
        base = her + along * CLEARANCE
        corners = np.array([base + along * 11, base + along[::-1] * 8, base - along[::-1] * 8], np.int32)
        cv2.fillConvexPoly(picture, corners, WHITE, cv2.LINE_AA)
