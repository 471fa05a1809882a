"""The `@kernel` decorator: Numba compilation, on first use, with a disk cache that can't go stale."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import wraps
from inspect import signature
from typing import Any, TypeVar, cast

from numba.core import config, event, types
from numba.np.numpy_support import from_dtype

from .errors import InputError
from .numba_internals import Kernel, callable_from_kernels, depend_on

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile `function` on first use, and keep its signature for the type checker."""
    return _compile(function, inline=False)


def inlined(function: Function) -> Function:
    """Compile `function` as a kernel that its callers inline, for loops where a call costs as much as the work."""
    return _compile(function, inline=True)


def by_record(
    argument: str, kernels: Mapping[Any, Callable[..., Any]] | None = None, default: Callable[..., Any] | None = None
) -> Callable[[Function], Function]:
    """Declare a function that dispatches on the `Record` class of its `argument`, or of that array's rows.

    `kernels` has the one to call for each class, `register` adds more, and any other class gets `default`.
    Inside a kernel the choice is made while compiling. So it costs nothing, and the others are never compiled.
    """

    def declare(function: Function) -> Function:
        position = list(signature(function).parameters).index(argument)
        by_type = {from_dtype(record.dtype): chosen for record, chosen in (kernels or {}).items()}

        def kernel_for(kind: Any) -> Any:
            found = by_type.get(kind.dtype if isinstance(kind, types.Array) else kind, default)
            if found is None:
                raise InputError(f"No {function.__name__}() has been added for this kind of {argument}. Add one.")
            return found

        @wraps(function)
        def call(*values: Any) -> Any:
            return kernel_for(from_dtype(values[position].dtype))(*values)

        cast(Any, call).by_type = by_type
        callable_from_kernels(call, function, lambda kinds: kernel_for(kinds[position]).callee)
        return cast(Function, call)

    return declare


def register(declared: Any, record: Any, chosen: Callable[..., Any]) -> None:
    """Have a function that was declared `by_record` call the kernel `chosen` for one more `Record` class."""
    kind = from_dtype(record.dtype)
    if declared.by_type.setdefault(kind, chosen) is not chosen:
        raise InputError(f"{record.__name__} has the very fields of another record. Give it one more, of its own.")
    depend_on(kind, chosen.__module__)


@contextmanager
def around_compiling(context: Callable[[], AbstractContextManager[Any]]) -> Iterator[None]:
    """Within this block, compile each kernel that is not in the cache inside a `with context():` of its own."""
    with event.install_listener("numba:compile", _Compiling(context)):
        yield


class _Compiling(event.Listener):
    def __init__(self, context: Callable[[], AbstractContextManager[Any]]) -> None:
        self._context = context
        self._entered = ExitStack()

    def on_start(self, event: Any) -> None:
        if isinstance(event.data["dispatcher"], Kernel):
            self._entered.enter_context(self._context())

    def on_end(self, event: Any) -> None:
        if isinstance(event.data["dispatcher"], Kernel):
            self._entered.close()


def _compile(function: Function, inline: bool) -> Function:
    return function if config.DISABLE_JIT else cast(Function, Kernel(function, inline))  # pyright: ignore[reportAttributeAccessIssue]
