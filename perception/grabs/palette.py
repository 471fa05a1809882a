"""`Palette`: a game's colours. From those that a screen has shown, it predicts how it will show the others."""

from collections.abc import Mapping

import cv2
import numpy as np

from .scenery import Pixels

Learnt = dict[str, tuple[float, float, float]]  # by a palette's names, in RGB

REACH = 50  # the farthest that a colour is believed to lie from its prediction
PACE = 0.25  # how far one picture moves a colour that is known already


class Palette:
    def __init__(self, colours: Mapping[str, tuple[int, int, int]]) -> None:
        self.names = list(colours)
        self.true = np.array(list(colours.values()), np.uint8)  # as the pixel reader expects them
        self._words = np.pad(self.true, ((0, 0), (0, 1))).view(np.uint32).ravel()  # quicker to look up
        self._kinship = _kinship(self.true / 255)

    def predict(self, learnt: Learnt) -> Pixels:
        """Every colour as this screen should show it, by Gaussian-process regression of the change."""
        known = [self.names.index(name) for name in learnt]
        change = np.reshape(list(learnt.values()), (-1, 3)) - self.true[known]
        expected = self.true.astype(np.float32)
        for channel, kinship in enumerate(self._kinship):
            weights = np.linalg.solve(kinship[np.ix_(known, known)], change[:, channel])
            expected[:, channel] += kinship[:, known] @ weights
        return expected.clip(0, 255)

    def note(self, learnt: Learnt, colour: int, seen: Pixels) -> None:
        """Move a colour of `learnt` toward how it was just seen."""
        before = np.array(learnt.get(self.names[colour], seen), float)
        red, green, blue = (before + PACE * (seen - before)).round(1).tolist()
        learnt[self.names[colour]] = red, green, blue

    def paint(self, indices: Pixels) -> Pixels:
        """An RGB picture in the true colours."""
        return cv2.cvtColor(self._words.take(indices)[..., None].view(np.uint8), cv2.COLOR_RGBA2RGB)


def _kinship(colours: Pixels) -> Pixels:
    """`[channel, colour, colour]`: palettes differ by gains, by mixing of channels, and alike for like colours."""
    gaps = np.square(colours[:, None] - colours).sum(2)
    shared = 0.1 + 0.3 * colours @ colours.T + 0.1 * np.exp(-gaps / 0.15) + 0.003 * np.eye(len(colours))
    return np.array([shared + np.outer(channel, channel) for channel in colours.T])
