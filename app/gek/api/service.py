"""The FastAPI application."""

import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from fastapi import FastAPI, Request, Response

from gek.api import pages, problems, routes, scheduling
from gek.api.access import Access
from gek.errors import GekError
from gek.lm.sources import offered
from gek.model import vectors
from gek.requests import run
from gek.requests.parameters import OfKnowledgeBase
from gek.requests.questions import LOOKUPS, QUESTIONS, Cite, CovertEvent, Evaluate, SemComp
from gek.settings import settings
from gek.store import catalogue, norms
from gek.store.database import Database
from gek.store.library import Library
from gek.tables.table import Table
from gek_loaders.manifest import GEK_VERSION


def create_app(library: Library | None = None) -> FastAPI:
    library = library or Library(Database(settings(), timed=True))

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        # A small request gets the interpreter back from a large table after this long.
        sys.setswitchinterval(0.0002)
        _warm(library)
        gc.freeze()
        gc.set_threshold(50_000)  # A table's rows hold no cycles, and need no collecting.
        yield

    app = FastAPI(
        title="gek",
        summary="Generalized event knowledge: who does what to what, and at what cost.",
        version=GEK_VERSION,
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
    )
    scheduling.add_queues(app)
    token = settings().token
    app.add_middleware(Access, token=token.get_secret_value() if token else None)
    problems.answer_errors(app)

    @app.get("/health", summary="Whether the service runs. It does no I/O.")
    async def health() -> Response:
        return routes.json_response({"status": "ok"})

    kinds: tuple[type[OfKnowledgeBase], ...] = (*QUESTIONS, *LOOKUPS, Evaluate, Cite)
    for kind in kinds:
        routes.add_route(app, library, kind)

    @app.get("/kbs", summary="Every version of every knowledge base.")
    def kbs() -> Response:
        return routes.json_response(catalogue.describe_versions(library.database))

    @app.get("/norms", summary="Every norm of every norm list.")
    def norm_lists() -> Response:
        return routes.json_response(norms.describe_norms(library.database))

    @app.get("/lms", summary="The language models that `lm` may name.")
    def language_models() -> Response:
        return routes.json_response([{"lm": name} for name in offered()])

    @app.post("/columns", include_in_schema=False)
    async def table_columns(request: Request) -> Response:
        """For the workbench: a table's headers, and those that /semcomp would read."""
        (asked, _), body = routes.read_query(SemComp, request), await routes.read_body(request)
        effort = scheduling.effort(asked, body, None)
        return await scheduling.run(request, library, effort, _table_columns, asked, body)

    @app.get("/ready", summary="Whether the database answers.")
    def ready() -> Response:
        library.database.read("SELECT 1")
        return routes.json_response({"status": "ready"})

    pages.add_pages(app)
    return app


def _table_columns(library: Library, asked: SemComp, body: bytes) -> Response:
    return routes.json_response(run.table_columns(asked, body))


def _warm(library: Library) -> None:
    """Opens the default knowledge base, so that the first request does not wait for it."""
    vectors.compiled()
    with suppress(GekError):
        library.open(None).warm()
        run.score(library, CovertEvent(), Table.of([dict(CovertEvent.example)]))
