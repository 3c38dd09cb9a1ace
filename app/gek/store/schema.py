"""The tables. The catalogue is in the schema `gek`; each version has a schema of its own.

A version's tables are made when it is published and never change, so a migration that
alters them must visit every `gek_v<id>` schema.
"""

from pgvector.sqlalchemy import SPARSEVEC, VECTOR
from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    text,
)
from sqlalchemy.dialects.postgresql import JSONB

from gek.store.encoding import IS_MORE_THAN_A_PAIR

catalogue = MetaData(schema="gek")

#: A name outlives its versions, so that a number is never given twice.
names = Table(
    "names",
    catalogue,
    Column("name", Text, primary_key=True),
    Column("last_number", Integer, nullable=False),
)
versions = Table(
    "versions",
    catalogue,
    Column("id", Integer, primary_key=True),
    Column("name", Text, ForeignKey(names.c.name), nullable=False),
    Column("number", Integer, nullable=False),
    Column("kb_hash", Text, nullable=False),
    Column("manifest", JSONB, nullable=False),
    Column("sizes", JSONB, nullable=False),
    Column("published", DateTime(timezone=True), nullable=False),
    UniqueConstraint("name", "number"),
)
default_kb = Table(
    "default_kb",
    catalogue,
    Column("only_row", Boolean, primary_key=True),
    Column("name", Text, nullable=False),
    Column("number", Integer),
)
norms = Table(
    "norms",
    catalogue,
    Column("name", Text, primary_key=True),
    Column("checksum", Text, nullable=False),
    Column("about", JSON, nullable=False),
    Column("ratings", JSON, nullable=False),
)

version = MetaData()

#: Nouns, verbs, adjectives and adverbs, each in the code point order of their lemmas.
lexemes = Table(
    "lexemes",
    version,
    Column("id", Integer),
    Column("lemma", Text),
    Column("pos", Text),
    Column("tokens", BigInteger),
    Column("instances", BigInteger),  # f(w)
)
#: How often a form was read as each lexeme, or as a word of some class that is no lexeme.
forms = Table(
    "forms",
    version,
    Column("form", Text),
    Column("word_class", Text),
    Column("lexeme", Integer),
    Column("count", BigInteger),
)
roles = Table("roles", version, Column("id", Integer), Column("name", Text))
#: Every event and sub-event, numbered from the commonest down.
events = Table(
    "events",
    version,
    Column("id", Integer),
    Column("count", Integer),  # f(e)
    Column("participants", LargeBinary),
    Index("events_by_id", "id"),
    Index("events_by_participants", "participants", postgresql_where=text(IS_MORE_THAN_A_PAIR)),
)
#: For each lexeme, pages of the events that it cues, in the order of their numbers.
cues = Table(
    "cues",
    version,
    Column("lexeme", Integer),
    Column("first_place", Integer),  # How many postings of the lexeme come before this page.
    Column("postings", LargeBinary),
    Index("cues_by_lexeme", "lexeme", "first_place"),
)
#: The distinct instances by role, as little-endian int32 arrays. Any slot table follows from these.
holders = Table(
    "holders",
    version,
    Column("block", Integer),
    Column("role", Integer),
    Column("instances", LargeBinary),
    Column("lexemes", LargeBinary),
    Column("counts", LargeBinary),
)


def _sparse_vectors(name: str) -> Table:
    """A lexeme's vector is the sum of its parts."""
    columns = (Column("lexeme", Integer), Column("part", Integer), Column("vector", SPARSEVEC()))
    return Table(name, version, *columns, Index(f"{name}_by_lexeme", "lexeme"))


vectors = _sparse_vectors("vectors")
window_vectors = _sparse_vectors("window_vectors")
#: The spaces are `dense`, which is the network's embedding, `scene` and `imported`.
dense_vectors = Table(
    "dense_vectors",
    version,
    Column("space", Text),
    Column("lexeme", Integer),
    Column("vector", VECTOR()),
    Index("dense_vectors_by_lexeme", "space", "lexeme"),
)
#: The network's other arrays and the weights of the fit's terms, as little-endian float32.
network = Table(
    "network",
    version,
    Column("name", Text),
    Column("n_rows", BigInteger),
    Column("weights", LargeBinary),
)
#: The snapshot file that all the rest is derived from.
snapshot = Table("snapshot", version, Column("part", Integer), Column("data", LargeBinary))
