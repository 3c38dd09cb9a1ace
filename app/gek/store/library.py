"""Opening knowledge bases by name."""

import select
import threading
import time
from functools import lru_cache
from typing import Any

import psycopg

from gek.store import catalogue
from gek.store.catalogue import Identity
from gek.store.database import CHANGES, Database
from gek.store.knowledge import KnowledgeBase

_OPEN_VERSIONS = 8
#: A connection can die without a word, so silence on it is trusted no longer than this.
_TRUSTED_SECONDS = 1


class Library:
    """The knowledge bases of one database. It keeps the last few open.

    A name always means its newest version. With `listen`, the database is not asked each time,
    but announces every change, which saves a small request a third of its time.
    """

    def __init__(self, database: Database, listen: bool = False) -> None:
        self.database, self._listens = database, listen
        self._open = lru_cache(_OPEN_VERSIONS)(self._open_version)
        self._listener: psycopg.Connection[Any] | None = None
        self._news = select.poll()
        self._resolved: dict[str | None, tuple[Identity, float]] = {}
        self._lock = threading.Lock()

    def open(self, reference: str | None, afresh: bool = False) -> KnowledgeBase:
        with self._lock:
            if self._listener and self._news.poll(0):  # A change, or the connection's end.
                self._listener.close()
                self._listener, self._resolved = None, {}
            resolved = self._resolved
        identity, until = resolved.get(reference, (None, 0))
        if identity is None or afresh or time.monotonic() > until:
            is_heard = self._listens and self._listen()
            identity = catalogue.resolve(self.database, reference)
            if is_heard:  # Had a change come since, this would be a dictionary no longer in use.
                resolved[reference] = (identity, time.monotonic() + _TRUSTED_SECONDS)
        return self._open(identity)

    def _listen(self) -> bool:
        if self._listener is None:
            try:
                listener = self.database.connect()
                listener.execute(f"LISTEN {CHANGES}")
            except psycopg.Error:
                return False
            with self._lock:
                if self._listener is None:
                    self._listener, self._news = listener, select.poll()
                    self._news.register(listener.fileno(), select.POLLIN)
                else:
                    listener.close()
        return True

    def _open_version(self, identity: Identity) -> KnowledgeBase:
        return KnowledgeBase(self.database, catalogue.get_version(self.database, identity.id))
