"""The painter of simulated games, which no emulator draws: as the arcade's screen, or as a plain diagram."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont, ImageOps

from ..agents.agent import Thoughts
from ..game.arcade import GATE, OPEN, TILE, WALL
from ..game.direction import STEPS, Direction
from ..game.game_state import GameState, Point
from ..game.platforms import Viewport, platform_named
from ..game.state import Mode, Phase
from ..game.world import FIRST_GHOST_POINTS
from ..simulator.arcade.levels import DYING_FRAMES, is_flashing, pause_left
from .scene import Image, Scene

BAR = 12  # pixels: the height of the lines of text above and below the maze
FLOOR = (0, 0, 6)  # not quite black, so that the viewer can tell the corridors
WHITE = (235, 235, 255)
YELLOW = (255, 235, 0)
RED = (255, 40, 40)
CYAN = (0, 235, 255)
PINK = (255, 184, 255)
BANNERS = {Phase.INTRO: "READY!", Phase.OVER: "GAME OVER"}


class Stage(NamedTuple):
    """A maze as it is painted, before anything is put in it."""

    walls: Pillow.Image
    origin: Point  # where the game's (0, 0) is on that
    least_width: int  # of the whole frame
    sprite_size: tuple[int, int]
    dot_colour: tuple[int, int, int]
    banner_y: int  # in the game's coordinates


class Painter:
    """The painter of one world's games. It keeps each maze's stage."""

    def __init__(self, game: str) -> None:
        self._platform = platform_named(game)
        self._is_arcade = self._platform.customisable
        self._font = ImageFont.load_default_imagefont()
        self._stages: dict[tuple[int, bool], Stage] = {}

    def paint(self, state: GameState, stick: Direction, thoughts: Thoughts, title: str = "", banner: str = "") -> Scene:
        key = state.maze, state.phase == Phase.LEVEL_CHANGE and state.game.wait % 4 >= 2
        if key not in self._stages:
            self._stages[key] = _arcade_stage(state, flashing=key[1]) if self._is_arcade else _plain_stage(state)
        stage = self._stages[key]
        frame = Pillow.new("RGB", (max(stage.walls.width, stage.least_width), stage.walls.height + 2 * BAR))
        corner = (frame.width - stage.walls.width) // 2, BAR
        left, top = np.add(corner, stage.origin).tolist()
        frame.paste(stage.walls, corner)
        backdrop = np.asarray(frame)
        frame.paste(self._maze(stage, state), corner)
        self._write_bars(frame, state, title)
        if self._shows_points(state):
            x, y = state.pacman
            stick = Direction.NONE  # the arrow would hide the points
            self._write(frame, str(FIRST_GHOST_POINTS << (int(state.game.ghosts_eaten) - 1)), x + left, y + top, CYAN)
        if words := banner or BANNERS.get(state.phase):
            colour = RED if state.phase == Phase.OVER else YELLOW
            self._write(frame, words, frame.width // 2, stage.banner_y + top, colour, boxed=True)
        viewport = Viewport((left, top), self._platform.viewport.zoom, FLOOR)
        return Scene([np.asarray(frame)], viewport, state, stick, thoughts, backdrop=backdrop)

    def _shows_points(self, state: GameState) -> bool:
        """Tell whether a caught ghost's points stand in its place and hers. Only the arcade records which it was."""
        return self._is_arcade and state.phase == Phase.EATING

    def _maze(self, stage: Stage, state: GameState) -> Pillow.Image:
        """Paint the dots, pills and actors on a copy of the walls."""
        maze = stage.walls.copy()
        game, phase = state.game, state.phase
        pen = ImageDraw.Draw(maze)
        for x, y in (np.reshape(state.dots, (-1, 2)) + stage.origin).tolist():
            pen.rectangle((x - 1, y - 1, x, y), stage.dot_colour)

        def stamp(sprite: Pillow.Image, x: int, y: int) -> None:
            sprite = sprite.resize(stage.sprite_size, Pillow.Resampling.NEAREST)
            _stamp(maze, sprite, x + stage.origin[0], y + stage.origin[1])

        if game.clock % 24 < 14 or phase != Phase.PLAY:  # pills blink
            for pill in state.pills:
                stamp(_pill_sprite(stage.dot_colour), *pill)
        dying = (DYING_FRAMES - pause_left(game)) * 2 // 5 if phase == Phase.DYING else 0  # from 0 to 88
        if state.fruit and not dying:
            stamp(_fruit_sprite(int(game.fruit.kind)), *state.fruit)
        if dying > 20:  # she spins, and shrinks away
            stamp(_pacman_sprite(Direction(dying // 6 % 4), 45, min(6, 12 - dying // 9)), *state.pacman)
        elif phase != Phase.OVER and not self._shows_points(state):
            stamp(_pacman_sprite(state.heading, (8, 30, 55, 30)[sum(state.pacman) // 2 % 4]), *state.pacman)
        if dying > 20 or phase in (Phase.LEVEL_CHANGE, Phase.OVER):
            return maze
        blue = "white" if self._is_arcade and is_flashing(game) else "blue"
        for index, ghost in enumerate(state.ghosts):
            if not (self._shows_points(state) and index == game.arcade.caught):
                look = blue if ghost.edible else "eyes" if ghost.mode >= Mode.EYES else ghost.name
                stamp(_ghost_sprite(look, ghost.heading, int(game.clock) // 8 % 2), ghost.x, ghost.y)
        return maze

    def _write_bars(self, frame: Pillow.Image, state: GameState, title: str) -> None:
        pen = ImageDraw.Draw(frame)
        pen.text((4, 0), f"{state.score:,}", WHITE, self._font)
        self._write(frame, title, frame.width // 2, BAR // 2, PINK)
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


# The two kinds of stage.

LEAST_ARCADE_WIDTH, LEAST_PLAIN_WIDTH = 224, 160  # pixels, for the lines of text
# By maze: the walls, their edges and the dots.
COLOURS = (
    ((255, 184, 174), (255, 0, 0), WHITE),
    ((71, 184, 255), WHITE, YELLOW),
    ((222, 151, 81), WHITE, RED),
    ((33, 33, 255), (255, 184, 81), WHITE),
)
PLAIN_WALLS = (200, 90, 90)
WALL_THICKNESS = 3  # pixels, between two plain corridors that are a tile apart


def _arcade_stage(state: GameState, flashing: bool) -> Stage:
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
    fill, edge, dots = COLOURS[state.maze]
    picture = np.zeros((*walls.shape, 3), np.uint8)
    picture[floor | (pixels(WALL) > 0)] = FLOOR  # under the walls too, for their corners
    picture[walls > 0] = WHITE if flashing else edge
    picture[cv2.erode(walls, None, borderValue=[0]) > 0] = 0 if flashing else fill  # pyright: ignore[reportArgumentType, reportCallIssue]
    gate = pixels(GATE)
    gate[np.arange(len(gate)) % TILE // 2 != 2] = 0
    picture[gate > 0] = PINK
    below_pen = min(int(world.pen_y) + 3 * TILE, int(world.height) - TILE)
    return Stage(Pillow.fromarray(picture), (0, 0), LEAST_ARCADE_WIDTH, (SIDE, SIDE), dots, below_pen)


def _plain_stage(state: GameState) -> Stage:
    """Draw the corridors, which every world has. One size, with a tile's margin, suits all of the world's mazes."""
    world = state.worlds[0]
    tile = np.array([round(world.tile_width), round(world.tile_height)])
    every_place = np.argwhere(np.any([maze.exits.T for maze in world.mazes], axis=0))
    origin = tile - every_place.min(axis=0)
    size = np.ptp(every_place, axis=0) + 2 * tile
    centre_lines = np.zeros((size + size % 2)[::-1], np.uint8)  # video codecs need even sides
    x, y = (np.argwhere(state.layout.exits.T) + origin).T
    centre_lines[y, x] = 1
    floor = cv2.dilate(centre_lines, np.ones((tile - WALL_THICKNESS).clip(1)[::-1], np.uint8))
    walls = Pillow.fromarray(np.where(floor[..., None], FLOOR, PLAIN_WALLS).astype(np.uint8))
    below_start = min(state.layout.cell_y[state.layout.start] + 2 * tile[1], every_place[:, 1].max())
    return Stage(walls, tuple(origin.tolist()), LEAST_PLAIN_WIDTH, tuple((tile + 1).tolist()), WHITE, int(below_start))


# The sprites, drawn from shapes.

SIDE = 15
CENTRE = 7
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
    picture.paste(sprite, (x - sprite.width // 2, y - sprite.height // 2), sprite)


def _blank() -> tuple[Pillow.Image, ImageDraw.ImageDraw]:
    sprite = Pillow.new("RGBA", (SIDE, SIDE))
    return sprite, ImageDraw.Draw(sprite)


@cache
def _pill_sprite(colour: tuple[int, int, int]) -> Pillow.Image:
    sprite, pen = _blank()
    pen.ellipse((3, 3, 10, 10), colour)
    return sprite


@cache
def _pacman_sprite(heading: Direction, gape: int, radius: int = 6) -> Pillow.Image:
    """Draw Ms. Pac-Man. `gape` is half her mouth's angle, in degrees."""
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
    """Draw a ghost. `look` is one of `BODIES`, or "eyes"."""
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
    across, upright = STEPS[heading]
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
