"""The rows of a version's window space: PPMI vectors, streamed so that memory stays bounded."""

from collections.abc import Iterator

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from app.model.association import ppmi
from app.store.derive import vector_rows
from app.store.vocabulary import Vocabulary
from loaders.snapshot import BATCH_ROWS, Snapshot


def window_rows(
    snapshot: Snapshot, vocabulary: Vocabulary, work: duckdb.DuckDBPyConnection
) -> Iterator[pa.RecordBatch]:
    """The table is symmetric, so a word's row and its column have the same sum."""
    names = vocabulary.names
    sums = np.zeros(len(names), np.int64)
    work.execute("CREATE TABLE cells (cell BIGINT, seen BIGINT)")
    for batch in snapshot.batches("windows"):
        a, b = (pc.index_in(batch[c], names).fill_null(-1).to_numpy() for c in ("word", "context"))
        known = (a >= 0) & (b >= 0)
        a, b, seen = (
            column[known].astype(np.int64) for column in (a, b, batch["count"].to_numpy())
        )
        for words in (a, b):
            sums += np.bincount(words, seen, len(sums)).astype(np.int64)
        apart = a != b
        cells = np.append(a << 32 | b, b[apart] << 32 | a[apart])
        counts = np.append(np.where(apart, seen, 2 * seen), seen[apart])
        work.register("block", pa.table({"cell": cells, "seen": counts}))
        work.execute("INSERT INTO cells FROM block")
        work.unregister("block")
    next_part = np.zeros(len(sums), np.int64)
    for batch in work.sql("FROM cells ORDER BY cell").to_arrow_reader(BATCH_ROWS):
        words, contexts = np.divmod(batch["cell"].to_numpy(), 1 << 32)
        weights = ppmi(batch["seen"].to_numpy(), sums[words], sums[contexts], int(sums.sum()))
        yield vector_rows(words, contexts, weights, len(sums), next_part)
    work.execute("DROP TABLE cells")
