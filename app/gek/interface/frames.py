"""Users' frames and records as bytes to send, and the answer joined to them."""

import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Protocol

import orjson

from gek.errors import GekError
from gek.tables.files import read_file


class DataFrame(Protocol):
    """Of pandas or of Polars."""

    @property
    def dtypes(self) -> Any: ...


def _is_frame(table: Any, library: str) -> bool:
    return library in sys.modules and isinstance(table, sys.modules[library].DataFrame)


def _plain(cell: Any) -> Any:
    """What JSON has no type for: NumPy's values, pandas' NA, and anything else as its text."""
    if hasattr(cell, "tolist"):
        return cell.tolist()
    return None if str(cell) in ("<NA>", "NaT") else str(cell)


def encode(table: Any) -> bytes:
    """NaN becomes null."""
    if table is None or isinstance(table, Path):
        return read_file(table) if table else b""
    if _is_frame(table, "pandas"):
        columns = [column.tolist() for _, column in table.items()]
        table = {"header": list(map(str, table.columns)), "columns": columns}
    elif _is_frame(table, "polars"):
        table = {"header": table.columns, "columns": [column.to_list() for column in table]}
    elif not isinstance(table, dict | list | tuple):
        raise GekError(f"Give a frame, a list of records or a path, not {type(table).__name__}.")
    try:
        return orjson.dumps(table, _plain, orjson.OPT_NON_STR_KEYS)
    except TypeError as error:
        raise GekError(f"A cell of the table cannot be read: {error}.") from None


def decode(answer: Mapping[str, Any], table: Any, joins: bool) -> Any:
    """The answer in the kind of `table`. With `joins`, its rows are the table's, and follow them."""
    rows = [row - 1 for row in answer["rows"]]
    columns = zip(answer["header"], answer["types"], answer["columns"], strict=True)
    if isinstance(table, dict | list | tuple):
        added = [
            dict(zip(answer["header"], row, strict=True))
            for row in zip(*answer["columns"], strict=True)
        ]
        given = [table] if isinstance(table, dict) else table
        records = (
            [given[row] | one for row, one in zip(rows, added, strict=True)] if joins else added
        )
        return records[0] if answer["is_single"] else records
    if _is_frame(table, "polars"):
        return _polars(columns, table[rows] if joins else None)
    frame = _pandas(columns, table.take(rows) if joins and _is_frame(table, "pandas") else None)
    frame.attrs["gek"] = {"summary": answer["summary"], "notices": answer["notices"]}
    return frame


def _pandas(columns: Iterable[tuple[str, str, list[Any]]], given: Any) -> Any:
    import pandas as pd

    def series(name: str, kind: str, cells: list[Any]) -> Any:
        # Whole numbers with a gap are floats, as when pandas reads a file.
        whole = "float64" if None in cells else "int64"
        dtypes = {"number": "float64", "integer": whole, "boolean": "boolean", "nested": "object"}
        return pd.Series(cells, name=name, dtype=dtypes.get(kind, pd.Series([""]).dtype))

    added = pd.concat([series(*column) for column in columns], axis=1)
    if given is None:
        return added
    frame = pd.concat([given, added.set_axis(given.index)], axis=1)
    frame.attrs = dict(given.attrs)
    return frame


def _polars(columns: Iterable[tuple[str, str, list[Any]]], given: Any) -> Any:
    import polars as pl

    def series(name: str, kind: str, cells: list[Any]) -> Any:
        if kind == "nested":  # Only all the rows together show a struct's fields.
            rows = [{name: cell} for cell in cells]
            return pl.DataFrame(rows, [name], infer_schema_length=None)[name]
        dtypes = {"number": pl.Float64, "integer": pl.Int64, "boolean": pl.Boolean}
        return pl.Series(name, cells, dtypes.get(kind, pl.String), strict=False)

    added = [series(*column) for column in columns]
    return pl.DataFrame(added) if given is None else given.hstack(added)
