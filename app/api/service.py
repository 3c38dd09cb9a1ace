"""The FastAPI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from fastapi import FastAPI, Response

from app.api import problems, routes
from app.errors import GekError
from app.scoring import asking
from app.scoring.questions import LOOKUPS, QUESTIONS
from app.settings import settings
from app.store import catalogue, norms
from app.store.database import Database
from app.store.knowledge import Library
from app.tables.table import Table
from loaders.manifest import GEK_VERSION


def create_app(library: Library | None = None) -> FastAPI:
    library = library or Library(Database(settings()))

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        _warm(library)
        yield

    app = FastAPI(
        title="gek",
        summary="Generalized event knowledge: who does what to what, and at what cost.",
        version=GEK_VERSION,
        lifespan=lifespan,
        redoc_url=None,
    )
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

    @app.get("/ready", summary="Whether the database answers.")
    def ready() -> Response:
        library.database.read("SELECT 1")
        return routes.json_response({"status": "ready"})

    return app


def _warm(library: Library) -> None:
    """Opens the default knowledge base, so that the first request does not wait for it."""
    with suppress(GekError):
        library.open(None).warm()
        question = QUESTIONS["covert-event"]
        asking.score(library, question, Table.of([question.example]), question.parameters())
