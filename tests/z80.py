"""Just enough of a Z80 assembler to write the stand-in board in Python.

Code is a byte, a label, a label's address, or a list of any of these. A condition is code that sets the zero flag when
it holds.
"""

from typing import NamedTuple

# Instructions. Those that end in _N take a byte, and those in _NN a word.
NOP, HALT, DI, EI, RET, EXX, DAA, CPL = 0x00, 0x76, 0xF3, 0xFB, 0xC9, 0xD9, 0x27, 0x2F
PUSH_AF, POP_AF = 0xF5, 0xF1
LD_A_N, LD_B_N, LD_E_N = 0x3E, 0x06, 0x1E
LD_BC_NN, LD_DE_NN, LD_HL_NN, LD_SP_NN = 0x01, 0x11, 0x21, 0x31
LD_A_C, LD_A_E, LD_A_H, LD_C_A, LD_C_E, LD_E_A = 0x79, 0x7B, 0x7C, 0x4F, 0x4B, 0x5F
LOAD_NN, STORE_NN, STORE_AT_HL = 0x3A, 0x32, 0x77
ADD_A, ADD_C, ADD_N, ADC_N, SUB_N = 0x87, 0x81, 0xC6, 0xCE, 0xD6
AND_N, XOR_N, CP_N, OR_L = 0xE6, 0xEE, 0xFE, 0xB5
INC_HL, DEC_HL = 0x23, 0x2B
JP_NN, JP_NZ_NN, JP_Z_NN, DJNZ_N, OUT_N = 0xC3, 0xC2, 0xCA, 0x10, 0xD3
IM_2, LD_I_A, LD_A_R, LDIR = [0xED, 0x5E], [0xED, 0x47], [0xED, 0x5F], [0xED, 0xB0]


class Label:
    """Marks the place at which it stands in the code."""


class AddressOf(NamedTuple):
    label: Label


def assemble(code):
    """The bytes of a program that starts at address 0."""
    program = bytearray()
    addresses = {}
    blanks = {}
    for part in _flattened(code):
        if isinstance(part, Label):
            assert part not in addresses, "a label stands in two places"
            addresses[part] = len(program)
        elif isinstance(part, AddressOf):
            blanks[len(program)] = part.label
            program += bytes(2)
        else:
            program.append(part)
    for place, label in blanks.items():
        program[place : place + 2] = word(addresses[label])
    return bytes(program)


def _flattened(code):
    if isinstance(code, list):
        for part in code:
            yield from _flattened(part)
    else:
        yield code


def word(value):
    return list(value.to_bytes(2, "little"))


def jump(label, instruction=JP_NN):
    return [instruction, AddressOf(label)]


def load(address):
    return [LOAD_NN, word(address)]


def store(address, *values):
    """Writes the values from `address` on; or, given none, the accumulator."""
    if not values:
        return [STORE_NN, word(address)]
    return [[LD_A_N, value, store(address + offset)] for offset, value in enumerate(values)]


def add(address, amount):
    return [load(address), ADD_N, amount % 256, store(address)]


def copy(source, target, size):
    return [EXX, LD_HL_NN, word(source), LD_DE_NN, word(target), LD_BC_NN, word(size), LDIR, EXX]


def fill(address, size, value):
    return [store(address, value), copy(address, address + 1, size - 1)]


def equals(address, value):
    return [load(address), CP_N, value]


def bit_clear(address, bit):
    return [load(address), AND_N, 1 << bit]


def when(condition, *body):
    end = Label()
    return [condition, jump(end, JP_NZ_NN), *body, end]


def unless(condition, *body):
    end = Label()
    return [condition, jump(end, JP_Z_NN), *body, end]


def repeat(times, *body):
    """It counts in HL, so it can't be nested."""
    again = Label()
    return [LD_HL_NN, word(times), again, *body, DEC_HL, LD_A_H, OR_L, jump(again, JP_NZ_NN)] if times else []
