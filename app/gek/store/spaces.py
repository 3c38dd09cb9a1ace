"""Reading a version's vectors from Postgres: sparse and dense ones, and the network's weights."""

from collections.abc import Iterator
from dataclasses import dataclass, fields

import numpy as np

from gek.model.adaptive import TERMS, centred
from gek.model.arrays import Floats, Ints
from gek.model.network import Network, Weights
from gek.model.vectors import Space, unit_space
from gek.store import encoding
from gek.store.database import Database
from gek.store.lexicon import ANY_CLASS, Lexicon

_LEXEMES_PER_READ = 5_000


@dataclass(frozen=True)
class Dense:
    #: A row per lexeme, centred and of length 1; or all zero where a lexeme has no vector.
    vectors: Weights


@dataclass(frozen=True)
class Spaces:
    database: Database
    schema: str
    lexicon: Lexicon

    def syntactic(self, pos: str) -> Space:
        return self._sparse("vectors", self.lexicon.span(pos))

    def window(self) -> Space:
        """PPMI vectors, each without the word's own lemma as a context."""
        lemma_of = np.unique(np.array(self.lexicon.lemmas, object), return_inverse=True)[1]
        return self._sparse("window_vectors", range(len(lemma_of)), lemma_of)

    def dense(self, space: str) -> Dense:
        return Dense(centred(self._matrix(space), [self.lexicon.span(pos) for pos in ANY_CLASS]))

    def network(self) -> Network:
        rows = self.database.read(f"SELECT name, n_rows, weights FROM {self.schema}.network")
        arrays: dict[str, Weights] = {
            name: np.frombuffer(data, "<f4").reshape(n_rows, -1) for name, n_rows, data in rows
        }
        arrays |= {"embedding": self._matrix("dense"), "word_bias": arrays["word_bias"].ravel()}
        return Network(*(arrays[field.name] for field in fields(Network)))

    def term_weights(self) -> Floats:
        query = f"SELECT weights FROM {self.schema}.network WHERE name = 'term_weights'"
        ((data,),) = self.database.read(query)
        return np.frombuffer(data, "<f4").astype(np.float64).round(6).reshape(-1, len(TERMS))

    def _rows(self, table: str, span: range, space: str = "") -> Iterator[tuple[int, bytes]]:
        """Each lexeme with its vector, or with each part of it."""
        ending = f"AND space = '{space}'" if space else "ORDER BY lexeme, part"
        for first in span[::_LEXEMES_PER_READ]:
            yield from self.database.read(
                f"""SELECT lexeme, vector FROM {self.schema}.{table}
                WHERE lexeme >= %s AND lexeme < %s {ending}""",
                [first, min(first + _LEXEMES_PER_READ, span.stop)],
            )

    def _sparse(self, table: str, span: range, lemma_of: Ints | None = None) -> Space:
        """With `lemma_of`, a vector loses the dimensions that have its own lemma."""
        sizes = np.zeros(len(self.lexicon.tokens), np.int64)
        dimensions, weights = [np.empty(0, np.int32)], [np.empty(0, np.float32)]
        for lexeme, vector in self._rows(table, span):
            dimension, weight = encoding.read_sparsevec(vector)
            kept = slice(None) if lemma_of is None else lemma_of[dimension] != lemma_of[lexeme]
            dimensions.append(dimension[kept].astype(np.int32))
            weights.append(weight[kept].astype(np.float32))
            sizes[lexeme] += len(weights[-1])
        return unit_space(sizes, dimensions, weights)

    def _matrix(self, space: str) -> Weights:
        matrix = np.zeros((len(self.lexicon.tokens), 0), np.float32)
        for lexeme, data in self._rows("dense_vectors", range(len(matrix)), space):
            vector = encoding.read_vector(data)
            if not matrix.size:
                matrix = np.zeros((len(matrix), len(vector)), np.float32)
            matrix[lexeme] = vector
        return matrix
