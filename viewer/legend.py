"""The strips at the foot of the window: a replay's timeline or a retry's goal, and the keys."""

from functools import lru_cache

import cv2
import numpy as np

from ..play.emulators.replay import Moment
from .controls import KeyRow
from .navigation import Timeline
from .panel import CHOSEN, GAIN, HEADLINE, LOSS, MARGIN
from .scene import FRAME_RATE, Image
from .text import BACKGROUND, GREY, WHITE, YELLOW, write

# In pixels
ROW = 20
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
    strip = np.full((3 * ROW + 8, width, 3), BACKGROUND, np.uint8)
    for row, keys in enumerate((game_keys, *KEYS)):
        x = MARGIN
        for key, meaning in keys:
            x = write(strip, f"{key} ", x, 4 + row * ROW, YELLOW)
            x = write(strip, meaning, x, 4 + row * ROW, GREY) + GAP
    write(strip, status, width - MARGIN, 4 + 2 * ROW, WHITE, align=1)
    return strip


def draw_timeline(width: int, timeline: Timeline, frame: int) -> Image:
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
    write(strip, f"{_clock(frame)} of {_clock(timeline.length)}", width - MARGIN, TRACK + 14, WHITE, align=1)
    return strip


def draw_goal(width: int, words: str, met: bool | None) -> Image:
    """Draws a retry's goal, in a strip that takes the timeline's place."""
    strip = np.full((TIMELINE_HEIGHT, width, 3), BACKGROUND, np.uint8)
    colour = {None: WHITE, True: GAIN, False: LOSS}[met]
    write(strip, f"{words} R retries." if met is False else words, MARGIN, 8, colour, size=HEADLINE)
    return strip


def frame_at(x: int, width: int, timeline: Timeline) -> int:
    """Returns the frame that a point on the timeline stands for."""
    return round((x - MARGIN) / (width - 2 * MARGIN) * timeline.length)


def _clock(frames: int) -> str:
    return "{}:{:02}".format(*divmod(frames // FRAME_RATE, 60))
