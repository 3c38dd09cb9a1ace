"""The lines and fields of a chunk, as offsets into its bytes.

Every step is one array operation, and a row keeps its line number, so that a malformed line
can be named exactly.
"""

import codecs
from typing import Any, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gek_loaders import scanning
from gek_loaders.compiling import compiled

Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]

_TAB = 9


def mask(booleans: pa.BooleanArray) -> Mask:
    return np.asarray(booleans)


def places(marks: Mask, kind: type[np.integer[Any]] = np.intp) -> Ints:
    """As `np.flatnonzero`, in a third of its time."""
    found = np.empty(np.count_nonzero(marks) + 8, kind)
    compiled(scanning.set_bits)(np.packbits(marks), found)
    return cast(Ints, found[:-8])


class Lines:
    """A tab-separated text, without its BOMs, NUL bytes and carriage returns."""

    def __init__(self, data: bytes) -> None:
        self.n_nul_bytes = data.count(b"\0") if b"\0" in data else 0
        for noise in (codecs.BOM_UTF8, b"\r", b"\0"):
            if noise[:1] in data:
                data = data.replace(noise, b"")
        ending = b"" if data.endswith(b"\n") else b"\n"
        padded = np.concatenate(
            [np.frombuffer(part, np.uint8) for part in (data, ending + bytes(8))]
        )
        self.bytes, self._eights = (
            padded[:-8],
            np.ndarray(len(padded) - 8, "<u8", padded, strides=(1,)),
        )
        # A field starts the text, and another follows each tab and newline.
        marks = np.zeros(len(self.bytes) + 1, np.uint8)
        np.subtract(self.bytes, np.uint8(_TAB), out=marks[1:])
        is_start = np.less_equal(marks, scanning.NEWLINE - _TAB, out=marks.view(np.bool_))
        self._starts = places(is_start, np.uint32)
        newlines = compiled(scanning.first_fields)(self.bytes, self._starts)
        self._first_field = newlines[:-1]
        self.n_fields = np.diff(newlines)
        line_starts = self._starts.take(newlines)
        self._line_start, self._line_end = line_starts[:-1], line_starts[1:] - 1
        self.first_byte = self.bytes.take(self._line_start)

    def text(self, line: int) -> str:
        return bytes(self.bytes[self._line_start[line] : self._line_end[line]]).decode(
            errors="replace"
        )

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
        field = self._first_field.take(lines)
        return self._slices(
            self._starts[first:].take(field), self._starts[last + 1 :].take(field) - 1
        )

    def dictionary(self, lines: Ints, first: int, last: int) -> pa.DictionaryArray:
        """The same, with each distinct text once."""
        codes, firsts = compiled(scanning.distinct)(
            self._eights, self._starts, self._first_field.take(lines) + first, last - first + 1
        )
        return pa.DictionaryArray.from_arrays(
            codes, self.fields(lines[firsts], first, last), safe=False
        )

    def numbers(self, lines: Ints, column: int) -> Ints:
        """A column of whole numbers; NOT_A_NUMBER where a field holds anything else."""
        fields = self._first_field.take(lines) + column
        return cast(Ints, compiled(scanning.numbers)(self.bytes, self._starts, fields))

    def _slices(self, start: Ints, end: Ints) -> pa.BinaryArray:
        """Views the text as slices and the gaps between them, and takes the slices."""
        offsets = np.full(2 * len(start) + 1, len(self.bytes), np.int32)
        offsets[:-1:2], offsets[1::2] = start, end
        buffers = [None, pa.py_buffer(offsets), pa.py_buffer(self.bytes)]
        with_gaps = pa.Array.from_buffers(pa.binary(), len(offsets) - 1, buffers)
        return with_gaps.take(np.arange(0, len(offsets) - 1, 2, dtype=np.int32))


def split_records(records: np.ndarray, starts: Ints) -> pa.BinaryArray:
    """The bytes of an array, cut before each of the rows `starts`."""
    data = np.ascontiguousarray(records)
    offsets = (np.append(starts, len(data)) * (data.nbytes // len(data))).astype(np.int32)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(data.view(np.uint8))]
    return pa.Array.from_buffers(pa.binary(), len(starts), buffers)
