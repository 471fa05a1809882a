"""Sets of up to 64 things, held as the bits of a word."""

import numpy as np

from .kernel import inlined
from .record import UInt64


@inlined
def count_bits(word: int) -> int:
    """The number of bits that are set, in the form that LLVM turns into one instruction."""
    ones = np.uint64(word)
    ones -= (ones >> np.uint64(1)) & np.uint64(0x5555555555555555)
    ones = (ones & np.uint64(0x3333333333333333)) + ((ones >> np.uint64(2)) & np.uint64(0x3333333333333333))
    ones = (ones + (ones >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return int(np.int64((ones * np.uint64(0x0101010101010101)) >> np.uint64(56)))


@inlined
def lowest_bit(word: UInt64) -> int:
    """The index of the lowest bit that is set."""
    return count_bits((word & (~word + np.uint64(1))) - np.uint64(1))
