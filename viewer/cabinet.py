"""The simulated arcade's screen, painted from its state, since it has no emulator to draw it."""

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from ..agents.agent import Thoughts
from ..game.arcade import GATE, OPEN, TILE, WALL
from ..game.direction import Direction
from ..game.game_state import GameState
from ..game.platforms import Viewport
from ..game.points import FIRST_GHOST_POINTS
from ..game.state import Mode, Phase
from ..simulator.arcade.timers import DYING_FRAMES, is_flashing, pause_left
from . import sprites
from .scene import FRAME_RATE, Image, Scene
from .sound import Tones

BAR = 12  # pixels: the height of the lines above and below the maze
LEAST_WIDTH = 224  # that their text needs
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
        width, height = max(int(world.width), LEAST_WIDTH), int(world.height) + 2 * BAR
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
            sprites.stamp(frame, sprites.pacman(Direction.RIGHT, 40, radius=4), 8 + 12 * spare, frame.height - BAR // 2)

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
        sprites.stamp(maze, sprites.fruit(int(game.fruit.kind)), *state.fruit)
    if dying > 20:  # she spins, and shrinks away
        sprites.stamp(maze, sprites.pacman(Direction(dying // 6 % 4), 45, min(6, 12 - dying // 9)), x, y)
    elif phase not in (Phase.EATING, Phase.OVER):
        sprites.stamp(maze, sprites.pacman(state.heading, (8, 30, 55, 30)[(x + y) // 2 % 4]), x, y)
    if dying > 20 or phase in (Phase.LEVEL_CHANGE, Phase.OVER):
        return
    flashing = is_flashing(game)
    for index, ghost in enumerate(state.ghosts):
        if phase == Phase.EATING and index == game.arcade.caught:
            continue  # its points stand in its place
        look = "eyes" if ghost.mode >= Mode.EYES else ghost.name
        look = ("white" if flashing else "blue") if ghost.edible else look
        sprites.stamp(maze, sprites.ghost(look, ghost.heading, clock // 8 % 2), ghost.x, ghost.y)
