"""Reading JSON: one object, or an array of them."""

from typing import Any

import orjson

from gek.errors import GekError
from gek.settings import check_limit
from gek.tables.columns import Wanted
from gek.tables.table import Dialect, Table


def read_json(data: bytes, wanted: Wanted) -> Table:
    try:
        parsed = orjson.loads(data.removeprefix(b"\xef\xbb\xbf"))
    except orjson.JSONDecodeError as error:
        raise GekError(f"The JSON is malformed: {error}.") from None
    records = [parsed] if isinstance(parsed, dict) else parsed
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        fields = ", ".join((*wanted.required, *wanted.optional))
        raise GekError(f"Send a JSON object, or an array of objects, with the fields {fields}.")
    check_limit("max_rows", len(records))
    if data.count(b"{") + data.count(b"[") > len(records) + 1:
        _check_depth(records)
    _check_keys(records, wanted, is_array=records is parsed)
    table = Table.of(records, () if records else wanted.required)
    table.dialect = Dialect("json", is_single=records is not parsed)
    table.lines = range(1, len(records) + 1)
    return table


def _check_keys(records: list[dict[str, Any]], wanted: Wanted, is_array: bool) -> None:
    """Every record must have the required fields, and spell each field as the others do."""
    shapes = dict.fromkeys(map(tuple, records))
    check_limit("max_cells", len(records) * len({key for shape in shapes for key in shape}))
    spellings: dict[str, set[str]] = {}

    def record(shape: tuple[str, ...]) -> str:
        return f"Record {list(map(tuple, records)).index(shape) + 1}" if is_array else "The object"

    for shape in shapes:
        if missing := wanted.missing(shape):
            keys = ", ".join(shape[:40])[:400] or "none"
            raise GekError(f"{record(shape)} lacks the field `{missing[0]}`. It has: {keys}.")
        for name, lists in wanted.candidates(shape).items() if len(shapes) > 1 else ():
            own = {shape[place] for places in lists for place in places}
            if own.isdisjoint(earlier := spellings.setdefault(name, own)):
                raise GekError(
                    f"{record(shape)} has `{min(own)}` where an earlier one has `{min(earlier)}`. "
                    "Use the same key in every record."
                )


def _check_depth(values: list[Any]) -> None:
    depth = 0
    while values := [value for value in values if isinstance(value, dict | list)]:
        check_limit("max_json_depth", depth := depth + 1)
        values = [inner for v in values for inner in (v.values() if isinstance(v, dict) else v)]
