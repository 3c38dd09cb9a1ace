"""The lines and fields of a chunk, as offsets into its bytes.

Every step is one array operation, and a row keeps its line number, so that a malformed line
can be named exactly.
"""

import codecs

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]

NOT_A_NUMBER = -1
_TAB, _NEWLINE = 9, 10
_MAX_DIGITS = 6


def mask(booleans: pa.BooleanArray) -> Mask:
    return np.asarray(booleans)


class Lines:
    """A tab-separated text, without its BOMs, NUL bytes and carriage returns."""

    def __init__(self, data: bytes) -> None:
        self.n_nul_bytes = data.count(b"\0") if b"\0" in data else 0
        for noise in (codecs.BOM_UTF8, b"\r", b"\0"):
            if noise[:1] in data:
                data = data.replace(noise, b"")
        self.data = data if data.endswith(b"\n") else data + b"\n"
        self.bytes = np.frombuffer(self.data, np.uint8)
        # Field i lies between separators i and i + 1. The first one stands before the text.
        marks = np.zeros(len(self.bytes) + 1, np.uint8)
        np.subtract(np.uint8(_NEWLINE), self.bytes, out=marks[1:])  # A newline is 0, a tab 1.
        self._starts = np.flatnonzero(marks <= _NEWLINE - _TAB)
        newlines = np.flatnonzero(marks.take(self._starts, mode="clip") == 0)
        self._first_field = newlines[:-1]
        self.n_fields = np.diff(newlines)
        line_starts = self._starts.take(newlines)
        self._line_start, self._line_end = line_starts[:-1], line_starts[1:] - 1
        self.first_byte = self.bytes.take(self._line_start)

    def text(self, line: int) -> str:
        return self.data[self._line_start[line] : self._line_end[line]].decode(errors="replace")

    def starts_with(self, two_bytes: bytes) -> Mask:
        second_byte = self.bytes.take(self._line_start + 1, mode="clip")
        return (self.first_byte == two_bytes[0]) & (second_byte == two_bytes[1])  # type: ignore[no-any-return]

    def match(self, candidates: Mask, pattern: str) -> Mask:
        """Which of the candidate lines match a regular expression."""
        lines = np.flatnonzero(candidates)
        texts = self._slices(self._line_start[lines], self._line_end[lines])
        matches = np.zeros_like(candidates)
        matches[lines] = mask(pc.match_substring_regex(texts, pattern))
        return matches

    def fields(self, lines: Ints, first: int, last: int) -> pa.BinaryArray:
        """Columns `first` to `last` of each line, with the tabs between them."""
        return self._slices(*self._span(lines, first, last))

    def numbers(self, lines: Ints, column: int) -> Ints:
        """A column of whole numbers; NOT_A_NUMBER where a field holds anything else."""
        start, end = self._span(lines, column, column)
        digit = self.bytes.take(start) - np.uint8(ord("0"))
        value = digit.astype(np.intp)
        value[digit > 9] = NOT_A_NUMBER
        length = end - start
        rows = np.flatnonzero((length > 1) & (digit <= 9))
        for place in range(1, _MAX_DIGITS):
            digit = self.bytes.take(start.take(rows) + place) - np.uint8(ord("0"))
            value[rows] = np.where(digit > 9, NOT_A_NUMBER, value.take(rows) * 10 + digit)
            rows = rows[(length.take(rows) > place + 1) & (digit <= 9)]
        value[rows] = NOT_A_NUMBER
        return value

    def _span(self, lines: Ints, first: int, last: int) -> tuple[Ints, Ints]:
        field = self._first_field.take(lines)
        return self._starts[first:].take(field), self._starts[last + 1 :].take(field) - 1

    def _slices(self, start: Ints, end: Ints) -> pa.BinaryArray:
        """Views the text as slices and the gaps between them, and takes the slices."""
        offsets = np.full(2 * len(start) + 1, len(self.data), np.int32)
        offsets[:-1:2], offsets[1::2] = start, end
        buffers = [None, pa.py_buffer(offsets), pa.py_buffer(self.data)]
        with_gaps = pa.Array.from_buffers(pa.binary(), len(offsets) - 1, buffers)
        return with_gaps.take(np.arange(0, len(offsets) - 1, 2, dtype=np.int32))


def split_records(records: np.ndarray, starts: Ints) -> pa.BinaryArray:
    """The bytes of an array, cut before each of the rows `starts`."""
    data = np.ascontiguousarray(records)
    offsets = (np.append(starts, len(data)) * (data.nbytes // len(data))).astype(np.int32)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(data.view(np.uint8))]
    return pa.Array.from_buffers(pa.binary(), len(starts), buffers)
