"""Reading JSON: one object, an array of them, or a frame, which is a header and its columns."""

from typing import Any

import orjson

from gek.errors import GekError
from gek.settings import check_limit
from gek.tables.table import Dialect, Table


def read_json(data: bytes) -> Table:
    try:
        parsed = orjson.loads(data.removeprefix(b"\xef\xbb\xbf"))
    except orjson.JSONDecodeError as error:
        raise GekError(f"The JSON is malformed: {error}.") from None
    is_frame = isinstance(parsed, dict) and parsed.keys() == {"header", "columns"}
    table = _frame(**parsed) if is_frame else _records(parsed)
    table.lines = range(1, len(table) + 1)
    values: list[Any] = [c for c in table.columns if not {dict, list}.isdisjoint(map(type, c))]
    for depth in range(1, len(data)):
        check_limit("max_json_depth", depth)
        inner = (cell for v in values for cell in (v.values() if isinstance(v, dict) else v))
        if not (values := [cell for cell in inner if isinstance(cell, dict | list)]):
            break
    return table


def _records(parsed: Any) -> Table:
    records = [parsed] if isinstance(parsed, dict) else parsed
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        raise GekError("Send a JSON object with the question's fields, or an array of objects.")
    check_limit("max_rows", len(records))
    shapes = dict(zip(map(tuple, reversed(records)), reversed(range(len(records))), strict=True))
    check_limit("max_cells", len(records) * len({key for shape in shapes for key in shape}))
    table = Table.of(records)
    table.dialect, table.shapes = Dialect("json", is_single=records is not parsed), shapes
    return table


def _frame(header: Any, columns: Any) -> Table:
    if not (
        isinstance(header, list)
        and isinstance(columns, list)
        and [type(column) for column in columns] == [list] * len(header)
        and len(set(map(len, columns))) < 2
    ):
        raise GekError(
            "A frame has a list of names as `header`, and as many `columns` of one length."
        )
    table = Table(list(map(str, header)), columns, Dialect("frame"))
    check_limit("max_rows", len(table))
    check_limit("max_cells", len(table) * len(header))
    return table
