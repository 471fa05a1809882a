"""Paints a simulated game from its state, since no emulator draws it: as the arcade's screen, or as a diagram."""

from functools import cache

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont, ImageOps

from ..agents.agent import Thoughts
from ..game.arcade import GATE, OPEN, TILE, WALL
from ..game.direction import Direction
from ..game.game_state import GameState, Point
from ..game.platforms import Viewport
from ..game.state import Mode, Phase
from ..game.world import FIRST_GHOST_POINTS, FRAME_RATE
from ..simulator.arcade.levels import DYING_FRAMES, is_flashing, pause_left
from .scene import Image, Scene, Tones

# The simulated arcade's actors, drawn from shapes.

SIDE = 15
CENTRE = 7
LOOKS = {Direction.UP: (0, -1), Direction.RIGHT: (1, 0), Direction.DOWN: (0, 1), Direction.LEFT: (-1, 0)}
BODIES = {
    "red": "#ff2020",
    "pink": "#ffb8ff",
    "cyan": "#00ffff",
    "orange": "#ffb851",
    "blue": "#2838ff",
    "white": "#dedeff",
}
FRUITS = ("#ff2020", "#ff3060", "#ffa030", "#c08040", "#e01010", "#50e050", "#ffff40")  # cherry to banana
CLEAR = (0, 0, 0, 0)


def _stamp(picture: Pillow.Image, sprite: Pillow.Image, x: int, y: int) -> None:
    picture.paste(sprite, (x - CENTRE, y - CENTRE), sprite)


def _blank() -> tuple[Pillow.Image, ImageDraw.ImageDraw]:
    sprite = Pillow.new("RGBA", (SIDE, SIDE))
    return sprite, ImageDraw.Draw(sprite)


@cache
def _pacman_sprite(heading: Direction, gape: int, radius: int = 6) -> Pillow.Image:
    """`gape` is half her mouth's angle, in degrees."""
    sprite, pen = _blank()
    low, high = CENTRE - radius, CENTRE + radius
    pen.pieslice((low, low, high, high), gape, -gape, "#ffee00")
    if radius > 3:
        pen.rectangle((low - 1, low + 2, low + 1, low + 4), "#ff2020")  # her bow
        pen.rectangle((low + 2, low - 1, low + 4, low + 1), "#ff2020")
        pen.rectangle((low + 1, low + 1, low + 2, low + 2), "#2838ff")
    if radius > 5:
        pen.rectangle((6, 4, 7, 4), "#101030")
    if heading == Direction.LEFT:
        return ImageOps.mirror(sprite)
    return sprite.rotate(90 * (Direction.RIGHT - heading))


@cache
def _ghost_sprite(look: str, heading: Direction, ripple: int) -> Pillow.Image:
    """`look` is one of `BODIES`, or "eyes"."""
    sprite, pen = _blank()
    if look in BODIES:
        pen.ellipse((0, 0, 13, 13), BODIES[look])
        pen.rectangle((0, 7, 13, 13), BODIES[look])
        for x in (0, 4, 9, 13) if ripple else (2, 6, 7, 11):
            pen.point([(x, 12), (x - 1, 13), (x, 13), (x + 1, 13)], CLEAR)
    if look in ("blue", "white"):
        face = "#ffd0c0" if look == "blue" else "#ff2020"
        pen.rectangle((4, 4, 5, 5), face)
        pen.rectangle((8, 4, 9, 5), face)
        pen.point([(x, 8 + (x + 1) // 2 % 2) for x in range(2, 12)], face)
        return sprite
    across, upright = LOOKS[heading]
    for x in (2 + across, 8 + across):
        y = 3 + upright
        pen.ellipse((x, y, x + 3, y + 4), "#ffffff")
        x, y = x + 1 + across, y + 2 + upright - (upright < 0)
        pen.rectangle((x, y, x + 1, y + 1), "#2030ff")
    return sprite


@cache
def _fruit_sprite(kind: int) -> Pillow.Image:
    sprite, pen = _blank()
    colour = FRUITS[kind]
    if kind == 0:
        pen.line([(4, 7), (11, 1), (10, 8)], "#c08040")
        pen.ellipse((1, 6, 6, 11), colour)
        pen.ellipse((7, 8, 12, 13), colour)
    elif kind == 3:
        for box in ((0, 2, 8, 10), (6, 2, 14, 10), (3, 6, 11, 13)):
            pen.ellipse(box, outline=colour, width=2)
    elif kind == 6:
        pen.arc((-6, -6, 12, 12), -10, 95, colour, 4)
    else:
        pen.ellipse((2, 3, 12, 13), colour)
        pen.line([(7, 4), (7, 2), (10, 1)], "#30c030", 2)
        pen.point([(4, 6), (5, 5)], "#ffffff")
    return sprite


# The simulated arcade's screen, painted from its state, since it has no emulator to draw it.

BAR = 12  # pixels: the height of the lines above and below the maze
LEAST_CABINET_WIDTH = 224  # that their text needs
ZOOM = 3
FLOOR = (0, 0, 6)  # not quite black, so that the viewer can tell the corridors
WHITE = (235, 235, 255)
YELLOW = (255, 235, 0)
RED = (255, 40, 40)
CYAN = (0, 235, 255)
PINK = (255, 184, 255)
# By maze: the walls, their edges and the dots.
COLOURS = (
    ((255, 184, 174), (255, 0, 0), WHITE),
    ((71, 184, 255), WHITE, YELLOW),
    ((222, 151, 81), WHITE, RED),
    ((33, 33, 255), (255, 184, 81), WHITE),
)


class Cabinet:
    def __init__(self, title: str) -> None:
        self._title = title
        self._font = ImageFont.load_default_imagefont()
        self._backdrops: dict[tuple[int, bool], Pillow.Image] = {}
        self._tones = Tones(FRAME_RATE)

    def shoot(self, state: GameState, stick: Direction, thoughts: Thoughts, banner: str = "") -> Scene:
        game = state.game
        world = state.worlds[0]
        width, height = max(int(world.width), LEAST_CABINET_WIDTH), int(world.height) + 2 * BAR
        left = (width - int(world.width)) // 2
        key = state.maze, state.phase == Phase.LEVEL_CHANGE and game.wait % 4 >= 2
        if key not in self._backdrops:
            self._backdrops[key] = Pillow.fromarray(_backdrop(state, flashing=key[1]))
        maze = self._backdrops[key].copy()
        _paint_dots(maze, state)
        _paint_actors(maze, state)
        frame = Pillow.new("RGB", (width, height))
        frame.paste(self._backdrops[key], (left, BAR))
        backdrop = np.asarray(frame)
        frame.paste(maze, (left, BAR))
        self._write_bars(frame, state)
        if state.phase == Phase.EATING:
            x, y = state.pacman
            stick = Direction.NONE  # the arrow would hide the points
            self._write(frame, str(FIRST_GHOST_POINTS << (int(game.ghosts_eaten) - 1)), x + left, y + BAR, CYAN)
        if words := banner or {Phase.INTRO: "READY!", Phase.OVER: "GAME OVER"}.get(state.phase):
            below_pen = min(int(world.pen_y) + 3 * TILE, int(world.height) - TILE)
            colour = RED if state.phase == Phase.OVER else YELLOW
            self._write(frame, words, width // 2, below_pen + BAR, colour, boxed=True)
        viewport = Viewport((left, BAR), (ZOOM, ZOOM), FLOOR)
        return Scene(
            [np.asarray(frame)], viewport, state.copy(), stick, thoughts, self._tones(state), backdrop=backdrop
        )

    def _write_bars(self, frame: Pillow.Image, state: GameState) -> None:
        pen = ImageDraw.Draw(frame)
        pen.text((4, 0), f"{state.score:,}", WHITE, self._font)
        self._write(frame, self._title, frame.width // 2, BAR // 2, PINK)
        level = f"LEVEL {state.level}"
        pen.text((frame.width - 4 - self._font.getlength(level), frame.height - BAR), level, WHITE, self._font)
        for spare in range(state.lives - 1):
            _stamp(frame, _pacman_sprite(Direction.RIGHT, 40, radius=4), 8 + 12 * spare, frame.height - BAR // 2)

    def _write(
        self, frame: Pillow.Image, text: str, x: int, y: int, colour: tuple[int, ...], boxed: bool = False
    ) -> None:
        text = text.encode("latin-1", "replace").decode("latin-1")  # all that the font has
        pen = ImageDraw.Draw(frame)
        half = self._font.getlength(text) // 2
        if boxed:
            pen.rectangle((x - half - 3, y - 6, x + half + 2, y + 5), "black")
        pen.text((x - half, y - 6), text, colour, self._font)


def _backdrop(state: GameState, flashing: bool) -> Image:
    world = state.worlds[0]
    tiles = world.tiles[state.maze, : world.height // TILE, : world.width // TILE]

    def pixels(*marks: str) -> Image:
        return np.isin(tiles, [ord(mark) for mark in marks]).repeat(TILE, 0).repeat(TILE, 1).astype(np.uint8)

    corridors = pixels(*OPEN)
    square = np.ones((7, 7), np.uint8)
    # Corridors are drawn as wide as the actors, unless that would leave nothing of walls one tile thick.
    slender = any(
        ((lines[: -2 * TILE] & lines[2 * TILE :]) > lines[TILE:-TILE]).any() for lines in (corridors, corridors.T)
    )
    floor = cv2.dilate(corridors, square[:3, :3] if slender else square) > 0
    walls = pixels(WALL) * ~floor
    thick = cv2.morphologyEx(walls, cv2.MORPH_OPEN, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5)))
    walls = np.where(cv2.dilate(thick, square), thick, walls)  # corners rounded, and thin walls kept
    fill, edge, _ = ((0, 0, 0), WHITE, WHITE) if flashing else COLOURS[state.maze]
    picture = np.zeros((*walls.shape, 3), np.uint8)
    picture[floor | (pixels(WALL) > 0)] = FLOOR  # under the walls too, for their corners
    picture[walls > 0] = edge
    picture[cv2.erode(walls, None, borderValue=[0]) > 0] = fill  # pyright: ignore[reportArgumentType, reportCallIssue]
    gate = pixels(GATE)
    gate[np.arange(len(gate)) % TILE // 2 != 2] = 0
    picture[gate > 0] = PINK
    return picture


def _paint_dots(maze: Pillow.Image, state: GameState) -> None:
    pen = ImageDraw.Draw(maze)
    colour = COLOURS[state.maze][2]
    for x, y in state.dots:
        pen.rectangle((x - 1, y - 1, x, y), colour)
    if state.game.clock % 24 < 14 or state.phase != Phase.PLAY:
        for x, y in state.pills:
            pen.ellipse((x - 4, y - 4, x + 3, y + 3), colour)


def _paint_actors(maze: Pillow.Image, state: GameState) -> None:
    game = state.game
    phase = state.phase
    clock = int(game.clock)
    (x, y) = state.pacman
    dying = (DYING_FRAMES - pause_left(game)) * 2 // 5 if phase == Phase.DYING else 0  # from 0 to 88
    if state.fruit and not dying:
        _stamp(maze, _fruit_sprite(int(game.fruit.kind)), *state.fruit)
    if dying > 20:  # she spins, and shrinks away
        _stamp(maze, _pacman_sprite(Direction(dying // 6 % 4), 45, min(6, 12 - dying // 9)), x, y)
    elif phase not in (Phase.EATING, Phase.OVER):
        _stamp(maze, _pacman_sprite(state.heading, (8, 30, 55, 30)[(x + y) // 2 % 4]), x, y)
    if dying > 20 or phase in (Phase.LEVEL_CHANGE, Phase.OVER):
        return
    flashing = is_flashing(game)
    for index, ghost in enumerate(state.ghosts):
        if phase == Phase.EATING and index == game.arcade.caught:
            continue  # its points stand in its place
        look = "eyes" if ghost.mode >= Mode.EYES else ghost.name
        look = ("white" if flashing else "blue") if ghost.edible else look
        _stamp(maze, _ghost_sprite(look, ghost.heading, clock // 8 % 2), ghost.x, ghost.y)


# A plain picture of any platform's game, painted from its state, for an emulator that has no screen.

WALLS = (200, 90, 90)
# In the game's pixels
LEAST_DIAGRAM_WIDTH = 160  # that the lines of text need
WALL_THICKNESS = 3  # between two corridors that are a tile apart
GAPE = 35  # half her mouth's angle, in degrees
BANNERS = {Phase.INTRO: "READY!", Phase.OVER: "GAME OVER"}


class Diagram:
    """It needs only what every world has: the corridors, and the size of a tile."""

    def __init__(self, title: str, zoom: tuple[int, int]) -> None:
        self._title = title.encode("latin-1", "replace").decode("latin-1")  # all that the font has
        self._zoom = zoom
        self._font = ImageFont.load_default_imagefont()
        self._tones = Tones(FRAME_RATE)
        self._backdrops: dict[int, Pillow.Image] = {}  # by maze

    def shoot(self, state: GameState, stick: Direction, thoughts: Thoughts, banner: str = "") -> Scene:
        if not self._backdrops:
            self._measure(state)
        if state.maze not in self._backdrops:
            self._backdrops[state.maze] = self._paint_walls(state)
        frame = self._backdrops[state.maze].copy()
        self._paint_dots(frame, state)
        self._paint_actors(frame, state)
        pen = ImageDraw.Draw(frame)
        pen.text((2, 0), banner or BANNERS.get(state.phase) or self._title, YELLOW, self._font)
        status = f"{state.score:,} LEVEL {state.level} LIVES {state.lives}"
        pen.text((2, frame.height - BAR), status, WHITE, self._font)
        backdrop = np.asarray(self._backdrops[state.maze])
        viewport = Viewport(self._offset, self._zoom, FLOOR)
        return Scene(
            [np.asarray(frame)], viewport, state.copy(), stick, thoughts, self._tones(state), backdrop=backdrop
        )

    def _measure(self, state: GameState) -> None:
        """Chooses one size and offset that suit all of the world's mazes, with a tile's margin."""
        world = state.worlds[0]
        self._tile = tile_width, tile_height = round(world.tile_width), round(world.tile_height)
        rows, columns = np.nonzero(np.any([maze.exits for maze in world.mazes], axis=0))
        self._offset = (tile_width - int(columns.min()), BAR + tile_height - int(rows.min()))
        width = max(int(np.ptp(columns)) + 2 * tile_width, LEAST_DIAGRAM_WIDTH)
        height = int(np.ptp(rows)) + 2 * (tile_height + BAR)
        self._size = (width + width % 2, height + height % 2)  # video codecs need even sides

    def _place(self, point: Point) -> Point:
        return point[0] + self._offset[0], point[1] + self._offset[1]

    def _paint_walls(self, state: GameState) -> Pillow.Image:
        width, height = self._size
        rows, columns = np.nonzero(state.layout.exits)
        centre_lines = np.zeros((height, width), np.uint8)
        centre_lines[rows + self._offset[1], columns + self._offset[0]] = 1
        corridor = np.ones([max(side - WALL_THICKNESS, 1) for side in reversed(self._tile)], np.uint8)
        picture = np.zeros((height, width, 3), np.uint8)
        picture[BAR:-BAR] = WALLS
        picture[cv2.dilate(centre_lines, corridor) > 0] = FLOOR
        return Pillow.fromarray(picture)

    def _paint_dots(self, frame: Pillow.Image, state: GameState) -> None:
        pen = ImageDraw.Draw(frame)
        for x, y in map(self._place, state.dots):
            pen.rectangle((x - 1, y - 1, x, y), WHITE)
        for x, y in map(self._place, state.pills):
            pen.ellipse((x - 2, y - 3, x + 2, y + 3), WHITE)

    def _paint_actors(self, frame: Pillow.Image, state: GameState) -> None:
        if state.fruit:
            self._stamp(frame, _fruit_sprite(int(state.game.fruit.kind)), state.fruit)
        self._stamp(frame, _pacman_sprite(state.heading, GAPE), state.pacman)
        for ghost in state.ghosts:
            look = "eyes" if ghost.mode >= Mode.EYES else ghost.name
            self._stamp(frame, _ghost_sprite("blue" if ghost.edible else look, ghost.heading, 0), (ghost.x, ghost.y))

    def _stamp(self, frame: Pillow.Image, sprite: Pillow.Image, point: Point) -> None:
        """The sprite is shrunk to just over a tile."""
        width, height = (side + 1 for side in self._tile)
        small = sprite.resize((width, height), Pillow.Resampling.NEAREST)
        x, y = self._place(point)
        frame.paste(small, (x - width // 2, y - height // 2), small)
