"""How participants, postings and sparse vectors are packed into Postgres values."""

import struct
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from gek.model.arrays import Ints

#: A participant is `role << LEXEME_BITS | lexeme`, so participants sort in the order of roles.
LEXEME_BITS = 24
LEXEME_MASK = (1 << LEXEME_BITS) - 1
PARTICIPANT_BYTES = 6
MAX_PARTICIPANTS = 6
#: Only these events are found by their key. The count of a pair is a cell of its slot table.
IS_MORE_THAN_A_PAIR = f"length(participants) > {2 * PARTICIPANT_BYTES}"

#: An event in a cue's list: its number, and `role << SIZE_BITS | size` with the cue's role.
POSTING = np.dtype([("event", "<i4"), ("role_and_size", "<u4")])
SIZE_BITS = 3

#: pgvector's limit for one `sparsevec`.
MAX_NON_ZEROS = 16_000
_SPARSEVEC_HEADER = struct.Struct(">iii")


def participant_bytes(participants: Ints) -> NDArray[np.uint8]:
    """Each row of participants as 6 big-endian bytes apiece: the key of an event."""
    n, size = participants.shape
    octets = np.ascontiguousarray(participants, ">i8").view(np.uint8).reshape(n, size, 8)
    return octets[:, :, -PARTICIPANT_BYTES:].reshape(n, size * PARTICIPANT_BYTES)


def read_participants(key: bytes) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The roles and the lexemes in an event's key."""
    numbers = tuple([high << 16 | low for high, low in struct.iter_unpack(">BH", key)])
    return numbers[::2], numbers[1::2]


def write_sparsevecs(
    dimensions: int, indices: NDArray[np.integer], values: NDArray[np.floating]
) -> Iterator[bytes]:
    """One vector in pgvector's binary form, in as many parts as it needs."""
    for start in range(0, len(indices), MAX_NON_ZEROS):
        part = slice(start, start + MAX_NON_ZEROS)
        header = _SPARSEVEC_HEADER.pack(dimensions, len(indices[part]), 0)
        yield header + indices[part].astype(">i4").tobytes() + values[part].astype(">f4").tobytes()


def read_sparsevec(data: bytes) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
    _, n, _ = _SPARSEVEC_HEADER.unpack_from(data)
    start = _SPARSEVEC_HEADER.size
    return np.frombuffer(data, ">i4", n, start), np.frombuffer(data, ">f4", n, start + 4 * n)


def write_vector(half_floats: bytes) -> bytes:
    """A snapshot's dense vector in pgvector's binary form."""
    values = np.frombuffer(half_floats, "<f2")
    return struct.pack(">hh", len(values), 0) + values.astype(">f4").tobytes()


def read_vector(data: bytes) -> NDArray[np.float32]:
    return np.frombuffer(data, ">f4", offset=4)
