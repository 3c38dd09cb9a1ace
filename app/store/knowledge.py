"""One version of a knowledge base, as scoring reads it."""

import hashlib
from collections.abc import Sequence
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from app.errors import GekError
from app.model.arrays import Ints
from app.model.network import Network, Weights
from app.model.roles import CORE, DOBJ, HEAD, NSUBJ, XCOMP, Role, parse_role, role_numbers
from app.model.slots import Slots
from app.model.vectors import Space, unit_space
from app.store import catalogue, encoding
from app.store.cache import cached
from app.store.catalogue import Version
from app.store.database import Database
from app.store.lexicon import Lexicon, read_lexicon
from loaders.languages import language_of

if TYPE_CHECKING:
    from app.model.association import Holders

_MAKERS = {
    "window": "window space. Make one with: gek load PATH --kb NAME --window 5",
    "dense": "adaptive model or dense vectors. Make them with: gek train --kb {}",
    "imported": "imported vectors. Add some with: gek vectors load FILE --kb {}",
}
#: Each holds a file open, and many systems allow a process only 1,024.
_OPEN_SLOT_TABLES = 64
#: Results of `derived(make, ...)` that are kept. They go when their knowledge base does.
_DERIVED_VALUES = 128
_LEXEMES_PER_READ = 5_000
#: The tables that SemComp and covert events read.
_USUAL_SLOTS = (
    (HEAD, NSUBJ),
    (HEAD, DOBJ),
    (NSUBJ, DOBJ),
    (HEAD, XCOMP),
    (NSUBJ, XCOMP),
    (DOBJ, HEAD),
)


class StoredEvent(NamedTuple):
    #: f(e)
    seen: int
    roles: tuple[int, ...]
    lexemes: tuple[int, ...]


class KnowledgeBase:
    """Counts come from Postgres each time; words, vectors and slots come through the cache."""

    def __init__(self, database: Database, version: Version) -> None:
        self.database = database
        self.version = version
        self.language = language_of(version.options["lang"])
        self.schema = version.schema
        self.folder = catalogue.cache_folder(database, version.kb_hash)
        self.slots = lru_cache(_OPEN_SLOT_TABLES)(self._slots)
        self.space = lru_cache(self._space)
        self.dense = lru_cache(self._dense)
        self.derived = lru_cache(_DERIVED_VALUES)(lambda make, *more: make(self, *more))
        self._holders = lru_cache(3)(self._read_holders)

    def warm(self) -> None:
        """Fills the cache, so that the first question is as quick as the rest."""
        self.lexicon.readings(self.lexicon.lemmas[0])
        if self.version.options["window"]:
            self.window_space.vector(0)
        for anchor, role in _USUAL_SLOTS if self.version.sizes["events"] else ():
            self.slots(anchor, role)
            self.space(role.pos)
        for space in {"dense", "imported"}.intersection(self.version.spaces):
            self.dense(space)
        if self.version.manifest["trained"]:
            self.network.embedding.sum()
        self._holders.cache_clear()

    def require_events(self) -> None:
        if not self.version.sizes["events"]:
            raise GekError(
                f"{self.version} has a window space but no events, which need a corpus with a "
                "dependency parse. It answers polarity, shift and neighbours."
            )

    def require_space(self, space: str) -> None:
        if space == "syntactic":
            self.require_events()
        elif space not in self.version.spaces:
            raise GekError(f"{self.version} has no {_MAKERS[space].format(self.version.name)}")

    @cached_property
    def lexicon(self) -> Lexicon:
        return cached(
            self.folder / "lexicon", Lexicon, lambda: read_lexicon(self.database, self.schema)
        )

    @cached_property
    def roles(self) -> list[str]:
        """The names of the stored roles, by number."""
        rows = self.database.read(f"SELECT name FROM {self.schema}.roles ORDER BY id")
        return [name for (name,) in rows]

    @cached_property
    def role_sizes(self) -> dict[int, int]:
        """How many distinct instances have each stored role."""
        query = f"SELECT role, sum(length(instances)) / 4 FROM {self.schema}.holders GROUP BY role"
        return dict(self.database.read(query))

    @cached_property
    def network(self) -> Network:
        from app.store.dense import read_network

        read = partial(read_network, self.database, self.schema, self.lexicon)
        return cached(self.folder / "network", Network, read)

    def _dense(self, space: str) -> Weights:
        from app.store.dense import Dense, read_dense

        read = partial(read_dense, self.database, self.schema, space, self.lexicon)
        return cached(self.folder / space, Dense, read).vectors

    def role_numbers(self, role: Role) -> list[int]:
        return role_numbers(role, CORE if role.members[-1] in CORE else self.roles)

    def _space(self, pos: str) -> Space:
        """The vectors of the nouns or of the verbs. Those of the other class are empty."""
        read = partial(self._read_space, "vectors", self.lexicon.span(pos))
        return cached(self.folder / f"vectors-{pos}", Space, read)

    @cached_property
    def window_space(self) -> Space:
        """PPMI vectors, each without the word's own lemma as a context."""
        self.require_space("window")

        def read() -> Space:
            lemma_of = np.unique(np.array(self.lexicon.lemmas, object), return_inverse=True)[1]
            return self._read_space("window_vectors", range(len(lemma_of)), lemma_of)

        return cached(self.folder / "window", Space, read)

    def _read_space(self, table: str, span: range, lemma_of: Ints | None = None) -> Space:
        """With `lemma_of`, a vector loses the dimensions that have its own lemma."""
        sizes = np.zeros(len(self.lexicon.tokens), np.int64)
        dimensions, weights = [np.empty(0, np.int32)], [np.empty(0, np.float32)]
        for first in span[::_LEXEMES_PER_READ]:
            for lexeme, vector in self.database.read(
                f"""SELECT lexeme, vector FROM {self.schema}.{table}
                WHERE lexeme >= %s AND lexeme < %s ORDER BY lexeme, part""",
                [first, min(first + _LEXEMES_PER_READ, span.stop)],
            ):
                dimension, weight = encoding.read_sparsevec(vector)
                kept = slice(None) if lemma_of is None else lemma_of[dimension] != lemma_of[lexeme]
                dimensions.append(dimension[kept].astype(np.int32))
                weights.append(weight[kept].astype(np.float32))
                sizes[lexeme] += len(weights[-1])
        return unit_space(sizes, dimensions, weights)

    def _slots(self, anchor: Role, role: Role) -> Slots:
        """The fillers of `role` for each lexeme in the role `anchor`."""

        def make() -> Slots:
            from app.model.association import rank_fillers, slot_table

            anchors, fillers = self._holders(anchor), self._holders(role)
            blocks = [(anchors[block], fillers[block]) for block in anchors.keys() & fillers.keys()]
            return rank_fillers(slot_table(blocks, len(self.lexicon.tokens)))

        if not (self._is_listed(anchor) and self._is_listed(role)):
            return make()  # Sets of prepositions are countless, so they would fill the disk.
        name = hashlib.sha256(repr((anchor.members, role.members)).encode()).hexdigest()[:20]
        return cached(self.folder / f"slots-{name}", Slots, make)

    def _is_listed(self, role: Role) -> bool:
        named = (parse_role(name, self.language) for name in self.language.role_prepositions)
        return (len(role.members) == 1 and bool(self.role_numbers(role))) or role in named

    def _read_holders(self, role: Role) -> "dict[int, Holders]":
        from app.model.association import Holders

        blocks: dict[int, list[Holders]] = {}
        for block, *arrays in self.database.read(
            f"""SELECT block, instances, lexemes, counts FROM {self.schema}.holders
            WHERE role = ANY(%s::int[])""",
            [self.role_numbers(role)],
        ):
            blocks.setdefault(block, []).append(Holders(*(np.frombuffer(a, "<i4") for a in arrays)))
        return {block: Holders.joined(parts) for block, parts in blocks.items()}

    def event_counts(self, participants: Ints) -> Ints:
        """f(e) for each row of sorted participants; 0 for an unseen event."""
        keys = encoding.participant_bytes(participants)
        ((packed,),) = self.database.read(
            f"""SELECT string_agg(int4send(coalesce((
                SELECT count FROM {self.schema}.events
                WHERE participants = substring(keys FROM at FOR width) LIMIT 1
            ), 0)), '')
            FROM (SELECT %b::bytea, %s::int) AS batch (keys, width),
                generate_series(1, length(keys), width) AS at""",
            [keys.tobytes(), keys.shape[1]],
        )
        return np.frombuffer(packed, ">i4").astype(np.int64)

    def postings(
        self, lexemes: Sequence[int], at_least: int | None = None
    ) -> dict[int, np.ndarray]:
        """The events that each lexeme cues, commonest first: all of them, or at least so many."""
        pages = dict(
            self.database.read(
                f"""SELECT cue, (SELECT string_agg(postings, '') FROM (
                    SELECT postings FROM {self.schema}.cues
                    WHERE lexeme = cue AND first_place < %s::int8 ORDER BY first_place
                ) AS pages) FROM unnest(%b::int[]) AS cue""",
                [at_least or 1 << 31, list(lexemes)],
            )
        )
        return {cue: np.frombuffer(pages[cue] or b"", encoding.POSTING) for cue in lexemes}

    def events(self, numbers: Sequence[int]) -> dict[int, StoredEvent]:
        rows = self.database.read(
            f"""SELECT id, count, participants FROM unnest(%b::int[]) AS number,
            LATERAL (SELECT * FROM {self.schema}.events WHERE id = number LIMIT 1) AS found""",
            [list(numbers)],
        )
        return {
            number: StoredEvent(seen, *encoding.read_participants(key))
            for number, seen, key in rows
        }
