"""Where a request's work runs, so that a large table never holds up a small question."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

import anyio
import anyio.to_process
import anyio.to_thread
from fastapi import FastAPI, Request, Response

from gek.errors import LimitError
from gek.requests.parameters import Parameters, Question
from gek.settings import settings
from gek.store.database import Database
from gek.store.library import Library

#: Effort is in bytes of a plain table of triples, which take about a microsecond each.
_BRIEF, _LONG = 1 << 16, 1 << 21
#: A ranking, a parse, an explanation or a workbook makes a row about so many times as costly.
_COSTLY = 20
_COSTLY_WORDS = re.compile(rb"sentence|satz|^PK", re.IGNORECASE)


def add_queues(app: FastAPI) -> None:
    """Tables take turns, which bounds the memory that they need."""
    app.state.tables, app.state.large_tables = anyio.CapacityLimiter(2), anyio.CapacityLimiter(1)


def effort(asked: Parameters, body: bytes, format: str | None) -> int:
    is_quick = isinstance(asked, Question) and asked.is_quick and not asked.explain
    if is_quick and format != "xlsx" and not _COSTLY_WORDS.search(body, 0, 256):
        return len(body)
    return _COSTLY * len(body)


async def run(
    request: Request, library: Library, effort: int, work: Callable[..., Response], *arguments: Any
) -> Response:
    """Calls `work(library, *arguments)` in a thread, or in a process of its own."""
    app = request.app
    if effort <= _LONG:
        limiter = app.state.tables if effort > _BRIEF else None
        return await anyio.to_thread.run_sync(work, library, *arguments, limiter=limiter)
    try:
        return await anyio.to_process.run_sync(
            _apart, work, *arguments, limiter=app.state.large_tables
        )
    except anyio.BrokenWorkerProcess:
        raise LimitError(
            "The process for large tables died, perhaps for lack of memory. Send less."
        ) from None


@cache
def _own_library() -> Library:
    return Library(Database(settings(), timed=True))


def _apart(work: Callable[..., Response], *arguments: Any) -> Response:
    return work(_own_library(), *arguments)
