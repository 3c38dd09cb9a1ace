"""A route for each question and look-up: parse, call, render."""

from contextlib import suppress
from typing import Any, get_args
from urllib.parse import parse_qsl, quote

import orjson
from fastapi import FastAPI, Request, Response
from starlette.requests import ClientDisconnect

from gek.answering import answer
from gek.api import openapi, problems, scheduling
from gek.errors import GekError, LimitError
from gek.lm.sources import offered
from gek.requests.parameters import (
    REPEATS,
    FormatName,
    OfKnowledgeBase,
    Parameters,
    Tabular,
    WithLm,
    flag,
    public_name,
)
from gek.settings import check_limit
from gek.store.library import Library
from gek.tables.table import Table
from gek.tables.write import MEDIA_TYPES, write_table

_MAX_HEADER_LENGTH = 2000


def read_query[Asked: Parameters](kind: type[Asked], request: Request) -> tuple[Asked, str | None]:
    """The parameters, and the format of the answer."""
    names = {public_name(name): name for name in (*kind.parameters(), "format")}
    given: dict[str, Any] = {}
    query = request.scope["query_string"].decode(errors="replace")
    for key, value in parse_qsl(query, keep_blank_values=True):
        if (name := names.get(key)) is None:
            raise kind.unknown(key)
        if name != "format" and REPEATS in kind.model_fields[name].metadata:
            given.setdefault(name, []).append(value)
        elif given.setdefault(name, value) != value:
            raise GekError(f"`{flag(name)}` is given twice. Give it once.")
    if (format := given.pop("format", None)) not in (None, *get_args(FormatName)):
        raise GekError(f"`--format`: choose from {', '.join(get_args(FormatName))}.")
    return _as_offered(kind.parse(given)), format


def _as_offered[Asked: Parameters](asked: Asked) -> Asked:
    """A request picks among the operator's language models, and names no path or device."""
    if not isinstance(asked, WithLm) or not (asked.lm or asked.device):
        return asked
    if asked.device:
        raise GekError("`--device`: a service's operator sets it, in GEK_DEVICE. Leave it out.")
    if asked.lm not in (models := offered()):
        raise GekError(
            f"`--lm`: this service offers {', '.join(models) or 'no language model'}. Its operator "
            "lists them in GEK_LMS, as in: GEK_LMS=default gek serve"
        )
    return asked.replace(lm=models[asked.lm])


def json_response(content: Any) -> Response:
    return Response(orjson.dumps(content), media_type=MEDIA_TYPES["json"])


def table_response(table: Table, format: str, name: str) -> Response:
    body, media_type, headers = write_table(table, format), MEDIA_TYPES[format], {}
    summary = "" if table.dialect.is_single else table.summary
    if format in ("csv", "tsv"):
        media_type += f"; charset={quote(table.dialect.encoding)}"
    if format != "json":
        headers["Content-Disposition"] = f'attachment; filename="{name}.{format}"'
    for header, text in (("Gek-Summary", summary), ("Gek-Notice", "; ".join(table.notices))):
        if text:  # Users' words are percent-encoded, so that they cannot end the header.
            headers[header] = quote(text[:_MAX_HEADER_LENGTH], safe=" ,;:@()'`?=")
    return Response(body, headers=headers, media_type=media_type)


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


def _respond(library: Library, asked: OfKnowledgeBase, *arguments: Any) -> Response:
    found, format = answer(library, asked, *arguments)
    if isinstance(found, Table):
        return table_response(found, format, asked.name)
    return json_response(found)


def add_route(app: FastAPI, library: Library, kind: type[OfKnowledgeBase]) -> None:
    async def route(request: Request) -> Response:
        (asked, format), body = read_query(kind, request), await read_body(request)
        is_json = "json" in request.headers.get("content-type", "")
        arguments = (asked, body, format, problems.caller(request), is_json)
        effort, has_lm = scheduling.effort(asked, body, format), bool(getattr(asked, "lm", None))
        return await scheduling.run(request, library, effort, _respond, *arguments, has_lm=has_lm)

    method = "POST" if issubclass(kind, Tabular) else "GET"
    app.add_api_route(f"/{kind.name}", route, methods=[method], **openapi.described(kind))
