"""However a command ends, it ends with an exit code and at most one message."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import wraps
from inspect import getfile
from pathlib import Path
from typing import Any

from ..agents.registry import agent_class, blaming_plug_ins
from ..bridge.signals import interrupting
from ..game.errors import InputError
from ..support.files import protecting
from ..support.kernel import COMPILING, around_compiling
from ..support.progress import notes
from .output import BAD_INPUT, INTERRUPTED

# The options and arguments that name a file to be read. `calibrate` writes its profile.
INPUTS = {"params", "file", "image", "maze", "ghosts", "recordings", "contenders", "rom", "profile"}
COMPILING_NOTE = "Compiling. This takes up to half a minute, and is kept for later runs."


def protected(name: str, command: Callable[..., None]) -> Callable[..., None]:
    """The command, unable to write over a file that it was given to read."""

    @wraps(command)
    def run(**given: Any) -> None:
        values = [given[key] for key in INPUTS & given.keys() if given[key] and (name, key) != ("calibrate", "profile")]
        values += [getfile(agent_class(given["agent"]))] if ":" in given.get("agent", "") else []
        with protecting(Path(each) for value in values for each in (value if isinstance(value, list) else [value])):
            command(**given)

    return run


@contextmanager
def guarded() -> Iterator[None]:
    said = False

    @contextmanager
    def compiling() -> Iterator[None]:
        nonlocal said
        if not said:
            notes.print(COMPILING_NOTE)
        said = True
        yield

    notes.quiet = False
    # A sign that the terminal's encoding lacks is not worth a result.
    sys.stdout.reconfigure(errors="replace")  # pyright: ignore[reportAttributeAccessIssue]
    try:
        with interrupting(), around_compiling(compiling), blaming_plug_ins():
            yield
    except InputError as error:
        with suppress(OSError):
            notes.print(f"wakka: {error}")
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    finally:
        if COMPILING.is_set():  # it was interrupted, and a usual exit would wait for it
            os._exit(INTERRUPTED)
