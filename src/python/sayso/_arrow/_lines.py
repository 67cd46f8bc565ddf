"""Pieces of files in the library's own formats, which it reads from their bytes."""
from __future__ import annotations

import io
from collections.abc import Iterable, Iterator

import pyarrow as pa

from .. import _native
from .._errors import FormatError
from ._pieces import Cut, Piece
from ._storage import Place, Writer

_FIRST_READ_BYTES = 64 << 10  # all that is needed to tell a file's layout
_READ_BYTES = 8 << 20  # few enough requests for an object store


class _Reader:
    """Reads further ahead the longer it has been reading."""

    def __init__(self, file: pa.NativeFile) -> None:
        self._file = file
        self.seek(0)

    def seek(self, offset: int) -> None:
        self._file.seek(offset)
        self._ahead, self._ahead_bytes = io.BytesIO(), _FIRST_READ_BYTES

    def read(self, n_bytes: int) -> bytes:
        if data := self._ahead.read(n_bytes):
            return data
        self._ahead = io.BytesIO(self._file.read(self._ahead_bytes))
        self._ahead_bytes = min(2 * self._ahead_bytes, _READ_BYTES)
        return self._ahead.read(n_bytes)


def can_be_cut(sieve: _native.Sieve, piece: Piece) -> bool:
    """Raises what is wrong with the file as a whole, such as its encoding."""
    with piece.file.open() as file:
        _native.sieve_open(sieve, piece.file.name, _Reader(file).read)
    try:
        _native.sieve_skip_to(sieve, 1)
    except FormatError:
        return False
    return True


def count(place: Place, start: int, end: int) -> tuple[int, int]:
    """The number of LFs among these bytes, and the offset after the first."""
    n_lines = first_end = 0
    with place.open() as file:
        file.seek(start)
        for offset in range(start, end, _READ_BYTES):
            data = file.read(min(_READ_BYTES, end - offset))
            if not n_lines:
                first_end = offset + data.find(b"\n") + 1
            n_lines += data.count(b"\n")
    return n_lines, first_end


def find_cuts(counts: Iterable[tuple[int, int]], size_bytes: int) -> Iterator[Cut]:
    """Cuts at the first line end of each counted stretch but the first."""
    n_before = 0
    for index, (n_lines, first_end) in enumerate(counts):
        if index and n_lines and first_end < size_bytes:
            yield first_end, n_before + 2
        n_before += n_lines


def sift(sieve: _native.Sieve, piece: Piece, firsts: bytes | None,
         draft: Place | None) -> Iterator[_native.Harvest]:
    """Runs the piece, and writes the rows that are kept to the draft, if there is one."""
    with piece.file.open() as file, Writer(draft, piece.target) as writer:
        reader = _Reader(file)
        _native.sieve_open(sieve, piece.file.name, reader.read)
        if piece.start:
            reader.seek(piece.start)
            _native.sieve_skip_to(sieve, piece.line)
        has_ended = False
        while not has_ended:
            (kept, has_ended), harvest = _native.sieve_take(sieve, piece.end_line, firsts)
            writer.write(kept)
            yield harvest
