"""A connection to an X server, through python-xlib."""

from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from io import StringIO
from typing import Any

from Xlib import error, protocol
from Xlib.display import Display

from ...game.errors import InputError


class Client:
    def __init__(self, name: str | None = None) -> None:
        # Xlib keeps one table of events for all servers, and trips over a second that numbers its extensions otherwise.
        protocol.display.Display.event_classes = {**protocol.event.event_class}
        with redirect_stdout(StringIO()):  # Xlib prints its warnings, which would spoil --json
            self.display: Any = Display(name)
        self.root = self.display.screen().root

    def close(self) -> None:
        with suppress(error.ConnectionClosedError):
            self.display.close()


@contextmanager
def connected() -> Iterator[None]:
    """Turns a lost connection into a message. Use it around a request, or as a method's decorator."""
    try:
        yield
    except error.ConnectionClosedError:
        raise InputError("The display has closed. Start the game again on one that stays open.") from None
