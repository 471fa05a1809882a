"""Where wakka's commands differ from typer's: how flags look in the help, and options that are given twice."""

from collections import Counter
from typing import Any

from typer.core import TyperCommand, TyperGroup

from ..game.errors import InputError


class _BareFlags:
    """Shows no value after a flag, where some versions of typer print <bool>."""

    def get_params(self, ctx: Any) -> list[Any]:
        params = super().get_params(ctx)  # pyright: ignore[reportAttributeAccessIssue]
        for param in params:
            if getattr(param, "is_flag", False):
                param.metavar = ""
        return params


class PlainCommand(_BareFlags, TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Refuses a second value for an option that takes one, since typer would drop the first."""
        *_, given = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(given).items():
            if times > 1 and not option.multiple:
                raise InputError(f"{option.opts[0]} is given {times} times. Give it once.")
        return super().parse_args(ctx, args)


class PlainGroup(_BareFlags, TyperGroup):
    pass
