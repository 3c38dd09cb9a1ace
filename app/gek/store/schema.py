"""The tables. The catalogue is in the schema `gek`; each version has a schema of its own.

A version's tables are made when it is published and never change, so a migration that
alters them must visit every `gek_v<id>` schema.
"""

import sqlalchemy as sa
from pgvector.sqlalchemy import SPARSEVEC, VECTOR
from sqlalchemy.dialects.postgresql import JSONB

from gek.store.encoding import IS_MORE_THAN_A_PAIR

catalogue = sa.MetaData(schema="gek")

#: A name outlives its versions, so that a number is never given twice.
names = sa.Table(
    "names",
    catalogue,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("last_number", sa.Integer, nullable=False),
    sa.Column("default_number", sa.Integer),  # What the bare name means when it is the default.
)
versions = sa.Table(
    "versions",
    catalogue,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("name", sa.Text, sa.ForeignKey(names.c.name), nullable=False),
    sa.Column("number", sa.Integer, nullable=False),
    sa.Column("kb_hash", sa.Text, nullable=False),
    sa.Column("manifest", JSONB, nullable=False),
    sa.Column("sizes", JSONB, nullable=False),
    sa.Column("published", sa.DateTime(timezone=True), nullable=False),
    sa.UniqueConstraint("name", "number"),
)
default_kb = sa.Table(
    "default_kb",
    catalogue,
    sa.Column("only_row", sa.Boolean, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
)
norms = sa.Table(
    "norms",
    catalogue,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("checksum", sa.Text, nullable=False),
    sa.Column("about", sa.JSON, nullable=False),
    sa.Column("ratings", sa.JSON, nullable=False),
)

version = sa.MetaData()

#: Nouns, verbs, adjectives and adverbs, each in the code point order of their lemmas.
lexemes = sa.Table(
    "lexemes",
    version,
    sa.Column("id", sa.Integer),
    sa.Column("lemma", sa.Text),
    sa.Column("pos", sa.Text),
    sa.Column("tokens", sa.BigInteger),
    sa.Column("instances", sa.BigInteger),  # f(w)
    sa.Index("lexemes_by_id", "id"),
    sa.Index("lexemes_by_lemma", "lemma"),
)
#: How often a form was read as each lexeme, or as a word of some class that is no lexeme.
forms = sa.Table(
    "forms",
    version,
    sa.Column("form", sa.Text),
    sa.Column("word_class", sa.Text),
    sa.Column("lexeme", sa.Integer),
    sa.Column("count", sa.BigInteger),
)
roles = sa.Table("roles", version, sa.Column("id", sa.Integer), sa.Column("name", sa.Text))
#: Every event and sub-event, numbered from the commonest down.
events = sa.Table(
    "events",
    version,
    sa.Column("id", sa.Integer),
    sa.Column("count", sa.Integer),  # f(e)
    sa.Column("participants", sa.LargeBinary),
    sa.Index("events_by_id", "id"),
    sa.Index(
        "events_by_participants", "participants", postgresql_where=sa.text(IS_MORE_THAN_A_PAIR)
    ),
)
#: For each lexeme, pages of the events that it cues, in the order of their numbers.
cues = sa.Table(
    "cues",
    version,
    sa.Column("lexeme", sa.Integer),
    sa.Column("first_place", sa.Integer),  # How many postings of the lexeme come before this page.
    sa.Column("postings", sa.LargeBinary),
    sa.Index("cues_by_lexeme", "lexeme", "first_place"),
)
#: The distinct instances by role, as little-endian int32 arrays. Any slot table follows from these.
role_fillers = sa.Table(
    "role_fillers",
    version,
    sa.Column("block", sa.Integer),
    sa.Column("role", sa.Integer),
    sa.Column("instances", sa.LargeBinary),
    sa.Column("lexemes", sa.LargeBinary),
    sa.Column("counts", sa.LargeBinary),
)


def _sparse_vectors(name: str) -> sa.Table:
    """A lexeme's vector is the sum of its parts."""
    columns = (
        sa.Column("lexeme", sa.Integer),
        sa.Column("part", sa.Integer),
        sa.Column("vector", SPARSEVEC()),
    )
    return sa.Table(name, version, *columns, sa.Index(f"{name}_by_lexeme", "lexeme"))


vectors = _sparse_vectors("vectors")
window_vectors = _sparse_vectors("window_vectors")
#: The spaces are `dense`, which is the network's embedding, `scene` and `imported`.
dense_vectors = sa.Table(
    "dense_vectors",
    version,
    sa.Column("space", sa.Text),
    sa.Column("lexeme", sa.Integer),
    sa.Column("vector", VECTOR()),
    sa.Index("dense_vectors_by_lexeme", "space", "lexeme"),
)
#: The network's other arrays and the weights of the fit's terms, as little-endian float32.
network = sa.Table(
    "network",
    version,
    sa.Column("name", sa.Text),
    sa.Column("n_rows", sa.BigInteger),
    sa.Column("weights", sa.LargeBinary),
)
#: The corpus's sentences and their index, as `gek_loaders.examples` describes them.
passages = sa.Table(
    "passages",
    version,
    sa.Column("position", sa.BigInteger),
    sa.Column("text", sa.LargeBinary),
    sa.Index("passages_by_position", "position"),
)
mentions = sa.Table(
    "mentions",
    version,
    sa.Column("id", sa.Integer),
    sa.Column("word", sa.Text),
    sa.Column("role", sa.Text),
    sa.Column("mentions", sa.LargeBinary),
    sa.Column("lexeme", sa.Integer),  # -1 for a word that is too rare, so far.
    sa.Index("mentions_by_id", "id"),
    sa.Index("mentions_by_lexeme", "lexeme"),
)
#: The snapshot file that all the rest is derived from, without the sentences.
snapshot = sa.Table(
    "snapshot", version, sa.Column("part", sa.Integer), sa.Column("data", sa.LargeBinary)
)
