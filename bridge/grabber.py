"""Pictures of the screen, through mss."""

from contextlib import suppress
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..game.errors import InputError

Image = NDArray[np.uint8]


class Area(NamedTuple):
    """A rectangle in the desktop's units, which on a Retina screen are two pixels. Any side may be negative."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def centre(self) -> tuple[int, int]:
        return (self.left + self.right) // 2, (self.top + self.bottom) // 2


class Grabber:
    """A source of grabs. Make it in the thread that uses it: on Windows, mss's handles belong to one thread."""

    def __init__(self) -> None:
        import mss

        self._failure = mss.ScreenShotError
        try:
            self._mss = mss.MSS()
        except self._failure as error:
            raise InputError(f"Can't grab this screen: {str(error).rstrip('.')}.") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(self._failure):  # if the display has closed, its last user has reported that
            self._mss.close()

    def monitors(self) -> list[Area]:
        # The first entry is their union, which is wrong where their pixels differ in size.
        found = self._mss.monitors[1:] or self._mss.monitors
        boxes = ((each["left"], each["top"], each["width"], each["height"]) for each in found)
        areas = (Area(x, y, x + width, y + height) for x, y, width, height in boxes)
        return list(dict.fromkeys(areas))  # mirrored monitors count once

    def grab(self, area: Area) -> Image:
        """Return BGRA pixels. There may be more of them than `area` has units: take the scale from the result."""
        try:
            shot = self._mss.grab(area)
        except self._failure:
            raise InputError(
                f"Can't grab {list(area)}: it is partly off screen, or the display has closed. "
                "Move the whole window onto one monitor."
            ) from None
        return np.asarray(shot)
