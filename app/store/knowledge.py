"""One version of a knowledge base, as scoring reads it."""

import hashlib
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from app.model.arrays import Ints
from app.model.roles import CORE, DOBJ, HEAD, NSUBJ, XCOMP, Role, parse_role, role_numbers
from app.model.slots import Slots
from app.model.vectors import Space, unit_space
from app.store import catalogue, encoding
from app.store.cache import cached
from app.store.catalogue import Identity, Version
from app.store.database import Database
from app.store.lexicon import Lexicon, read_lexicon
from loaders.languages import language_of

if TYPE_CHECKING:
    from app.model.association import Holders

_OPEN_VERSIONS = 8
_OPEN_SLOT_TABLES = 256
_LEXEMES_PER_READ = 50_000
#: The tables that SemComp and covert events read.
_USUAL_SLOTS = (
    (HEAD, NSUBJ),
    (HEAD, DOBJ),
    (NSUBJ, DOBJ),
    (HEAD, XCOMP),
    (NSUBJ, XCOMP),
    (DOBJ, HEAD),
)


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
        self._holders = lru_cache(3)(self._read_holders)

    def warm(self) -> None:
        """Fills the cache, so that the first question is as quick as the rest."""
        self.lexicon.readings(self.lexicon.lemmas[0])
        for anchor, role in _USUAL_SLOTS:
            self.slots(anchor, role)
            self.space(role.pos)
        self._holders.cache_clear()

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

    def role_numbers(self, role: Role) -> list[int]:
        return role_numbers(role, CORE if role.members[-1] in CORE else self.roles)

    def _space(self, pos: str) -> Space:
        """The vectors of the nouns or of the verbs. Those of the other class are empty."""
        return cached(self.folder / f"vectors-{pos}", Space, lambda: self._read_space(pos))

    def _read_space(self, pos: str) -> Space:
        span, sizes = self.lexicon.span(pos), np.zeros(len(self.lexicon.tokens), np.int64)
        dimensions, weights = [np.empty(0, np.int32)], [np.empty(0, np.float32)]
        for first in span[::_LEXEMES_PER_READ]:
            for lexeme, vector in self.database.read(
                f"""SELECT lexeme, vector FROM {self.schema}.vectors
                WHERE lexeme >= %s AND lexeme < %s ORDER BY lexeme, part""",
                [first, min(first + _LEXEMES_PER_READ, span.stop)],
            ):
                dimension, weight = encoding.read_sparsevec(vector)
                sizes[lexeme] += len(dimension)
                dimensions.append(dimension)
                weights.append(weight)
        return unit_space(
            sizes, np.concatenate(dimensions, dtype=np.int64), np.concatenate(weights, dtype=float)
        )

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

    def postings(self, lexeme: int, at_least: int | None = None) -> np.ndarray:
        """The events that a lexeme cues, commonest first: all, or at least so many."""
        pages = self.database.read(
            f"""SELECT postings FROM {self.schema}.cues WHERE lexeme = %s
            ORDER BY first_event LIMIT %s::int8""",
            [lexeme, at_least],
        )
        return np.frombuffer(b"".join(page for (page,) in pages), encoding.POSTING)

    def events(self, ids: Sequence[int]) -> list[tuple[int, dict[str, int]]]:
        """For each event, its count and the lexeme in each of its roles."""
        rows = self.database.read(
            f"""SELECT count, participants FROM unnest(%s::int[]) WITH ORDINALITY AS w (event, place),
            LATERAL (SELECT * FROM {self.schema}.events WHERE id = event LIMIT 1) AS found
            ORDER BY place""",
            [list(ids)],
        )
        return [
            (count, {self.roles[role]: lexeme for role, lexeme in encoding.read_participants(key)})
            for count, key in rows
        ]


class Library:
    """The knowledge bases of one database. It keeps the last few open."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self._open = lru_cache(_OPEN_VERSIONS)(self._open_version)

    def open(self, reference: str | None) -> KnowledgeBase:
        """Asks the database each time, so that a name always means its newest version."""
        return self._open(catalogue.resolve(self.database, reference))

    def _open_version(self, identity: Identity) -> KnowledgeBase:
        return KnowledgeBase(self.database, catalogue.get_version(self.database, identity.id))
