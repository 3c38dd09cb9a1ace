"""What OpenAPI says of the routes, which parse their own requests: FastAPI's parsing costs more
than a whole score."""

from typing import Any, get_args

from gek.api import problems
from gek.requests.parameters import (
    Column,
    FormatName,
    Limit,
    Lookup,
    Parameters,
    Tabular,
    public_name,
)
from gek.requests.questions import Shift, Suggest
from gek.settings import settings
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

_TEXT = {"type": "string"}


def described(kind: type[Parameters]) -> dict[str, Any]:
    schemas, parameters = kind.model_json_schema()["properties"], []
    for name, field in kind.parameters().items():
        schema = schemas[name] | next(iter(schemas[name].pop("anyOf", [])), {})
        schema.pop("anyOf", None)
        for limit in (rule for rule in field.metadata if isinstance(rule, Limit)):
            bound = "maxItems" if schema["type"] == "array" else "maximum"
            schema[bound] = getattr(settings(), limit.setting)
        parameters.append(
            {"name": public_name(name), "in": "query", "required": field.is_required()}
            | {"description": field.description, "schema": schema}
            | ({"example": field.examples[0]} if field.examples else {})
        )
    parameters.sort(key=lambda parameter: not parameter["required"])
    if issubclass(kind, Tabular | Lookup):
        formats = _TEXT | {"enum": get_args(FormatName)}
        parameters.append(
            {
                "name": "format",
                "in": "query",
                "description": "The answer's format.",
                "schema": formats,
            }
        )
    body = {"requestBody": _request_body(kind)} if issubclass(kind, Tabular) else {}
    return {
        "name": kind.name,
        "summary": kind.summary(),
        "description": "Send one JSON object, or a table as a JSON array, CSV, TSV or xlsx."
        * bool(body),
        "responses": _RESPONSES,
        "openapi_extra": {"parameters": parameters, **body},
    }


def _request_body(kind: type[Tabular]) -> dict[str, Any]:
    example = dict(kind.example)
    needed, others = map(kind.columns, Column)
    properties: dict[str, Any] = dict.fromkeys((*needed, *others), _TEXT)
    if "candidates" in properties:
        properties["candidates"] = {"type": "array", "items": _TEXT}
    if "words" in properties:
        word = {
            "type": "object",
            "properties": {"word": _TEXT, "role": _TEXT},
            "required": ["word"],
        }
        properties["words"] = {"oneOf": [_TEXT, {"type": "array", "items": word}]}
        properties["context"] = {
            "oneOf": [_TEXT, {"type": "object", "additionalProperties": _TEXT}]
        }
    required = [needed, *([["sentence"]] if "sentence" in properties else [])]
    record = {
        "type": "object",
        "properties": properties,
        "anyOf": [{"required": r} for r in required],
    }
    return {
        "required": kind not in (Shift, Suggest),
        "content": {
            MEDIA_TYPES["json"]: {
                "schema": {"oneOf": [record, {"type": "array", "items": record}]},
                "examples": {"one": {"value": example}, "table": {"value": [example]}},
            },
            MEDIA_TYPES["csv"]: {
                "schema": _TEXT,
                "example": write_table(Table.of([example]), "csv").decode(),
            },
            MEDIA_TYPES["xlsx"]: {"schema": _TEXT | {"format": "binary"}},
        },
    }
