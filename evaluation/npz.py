"""`.npz` files whose first array can be joined to another file's by copying its compressed bytes.

An `.npz` file is a zip archive of `.npy` files. In these, the first member's data is its `.npy` header and then one or
more chunks of rows. Each chunk is compressed on its own and ends on a byte, so chunks laid end to end are still one
deflate stream. Adding rows therefore means appending chunks and sealing the file again, with no second copy of it.
"""

import io
import struct
import zlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import IO, Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np
from numpy.lib import format as npy

FIRST_MEMBER = "observations.npy"
FASTEST = 1  # of zlib's levels
COPY_BYTES = 1 << 20

ZIP_HEADER_BYTES = 50 + len(FIRST_MEMBER)  # with 64-bit sizes
NPY_HEADER_BYTES = 128  # NumPy pads it, so that the number of rows can grow
UNCOMPRESSED_BLOCK = struct.pack("<BHH", 0, NPY_HEADER_BYTES, NPY_HEADER_BYTES ^ 0xFFFF)  # what opens one, in deflate
LAST_BLOCK = b"\x03\x00"  # an empty one, which ends a deflate stream
FIRST_CHUNK_AT = ZIP_HEADER_BYTES + len(UNCOMPRESSED_BLOCK) + NPY_HEADER_BYTES

CRC_POLYNOMIAL = 0xEDB88320  # CRC-32's. Polynomials are held as it holds them, with the constant term in the top bit
X_TO_THE_8 = 1 << 23


class Chunk(NamedTuple):
    """What must be known of some compressed rows to seal a file that holds them."""

    dtype: np.dtype[Any]
    shape: tuple[int, ...]  # the number of rows comes first
    size: int  # in bytes, before compression
    compressed_size: int
    crc: int


class ChunkWriter:
    """Compresses rows, one at a time, as the only chunk of a new file."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._compressor = zlib.compressobj(FASTEST, wbits=-zlib.MAX_WBITS)  # negative for a bare deflate stream
        self._rows = 0
        self._crc = 0
        self._row = np.empty(0)
        file.seek(FIRST_CHUNK_AT)

    def add(self, row: np.ndarray) -> None:
        content = row.tobytes()
        self._file.write(self._compressor.compress(content))
        self._crc = zlib.crc32(content, self._crc)
        self._rows += 1
        self._row = row

    def finish(self) -> Chunk:
        self._file.write(self._compressor.flush(zlib.Z_SYNC_FLUSH))
        shape = self._rows, *self._row.shape
        size = self._rows * self._row.nbytes
        return Chunk(self._row.dtype, shape, size, self._file.tell() - FIRST_CHUNK_AT, self._crc)


class StreamedArray(NamedTuple):
    """An array that is made piece by piece as it is written."""

    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    pieces: Iterable[bytes]

    @classmethod
    def of(cls, values: Any) -> "StreamedArray":
        array = np.array(values)
        return cls(array.dtype, array.shape, [array.tobytes()])


def append_chunks(path: Path, held: Sequence[Chunk], added: Iterable[tuple[Path, Chunk]]) -> None:
    """Copies other files' only chunks to follow those that this file holds. It is unreadable until it is sealed."""
    with open(path, "r+b") as file:
        file.seek(_end_of(held))
        for source_path, chunk in added:
            with open(source_path, "rb") as source:
                source.seek(FIRST_CHUNK_AT)
                for copied in range(0, chunk.compressed_size, COPY_BYTES):
                    file.write(source.read(min(COPY_BYTES, chunk.compressed_size - copied)))


def seal(path: Path, chunks: Sequence[Chunk], others: Mapping[str, StreamedArray]) -> None:
    """Makes a file that starts with these chunks a whole `.npz` file, with the other arrays after them."""
    rows = sum(chunk.shape[0] for chunk in chunks)
    header = _npy_header(chunks[0].dtype, (rows, *chunks[0].shape[1:]))
    assert len(header) == NPY_HEADER_BYTES
    member = _first_member(header, chunks)
    with open(path, "r+b") as file:
        file.truncate(_end_of(chunks))
        file.write(member.FileHeader(zip64=True) + UNCOMPRESSED_BLOCK + header)
        file.seek(_end_of(chunks))
        file.write(LAST_BLOCK)
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=FASTEST) as archive:
            archive.filelist.append(member)
            for name, array in others.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as stream:
                    stream.write(_npy_header(array.dtype, array.shape))
                    stream.writelines(array.pieces)


def joined_crc(first: int, second: int, second_size: int) -> int:
    """The CRC-32 of two byte strings end to end, from the CRC-32 of each.

    Each later byte multiplies the first CRC by x to the 8th, so that power is raised by repeated squaring.
    """
    power = X_TO_THE_8
    for bit in range(second_size.bit_length()):
        if (second_size >> bit) & 1:
            first = _polynomial_product(first, power)
        power = _polynomial_product(power, power)
    return first ^ second


def _polynomial_product(one: int, other: int) -> int:
    product = 0
    for bit in reversed(range(32)):
        if (one >> bit) & 1:
            product ^= other
        other = (other >> 1) ^ (CRC_POLYNOMIAL if other & 1 else 0)  # times x
    return product


def _first_member(header: bytes, chunks: Sequence[Chunk]) -> ZipInfo:
    member = ZipInfo(FIRST_MEMBER)
    member.header_offset = 0
    member.compress_type = ZIP_DEFLATED
    member.compress_size = _end_of(chunks) + len(LAST_BLOCK) - ZIP_HEADER_BYTES
    member.file_size = len(header) + sum(chunk.size for chunk in chunks)
    member.CRC = zlib.crc32(header)
    for chunk in chunks:
        member.CRC = joined_crc(member.CRC, chunk.crc, chunk.size)
    return member


def _npy_header(dtype: np.dtype[Any], shape: tuple[int, ...]) -> bytes:
    header = io.BytesIO()
    npy.write_array_header_1_0(header, {"descr": dtype.str, "fortran_order": False, "shape": shape})
    return header.getvalue()


def _end_of(chunks: Sequence[Chunk]) -> int:
    return FIRST_CHUNK_AT + sum(chunk.compressed_size for chunk in chunks)
