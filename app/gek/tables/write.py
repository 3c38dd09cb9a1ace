"""Writing a table as JSON, CSV, TSV, xlsx or a frame."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import orjson

from gek.tables.cells import as_text, numerals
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
_ROWS_AT_ONCE = 1 << 15
#: So many stay in the processor's cache.
_RECORDS_AT_ONCE = 200
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]\s*\S")
_NUMBER = re.compile(r"\s*[+-]?[\d.,]*\d[.,]?(?:[eE][+-]?\d+)?\s?%?\s*")


def write_table(table: Table, format: str) -> bytes:
    if format == "json":
        return _write_json(table)
    if format == "frame":
        return orjson.dumps(as_frame(table), default=str)
    if format == "xlsx":
        from gek.tables.xlsx import write_xlsx

        if table.dialect.format in ("csv", "tsv"):  # Text has no types, and Excel needs them.
            n_given = len(table.header) - len(table.added)
            table = replace(
                table, columns=[*map(typed, table.columns[:n_given]), *table.columns[n_given:]]
            )
        return write_xlsx(table)
    return _write_delimited(table, dialect_for(table.dialect, format))


def _write_json(table: Table) -> bytes:
    """One page of records is filled again and again, which is twice as fast as making new ones."""
    keys, parts = table.unique_header(), [b"["]
    page = [dict.fromkeys(keys) for _ in range(min(len(table), _RECORDS_AT_ONCE))]
    for start in range(0, len(table), _RECORDS_AT_ONCE):
        del page[len(table) - start :]
        for key, column in zip(keys, table.columns, strict=True):
            for record, cell in zip(page, column[start : start + len(page)], strict=True):
                record[key] = cell
        parts += (orjson.dumps(page, default=str)[1:-1], b",")
    if table.dialect.is_single and len(table) == 1:
        return parts[1]
    return b"".join([*(parts[:-1] or parts), b"]"])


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


def _guarded(text: str) -> str:
    """A spreadsheet would run some text as a formula; an apostrophe stops that."""
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def _cells(column: Sequence[Any], decimal_comma: bool) -> tuple[Sequence[Any], int]:
    """A column as text, and how many of its cells were guarded."""
    kinds = set(map(type, column)) - {type(None)}
    if kinds <= {int, float} and len(column):
        return numerals(column, "," if decimal_comma else "."), 0
    if kinds != {str}:
        column = [as_text(cell) for cell in column]
    changed = {text: safe for text in set(column) if text and (safe := _guarded(text)) is not text}
    if not changed:
        return column, 0
    return [changed.get(cell, cell) for cell in column], sum(cell in changed for cell in column)


def _write_delimited(table: Table, dialect: Dialect) -> bytes:
    """Also adds to the table's summary how many cells gained an apostrophe."""
    output = io.TextIOWrapper(data := io.BytesIO(), dialect.encoding, "backslashreplace", "")
    if dialect.has_bom:
        output.write("\ufeff")
    writer = csv.writer(output, delimiter=dialect.delimiter, lineterminator=dialect.newline)
    header, guarded = _cells(table.header, False)
    writer.writerow(header)
    for start in range(0, len(table), _ROWS_AT_ONCE):
        parts = (column[start : start + _ROWS_AT_ONCE] for column in table.columns)
        columns, counts = zip(*(_cells(part, dialect.decimal_comma) for part in parts), strict=True)
        writer.writerows(zip(*columns, strict=True))
        guarded += sum(counts)
    if guarded:
        notice = f"{guarded:,} cell{'s' * (guarded > 1)} gained an apostrophe, so as not to run as a formula"
        table.summary = "; ".join(filter(None, (table.summary, notice)))
    output.flush()
    return data.getvalue()
