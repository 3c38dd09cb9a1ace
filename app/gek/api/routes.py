"""A route for each question and look-up: parse, call, render."""

from contextlib import suppress
from functools import cache
from typing import Any
from urllib.parse import quote

import orjson
from fastapi import FastAPI, Request, Response
from starlette.requests import ClientDisconnect

from gek.api import problems, scheduling
from gek.api.query import Query
from gek.errors import GekError, LimitError
from gek.requests import run
from gek.requests.parameters import Tabular
from gek.requests.questions import QUESTIONS, Lookup, Question
from gek.settings import check_limit
from gek.store.library import Library
from gek.tables.table import Table
from gek.tables.write import MEDIA_TYPES, write_table

_RESPONSES: dict[int | str, dict[str, Any]] = {
    200: {
        "description": "The answer",
        "content": {media_type: {} for media_type in MEDIA_TYPES.values()},
    },
    **{
        status: {"description": what, "content": {problems.MEDIA_TYPE: {"schema": problems.SCHEMA}}}
        for status, what in (("4XX", "The request is wrong"), (503, "The database is down"))
    },
}
_MAX_HEADER_LENGTH = 2000


def described(query: Query[Any], **more: Any) -> dict[str, Any]:
    """What OpenAPI should say of a route that parses its own request."""
    return {"responses": _RESPONSES, "openapi_extra": {"parameters": query.openapi(), **more}}


def json_response(content: Any) -> Response:
    return Response(orjson.dumps(content), media_type=MEDIA_TYPES["json"])


def _table_response(table: Table, format: str, name: str, summary: str = "") -> Response:
    media_type, headers = MEDIA_TYPES[format], {}
    if format in ("csv", "tsv"):
        media_type += f"; charset={quote(table.dialect.encoding)}"
    if format != "json":
        headers["Content-Disposition"] = f'attachment; filename="{name}.{format}"'
    for header, text in (("Gek-Summary", summary), ("Gek-Notice", "; ".join(table.notices))):
        if text:  # Users' words are percent-encoded, so that they cannot end the header.
            headers[header] = quote(text[:_MAX_HEADER_LENGTH], safe=" ,;:@()'`?=")
    return Response(write_table(table, format), headers=headers, media_type=media_type)


async def read_body(request: Request, most: int | None = None) -> bytes:
    """Refuses a body past the limit before it is read, or as soon as it gets there."""
    parts, size = [], 0
    check_limit("max_body_bytes", int(request.headers.get("content-length", 0)))
    with suppress(ClientDisconnect):
        async for part in request.stream():
            check_limit("max_body_bytes", size := size + len(part))
            if most is not None and size > most:
                raise LimitError(f"The form is longer than {most:,} bytes.")
            parts.append(part)
        return b"".join(parts)
    raise GekError("The request was cut short.")


def respond(
    library: Library, name: str, query_string: bytes, body: bytes, is_json: bool
) -> Response:
    question = QUESTIONS[name]
    parameters = _query(name).parse(query_string)
    table, parameters = run.read_input(library, question, body, parameters, is_json)
    scored = run.score(library, question, table, parameters)
    format = parameters.format or table.dialect.format
    summary = "" if scored.table.dialect.is_single else scored.summary()
    return _table_response(scored.shaped_for(format), format, name, summary)


@cache
def _query(name: str) -> Query[Tabular]:
    return Query(QUESTIONS[name].parameters)


def add_question(app: FastAPI, library: Library, question: Question) -> None:
    async def answer(request: Request) -> Response:
        is_json = "json" in request.headers.get("content-type", "")
        query_string, body = request.scope["query_string"], await read_body(request)
        effort = scheduling.effort(question.is_quick, query_string, body)
        arguments = (question.name, query_string, body, is_json)
        return await scheduling.run(request.app, library, effort, respond, *arguments)

    app.post(
        f"/{question.name}",
        name=question.name,
        summary=question.summary,
        description="Send one JSON object, or a table as a JSON array, CSV, TSV or xlsx. "
        "Your own columns come back untouched, with the scores after them.",
        **described(_query(question.name), requestBody=_request_body(question)),
    )(answer)


def _request_body(question: Question) -> dict[str, Any]:
    text, example = {"type": "string"}, question.example
    properties: dict[str, Any] = dict.fromkeys((*question.required, *question.optional), text)
    if "candidates" in properties:
        properties["candidates"] = {"type": "array", "items": text}
    if "words" in properties:
        word = {"type": "object", "properties": {"word": text, "role": text}, "required": ["word"]}
        properties["words"] = {"oneOf": [text, {"type": "array", "items": word}]}
        properties["context"] = {"oneOf": [text, {"type": "object", "additionalProperties": text}]}
    required = [question.required, *([["sentence"]] if "sentence" in properties else [])]
    record = {
        "type": "object",
        "properties": properties,
        "anyOf": [{"required": r} for r in required],
    }
    return {
        "required": question.source is None,
        "content": {
            MEDIA_TYPES["json"]: {
                "schema": {"oneOf": [record, {"type": "array", "items": record}]},
                "examples": {"one": {"value": example}, "table": {"value": [example]}},
            },
            MEDIA_TYPES["csv"]: {
                "schema": text,
                "example": write_table(Table.of([example]), "csv").decode(),
            },
            MEDIA_TYPES["xlsx"]: {"schema": text | {"format": "binary"}},
        },
    }


def add_lookup(app: FastAPI, library: Library, lookup: Lookup) -> None:
    query = Query(lookup.parameters)

    def answer(request: Request) -> Response:
        parameters = query.parse(request.scope["query_string"])
        found = run.look_up(library, lookup, parameters)
        if parameters.format in (None, "json"):
            return json_response(found)
        return _table_response(run.as_table(lookup, found), str(parameters.format), lookup.name)

    app.get(
        f"/{lookup.name}",
        name=lookup.name,
        summary=lookup.summary,
        **described(query),
    )(answer)
