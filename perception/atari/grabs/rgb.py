"""Arithmetic on single colours, for kernels."""

from ....support.kernel import inlined
from ....support.record import Array
from .scenery import LUMA

Rgb = tuple[float, float, float]


@inlined
def pixel_at(picture: Array, y: int, x: int) -> Rgb:
    return 1.0 * picture[y, x, 0], 1.0 * picture[y, x, 1], 1.0 * picture[y, x, 2]


@inlined
def colour_at(colours: Array, index: int) -> Rgb:
    return 1.0 * colours[index, 0], 1.0 * colours[index, 1], 1.0 * colours[index, 2]


@inlined
def luma_of(colour: Rgb) -> float:
    return LUMA[0] * colour[0] + LUMA[1] * colour[1] + LUMA[2] * colour[2]


@inlined
def midway(one: Rgb, other: Rgb) -> Rgb:
    return (one[0] + other[0]) / 2, (one[1] + other[1]) / 2, (one[2] + other[2]) / 2


@inlined
def squared_distance(one: Rgb, other: Rgb) -> float:
    return (one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2 + (one[2] - other[2]) ** 2


@inlined
def squared_distance_to_blend(pixel: Rgb, one: Rgb, other: Rgb) -> float:
    """The squared distance to the nearest mixture of two colours."""
    to_one = squared_distance(pixel, one)
    to_other = squared_distance(pixel, other)
    span = squared_distance(one, other) + 1e-6
    share = min(max((to_one - to_other + span) / (2 * span), 0.0), 1.0)
    return (1 - share) * to_one + share * to_other - share * (1 - share) * span
