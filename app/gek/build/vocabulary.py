"""A snapshot's words and instances as numbers, after the frequency threshold and the cut."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gek.errors import GekError
from gek.model.arrays import Ints
from gek.model.roles import CORE, Role
from gek.store.encoding import LEXEME_BITS, LEXEME_MASK, MAX_PARTICIPANTS
from gek.store.lexicon import CLASS_OF, EVENT_CLASSES
from gek_loaders.snapshot import SCHEMAS, Snapshot, read_parquet

#: Fills the places of an instance that hold no participant. It sorts last.
NOBODY = (1 << 48) - 1


class Block(NamedTuple):
    """Distinct instances: a sorted row of participants for each, and how often it was seen."""

    participants: Ints
    seen: Ints


@dataclass(frozen=True)
class Vocabulary:
    #: id, lemma, pos, tokens
    lexemes: pa.Table
    #: key, pos, id: each spelling under which the counts hold a lexeme.
    keys: pa.Table
    roles: list[str]

    @property
    def names(self) -> pa.StringArray:
        """Each lexeme as `book-n`."""
        named = pc.binary_join_element_wise(self.lexemes["lemma"], self.lexemes["pos"], "-")
        return named.combine_chunks()

    @property
    def n_nouns_and_verbs(self) -> int:
        return len(self.lexemes.filter(pc.is_in(self.lexemes["pos"], pa.array(["n", "v"]))))

    def number(self, keys: pa.Array, pos: str = "") -> Ints:
        """The lexeme of each key, or -1. With no class given, each ends in its own, as `book-n`."""
        names, lexemes = self._spellings[pos]
        distinct = keys.dictionary_encode()
        # There are fewer of these than spellings, so they make the smaller hash table.
        places = pc.index_in(names, distinct.dictionary).fill_null(-1).to_numpy()
        found: Ints = np.full(len(distinct.dictionary) + 1, -1)
        found[places[::-1]] = lexemes[::-1]
        return np.asarray(found[distinct.indices.to_numpy()])

    @cached_property
    def _spellings(self) -> dict[str, tuple[pa.StringArray, Ints]]:
        each = {pos: self.keys.filter(pc.equal(self.keys["pos"], pos)) for pos in EVENT_CLASSES}
        named = pc.binary_join_element_wise(*self.keys.columns[:2], "-")
        each[""] = self.keys.set_column(0, "key", named)
        return {pos: (t["key"].combine_chunks(), t["id"].to_numpy()) for pos, t in each.items()}

    def block(self, instances: pa.RecordBatch) -> Block:
        """Drops the words that are no lexemes, then the last prepositions of a long instance."""
        participants = np.full((len(instances), MAX_PARTICIPANTS), NOBODY)
        size = np.zeros(len(instances), np.int64)
        for role, name in enumerate(CORE):
            lexeme = self.number(instances[name], Role((name,)).pos)
            rows = np.flatnonzero(lexeme >= 0)
            participants[rows, size[rows]] = role << LEXEME_BITS | lexeme[rows]
            size[rows] += 1

        rows = pc.indices_nonzero(pc.not_equal(instances["preps"], "")).to_numpy()
        pairs = pc.split_pattern(instances["preps"].take(rows), "\t")
        rows, words = rows[pc.list_parent_indices(pairs).to_numpy()[::2]], pairs.flatten()
        prepositions = pa.array([name.removeprefix("prep:") for name in self.roles[len(CORE) :]])
        at = np.arange(0, len(words), 2)
        roles = pc.index_in(words.take(at), prepositions.cast(pa.string())).to_numpy() + len(CORE)
        nouns = self.number(words.take(at + 1), "n")
        rows, codes = rows[nouns >= 0], (roles.astype(np.int64) << LEXEME_BITS | nouns)[nouns >= 0]
        place = size[rows] + np.arange(len(rows)) - np.searchsorted(rows, rows)
        fits = place < MAX_PARTICIPANTS
        participants[rows[fits], place[fits]] = codes[fits]

        has_head = participants[:, 0] <= LEXEME_MASK
        return Block(np.sort(participants[has_head]), instances["count"].to_numpy()[has_head])


def read_vocabulary(snapshot: Snapshot, work: duckdb.DuckDBPyConnection) -> Vocabulary:
    """Also leaves `counted_forms` and `lexemes` in `work`."""
    options, classes = snapshot.manifest.options, list(CLASS_OF.values())
    read_parquet(work, [snapshot.path("forms")]).create_view("keyed_forms")
    repairs = snapshot.batches("repairs") if "repairs" in snapshot.tables else ()
    work.register("repairs", pa.Table.from_batches(repairs, SCHEMAS["repairs"]))
    work.execute(
        """CREATE TABLE counted_forms AS
        SELECT coalesce(r.lemma, f.lemma) AS lemma, f.word_class, form, count FROM keyed_forms f
        LEFT JOIN repairs r ON r.word_class = f.word_class AND r.key = f.lemma"""
    )
    read_parquet(work, [snapshot.path("instances")]).create_view("counted_instances")
    work.execute(
        """CREATE TABLE lexemes AS
        SELECT (row_number() OVER (ORDER BY list_position($classes, word_class), lemma) - 1)::INT AS id,
            lemma, word_class, sum(count)::BIGINT AS tokens
        FROM counted_forms WHERE list_contains($classes, word_class)
        GROUP BY lemma, word_class HAVING sum(count) >= $least""",
        {"classes": classes if options.window else classes[:2], "least": options.min_word_count},
    )
    lexemes = _with_pos(work.sql("FROM lexemes ORDER BY id").to_arrow_table())
    keys = work.sql(
        """SELECT lemma AS key, word_class, id FROM lexemes UNION ALL
        SELECT key, word_class, id FROM repairs JOIN lexemes USING (lemma, word_class)"""
    )
    if len(lexemes) >= LEXEME_MASK:
        raise GekError(f"More than {LEXEME_MASK:,} lexemes. Raise `--min-word-count`.")
    prepositions = work.sql(
        """SELECT DISTINCT unnest(string_split(preps, chr(9))[1:-1:2]) AS name
        FROM counted_instances WHERE preps <> '' ORDER BY name"""
    )
    roles = [*CORE, *(f"prep:{name}" for (name,) in prepositions.fetchall())]
    return Vocabulary(lexemes, _with_pos(keys.to_arrow_table()), roles)


def _with_pos(table: pa.Table) -> pa.Table:
    """Each class by its letter."""
    place = pc.index_in(table["word_class"], pa.array(list(CLASS_OF.values())))
    pos = pa.array(list(CLASS_OF)).take(place)
    return table.set_column(table.column_names.index("word_class"), "pos", pos)


def form_rows(work: duckdb.DuckDBPyConnection) -> pa.RecordBatchReader:
    return work.sql(
        """SELECT form, word_class, id AS lexeme, sum(count)::BIGINT AS count
        FROM counted_forms LEFT JOIN lexemes USING (lemma, word_class)
        GROUP BY ALL ORDER BY ALL"""
    ).to_arrow_reader()
