"""The delay that she makes up for, given her responses to keys."""

import random
from itertools import pairwise

import pytest

from wakka.perception.tracker.key_delay import DelayEstimate, Response


def followed(estimate, delays):
    return [(estimate.add(Response(0.1, delay, well_seen=True)), estimate.frames)[1] for delay in delays]


@pytest.mark.parametrize("share", [0.2, 0.4, 0.5, 0.6, 0.8])
@pytest.mark.parametrize("start", [DelayEstimate.in_lock_step, DelayEstimate.in_real_time])
def test_a_delay_between_two_frames_does_not_flip_from_one_to_the_other(start, share):
    dice = random.Random(0)
    frames = followed(start(4), [4 + (dice.random() < share) for _ in range(1000)])[30:]
    assert set(frames) <= {4, 5}
    assert sum(one != other for one, other in pairwise(frames)) <= 8


def test_a_lasting_change_is_followed():
    frames = followed(DelayEstimate.in_real_time(), [3] * 100 + [7] * 100 + [2] * 100)
    assert (frames[5], frames[120], frames[-1]) == (3, 7, 2)
