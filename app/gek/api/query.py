"""Query parameters, parsed into a question's dataclass and described for OpenAPI."""

from dataclasses import MISSING, fields
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Generic, TypeVar, get_origin
from urllib.parse import parse_qsl

from pydantic import TypeAdapter, ValidationError

from gek.errors import GekError
from gek.requests.parameters import public_name
from gek.settings import settings

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

_REMEMBERED = 32
Parameters = TypeVar("Parameters", bound="DataclassInstance")


class Query(Generic[Parameters]):
    """One validation call per request: FastAPI's own costs more than a whole score."""

    def __init__(self, kind: type[Parameters]) -> None:
        self._adapter = TypeAdapter(kind)
        self.parse = lru_cache(_REMEMBERED)(self._parse)
        self._fields = {public_name(field.name): field for field in fields(kind)}

    def _parse(self, query_string: bytes) -> Parameters:
        """A misspelt or repeated parameter is refused: ignoring it would change a number."""
        given: dict[str, Any] = {}
        for name, value in parse_qsl(query_string.decode(errors="replace"), keep_blank_values=True):
            if (field := self._fields.get(name)) is None:
                known = ", ".join(self._fields)
                raise GekError(f"There is no parameter `{name[:40]}`. Choose from: {known}.")
            if get_origin(field.type) is tuple:
                given.setdefault(field.name, []).append(value)
            elif given.setdefault(field.name, value) != value:
                raise GekError(f"`{name}` is given twice. Give it once.")
        try:
            return self._adapter.validate_python(given)
        except ValidationError as error:
            faults = (f"`{public_name(str(e['loc'][0]))}`: {e['msg']}." for e in error.errors())
            raise GekError(" ".join(faults)) from None

    def openapi(self) -> list[dict[str, Any]]:
        schemas = self._adapter.json_schema()["properties"]
        described = []
        for name, field in self._fields.items():
            schema, rules = schemas[field.name], field.metadata
            schema = next(iter(schema.get("anyOf", [schema])))
            schema.pop("title", None)
            if "least" in rules:
                schema["minimum"] = rules["least"]
            if "limit" in rules:
                bound = "maxItems" if schema["type"] == "array" else "maximum"
                schema[bound] = getattr(settings(), rules["limit"])
            described.append(
                {"name": name, "in": "query", "description": rules["help"], "schema": schema}
                | {"required": field.default is MISSING}
                | ({"example": rules["example"]} if "example" in rules else {})
            )
        return sorted(described, key=lambda parameter: not parameter["required"])
