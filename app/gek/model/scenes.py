"""Scene vectors: what a word is seen with, whatever the roles.

The network learns what kind of thing fills a role. These say which things belong together,
as a mechanic does with brakes and a journalist does not.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from gek.model.adaptive import unit
from gek.model.arrays import Ints
from gek.model.association import Matrix, table_ppmi
from gek.model.network import Weights
from gek.model.training import Instances

DIMENSIONS = 128
_SPARE_DIMENSIONS, _ROUNDS = 16, 3
#: The weight of a word's fellow participants, against 1 for its window contexts.
_COOCCURRENCE_WEIGHT = 0.7
#: A word shapes the dimensions by the root of its tokens, up to so many.
_MAX_WEIGHTED_TOKENS = 1000
#: A word in so many instances keeps half of the vector that the network gave it.
_HALF_TRUST = 30


def cooccurrence(data: Instances, n_lexemes: int) -> Matrix:
    """The PPMI of each two lexemes as participants of one instance, in rows of length 1."""
    rows, _ = cells = data.participants
    shape = (len(data.seen), n_lexemes)
    both = Matrix((data.seen[rows], cells), shape).T @ Matrix((np.ones_like(rows), cells), shape)
    counts: Matrix = Matrix(sparse.triu(both, 1) + sparse.tril(both, -1))
    ppmi = Matrix((table_ppmi(counts), counts.indices, counts.indptr), counts.shape)
    lengths = np.sqrt(Matrix(ppmi * ppmi).sum(axis=1))
    return Matrix(sparse.diags_array(1 / np.where(lengths > 0, lengths, 1)) @ ppmi)


def scene_vectors(cooccurrence: Matrix, windows: Matrix | None, tokens: Ints, seed: int) -> Weights:
    """The leading singular vectors of both tables side by side, found from a random start."""
    tables = [_COOCCURRENCE_WEIGHT * cooccurrence, *([] if windows is None else [windows])]
    weights = sparse.diags_array(
        np.sqrt(np.minimum(tokens, _MAX_WEIGHTED_TOKENS), dtype=np.float32)
    )
    table = Matrix(weights @ sparse.hstack(tables, format="csr", dtype=np.float32))
    shape = (len(tokens), DIMENSIONS + _SPARE_DIMENSIONS)
    basis = np.random.default_rng(seed).standard_normal(shape, np.float32)
    for _ in range(_ROUNDS):
        basis = np.linalg.qr(table @ (table.T @ basis)).Q
    contexts = table.T @ basis
    squares, turn = np.linalg.eigh(contexts.T @ contexts)
    vectors = unit((basis @ turn * np.maximum(squares, 0) ** 0.25)[:, -DIMENSIONS:])
    vectors[table.sum(axis=1) == 0] = 0
    return (np.round(vectors * 128) / 128).astype(np.float32)  # So rounded, they pack to half.


def smoothed(
    embedding: Weights, scenes: Weights, data: Instances, classes: Sequence[range]
) -> Weights:
    """Moves a rare word's network vector towards that which its scene vector predicts."""
    rows, lexemes = data.participants
    uses = np.bincount(lexemes, data.seen[rows], len(embedding)).astype(float)
    own_share = (uses / (uses + _HALF_TRUST))[:, None]
    known = np.column_stack([scenes, scenes.any(axis=1)])
    vectors = own_share * embedding
    for span in classes:
        words = slice(span.start, span.stop)
        trusted = own_share[words] * known[words]
        ridge = trusted.T @ trusted + np.eye(known.shape[1])
        mapping = np.linalg.solve(ridge, trusted.T @ vectors[words])
        vectors[words] += (1 - own_share[words]) * (known[words] @ mapping)
    return np.asarray(vectors, np.float32)
