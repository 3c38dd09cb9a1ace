"""From instances to weights: slot tables, LMI and lexeme vectors."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from gek.model.arrays import Floats, Ints, ranked
from gek.model.slots import RoleFillers, Slots

Matrix = sparse.csr_array


def slot_table(blocks: Iterable[tuple[RoleFillers, RoleFillers]], n_lexemes: int) -> Matrix:
    """Counts instances by anchor and filler. An instance counts once for each such pair."""
    table = Matrix((n_lexemes, n_lexemes)).astype(np.int64)
    for anchors, fillers in blocks:
        n_instances = 1 + max(anchors.instance.max(initial=0), fillers.instance.max(initial=0))
        seen = np.zeros(n_instances, np.int64)
        seen[fillers.instance] = fillers.seen
        a, b = (
            Matrix((np.ones(len(lexeme), np.bool_), (instance, lexeme)), (n_instances, n_lexemes))
            for instance, lexeme, _ in (anchors, fillers)
        )
        b = Matrix((np.repeat(seen, np.diff(b.indptr)), b.indices, b.indptr), b.shape)
        table = table + a.T.tocsr() @ b
    table.sort_indices()
    return table


def ppmi(observed: Ints, rows: Ints, columns: Ints, total: int) -> Floats:
    """max(0, ln(O * N / (R * C))) for each cell. Near 0, the sign is decided in integers.

    >>> ppmi(np.array([3, 1]), np.array([4, 4]), np.array([4, 4]), 8).round(3)
    array([0.405, 0.   ])
    """
    expected = rows.astype(np.float64) * columns
    excess = observed.astype(np.float64) * total - expected
    # Products may wrap around in int64, but a small difference between them comes out exact.
    is_near = np.abs(excess) < 2.0**62
    excess[is_near] = (observed * total - rows * columns)[is_near]
    weights: Floats = np.log1p(np.maximum(excess, 0) / expected)
    return weights


def table_ppmi(table: Matrix) -> Floats:
    rows = np.repeat(table.sum(axis=1), np.diff(table.indptr))
    return ppmi(table.data, rows, table.sum(axis=0)[table.indices], int(table.sum()))


def lmi(table: Matrix) -> Floats:
    """Local mutual information, O * PPMI, for each stored cell."""
    weights: Floats = table.data * table_ppmi(table)
    return weights


def rank_fillers(table: Matrix) -> Slots:
    """Orders each anchor's fillers by LMI. Lexeme numbers follow lemmas, so they break ties."""
    weights, fillers = lmi(table), table.indices.astype(np.int64)
    anchors = np.repeat(np.arange(table.shape[0]), np.diff(table.indptr))
    order = ranked(anchors, weights, fillers)
    n_salient = np.bincount(anchors[weights > 0], minlength=table.shape[0])
    return Slots(
        start=table.indptr.astype(np.int64),
        n_salient=n_salient,
        filler=fillers[order],
        count=table.data[order],
        lmi=weights[order],
        sorted_key=np.append(anchors << 32 | fillers, np.iinfo(np.int64).max),
        sorted_count=np.append(table.data, 0),
    )


def lexeme_vectors(tables: Iterable[Matrix]) -> Matrix:
    """A row per lexeme, in float32, from the head x role table of each of VECTOR_ROLES."""
    weighted = [Matrix((lmi(t).astype(np.float32), t.indices, t.indptr), t.shape) for t in tables]
    vectors: Matrix = sparse.hstack([*weighted, *(t.T.tocsr() for t in weighted)], format="csr")
    vectors.eliminate_zeros()
    vectors.sort_indices()
    return vectors
