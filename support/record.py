"""Records: named fields in flat memory, which kernels read at full speed and copy in one assignment.

A subclass of `Record` only declares a layout. Its instances are rows of a NumPy array, `Records`.
"""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Protocol, Self, TypeVar, get_args, get_type_hints, overload

import numpy as np

Int8 = Annotated[int, np.int8]
Int16 = Annotated[int, np.int16]
Int32 = Annotated[int, np.int32]
Int64 = Annotated[int, np.int64]
UInt64 = Annotated[Any, np.uint64]
Float = Annotated[float, np.float64]
Bool = Annotated[bool, np.bool_]
Array = Any  # declared as Annotated[Array, element, *shape]

Row = TypeVar("Row")


class Records(Protocol[Row]):
    """An array of records. From Python, pass kernels these: a bare record costs ten times as much a call."""

    dtype: Any

    @overload
    def __getitem__(self, index: int, /) -> Row: ...
    @overload
    def __getitem__(self, index: slice, /) -> Self: ...
    def __iter__(self) -> Iterator[Row]: ...
    def __setitem__(self, index: int, row: Row, /) -> None: ...
    def __len__(self) -> int: ...
    def copy(self) -> Self: ...
    def tobytes(self) -> bytes: ...


class Record:
    dtype: ClassVar[np.dtype[Any]]
    plain: ClassVar[np.dtype[Any]]

    def __init_subclass__(cls) -> None:
        hints = get_type_hints(cls, include_extras=True)
        names = [name for name in hints if name not in Record.__annotations__]
        # Its own fields go first. If it began as its base does, Numba would run the base's compiled code on it.
        names.sort(key=lambda name: name not in cls.__annotations__)
        # np.record gives attribute access but forgets alignment, so a plain twin works out the offsets.
        cls.plain = np.dtype([(name, _layout(hints[name], "plain")) for name in names], align=True)
        layout = {
            "names": names,
            "formats": [_layout(hints[name], "dtype") for name in names],
            "offsets": [cls.plain.fields[name][1] for name in names],  # pyright: ignore[reportOptionalSubscript, reportArgumentType]
            "itemsize": cls.plain.itemsize,
        }
        cls.dtype = np.dtype((np.record, layout))  # pyright: ignore[reportCallIssue, reportArgumentType]

    @classmethod
    def zeros(cls, size: int = 1) -> Records[Self]:
        """Return `size` records of zeros. They start on a cache line, as vector loads prefer."""
        memory = np.zeros(size * cls.dtype.itemsize + 64, np.uint8)
        return np.frombuffer(memory.data, cls.dtype, size, -memory.ctypes.data % 64)  # pyright: ignore[reportReturnType]


def _layout(hint: Any, twin: str) -> tuple[Any, tuple[int, ...]]:
    element, *shape = get_args(hint)[1:] or (hint,)
    return getattr(element, twin) if issubclass(element, Record) else element, tuple(shape)
