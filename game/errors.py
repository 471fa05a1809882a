"""The one exception that users are meant to see."""

from numbers import Integral


class InputError(ValueError):
    """Something the user can put right. The message names the cause and the remedy."""


def check_range(name: str, value: int, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{name} is {value!r}. It must be a whole number from {low:,} to {high:,}.")
    return int(value)
