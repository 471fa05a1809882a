"""Commands whose help shows no value after a flag, where some versions of typer print <bool>."""

from typing import Any

from typer.core import TyperCommand, TyperGroup


class _BareFlags:
    def get_params(self, ctx: Any) -> list[Any]:
        params = super().get_params(ctx)  # pyright: ignore[reportAttributeAccessIssue]
        for param in params:
            if getattr(param, "is_flag", False):
                param.metavar = ""
        return params


class PlainCommand(_BareFlags, TyperCommand):
    pass


class PlainGroup(_BareFlags, TyperGroup):
    pass
