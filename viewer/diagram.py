"""A plain picture of any platform's game, painted from its state, for an emulator that has no screen."""

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from ..agents.agent import Thoughts
from ..game.direction import Direction
from ..game.game_state import GameState, Point
from ..game.platforms import Viewport
from ..game.state import Mode, Phase
from . import sprites
from .cabinet import FLOOR, WHITE, YELLOW
from .scene import FRAME_RATE, Scene
from .sound import Tones

WALLS = (200, 90, 90)
# In the game's pixels
BAR = 12  # the height of the lines of text above and below the maze
LEAST_WIDTH = 160  # that those lines need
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
        width = max(int(np.ptp(columns)) + 2 * tile_width, LEAST_WIDTH)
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
            self._stamp(frame, sprites.fruit(int(state.game.fruit.kind)), state.fruit)
        self._stamp(frame, sprites.pacman(state.heading, GAPE), state.pacman)
        for ghost in state.ghosts:
            look = "eyes" if ghost.mode >= Mode.EYES else ghost.name
            self._stamp(frame, sprites.ghost("blue" if ghost.edible else look, ghost.heading, 0), (ghost.x, ghost.y))

    def _stamp(self, frame: Pillow.Image, sprite: Pillow.Image, point: Point) -> None:
        """The sprite is shrunk to just over a tile."""
        width, height = (side + 1 for side in self._tile)
        small = sprite.resize((width, height), Pillow.Resampling.NEAREST)
        x, y = self._place(point)
        frame.paste(small, (x - width // 2, y - height // 2), small)
