"""The rows of a version's sparse vectors, streamed so that memory stays bounded."""

from collections.abc import Iterator
from itertools import pairwise

import duckdb
import numpy as np
import pyarrow as pa

from gek.build.vocabulary import Vocabulary
from gek.model.arrays import Floats, Ints
from gek.model.association import Matrix, ppmi
from gek.store import encoding
from gek_loaders.snapshot import BATCH_ROWS, Snapshot

_VECTOR_ROW = pa.schema({"lexeme": pa.int32(), "part": pa.int32(), "vector": pa.binary()})


def window_rows(
    snapshot: Snapshot, vocabulary: Vocabulary, work: duckdb.DuckDBPyConnection
) -> Iterator[pa.RecordBatch]:
    """The table is symmetric, so a word's row and its column have the same sum."""
    sums = np.zeros(len(vocabulary.lexemes), np.int64)
    work.execute("CREATE TABLE cells (cell BIGINT, seen BIGINT)")
    for batch in snapshot.batches("windows"):
        a, b = (vocabulary.number(batch[c]) for c in ("word", "context"))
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
    summed = work.sql(
        "SELECT cell, sum(seen)::BIGINT AS seen FROM cells GROUP BY cell ORDER BY cell"
    )
    for batch in summed.to_arrow_reader(BATCH_ROWS):
        words, contexts = np.divmod(batch["cell"].to_numpy(), 1 << 32)
        weights = ppmi(batch["seen"].to_numpy(), sums[words], sums[contexts], int(sums.sum()))
        yield _rows(words, contexts, weights, len(sums), next_part)
    work.execute("DROP TABLE cells")


def matrix_rows(vectors: Matrix) -> Iterator[pa.RecordBatch]:
    n_lexemes, n_dimensions = vectors.shape
    next_part = np.zeros(n_lexemes, np.int64)
    for start in range(0, vectors.nnz, BATCH_ROWS):
        cells = np.arange(start, min(start + BATCH_ROWS, vectors.nnz))
        lexemes = vectors.indptr.searchsorted(cells, "right") - 1
        yield _rows(lexemes, vectors.indices[cells], vectors.data[cells], n_dimensions, next_part)


def _rows(
    lexemes: Ints, dimensions: np.ndarray, weights: Floats, n_dimensions: int, next_part: Ints
) -> pa.RecordBatch:
    """Sorted cells as `sparsevec` parts. `next_part` is by lexeme, and is brought up to date."""
    is_stored = weights.astype(np.float32) > 0
    lexemes, dimensions, weights = lexemes[is_stored], dimensions[is_stored], weights[is_stored]
    bounds, rows = np.flatnonzero(np.diff(lexemes, prepend=-1, append=-1)).tolist(), []
    for start, end in pairwise(bounds):
        lexeme = lexemes.item(start)
        for part in encoding.write_sparsevecs(
            n_dimensions, dimensions[start:end], weights[start:end]
        ):
            rows.append({"lexeme": lexeme, "part": next_part.item(lexeme), "vector": part})
            next_part[lexeme] += 1
    return pa.RecordBatch.from_pylist(rows, _VECTOR_ROW)
