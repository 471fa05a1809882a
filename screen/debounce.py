"""`Debounced`: a value read from the screen, which no single misread frame can change."""

from typing import Generic, TypeVar

Value = TypeVar("Value")

STEADY = 0.5  # seconds: longer than any misreading that has been seen
LEAST_READINGS = 3  # so that a frame or two are not enough, however seldom frames come


class Debounced(Generic[Value]):
    """`value` takes up a new reading once that has been the same for `seconds`."""

    def __init__(self, value: Value, seconds: float = STEADY) -> None:
        self.value = value
        self.age = 0.0  # for how many seconds it has been read; 0 while the latest reading differs
        self._seconds = seconds
        self._value_since: float | None = None
        self._reading = value
        self._reading_times: list[float] = []  # the first few of the latest reading

    def update(self, reading: Value, now: float) -> None:
        """A second update with the same `now` is of the same frame, and doesn't count again."""
        if reading != self._reading:
            self._reading = reading
            self._reading_times = []
        times = self._reading_times
        if len(times) < LEAST_READINGS and now not in times:
            times.append(now)
        if reading != self.value and len(times) == LEAST_READINGS and now - times[0] >= self._seconds:
            self.value = reading
            self._value_since = times[0]
        if self._value_since is None:
            self._value_since = now
        self.age = now - self._value_since if reading == self.value else 0.0
