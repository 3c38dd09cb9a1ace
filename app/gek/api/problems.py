"""Errors in one shape, RFC 9457."""

from collections.abc import Mapping
from http import HTTPStatus

import orjson
from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException

from gek.errors import GekError, worded

MEDIA_TYPE = "application/problem+json"
SCHEMA = {
    "type": "object",
    "properties": {
        "type": {"type": "string"},
        "title": {"type": "string"},
        "status": {"type": "integer"},
        "detail": {"type": "string", "description": "The cause and the repair."},
    },
    "required": ["title", "status", "detail"],
}


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    detail = detail.encode(errors="replace").decode()
    body = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status}
    return Response(orjson.dumps(body | {"detail": detail}), status, headers, MEDIA_TYPE)


def caller(request: Request) -> str:
    """The Python and R clients ask for messages that name parameters as keywords."""
    return "keywords" if request.headers.get("gek-caller") == "keywords" else "http"


def answer_errors(app: FastAPI) -> None:
    @app.exception_handler(GekError)
    async def refused(request: Request, error: GekError) -> Response:
        return problem(error.status, worded(str(error), caller(request)))

    @app.exception_handler(HTTPException)
    async def unrouted(request: Request, error: HTTPException) -> Response:
        detail = (
            f"{request.method} {request.url.path[:80]}: {error.detail}. /docs lists the routes."
        )
        return problem(error.status_code, detail, error.headers)

    @app.exception_handler(Exception)
    async def failed(request: Request, error: Exception) -> Response:
        return problem(500, "gek failed. The service's log has the details; please report them.")
