"""However a command ends, it ends with an exit code and at most one message."""

import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import wraps
from pathlib import Path
from typing import Any

from ..bridge.signals import interrupting
from ..game.errors import InputError
from ..play.emulators import emulator_named
from ..play.setup import Setup, files_of
from ..support.files import protecting
from ..support.kernel import around_compiling
from ..support.numba_internals import COMPILING
from ..support.plug_ins import blaming_plug_ins, source_files
from ..support.progress import notes
from .output import BAD_INPUT, INTERRUPTED, divert_file_descriptor, only_results_on_stdout

# The options and arguments that name a file to be read.
INPUTS = {"params", "file", "image", "maze", "ghosts", "recordings", "contenders", "rom", "profile"}
OUTPUTS_BY_COMMAND = {"calibrate": {"profile"}}  # where one of those names a file to be written instead
COMPILING_NOTE = "Compiling. This takes up to half a minute, and is kept for later runs."


def protected(name: str, command: Callable[..., None]) -> Callable[..., None]:
    """The command, made unable to write over a file that it reads, or to mix other text into its results."""

    @wraps(command)
    def run(**given: Any) -> None:
        with only_results_on_stdout(), protecting(_input_files(name, given)):
            command(**given)

    return run


def _input_files(command: str, given: Mapping[str, Any]) -> list[Path]:
    """`make_setup` adds the files of each agent that it sets up."""
    paths: list[Path] = []
    for option in INPUTS - OUTPUTS_BY_COMMAND.get(command, set()):
        value = given.get(option) or []
        paths += map(Path, value if isinstance(value, list) else [value])
    if ":" in (launch := given.get("launch") or ""):
        paths += source_files(emulator_named(launch))
    if ":" in (agent := given.get("agent") or ""):
        paths += files_of(Setup(agent=agent))
    return paths


@contextmanager
def guarded() -> Iterator[None]:
    """Runs the program in the block, and turns bad input or a request to stop into its exit code."""
    notes.quiet = False
    divert_file_descriptor()
    try:
        with interrupting(), _announcing_compilation(), blaming_plug_ins():
            yield
    except InputError as error:
        with suppress(OSError):
            notes.print(f"wakka: {error}")
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    finally:
        if COMPILING.is_set():  # it was interrupted, and a usual exit would wait for the compiler
            os._exit(INTERRUPTED)


@contextmanager
def _announcing_compilation() -> Iterator[None]:
    """Tells the user of the first compilation in the block."""
    announced = False

    @contextmanager
    def compiling() -> Iterator[None]:
        nonlocal announced
        if not announced:
            notes.print(COMPILING_NOTE)
        announced = True
        yield

    with around_compiling(compiling):
        yield
