"""The FastAPI application."""

import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from fastapi import FastAPI, Request, Response

from gek.api import pages, problems, routes, scheduling
from gek.api.access import Access
from gek.api.query import Query
from gek.errors import GekError
from gek.questions.cite import citation
from gek.requests import run
from gek.requests.parameters import Citation, Tabular
from gek.requests.questions import LOOKUPS, QUESTIONS
from gek.settings import settings
from gek.store import catalogue, norms
from gek.store.database import Database
from gek.store.library import Library
from gek.tables.table import Table
from gek_loaders.manifest import GEK_VERSION


def create_app(library: Library | None = None) -> FastAPI:
    library = library or Library(Database(settings(), timed=True), listen=True)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        # A small request gets the interpreter back from a large table after this long.
        sys.setswitchinterval(0.0002)
        _warm(library)
        gc.freeze()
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

    for question in QUESTIONS.values():
        routes.add_question(app, library, question)
    for lookup in LOOKUPS.values():
        routes.add_lookup(app, library, lookup)

    @app.get("/kbs", summary="Every version of every knowledge base.")
    def kbs() -> Response:
        return routes.json_response(catalogue.describe_versions(library.database))

    @app.get("/norms", summary="Every norm of every norm list.")
    def norm_lists() -> Response:
        return routes.json_response(norms.describe_norms(library.database))

    cited, columns = Query(Citation), Query(Tabular)

    @app.get("/cite", summary="A methods paragraph and BibTeX.", **routes.described(cited))
    def cite(request: Request) -> Response:
        asked = cited.parse(request.scope["query_string"])
        version = library.open(asked.kb).version
        return routes.json_response({"citation": citation(version, [asked.model], asked.k)})

    @app.post("/columns", include_in_schema=False)
    async def table_columns(request: Request) -> Response:
        """For the workbench: a table's headers, and those that /semcomp would read."""
        asked, body = columns.parse(request.scope["query_string"]), await routes.read_body(request)

        effort = scheduling.effort(False, b"", body)
        return await scheduling.run(app, library, effort, _table_columns, body, asked)

    @app.get("/ready", summary="Whether the database answers.")
    def ready() -> Response:
        library.database.read("SELECT 1")
        return routes.json_response({"status": "ready"})

    pages.add_pages(app)
    return app


def _table_columns(library: Library, body: bytes, asked: Tabular) -> Response:
    return routes.json_response(run.table_columns(QUESTIONS["semcomp"], body, asked))


def _warm(library: Library) -> None:
    """Opens the default knowledge base, so that the first request does not wait for it."""
    with suppress(GekError):
        library.open(None).warm()
        question = QUESTIONS["covert-event"]
        run.score(library, question, Table.of([question.example]), question.parameters())
