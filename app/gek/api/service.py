"""The FastAPI application."""

import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from fastapi import FastAPI, Request, Response

from gek.api import jobs, pages, plots, problems, routes, scheduling, sheets
from gek.api.access import Access
from gek.errors import GekError
from gek.lm.sources import offered
from gek.model import vectors
from gek.requests import run
from gek.requests.lookups import LOOKUPS, Cite
from gek.requests.parameters import OfKnowledgeBase
from gek.requests.questions import QUESTIONS, Comprehend, CovertEvent, Evaluate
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

    @app.post("/table", include_in_schema=False)
    async def table(request: Request) -> Response:
        (asked, format), body = (
            routes.read_query(sheets.Sheet, request),
            await routes.read_body(request),
        )
        work = (sheets.write, asked, body, format) if format else (sheets.read, asked, body)
        return await scheduling.run(request, library, scheduling.effort(asked, body, format), *work)

    @app.post("/plot", include_in_schema=False)
    async def plot(request: Request) -> Response:
        body = await routes.read_body(request)
        return await scheduling.run(request, library, len(body), plots.draw, body)

    @app.get("/jobs/{name}", include_in_schema=False)
    def job(name: str) -> Response:
        return routes.json_response(jobs.state(name))

    @app.get("/ready", summary="Whether the database answers.")
    def ready() -> Response:
        library.database.read("SELECT 1")
        return routes.json_response({"status": "ready"})

    pages.add_pages(app, token is not None)
    return app


def _warm(library: Library) -> None:
    """Opens the default knowledge base, so that the first request does not wait for it."""
    vectors.compiled_cosines()
    with suppress(GekError):
        library.open(None).warm()
        # The second fills the cache alone: each file that stays open is checked at every request.
        for kind, own in ((CovertEvent, library), (Comprehend, Library(library.database))):
            run.score(own, kind(), Table.of([dict(kind.example)]))
    gc.collect()
