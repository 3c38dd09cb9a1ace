"""Writing a table as JSON, CSV, TSV, xlsx or a frame."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import orjson

from gek.tables.numbers import typed
from gek.tables.table import Dialect, Table

MEDIA_TYPES = {
    "json": "application/json",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "frame": "application/json",
}
_TYPE_NAMES = {float: "number", int: "integer", bool: "boolean", list: "nested", dict: "nested"}
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]\s*\S")
_NUMBER = re.compile(r"\s*[+-]?[\d.,]*\d[.,]?(?:[eE][+-]?\d+)?\s?%?\s*")


def write_table(table: Table, format: str) -> bytes:
    if format == "json":
        records = table.records()
        is_single = table.dialect.is_single and len(records) == 1
        return orjson.dumps(records[0] if is_single else records, default=str)
    if format == "frame":
        return orjson.dumps(as_frame(table), default=str)
    if format == "xlsx":
        from gek.tables.workbook import write_workbook

        return write_workbook(table, as_text)
    return _write_delimited(table, dialect_for(table.dialect, format))


def as_frame(table: Table) -> dict[str, Any]:
    """The table by column, for Python and R. What came as JSON, the caller still has."""
    n_given = len(table.header) - len(table.added)
    first = n_given if table.dialect.format in ("json", "frame") else 0
    columns = [*map(typed, table.columns[first:n_given]), *table.columns[n_given:]]
    header = table.header[first:]
    kinds = (
        next((type(cell) for cell in column if cell is not None), table.added.get(name, float))
        for name, column in zip(header, columns, strict=True)
    )
    return {
        "header": header,
        "types": [_TYPE_NAMES.get(kind, "text") for kind in kinds],
        "columns": columns,
        "rows": list(table.lines),
        "is_single": table.dialect.is_single,
        "notices": table.notices,
        "summary": table.summary,
    }


def dialect_for(came_in: Dialect, format: str) -> Dialect:
    """The table's own dialect, as far as the format allows."""
    if format == came_in.format:
        return came_in
    if format == "tsv":
        return replace(came_in, format=format, delimiter="\t")
    return replace(came_in, format=format, delimiter=";" if came_in.decimal_comma else ",")


def as_text(cell: Any) -> str:
    if isinstance(cell, dict | list | bool):
        return orjson.dumps(cell).decode()
    return "" if cell is None else str(cell)


def _guarded(text: str) -> str:
    """A spreadsheet would run some text as a formula; an apostrophe stops that."""
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def _cells(column: Sequence[Any], decimal_comma: bool) -> Sequence[Any]:
    kinds = set(map(type, column)) - {type(None)}
    if kinds <= {int, float} and len(column):  # orjson prints numbers five times as fast as repr.
        text = orjson.dumps(column).decode()[1:-1].replace("null", "").replace(",", " ")
        return (text.replace(".", ",") if decimal_comma else text).split(" ")
    if kinds != {str}:
        column = [as_text(cell) for cell in column]
    changed = {text: safe for text in set(column) if text and (safe := _guarded(text)) is not text}
    return [changed.get(cell, cell) for cell in column] if changed else column


def _write_delimited(table: Table, dialect: Dialect) -> bytes:
    output = io.StringIO(newline="")
    if dialect.has_bom:
        output.write("\ufeff")
    writer = csv.writer(output, delimiter=dialect.delimiter, lineterminator=dialect.newline)
    writer.writerow(map(_guarded, table.header))
    columns = (_cells(column, dialect.decimal_comma) for column in table.columns)
    writer.writerows(zip(*columns, strict=True))
    return output.getvalue().encode(dialect.encoding, errors="backslashreplace")
