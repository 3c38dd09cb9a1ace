"""Opening knowledge bases by name."""

import gc
from functools import lru_cache

from gek.store import catalogue
from gek.store.catalogue import Identity
from gek.store.database import Database
from gek.store.knowledge import KnowledgeBase

_OPEN_VERSIONS = 4


class Library:
    """The knowledge bases of one database. It keeps the last few open."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self._open = lru_cache(_OPEN_VERSIONS)(self._open_version)

    def open(self, reference: str | None) -> KnowledgeBase:
        """The version that a name means now."""
        identity = catalogue.resolve(self.database, reference)
        if (kb := self._open(identity)).cache.is_unchanged():
            return kb
        self._open.cache_clear()
        return self._open(identity)

    def _open_version(self, identity: Identity) -> KnowledgeBase:
        if self._open.cache_info().misses > 1:
            gc.collect()  # Those that were pushed out hold their files open until then.
        return KnowledgeBase(self.database, catalogue.get_version(self.database, identity.id))
