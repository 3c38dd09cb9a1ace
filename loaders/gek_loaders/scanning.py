"""The loops over a chunk's bytes, for `compiled`.

Field i runs from `starts[i]` up to the tab or newline at `starts[i + 1] - 1`. Indices are
unsigned, which spares Numba the test for a negative one.
"""

from typing import Any

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Places = NDArray[np.integer[Any]]

NOT_A_NUMBER = -1
NEWLINE, _ZERO = b"\n0"
_MAX_DIGITS = 6
_MIXER = uint64(0x9E3779B97F4A7C15)
#: For each byte, how many of its bits are set, and which.
_BITS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1)
_N_SET, _SET = _BITS.sum(axis=1, dtype=np.uint8), np.argsort(~_BITS, stable=True).astype(np.uint32)


def set_bits(packed: Bytes, places: Places) -> None:
    """Lists them, with no branch to mispredict. `places` has room for 8 more."""
    n = uint64(0)
    for at in range(len(packed)):
        byte, before = packed[at], np.uint32(8 * at)
        for bit in range(8):
            places[n + uint64(bit)] = before + _SET[byte, bit]
        n += _N_SET[byte]


def first_fields(text: Bytes, starts: Places) -> Places:
    """That of each line, and one past the last."""
    firsts, line = np.empty(len(starts) + 1, np.int32), uint64(1)
    firsts[0] = 0
    for field in range(1, len(starts)):
        firsts[line] = field
        line += uint64(text[uint64(starts[field] - 1)] == NEWLINE)
    return firsts[:line]


def numbers(text: Bytes, starts: Places, fields: Places) -> Places:
    """The whole number in each field, or NOT_A_NUMBER."""
    values = np.empty(len(fields), np.intp)
    for row, field in enumerate(fields):
        start, end = starts[uint64(field)], starts[uint64(field + 1)] - 1
        value, is_number = 0, 0 < end - start <= _MAX_DIGITS
        for at in range(start, min(end, start + _MAX_DIGITS)):
            digit = int(text[uint64(at)]) - _ZERO
            value, is_number = 10 * value + digit, is_number & (digit >= 0) & (digit <= 9)
        values[row] = value if is_number else NOT_A_NUMBER
    return values


def distinct(
    eights: NDArray[uint64], starts: Places, fields: Places, width: int
) -> tuple[Places, Places]:
    """Numbers the distinct runs of `width` fields as they come; and the first row of each.

    `eights` has the 8 bytes from each place of the text. Arrow would first need the runs copied.
    """
    codes, firsts = np.empty(len(fields), np.int32), np.empty(len(fields), np.intp)
    bits = int(np.log2(1.25 * len(fields) + 1)) + 1
    table, spans = np.zeros(1 << bits, np.uint32), np.empty((len(fields) + 1, 2), np.uint32)
    n = 0
    for row, field in enumerate(fields):
        start = uint64(starts[uint64(field)])
        size = uint64(starts[uint64(field + width)] - 1) - start
        whole = size & ~uint64(7)
        tail = (uint64(1) << (size - whole) * uint64(8)) - uint64(1)
        mixed = (eights[start + whole] & tail) * _MIXER
        for at in range(uint64(0), whole, uint64(8)):
            mixed = ((mixed ^ mixed >> uint64(32)) + eights[start + at]) * _MIXER
        slot = mixed >> uint64(64 - bits)
        while table[slot]:
            other = uint64(spans[table[slot], 0])
            if spans[table[slot], 1] == size:
                difference = (eights[start + whole] ^ eights[other + whole]) & tail
                for at in range(uint64(0), whole, uint64(8)):
                    difference |= eights[start + at] ^ eights[other + at]
                if not difference:
                    break
            slot = (slot + uint64(1)) & uint64(len(table) - 1)
        if not table[slot]:
            firsts[n] = row
            n += 1
            table[slot], spans[n, 0], spans[n, 1] = n, start, size
        codes[row] = table[slot] - 1
    return codes, firsts[:n]
