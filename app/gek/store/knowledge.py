"""One version of a knowledge base, as scoring reads it."""

import hashlib
from collections.abc import Callable
from functools import cached_property, lru_cache

import numpy as np

from gek.errors import GekError
from gek.model.arrays import Floats
from gek.model.network import Network, Weights
from gek.model.roles import CORE, DOBJ, HEAD, NSUBJ, XCOMP, Role, parse_role, role_numbers
from gek.model.slots import RoleFillers, Slots
from gek.model.vectors import Space
from gek.store import catalogue
from gek.store.cache import Cache
from gek.store.catalogue import Version
from gek.store.database import Database
from gek.store.event_index import StoredEvents
from gek.store.lexicon import Lexicon, read_lexicon
from gek.store.spaces import Dense, Spaces
from gek_loaders.languages import language_of
from gek_loaders.manifest import DENSE_SPACES

_MAKERS = {
    "window": "window space. Make one with: gek load PATH --kb NAME --window 5",
    "dense": "adaptive model or dense vectors. Make them with: gek train --kb {}",
    "scene": "scene vectors. Make them with: gek train --kb {}",
    "imported": "imported vectors. Add some with: gek vectors load FILE --kb {}",
}
#: Each holds a file open, and a Mac allows a process only 256.
_OPEN_SLOT_TABLES = 24
#: Results of `derived(make, ...)` that are kept. They go when their knowledge base does.
_DERIVED_VALUES = 128
#: The tables that SemComp and covert events read.
_USUAL_SLOTS = (
    (HEAD, NSUBJ),
    (HEAD, DOBJ),
    (NSUBJ, DOBJ),
    (HEAD, XCOMP),
    (NSUBJ, XCOMP),
    (DOBJ, HEAD),
)


def _name(anchor: Role, role: Role) -> str:
    """That of a slot table in the cache."""
    return f"slots-{hashlib.sha256(repr((anchor.members, role.members)).encode()).hexdigest()[:20]}"


class KnowledgeBase:
    """Counts come from Postgres each time; words, vectors and slots come through the cache."""

    def __init__(self, database: Database, version: Version) -> None:
        self.database = database
        self.version = version
        self.language = language_of(version.options["lang"])
        self.schema = version.schema
        self.events = StoredEvents(database, self.schema)
        self.cache = Cache(catalogue.cache_folder(database, version.kb_hash))
        self.slots = lru_cache(_OPEN_SLOT_TABLES)(self._slots)
        self.space = lru_cache(self._space)
        self.dense = lru_cache(self._dense)
        self.derived = lru_cache(_DERIVED_VALUES)(lambda make, *more: make(self, *more))
        self._fillers = lru_cache(4)(self._read_fillers)

    def warm(self, once_read: Callable[[], None] = lambda: None) -> None:
        """Fills the cache. `once_read` is called when the database has given all that this needs."""
        self.lexicon.analyses(self.lexicon.lemmas[0])
        if self.version.options["window"]:
            self._window_space()
        for space in set(DENSE_SPACES).intersection(self.version.spaces):
            self._dense(space)
        if self.version.is_trained:
            self.network.embedding.sum()
        usual = _USUAL_SLOTS if self.version.sizes["events"] else ()
        for pos in {role.pos for _, role in usual}:
            self._space(pos)
        for role in {role for pair in usual if not self.cache.has(_name(*pair)) for role in pair}:
            self._fillers(role)
        once_read()
        for pair in usual:
            self._slots(*pair)
        self._fillers.cache_clear()

    def require_events(self) -> None:
        if not self.version.sizes["events"]:
            raise GekError(
                f"{self.version} has a window space but no events, which need a corpus with a "
                "dependency parse. It answers polarity, shift and neighbours."
            )

    def require_text(self) -> None:
        if not self.version.sizes["has_text"]:
            why = (
                "The starter ships counts, but no text"
                if self.version.kb_hash in catalogue.SHIPPED
                else f"{self.version} was loaded or exported without its sentences"
            )
            raise GekError(
                f"{why}. For examples, load a corpus with `gek load PATH --kb NAME` and ask that "
                "knowledge base; `gek parse` turns raw text into one."
            )

    def require_space(self, space: str) -> None:
        if space == "syntactic":
            self.require_events()
        elif space not in self.version.spaces:
            raise GekError(f"{self.version} has no {_MAKERS[space].format(self.version.name)}")

    @cached_property
    def lexicon(self) -> Lexicon:
        return self.cache.get("lexicon", Lexicon, lambda: read_lexicon(self.database, self.schema))

    @cached_property
    def roles(self) -> list[str]:
        """The names of the stored roles, by number."""
        rows = self.database.read(f"SELECT name FROM {self.schema}.roles ORDER BY id")
        return [name for (name,) in rows]

    @cached_property
    def role_sizes(self) -> dict[int, int]:
        """How many distinct instances have each stored role."""
        query = (
            f"SELECT role, sum(length(instances)) / 4 FROM {self.schema}.role_fillers GROUP BY role"
        )
        return dict(self.database.read(query))

    @cached_property
    def network(self) -> Network:
        return self.cache.get("network", Network, self._spaces.network)

    @cached_property
    def term_weights(self) -> Floats:
        return self._spaces.term_weights()

    @property
    def _spaces(self) -> Spaces:
        return Spaces(self.database, self.schema, self.lexicon)

    def _dense(self, space: str) -> Weights:
        return self.cache.get(space, Dense, lambda: self._spaces.dense(space)).vectors

    def role_numbers(self, role: Role) -> list[int]:
        return role_numbers(role, CORE if role.members[-1] in CORE else self.roles)

    def _space(self, pos: str) -> Space:
        """The vectors of the nouns or of the verbs. Those of the other class are empty."""
        return self.cache.get(f"vectors-{pos}", Space, lambda: self._spaces.syntactic(pos))

    @cached_property
    def window_space(self) -> Space:
        self.require_space("window")
        return self._window_space()

    def _window_space(self) -> Space:
        return self.cache.get("window", Space, self._spaces.window)

    def _slots(self, anchor: Role, role: Role) -> Slots:
        """The fillers of `role` for each lexeme in the role `anchor`."""

        def make() -> Slots:
            from gek.model.association import rank_fillers, slot_table  # SciPy is slow to import.

            anchors, fillers = self._fillers(anchor), self._fillers(role)
            blocks = [(anchors[block], fillers[block]) for block in anchors.keys() & fillers.keys()]
            return rank_fillers(slot_table(blocks, len(self.lexicon.tokens)))

        if not (self._is_listed(anchor) and self._is_listed(role)):
            return make()  # Sets of prepositions are countless, so they would fill the disk.
        return self.cache.get(_name(anchor, role), Slots, make)

    def _is_listed(self, role: Role) -> bool:
        named = (parse_role(name, self.language) for name in self.language.role_prepositions)
        return (len(role.members) == 1 and bool(self.role_numbers(role))) or role in named

    def _read_fillers(self, role: Role) -> dict[int, RoleFillers]:
        blocks: dict[int, list[RoleFillers]] = {}
        for block, *arrays in self.database.read(
            f"""SELECT block, instances, lexemes, counts FROM {self.schema}.role_fillers
            WHERE role = ANY(%s::int[])""",
            [self.role_numbers(role)],
        ):
            blocks.setdefault(block, []).append(
                RoleFillers(*(np.frombuffer(a, "<i4") for a in arrays))
            )
        return {block: RoleFillers.joined(parts) for block, parts in blocks.items()}
