"""The rows of a version's event tables, derived from blocks of instances."""

from collections.abc import Iterator
from itertools import combinations

import duckdb
import numpy as np
import pyarrow as pa

from gek.build.vocabulary import NOBODY, Block
from gek.model.arrays import Floats, Ints, ranges
from gek.model.slots import RoleFillers
from gek.store import encoding
from gek.store.encoding import LEXEME_BITS, LEXEME_MASK, MAX_PARTICIPANTS
from gek_loaders.lines import split_records

_PLACES = [f"p{place}" for place in range(MAX_PARTICIPANTS)]
_EVENTS_PER_BATCH = 1 << 19
#: Short enough for Postgres to keep a page in its row, where it costs no second look-up.
_POSTINGS_PER_PAGE = 240


def instances_per_lexeme(block: Block, n_lexemes: int) -> Floats:
    """f(w): an instance counts once for each distinct lexeme in it."""
    lexemes = np.sort(block.participants & LEXEME_MASK)
    rows, places = np.nonzero((np.diff(lexemes, prepend=-1) != 0) & (lexemes != LEXEME_MASK))
    return np.bincount(lexemes[rows, places], block.seen[rows], n_lexemes).astype(np.float64)


def fillers_by_role(block: Block) -> dict[int, RoleFillers]:
    rows, places = np.nonzero(block.participants != NOBODY)
    participants = block.participants[rows, places]
    order = _stable_order(participants >> LEXEME_BITS)
    rows, participants = rows[order], participants[order]
    roles = participants >> LEXEME_BITS
    starts = np.flatnonzero(np.diff(roles, prepend=-1))
    return {
        int(roles[start]): RoleFillers(
            rows[start:end], participants[start:end] & LEXEME_MASK, block.seen[rows[start:end]]
        )
        for start, end in zip(starts, np.append(starts, len(roles))[1:], strict=True)
    }


def filler_rows(number: int, by_role: dict[int, RoleFillers]) -> pa.RecordBatch:
    columns = [
        pa.array([array.astype("<i4").tobytes() for array in arrays], pa.binary())
        for arrays in zip(*by_role.values(), strict=True)
    ]
    keys = [pa.array([number] * len(by_role), pa.int32()), pa.array(list(by_role), pa.int32())]
    return pa.record_batch([*keys, *columns], ["block", "role", "instances", "lexemes", "counts"])


def create_instances(work: duckdb.DuckDBPyConnection) -> None:
    """Makes a table in `work` for each number of participants."""
    for size in range(2, MAX_PARTICIPANTS + 1):
        work.execute(f"CREATE TABLE instances{size} ({_columns(size)}, seen BIGINT)")


def _columns(size: int) -> str:
    return ", ".join(f"{place} BIGINT" for place in _PLACES[:size])


def add_instances(work: duckdb.DuckDBPyConnection, block: Block) -> None:
    sizes = (block.participants != NOBODY).sum(axis=1)
    for size in range(2, MAX_PARTICIPANTS + 1):
        rows = np.flatnonzero(sizes == size)
        columns = {_PLACES[place]: block.participants[rows, place] for place in range(size)}
        work.register("block", pa.table({**columns, "seen": block.seen[rows]}))
        work.execute(f"INSERT INTO instances{size} FROM block")
        work.unregister("block")


def count_events(work: duckdb.DuckDBPyConnection, min_count: int) -> Iterator[Block]:
    """f(e) for every set of two or more participants of an instance, commonest first."""
    places = ", ".join(_PLACES)
    work.execute(f"CREATE TABLE events (seen INT, size TINYINT, {_columns(MAX_PARTICIPANTS)})")
    for size in range(2, MAX_PARTICIPANTS + 1):
        subsets = " UNION ALL ".join(
            f"SELECT {', '.join(subset)}, seen FROM instances{whole}"
            for whole in range(size, MAX_PARTICIPANTS + 1)
            for subset in combinations(_PLACES[:whole], size)
        )
        kept, padding = ", ".join(_PLACES[:size]), f", {NOBODY}" * (MAX_PARTICIPANTS - size)
        work.execute(
            f"""INSERT INTO events SELECT sum(seen), {size}, {kept}{padding} FROM ({subsets})
            GROUP BY {kept} HAVING sum(seen) >= {min_count:d}"""
        )
    ordered = work.sql(f"SELECT seen, {places} FROM events ORDER BY seen DESC, size, {places}")
    for batch in ordered.to_arrow_reader(_EVENTS_PER_BATCH):
        seen, *columns = (column.to_numpy() for column in batch.columns)
        yield Block(np.stack(columns, axis=1), seen)


def event_and_cue_rows(
    events: Block, first_id: int, n_postings: Ints
) -> tuple[pa.RecordBatch, pa.RecordBatch]:
    """`n_postings` holds each lexeme's postings so far, and is brought up to date."""
    ids = np.arange(first_id, first_id + len(events.seen), dtype=np.int32)
    is_present = events.participants != NOBODY
    sizes, participants = is_present.sum(axis=1), events.participants[is_present]
    keys = split_records(
        encoding.participant_bytes(participants[:, None]), np.cumsum(sizes) - sizes
    )
    event_rows = pa.record_batch({"id": ids, "count": events.seen, "participants": keys})

    postings = np.empty(len(participants), encoding.POSTING)
    postings["event"] = np.repeat(ids, sizes)
    role = participants >> LEXEME_BITS
    postings["role_and_size"] = role << encoding.SIZE_BITS | np.repeat(sizes, sizes)
    order = _stable_order(participants & LEXEME_MASK)
    postings, lexemes = postings.take(order), participants.take(order) & LEXEME_MASK
    starts = np.flatnonzero(np.diff(lexemes, prepend=-1))
    n_pages = -(-np.diff(starts, append=len(lexemes)) // _POSTINGS_PER_PAGE)
    within = ranges(0 * n_pages, n_pages) * _POSTINGS_PER_PAGE
    pages = np.repeat(starts, n_pages) + within
    cue_rows = {
        "lexeme": lexemes[pages].astype(np.int32),
        "first_place": (n_postings[lexemes[pages]] + within).astype(np.int32),
        "postings": split_records(postings, pages),
    }
    n_postings += np.bincount(lexemes, minlength=len(n_postings))
    return event_rows, pa.record_batch(cue_rows)


def _stable_order(keys: Ints) -> Ints:
    """As a stable argsort, but a plain sort of small keys is several times as fast."""
    return np.sort(keys << 32 | np.arange(len(keys))) & 0xFFFFFFFF
