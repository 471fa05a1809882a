"""`Painter`: draws simulated states with the real artwork, as the board's screen would show them."""

from typing import Annotated, Any

import numpy as np

from wakka.game.arcade import MIDDLE, TILE, ArcadeWorld, arcade_world
from wakka.game.direction import NONE
from wakka.game.state import Game, Mode, Phase, has_dot, is_eyes
from wakka.game.world import FRUIT_POINTS, GHOST_COUNT, LIVES
from wakka.perception.arcade.pixels.looks import SIDE
from wakka.perception.arcade.screen import (
    BLACK,
    BOTTOM,
    CYAN,
    HEIGHT,
    RED,
    RGB,
    SCHEMES,
    TOP,
    WHITE,
    WIDTH,
    YELLOW,
    Scheme,
    dot_places,
)
from wakka.perception.rectifier import Pixels
from wakka.simulator.arcade.ghosts import RED as RED_GHOST
from wakka.simulator.arcade.levels import DYING_FRAMES, FRUIT_POINTS_FRAMES, READY_FRAMES, is_flashing, pause_left
from wakka.support.kernel import inlined, kernel
from wakka.support.record import Array, Int16, Record, Records

from .artwork import Artwork

MOUTHS = np.array([0, 1, 0, 2])
BLINK, FLASH, FREEZE = 10, 12, 60  # frames
FLASHES = 4  # of the walls, at a level's end
CURTAIN = 18  # frames of a level's end without the maze, which stand in for an intermission
READY, PLAYER_ONE, GAME_OVER, HIGH_SCORE, ONE_UP = (
    np.array(list(text.encode())) for text in ("READY!", "PLAYER ONE", "GAME  OVER", "HIGH SCORE", "1UP")
)
FIRST_REPEATED, REPEATED_LEVELS = 6, 16  # the colour schemes of levels 6 to 21 repeat for ever


def scheme_of(level: int) -> Scheme:
    if level > FIRST_REPEATED:
        level = FIRST_REPEATED + (level - FIRST_REPEATED) % REPEATED_LEVELS
    return [scheme for scheme in SCHEMES if scheme.first_level <= level][-1]


class PainterState(Record):
    """The artwork's inks, and what the painter remembers."""

    pacman: Annotated[Array, np.uint8, 4, 3, SIDE, SIDE]
    ghosts: Annotated[Array, np.uint8, GHOST_COUNT, 4, 2, SIDE, SIDE]
    blue: Annotated[Array, np.uint8, 2, 2, SIDE, SIDE]
    eyes: Annotated[Array, np.uint8, 4, SIDE, SIDE]
    fruit: Annotated[Array, np.uint8, 7, SIDE, SIDE]
    fruit_icons: Annotated[Array, np.uint8, 7, SIDE, SIDE]
    fruit_points: Annotated[Array, np.uint8, 7, SIDE, SIDE]
    ghost_points: Annotated[Array, np.uint8, GHOST_COUNT, SIDE, SIDE]
    life: Annotated[Array, np.uint8, SIDE, SIDE]
    characters: Annotated[Array, np.uint8, 128, TILE, TILE]
    pill: Annotated[Array, np.uint8, TILE, TILE]
    last: Game  # sprites are drawn from the state of a frame earlier
    eaten: Game  # the state just before Ms. Pac-Man last ate a fruit
    points_frames: Int16  # frames for which that fruit's points still show


class Painter:
    """A painter of one game, which must be given each of its frames in turn."""

    def __init__(self, artwork: Artwork) -> None:
        self._artwork = artwork
        self._states = PainterState.zeros()
        self._level = 0
        painter = self._states[0]
        for name in (
            "pacman",
            "ghosts",
            "blue",
            "eyes",
            "fruit",
            "fruit_icons",
            "fruit_points",
            "ghost_points",
            "life",
        ):
            setattr(painter, name, getattr(artwork, name))
        for mark, picture in artwork.characters.items():
            painter.characters[ord(mark)] = picture
        painter.pill = artwork.mazes[0, TOP + 2 * TILE :, TILE:][:TILE, :TILE] > 0

    def paint(self, games: Any) -> Pixels:
        """Return the picture of this state, as a new RGB frame."""
        if (level := int(games["level"][0])) != self._level:
            if not self._level:
                self._states[0].last = games[0]
            self._level = level
            self._scheme = scheme_of(level)
            self._walls = _walls(self._artwork, self._scheme)
        frame = self._walls[_stage(games)].copy()
        _paint(frame, self._states, games, arcade_world(), self._scheme.dots)
        return frame


def _walls(artwork: Artwork, scheme: Scheme) -> Pixels:
    """Return the maze's walls in RGB, with one picture for each `_stage`."""
    first = SCHEMES[scheme.maze]
    inks = np.pad(
        (artwork.mazes[scheme.maze] * ~dot_places()[scheme.maze])[TOP:BOTTOM], ((TOP, HEIGHT - BOTTOM), (0, 0))
    )
    plain = np.select([inks == first.wall, inks == first.edge], [scheme.wall, scheme.edge], inks.astype(int))
    return RGB[np.array([plain, WHITE * (inks == first.edge), BLACK * inks])]


@kernel
def _stage(games: Records[Game]) -> int:
    """Return 0 if the maze looks as usual, 1 while it flashes white, and 2 while it is hidden."""
    left = pause_left(games[0]) - CURTAIN
    if games[0].phase != Phase.LEVEL_CHANGE or left > 2 * FLASH * FLASHES:
        return 0
    return 2 if left <= 0 else (left - 1) // FLASH % 2


@kernel
def _paint(
    frame: Array, painters: Records[PainterState], games: Records[Game], worlds: Records[ArcadeWorld], ink: int
) -> None:
    painter = painters[0]
    game = games[0]
    maze = worlds[0].mazes[game.maze]
    last = painter.last
    opening = game.phase == Phase.INTRO and game.clock < FREEZE and game.lives == LIVES
    opening &= pause_left(game) > READY_FRAMES
    for cell in range(maze.cell_count):
        x, y = maze.cell_x[cell], maze.cell_y[cell] + TOP
        if has_dot(game, cell) and not maze.is_pill[cell]:
            _stamp(frame, painter.pill[3:5, 3:5], x - 1, y - 1, ink)
        elif has_dot(game, cell) and (game.phase == Phase.INTRO or game.clock // BLINK % 2 == 0):
            _stamp(frame, painter.pill, x - MIDDLE, y - MIDDLE, ink)
    _paint_panels(frame, painter, game, game.lives - 1 + opening)
    if game.phase == Phase.INTRO:
        _write(frame, painter, READY, 11, 20, YELLOW)
    if game.phase == Phase.OVER:
        _write(frame, painter, GAME_OVER, 9, 20, RED)
    elif opening:
        _write(frame, painter, PLAYER_ONE, 9, 14, CYAN)
    else:
        _paint_sprites(frame, painter, last)
    painter.points_frames = max(painter.points_frames - 1, 0)
    if last.fruit.present and not game.fruit.present and game.score - last.score >= FRUIT_POINTS[last.fruit.kind]:
        painter.eaten = last
        painter.points_frames = FRUIT_POINTS_FRAMES
    painter.last = game


@kernel
def _paint_panels(frame: Array, painter: PainterState, game: Game, spare_lives: int) -> None:
    _write(frame, painter, HIGH_SCORE, 9, 0, WHITE)
    if game.clock // 16 % 2:
        _write(frame, painter, ONE_UP, 3, 0, WHITE)
    for place in range(6):
        if place < 2 or game.score % 1_000_000 >= 10**place:
            digit = painter.characters[ord("0") + game.score // 10**place % 10]
            _stamp(frame, digit, TILE * (6 - place), TILE, WHITE)
            _stamp(frame, digit, TILE * (16 - place), TILE, WHITE)
    for life in range(min(spare_lives, 5)):
        _stamp(frame, painter.life, SIDE * (life + 1), BOTTOM, 1)
    for kind in range(min(game.level, len(FRUIT_POINTS))):
        _stamp(frame, painter.fruit_icons[kind], WIDTH - SIDE * (kind + 2), BOTTOM, 1)


@kernel
def _paint_sprites(frame: Array, painter: PainterState, game: Game) -> None:
    pacman = game.pacman
    left = pause_left(game)
    spin = DYING_FRAMES - FREEZE - left if game.phase == Phase.DYING else -1
    alone = spin >= 0 or (game.phase == Phase.LEVEL_CHANGE and left <= CURTAIN + 2 * FLASH * FLASHES)
    if painter.points_frames:
        _put(frame, painter.fruit_points[painter.eaten.fruit.kind], painter.eaten.fruit.x, painter.eaten.fruit.y)
    if game.fruit.present and not alone:
        _put(frame, painter.fruit[game.fruit.kind], game.fruit.x, game.fruit.y)
    # During a pill, she and red swap places in the drawing order, and each is drawn a pixel aside.
    on_pill = int(game.blue_ticks > 0)
    for layer in range(GHOST_COUNT + 1):
        if layer == GHOST_COUNT * on_pill and game.phase != Phase.EATING and spin < 2 * FREEZE:
            heading = pacman.heading if spin < 0 else spin // 8 % 4
            mouth = 0 if spin >= 0 else MOUTHS[(pacman.x + pacman.y) // 2 % 4]
            _put(frame, painter.pacman[heading, mouth], pacman.x - on_pill, pacman.y)
        elif layer != GHOST_COUNT * on_pill and not alone:
            index = layer - 1 if layer else RED_GHOST
            ghost = game.ghosts[index]
            _put(frame, _ghost_sprite(painter, game, index), ghost.x + on_pill * (index == RED_GHOST), ghost.y)


@inlined
def _ghost_sprite(painter: PainterState, game: Game, index: int) -> Array:
    ghost = game.ghosts[index]
    feet = game.clock // 8 % 2
    in_maze = ghost.mode <= Mode.CHASE or ghost.mode == Mode.EYES
    gaze = ghost.arcade.turn if in_maze and ghost.arcade.turn != NONE else ghost.heading
    if game.phase == Phase.EATING and index == game.arcade.caught:
        return painter.ghost_points[max(game.ghosts_eaten - 1, 0) % GHOST_COUNT]
    if is_eyes(ghost):
        return painter.eyes[gaze]
    return painter.blue[int(is_flashing(game)), feet] if ghost.edible else painter.ghosts[index, gaze, feet]


@kernel
def _write(frame: Array, painter: PainterState, text: Array, column: int, row: int, ink: int) -> None:
    for index in range(len(text)):
        _stamp(frame, painter.characters[text[index]], TILE * (column + index), TILE * row, ink)


@inlined
def _put(frame: Array, sprite: Array, x: int, y: int) -> None:
    _stamp(frame, sprite, x - TILE, y + TOP - TILE, 1)


@kernel
def _stamp(frame: Array, picture: Array, left: int, top: int, ink: int) -> None:
    """Draw a mask in this ink. With an ink of 1, draw a picture in its own inks."""
    for y in range(picture.shape[0]):
        for x in range(max(-left, 0), min(picture.shape[1], WIDTH - left)):
            if picture[y, x]:
                for channel in range(3):
                    frame[top + y, left + x, channel] = RGB[picture[y, x] * ink, channel]
