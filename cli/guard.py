"""What surrounds every command: each option given once, inputs safe from outputs, and one message on failure."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from functools import cache, wraps
from pathlib import Path
from typing import Any

from typer.core import TyperCommand, TyperGroup

from ..bridge.signals import interrupting
from ..game.errors import InputError
from ..play.emulators import emulator_named
from ..play.provenance import files_of
from ..play.setup import Setup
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
    """Return the command, made unable to write over a file that it reads, or to mix other text into its results."""

    @wraps(command)
    def run(**given: Any) -> None:
        with only_results_on_stdout(), protecting(_input_files(name, given)):
            command(**given)

    return run


def _input_files(command: str, given: Mapping[str, Any]) -> list[Path]:
    """Return the files that the options name for reading. `make_setup` adds those of each agent that it sets up."""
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
    """Run the program in the block, and turn bad input or a request to stop into its exit code."""
    notes.quiet = False
    divert_file_descriptor()
    announce_once = cache(lambda: notes.print(COMPILING_NOTE))
    try:
        with interrupting(), around_compiling(lambda: nullcontext(announce_once())), blaming_plug_ins():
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


class _BareFlags:
    """A mix-in whose help shows no value after a flag, where some versions of typer print <bool>."""

    def get_params(self, ctx: Any) -> list[Any]:
        params = super().get_params(ctx)  # pyright: ignore[reportAttributeAccessIssue]
        for param in params:
            if getattr(param, "is_flag", False):
                param.metavar = ""
        return params


class PlainCommand(_BareFlags, TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Refuse a second value for an option that takes one, since typer would drop the first."""
        *_, given = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(given).items():
            if times > 1 and not option.multiple:
                raise InputError(f"{option.opts[0]} is given {times} times. Give it once.")
        return super().parse_args(ctx, args)


class PlainGroup(_BareFlags, TyperGroup):
    pass
