"""`InputError`, under the name that the manual gives it, and the check of a whole number's range."""

from numbers import Integral

from ..support.errors import InputError

__all__ = ["InputError", "check_range"]


def check_range(name: str, value: int, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{name} is {value!r}. It must be a whole number from {low:,} to {high:,}.")
    return int(value)
