"""`Palette`: a game's colours. From those that a screen has shown, it predicts how the screen will show the others."""

from collections.abc import Mapping

import cv2
import numpy as np

from .scenery import Pixels

Learnt = dict[str, tuple[float, float, float]]  # each colour seen so far, by name, as the screen shows it in RGB

MAX_DEVIATION = 50  # the farthest that a colour is believed to lie from its prediction
LEARNING_RATE = 0.25  # how far one picture moves a colour that is known already
LEAST_PIXELS = 8  # from which a colour is learnt


class Palette:
    """Elsewhere a colour's index in its palette is called an ink."""

    def __init__(self, colours: Mapping[str, tuple[int, int, int]]) -> None:
        self.names = list(colours)
        self.true = np.array(list(colours.values()), np.uint8)  # as the pixel reader expects them
        self._words = np.pad(self.true, ((0, 0), (0, 1))).view(np.uint32).ravel()  # quicker to look up than triples
        self._covariances = _covariances(self.true / 255)

    def predict(self, learnt: Learnt) -> Pixels:
        """Every colour as this screen should show it, by Gaussian-process regression of the change."""
        known = [self.names.index(name) for name in learnt]
        change = np.reshape(list(learnt.values()), (-1, 3)) - self.true[known]
        expected = self.true.astype(np.float32)
        for channel, covariance in enumerate(self._covariances):
            weights = np.linalg.solve(covariance[np.ix_(known, known)], change[:, channel])
            expected[:, channel] += covariance[:, known] @ weights
        return expected.clip(0, 255)

    def update(self, learnt: Learnt, ink: int, seen: Pixels) -> None:
        """Move a colour of `learnt` toward how it was just seen."""
        before = np.array(learnt.get(self.names[ink], seen), float)
        red, green, blue = (before + LEARNING_RATE * (seen - before)).round(1).tolist()
        learnt[self.names[ink]] = red, green, blue

    def paint(self, inks: Pixels) -> Pixels:
        """An RGB picture in the true colours."""
        return cv2.cvtColor(self._words.take(inks)[..., None].view(np.uint8), cv2.COLOR_RGBA2RGB)


def _covariances(colours: Pixels) -> Pixels:
    """`[channel, ink, ink]`: the prior on how a screen changes colours, as a sum of the usual causes."""
    squared_distances = np.square(colours[:, None] - colours).sum(2)
    offset = 0.1
    channel_mixing = 0.3 * colours @ colours.T
    similar_colours = 0.1 * np.exp(-squared_distances / 0.15)
    noise = 0.003 * np.eye(len(colours))
    shared = offset + channel_mixing + similar_colours + noise
    gains = [np.outer(channel, channel) for channel in colours.T]
    return shared + np.array(gains)
