"""Sixty-four things at a time, for kernels: flags as the bits of a word, and floats in vector registers."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, models, register_model, type_callable

from .kernel import inlined
from .record import Array, UInt64

# Sets of up to 64 things, held as the bits of a word.


@inlined
def count_bits(word: int) -> int:
    """Count the bits that are set, in the form that LLVM turns into one instruction."""
    ones = np.uint64(word)
    ones -= (ones >> np.uint64(1)) & np.uint64(0x5555555555555555)
    ones = (ones & np.uint64(0x3333333333333333)) + ((ones >> np.uint64(2)) & np.uint64(0x3333333333333333))
    ones = (ones + (ones >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return int(np.int64((ones * np.uint64(0x0101010101010101)) >> np.uint64(56)))


@inlined
def lowest_bit(word: UInt64) -> int:
    """Return the index of the lowest bit that is set."""
    return count_bits((word & (~word + np.uint64(1))) - np.uint64(1))


# Rows of 64 floats that kernels hold in vector registers, and add, subtract, multiply and divide lane by lane.
# Numba's own loops keep their sums in memory. These are several times faster, and round alike on every processor.
# Outside kernels a row is a NumPy array, and the functions here say what the compiled ones do.

LANES = 64
Row = Any

_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_ZEROS = _VECTOR([0.0] * LANES)


def row_of(table: Array, index: int) -> Row:
    """Return a row of `table`, which must be contiguous, with `LANES` columns of float32."""
    return table[index].copy()


def put_row(table: Array, index: int, row: Row) -> None:
    table[index] = row


def filled(value: float) -> Row:
    return np.full(LANES, value, np.float32)


def where_positive(gate: Row, row: Row) -> Row:
    return np.where(gate > 0, row, np.float32(0))


def positive_lanes(row: Row) -> Any:
    """Return a word with a bit set for each lane that is above 0."""
    return np.packbits(row > 0, bitorder="little").view("<u8")[0]


def square_root(row: Row) -> Row:
    return np.sqrt(row)


def total(row: Row) -> float:
    return row[0] if len(row) == 1 else total(row[: len(row) // 2] + row[len(row) // 2 :])


class _RowType(types.Type):
    pass


_ROW = _RowType("Row")
register_model(_RowType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _compiled(function: Any, result: Any, *kinds: Any) -> Callable[[Any], None]:
    """Declare the instructions for `function`. An array may be of any type, and the other arguments are converted."""

    def typer(first: Any, second: Any = None, third: Any = None) -> Any:
        if (first == _ROW) == (kinds[0] == _ROW):
            return result(first if kinds[0] is types.Array else kinds[0], *kinds[1:])

    def declare(emit: Any) -> None:
        type_callable(function)(lambda _: typer)
        lower_builtin(function, *kinds)(emit)

    return declare


def _address(context: Any, builder: Any, called: Any, values: Any) -> Any:
    table = context.make_array(called.args[0])(context, builder, values[0])
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, values[1], builder.extract_value(table.shape, 0), 0)
    return builder.gep(builder.bitcast(table.data, _VECTOR.as_pointer()), [values[1]])


def _shuffled(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(ir.IntType(32), len(lanes))(lanes))


@_compiled(row_of, _ROW, types.Array, types.int64)
def _(context: Any, builder: Any, called: Any, values: Any) -> Any:
    return builder.load(_address(context, builder, called, values), align=4)


@_compiled(put_row, types.none, types.Array, types.int64, _ROW)
def _(context: Any, builder: Any, called: Any, values: Any) -> Any:
    builder.store(values[2], _address(context, builder, called, values), align=4)
    return context.get_dummy_value()


@_compiled(filled, _ROW, types.float32)
def _(context: Any, builder: Any, called: Any, values: Any) -> Any:
    return _shuffled(builder, builder.insert_element(_ZEROS, values[0], cgutils.int32_t(0)), [0] * LANES)


@_compiled(where_positive, _ROW, _ROW, _ROW)
def _(context: Any, builder: Any, called: Any, values: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", values[0], _ZEROS), values[1], _ZEROS)


@_compiled(positive_lanes, types.uint64, _ROW)
def _(context: Any, builder: Any, called: Any, values: Any) -> Any:
    return builder.bitcast(builder.fcmp_ordered(">", values[0], _ZEROS), ir.IntType(LANES))


@_compiled(square_root, _ROW, _ROW)
def _(context: Any, builder: Any, called: Any, values: Any) -> Any:
    kind = ir.FunctionType(_VECTOR, [_VECTOR])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.sqrt.v{LANES}f32"), values)


@_compiled(total, types.float32, _ROW)
def _(context: Any, builder: Any, called: Any, values: Any) -> Any:
    (row,) = values
    half = LANES
    while half := half // 2:
        low, high = list(range(half)), list(range(half, 2 * half))
        row = builder.fadd(_shuffled(builder, row, low), _shuffled(builder, row, high))
    return builder.extract_element(row, cgutils.int32_t(0))


def _lane_by_lane(sign: Any, instruction: str) -> None:
    _compiled(sign, _ROW, _ROW, _ROW)(lambda context, builder, called, values: getattr(builder, instruction)(*values))


_lane_by_lane(operator.add, "fadd")
_lane_by_lane(operator.iadd, "fadd")
_lane_by_lane(operator.sub, "fsub")
_lane_by_lane(operator.mul, "fmul")
_lane_by_lane(operator.truediv, "fdiv")
