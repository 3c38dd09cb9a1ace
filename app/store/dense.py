"""A version's learned and imported vectors, and the weights of its network."""

from collections.abc import Iterator
from dataclasses import dataclass, fields

import numpy as np

from app.model.adaptive import centred
from app.model.network import Network, Weights
from app.store.database import Database
from app.store.lexicon import CLASS_OF, Lexicon

_LEXEMES_PER_READ = 50_000


@dataclass(frozen=True)
class Dense:
    #: A row per lexeme, centred and of length 1; or all zero where a lexeme has no vector.
    vectors: Weights


def _rows(
    database: Database, schema: str, space: str, n_lexemes: int
) -> Iterator[tuple[int, bytes]]:
    for first in range(0, n_lexemes, _LEXEMES_PER_READ):
        yield from database.read(
            f"""SELECT lexeme, vector FROM {schema}.dense_vectors
            WHERE space = %s AND lexeme >= %s AND lexeme < %s""",
            [space, first, first + _LEXEMES_PER_READ],
        )


def _read_matrix(database: Database, schema: str, space: str, n_lexemes: int) -> Weights:
    matrix = np.zeros((n_lexemes, 0), np.float32)
    for lexeme, data in _rows(database, schema, space, n_lexemes):
        vector = np.frombuffer(data, ">f4", offset=4)
        if not matrix.size:
            matrix = np.zeros((n_lexemes, len(vector)), np.float32)
        matrix[lexeme] = vector
    return matrix


def read_dense(database: Database, schema: str, space: str, lexicon: Lexicon) -> Dense:
    matrix = _read_matrix(database, schema, space, len(lexicon.tokens))
    return Dense(centred(matrix, [lexicon.span(pos) for pos in CLASS_OF]))


def read_network(database: Database, schema: str, lexicon: Lexicon) -> Network:
    rows = database.read(f"SELECT name, n_rows, weights FROM {schema}.network")
    arrays: dict[str, Weights] = {
        name: np.frombuffer(data, "<f4").reshape(n_rows, -1) for name, n_rows, data in rows
    }
    arrays["embedding"] = _read_matrix(database, schema, "dense", len(lexicon.tokens))
    arrays["word_bias"] = arrays["word_bias"].ravel()
    return Network(*(arrays[field.name] for field in fields(Network)))
