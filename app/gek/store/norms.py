"""Norm lists by name. A list belongs to no knowledge base, and its checksum identifies it."""

import hashlib
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import orjson

from gek.errors import NotFoundError
from gek.model.arrays import Floats
from gek.store.catalogue import check_name
from gek.store.database import Database, DroppedError
from gek.store.lexicon import ANY_CLASS, Lexicon

Ratings = dict[str, dict[str, float]]


@dataclass(frozen=True)
class NormList:
    name: str
    checksum: str
    #: Its `lang`, the `words` rated on each norm, the `readings` of its files, and the `counts` of each rule.
    about: dict[str, Any]


def checksum_of(ratings: Ratings) -> str:
    return hashlib.sha256(orjson.dumps(ratings, option=orjson.OPT_SORT_KEYS)).hexdigest()[:16]


def save(database: Database, name: str, ratings: Ratings, about: dict[str, Any]) -> NormList:
    from sqlalchemy.dialects.postgresql import insert

    from gek.store.schema import norms

    check_name(name)
    checksum = checksum_of(ratings)
    about = {"words": {norm: len(words) for norm, words in ratings.items()}} | about
    row = {"checksum": checksum, "about": about, "ratings": ratings}
    with database.transaction() as connection:
        statement = insert(norms).values(name=name, **row)
        connection.execute(statement.on_conflict_do_update(index_elements=["name"], set_=row))
    return NormList(name, checksum, about)


def list_norms(database: Database) -> list[NormList]:
    rows = database.read("SELECT name, checksum, about FROM gek.norms ORDER BY name")
    return [NormList(*row) for row in rows]


def describe_norms(database: Database) -> list[dict[str, Any]]:
    return [
        {
            "norms": one.name,
            "norms_hash": one.checksum,
            "norm": norm,
            "words": words,
            "lang": one.about["lang"],
        }
        for one in list_norms(database)
        for norm, words in one.about["words"].items()
    ]


def find(database: Database, name: str) -> NormList:
    every = {one.name: one for one in list_norms(database)}
    if name not in every:
        raise NotFoundError(
            f"There is no norm list {name[:64]!r}. Loaded: {', '.join(every) or 'none'}. "
            "`gek norms load FILE --name NAME` adds one."
        )
    return every[name]


def drop(database: Database, name: str) -> None:
    from gek.store.schema import norms

    with database.transaction() as connection:
        connection.execute(norms.delete().where(norms.c.name == name))


@lru_cache(maxsize=16)
def ratings_of(database: Database, checksum: str, lexicon: Lexicon) -> dict[str, Floats]:
    """For each norm, the rating of every lexeme, or NaN.

    A row for the lexeme's part of speech wins over one for the bare word. An adverb may take its
    adjective's, and failing all else, ß matches ss.
    """
    rows = database.read("SELECT ratings FROM gek.norms WHERE checksum = %s LIMIT 1", [checksum])
    if not rows:
        raise DroppedError
    ratings = {}
    for norm, rated in sorted(rows[0][0].items()):
        values = ratings[norm] = np.full(len(lexicon.lemmas), np.nan)
        loosely = {key.casefold(): value for key, value in rated.items()}
        for pos in ANY_CLASS:
            span = lexicon.span(pos)
            lemmas = lexicon.lemmas[span.start : span.stop]
            for source, words in ((loosely, [w.casefold() for w in lemmas]), (rated, lemmas)):
                for suffix in ("", *(["\ta"] if pos == "r" else []), f"\t{pos}"):
                    found = np.array([source.get(word + suffix, np.nan) for word in words])
                    np.copyto(values[span.start : span.stop], found, where=~np.isnan(found))
    return ratings
