"""The whole picture's layout: the game, its caption, the panel of each move's value, and the window's strips."""

from functools import lru_cache

import cv2
import numpy as np

from ..agents.agent import Thoughts
from ..game.direction import Direction
from ..play.emulators.replay import Moment, as_time
from .controls import KeyRow, Outline
from .picture import (
    BACKGROUND,
    GHOST_COLOURS,
    GREY,
    LINE,
    PALETTE,
    WHITE,
    YELLOW,
    draw,
    draw_route,
    number,
    scale_of,
    values_shown,
    write,
)
from .scene import Image, Scene

WAYS = (Direction.LEFT, Direction.UP, Direction.DOWN, Direction.RIGHT)
MOST_CAUSES = 9
GAIN = (70, 165, 245)
LOSS = (245, 140, 40)
CHOSEN = (44, 47, 66)  # behind the chosen move's column
HEADLINE = 22  # a font's size

# In pixels. The sides are even, as video codecs need.
MARGIN = 14
NAMES = 76  # the width of the causes' names
COLUMN = 54
ROW = 40  # at most
BAR = 4
WIDTH = 2 * MARGIN + NAMES + len(WAYS) * COLUMN
TABLE_TOP = 48
TABLE_HEIGHT = 288  # at least
KEY_HEIGHT = 108
CAPTION = 24


def size_with_panel(width: int, height: int, stacked: bool) -> tuple[int, int]:
    """Return the whole picture's width and height, for a game of this size. A `stacked` panel is below the game."""
    if stacked:
        return max(width, 2 * WIDTH), height + TABLE_HEIGHT + CAPTION
    return width + WIDTH, max(height, TABLE_HEIGHT + KEY_HEIGHT) + CAPTION


def compose(scene: Scene, overlays: bool = True, cause: str | None = None, stacked: bool = False) -> Image:
    """Draw a scene, with the panel if it is `explained`."""
    game = draw(scene, overlays, cause)
    height, width = game.shape[:2]
    across, down = size_with_panel(width, height, stacked) if scene.explained else (width, height + CAPTION)
    picture = np.empty((down, across, 3), np.uint8)
    picture[0] = BACKGROUND
    picture[1:] = picture[0]  # many times faster than filling it by pixels
    picture[:height, :width] = game
    caption = f"Frame {scene.frame:,}     Level {scene.state.level}     {scene.player}"
    end = write(picture, caption, MARGIN, down - LINE - 3, GREY)
    if scene.prompt:
        write(picture, scene.prompt, min(end + 2 * MARGIN, across - 1), down - LINE - 3, YELLOW)
    if scene.explained and overlays:
        panel = picture[height:-CAPTION] if stacked else picture[:-CAPTION, width:]
        write(panel, _headline(scene), MARGIN, MARGIN - 4, WHITE, size=HEADLINE)
        _draw_table(panel if stacked else panel[:-KEY_HEIGHT], scene.thoughts, cause)
        _draw_key(panel[TABLE_TOP:, -WIDTH:] if stacked else panel[-KEY_HEIGHT:], scene.thoughts, cause)
    return picture


def _name_of(move: Direction) -> str:
    return "wait" if move == Direction.NONE else move.name.lower().replace("_", "-")


def _headline(scene: Scene) -> str:
    """Name the agent's choice. A turn that it holds early comes after the way that she is going."""
    choice = scene.thoughts.choice
    if choice is None or choice not in scene.thoughts.moves:
        return ""
    state = scene.state
    is_early = choice in WAYS and choice not in state.exits and state.heading in state.exits
    return f"Best: {_name_of(state.heading)}, then {_name_of(choice)}" if is_early else f"Best: {_name_of(choice)}"


def _draw_table(panel: Image, thoughts: Thoughts, shown_cause: str | None) -> None:
    """Draw a column for each move, with its value and then that value's causes."""
    moves = thoughts.moves
    causes = list(dict.fromkeys(name for each in (*moves.values(), thoughts.causes) for name in each))[:MOST_CAUSES]
    largest = max((abs(value) for each in moves.values() for value in each.values()), default=0)
    first_row = TABLE_TOP + 2 * LINE + 12
    row_height = min((len(panel) - first_row - 8) // max(len(causes), 1), ROW)
    tops = range(first_row, first_row + (len(causes) + 1) * row_height, row_height)
    if causes:
        write(panel, "value", MARGIN, TABLE_TOP + LINE + 2, WHITE)
    for name, top in zip(causes, tops, strict=False):
        write(panel, name[:10], MARGIN, top, YELLOW if name == shown_cause else GREY)

    # Each way keeps its column. A wait, or a diagonal, takes that of a way which is shut.
    others = (move for move in moves if move not in WAYS)
    for column, way in enumerate(WAYS):
        if (move := way if way in moves else next(others, None)) is None:
            continue
        left = MARGIN + NAMES + column * COLUMN
        middle = left + COLUMN // 2
        if move == thoughts.choice:
            panel[TABLE_TOP - 4 : tops[-1], left : left + COLUMN] = CHOSEN
        write(panel, _name_of(move), middle, TABLE_TOP, WHITE, align=0.5)
        write(panel, number(sum(moves[move].values()), largest), middle, TABLE_TOP + LINE + 2, WHITE, align=0.5)
        for name, top in zip(causes, tops, strict=False):
            value = moves[move].get(name, 0)
            write(panel, number(value, largest), middle, top, GREY, align=0.5)
            _draw_bar(panel, middle, top + LINE - 1, value / largest if largest else 0)


def _draw_bar(panel: Image, zero: int, top: int, share: float) -> None:
    length = round(np.nan_to_num(share) * (COLUMN // 2 - 2))
    panel[top : top + BAR, min(zero + length, zero) : max(zero + length, zero)] = GAIN if length > 0 else LOSS


def _draw_key(key: Image, thoughts: Thoughts, cause: str | None) -> None:
    """Draw the key to the floor's colours and to the lines."""
    values = values_shown(thoughts, cause)
    if values is not None:
        low, _, high = scale_of(values)
        ends = [f", {number(end, max(abs(low), abs(high)))}" if values.any() else "" for end in (low, high)]
        meaning = f"What each place is worth: {cause} only" if cause else "What each place is worth to her"
        write(key, meaning, MARGIN, 0, YELLOW if cause else WHITE)
        shades = np.linspace(0, 255, WIDTH - 2 * MARGIN).astype(int)
        key[LINE + 4 : 2 * LINE, MARGIN:-MARGIN] = PALETTE[shades, 0]
        write(key, f"worst{ends[0]}", MARGIN, 2 * LINE + 3, GREY)
        write(key, f"best{ends[1]}", WIDTH - MARGIN, 2 * LINE + 3, GREY, align=1)
    x, y = MARGIN, 4 * LINE + LINE // 2
    lines = (
        ([thoughts.route], WHITE, 2, "her plan"),
        (thoughts.ghost_routes, GHOST_COLOURS[2], 1, "a ghost's likely route"),
    )
    for routes, colour, width, meaning in lines:
        if any(map(len, routes)):
            draw_route(key, [np.array([(x, y), (x + 20, y)], np.int32)], colour, width)
            x = write(key, meaning, x + 32, 4 * LINE, GREY) + MARGIN


# The strips at the foot of the window: a replay's timeline or a retry's goal, and the keys.

# In pixels
LEGEND_ROW = 20
GAP = 14
TIMELINE_HEIGHT = 48
TRACK = 14  # from the top of the timeline to the middle of its track

KEYS = (
    (("P", "pause"), ("N", "next frame"), ("-", "slower"), ("+", "faster"), ("Space", "hurry"), ("Esc", "quit")),
    (("C", "one cause"), ("O", "overlays"), ("F", "full screen"), ("M", "sound"), ("H", "this legend")),
)
# Each has a shape of its own, so that none is known by its colour alone.
MARKS = {
    Moment.LEVEL: (GREY, cv2.MARKER_SQUARE, 8),
    Moment.CATCH: (GAIN, cv2.MARKER_DIAMOND, 8),
    Moment.DEATH: (LOSS, cv2.MARKER_TILTED_CROSS, 12),
}


@lru_cache(4)
def legend(width: int, status: str, game_keys: KeyRow) -> Image:
    strip = np.full((3 * LEGEND_ROW + 8, width, 3), BACKGROUND, np.uint8)
    for row, keys in enumerate((game_keys, *KEYS)):
        x = MARGIN
        for key, meaning in keys:
            x = write(strip, f"{key} ", x, 4 + row * LEGEND_ROW, YELLOW)
            x = write(strip, meaning, x, 4 + row * LEGEND_ROW, GREY) + GAP
    write(strip, status, width - MARGIN, 4 + 2 * LEGEND_ROW, WHITE, align=1)
    return strip


def draw_timeline(width: int, timeline: Outline, frame: int) -> Image:
    def x_of(frame: int) -> int:
        return MARGIN + (width - 2 * MARGIN) * min(frame, timeline.length) // max(timeline.length, 1)

    strip = np.full((TIMELINE_HEIGHT, width, 3), BACKGROUND, np.uint8)
    strip[TRACK - 7 : TRACK + 8, MARGIN:-MARGIN] = CHOSEN
    key_x = MARGIN + 5
    for moment, (colour, shape, size) in MARKS.items():
        places = [(x, TRACK) for x in set(map(x_of, timeline.moments[moment]))]
        for place in (*places, (key_x, TRACK + 23)):
            cv2.drawMarker(strip, place, colour, shape, size, 2, cv2.LINE_AA)
        key_x = write(strip, moment, key_x + 12, TRACK + 14, GREY) + GAP + 5
    strip[TRACK - 11 : TRACK + 12, x_of(frame) - 1 : x_of(frame) + 2] = WHITE
    write(strip, f"{as_time(frame)} of {as_time(timeline.length)}", width - MARGIN, TRACK + 14, WHITE, align=1)
    return strip


def draw_goal(width: int, words: str, met: bool | None) -> Image:
    """Draw a retry's goal, in a strip that takes the timeline's place."""
    strip = np.full((TIMELINE_HEIGHT, width, 3), BACKGROUND, np.uint8)
    colour = {None: WHITE, True: GAIN, False: LOSS}[met]
    write(strip, f"{words} R retries." if met is False else words, MARGIN, 8, colour, size=HEADLINE)
    return strip


def frame_at(x: int, width: int, timeline: Outline) -> int:
    """Return the frame that a point on the timeline stands for."""
    return round((x - MARGIN) / (width - 2 * MARGIN) * timeline.length)
