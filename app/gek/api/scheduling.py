"""Where a request's work runs, so that a large table never holds up a small question."""

import asyncio
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import anyio
import anyio.to_process
import anyio.to_thread
from fastapi import FastAPI, Request, Response

from gek.api import jobs
from gek.errors import GekError, LimitError
from gek.requests.lookups import Events
from gek.requests.parameters import DEFAULT_K, Lookup, Parameters, Scoring, WithInterval, WithLm
from gek.requests.questions import Comprehend, CovertEvent, Evaluate, Predictors, Shift, Suggest
from gek.settings import settings
from gek.store.database import Database
from gek.store.library import Library

#: Effort is in bytes of a plain table of triples, which take about a microsecond each.
_BRIEF, _LONG = 1 << 16, 1 << 21
#: A ranking, a parse, an explanation or a workbook makes a row about so many times as costly.
_COSTLY = 20
#: And a language model, or the search for an item, so many.
_WITH_LM = 1_000
_FEW_SENTENCES = 1_000
_THREADS = 32
_COSTLY_TABLES = re.compile(rb"sentence|satz|^PK|^\xd0\xcf", re.IGNORECASE)


def add_queues(app: FastAPI) -> None:
    """Tables take turns, which bounds the memory that they need.

    Those for a language model have queues of their own, and hold up no others.
    """
    app.state.tables = {lm: anyio.CapacityLimiter(2) for lm in (False, True)}
    app.state.large_tables = {lm: anyio.CapacityLimiter(1) for lm in (False, True)}
    app.state.brief = ThreadPoolExecutor(_THREADS)


def effort(asked: Parameters, body: bytes, format: str | None) -> int:
    if isinstance(asked, Suggest):
        n_items = asked.items or asked.pairs * (1 + len(body) // 20)
        return _BRIEF + n_items * _WITH_LM * (200 if asked.lm else 5)
    if isinstance(asked, WithLm) and asked.lm:
        return (
            _BRIEF + 1 + _WITH_LM * len(body) * (_COSTLY if isinstance(asked, CovertEvent) else 1)
        )
    if isinstance(asked, Lookup):  # Events come from Postgres; other lists are slices of arrays.
        n_read = len(asked.cue) * (asked.limit + asked.offset) if isinstance(asked, Events) else 0
        return _COSTLY * (n_read + asked.limit)
    if not isinstance(asked, Scoring):
        return _COSTLY * len(body) + _BRIEF * isinstance(asked, Evaluate | Shift)
    size = len(body) * max(asked.k // DEFAULT_K, 1)
    if isinstance(asked, WithInterval) and asked.interval:
        return _BRIEF + _COSTLY * size
    if isinstance(asked, Predictors | Comprehend):
        return _BRIEF * (len(body) > _FEW_SENTENCES) + _COSTLY * size
    is_quick = asked.is_quick and not asked.explain and format != "xlsx"
    return size if is_quick and not _COSTLY_TABLES.search(body, 0, 4096) else _COSTLY * size


async def run(
    request: Request,
    library: Library,
    effort: int,
    work: Callable[..., Response],
    *arguments: Any,
    has_lm: bool = False,
) -> Response:
    """Calls `work(library, *arguments)` in a thread, or in a process of its own.

    If the client leaves, its place in the queue is given up, and its process is killed. A thread
    stops at its next turn of parsing or of a language model.
    """
    queues = request.app.state
    if effort <= _BRIEF:
        return await asyncio.get_running_loop().run_in_executor(
            queues.brief, work, library, *arguments
        )
    with anyio.CancelScope() as scope, jobs.opened(request.headers.get("gek-job", "")) as job:
        watcher = asyncio.create_task(_cancel_once_gone(request, scope, job))
        try:
            if effort <= _LONG:
                return await anyio.to_thread.run_sync(
                    jobs.watched, job, work, library, *arguments, limiter=queues.tables[has_lm]
                )
            return await anyio.to_process.run_sync(
                jobs.watched,
                job,
                _apart,
                work,
                *arguments,
                cancellable=True,
                limiter=queues.large_tables[has_lm],
            )
        except anyio.BrokenWorkerProcess:
            raise LimitError(
                "The process for large tables died, perhaps for lack of memory. Send less."
            ) from None
        finally:
            watcher.cancel()
    raise GekError("The client has left.")


async def _cancel_once_gone(request: Request, scope: anyio.CancelScope, job: Path | None) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
    scope.cancel()
    if job:
        job.unlink(missing_ok=True)


@cache
def _own_library() -> Library:
    return Library(Database(settings(), timed=True))


def _apart(work: Callable[..., Response], *arguments: Any) -> Response:
    return work(_own_library(), *arguments)
