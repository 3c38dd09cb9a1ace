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
from gek_loaders.lines import places, split_records

_PLACES = [f"p{place}" for place in range(MAX_PARTICIPANTS)]
_SIZES = range(2, MAX_PARTICIPANTS + 1)
_EVENTS_PER_BATCH = 1 << 19
#: Short enough for Postgres to keep a page in its row, where it costs no second look-up.
_POSTINGS_PER_PAGE = 240


def instances_per_lexeme(block: Block, n_lexemes: int) -> Floats:
    """f(w): an instance counts once for each distinct lexeme in it."""
    total, earlier = np.zeros(n_lexemes), list[Ints]()
    for place in block.participants.T:
        earlier.append(lexemes := place & LEXEME_MASK)
        rows = places(place != NOBODY)
        for others in earlier[:-1]:
            rows = rows[others[rows] != lexemes[rows]]
        total += np.bincount(lexemes[rows], block.seen[rows], n_lexemes)
    return total


def fillers_by_role(block: Block) -> dict[int, RoleFillers]:
    cells = places(block.participants.ravel() != NOBODY)
    rows, participants = cells // MAX_PARTICIPANTS, block.participants.take(cells)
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
    for size in _SIZES:
        columns = ", ".join(f"{place} BIGINT" for place in _PLACES[:size])
        work.execute(f"CREATE TABLE instances{size} ({columns}, seen BIGINT)")


def _sizes(block: Block) -> Ints:
    return np.asarray(
        sum((place != NOBODY).view(np.int8) for place in block.participants.T), np.int64
    )


def add_instances(work: duckdb.DuckDBPyConnection, block: Block) -> None:
    sizes = _sizes(block)
    for size in _SIZES:
        rows = places(sizes == size)
        columns = {_PLACES[place]: block.participants[rows, place] for place in range(size)}
        work.register("block", pa.table({**columns, "seen": block.seen[rows]}))
        work.execute(f"INSERT INTO instances{size} FROM block")
        work.unregister("block")


def count_events(work: duckdb.DuckDBPyConnection, min_count: int) -> int:
    """Leaves in `work` f(e) for each set of two or more participants of an instance. Returns how many."""
    n_events = 0
    for size in _SIZES:
        subsets = " UNION ALL ".join(
            f"SELECT {', '.join(subset)}, seen FROM instances{whole}"
            for whole in range(size, MAX_PARTICIPANTS + 1)
            for subset in combinations(_PLACES[:whole], size)
        )
        kept = ", ".join(_PLACES[:size])
        ((n,),) = work.execute(
            f"""CREATE TABLE events{size} AS SELECT sum(seen)::INT AS seen, {kept} FROM ({subsets})
            GROUP BY {kept} HAVING sum(seen) >= {min_count:d}"""
        ).fetchall()
        work.execute(f"DROP TABLE instances{size}")
        n_events += n
    return n_events


def commonest_first(work: duckdb.DuckDBPyConnection) -> Iterator[Block]:
    """Ties go by size, and then by the participants. Most events are seen once, and need no padding."""
    repeated = " UNION ALL ".join(
        f"SELECT {size}, *{f', {NOBODY}' * (MAX_PARTICIPANTS - size)} FROM events{size} WHERE seen > 1"
        for size in _SIZES
    )
    every = ", ".join(_PLACES)
    for query in (
        f"SELECT seen, {every} FROM ({repeated}) t(size, seen, {every}) ORDER BY seen DESC, size, {every}",
        *(f"FROM events{size} WHERE seen = 1 ORDER BY ALL" for size in _SIZES),
    ):
        for batch in work.sql(query).to_arrow_reader(_EVENTS_PER_BATCH):
            seen, *columns = (column.to_numpy() for column in batch.columns)
            yield Block(np.stack(columns, axis=1), seen)


def event_and_cue_rows(
    events: Block, first_id: int, n_postings: Ints
) -> tuple[pa.RecordBatch, pa.RecordBatch]:
    """`n_postings` holds each lexeme's postings so far, and is brought up to date."""
    ids = np.arange(first_id, first_id + len(events.seen), dtype=np.int32)
    sizes = _sizes(events)
    participants = events.participants.take(places(events.participants.ravel() != NOBODY))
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
