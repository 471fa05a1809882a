"""The whole picture: the game, a caption below it, and beside it a panel with each move's value by cause."""

import numpy as np

from ..agents.agent import Thoughts
from ..game.direction import Direction
from .heat_map import palette, scale_of, values_shown
from .picture import draw
from .scene import Image, Scene
from .text import BACKGROUND, GREY, LINE, WHITE, YELLOW, number, write

WAYS = (Direction.LEFT, Direction.UP, Direction.DOWN, Direction.RIGHT)
MOST_CAUSES = 9
GAIN = (50, 200, 125)
LOSS = (235, 70, 100)
CHOSEN = (48, 48, 66)  # behind the chosen move's column

# In pixels. The sides are even, as video codecs need.
MARGIN = 8
NAMES = 76  # the width of the causes' names
COLUMN = 54
ROW = 29
BAR = 6
WIDTH = 2 * MARGIN + NAMES + len(WAYS) * COLUMN
HEIGHT = 396
CAPTION = 24


def compose(scene: Scene, overlays: bool = True, cause: str | None = None) -> Image:
    """Its size is the same for every scene of a game."""
    game = draw(scene, overlays, cause)
    height, width = game.shape[:2]
    size = (max(height, HEIGHT) + CAPTION, width + WIDTH) if scene.explained else (height + CAPTION, width)
    picture = np.empty((*size, 3), np.uint8)
    picture[0] = BACKGROUND
    picture[1:] = picture[0]  # many times faster than filling it by pixels
    picture[:height, :width] = game
    caption = f"Frame {scene.frame:,}     Level {scene.state.level}     {scene.player}"
    end = write(picture, caption, MARGIN, size[0] - LINE - 3, GREY)
    if scene.prompt:
        write(picture, scene.prompt, min(end + 3 * MARGIN, size[1] - 1), size[0] - LINE - 3, YELLOW)
    if scene.explained and overlays:
        _draw_bars(picture[:, width:], scene.thoughts, cause)
        _draw_scale(picture[:, width:], scene, cause)
    return picture


def _draw_bars(panel: Image, thoughts: Thoughts, shown_cause: str | None) -> None:
    moves = thoughts.moves
    causes = list(dict.fromkeys(name for each in (*moves.values(), thoughts.causes) for name in each))[:MOST_CAUSES]
    largest = max((abs(value) for each in moves.values() for value in each.values()), default=0)
    total_row = MARGIN + (len(causes) + 1) * ROW
    for row, name in enumerate(causes, 1):
        write(panel, name, MARGIN, MARGIN + row * ROW, YELLOW if name == shown_cause else GREY)
    write(panel, "value", MARGIN, total_row, WHITE)

    for column, way in enumerate(WAYS):
        left = MARGIN + NAMES + column * COLUMN
        middle = left + COLUMN // 2
        if way == thoughts.choice:
            panel[MARGIN - 4 : total_row + LINE + 4, left : left + COLUMN] = CHOSEN
        write(panel, way.name.lower(), middle, MARGIN, WHITE if way in moves else CHOSEN, align=0.5)
        if way not in moves:
            continue
        for row, name in enumerate(causes, 1):
            value = moves[way].get(name, 0)
            top = MARGIN + row * ROW
            write(panel, number(value, largest), middle, top, GREY, align=0.5)
            _draw_bar(panel, middle, top + LINE, value / largest if largest else 0)
        write(panel, number(sum(moves[way].values()), largest), middle, total_row, WHITE, align=0.5)


def _draw_bar(panel: Image, zero: int, top: int, share: float) -> None:
    length = round(np.nan_to_num(share) * (COLUMN // 2 - 2))
    panel[top : top + BAR, min(zero + length, zero) : max(zero + length, zero)] = GAIN if length > 0 else LOSS


def _draw_scale(panel: Image, scene: Scene, cause: str | None) -> None:
    values = values_shown(scene.thoughts, cause)
    if values is None or not values.any():
        return
    low, middle, high = scale_of(values)
    largest = max(abs(low), abs(high))
    top = len(panel) - 3 * LINE - MARGIN
    write(panel, f"The floor: {cause or 'the value'} of going there", MARGIN, top, YELLOW if cause else GREY)
    shades = np.linspace(0, 255, WIDTH - 2 * MARGIN).astype(int)
    panel[top + LINE + 3 : top + 2 * LINE - 2, MARGIN:-MARGIN] = palette(scene.viewport.floor)[shades, 0]
    for value, x, align in ((low, MARGIN, 0), (middle, WIDTH // 2, 0.5), (high, WIDTH - MARGIN, 1)):
        write(panel, number(value, largest), x, top + 2 * LINE, GREY, align)
