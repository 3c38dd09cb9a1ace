"""From a table's chosen columns to the fields that a question reads."""

import re
from collections.abc import Sequence
from typing import Any

from gek.errors import CellError, GekError
from gek.requests.answers import Fields
from gek.requests.columns import Wanted
from gek.settings import check_limit, settings
from gek.tables.table import Table

#: Fields that a question reads for itself: they may be lists or objects.
_STRUCTURED = ("words", "context")
_CANDIDATE_BREAK = re.compile(r"[,;|/\n]")


def made_long(table: Table, places: dict[str, list[int]]) -> Table:
    """A row for each item and condition, if a field has several columns. Updates `places`."""
    wide = {name: at for name, at in places.items() if len(at) > 1 and name != "candidates"}
    if not wide:
        return table
    if len({len(at) for at in wide.values()}) > 1:
        raise GekError(f"`--column`: name as many columns for each of {', '.join(wide)}.")
    conditions = [table.header[place] for place in next(iter(wide.values()))]
    places |= {name: [place] for place, name in enumerate(wide, len(table.header) + 1)}
    return table.lengthen(conditions, {n: [table.columns[p] for p in at] for n, at in wide.items()})


def read_fields(table: Table, wanted: Wanted, places: dict[str, list[int]]) -> Fields:
    fields: dict[str, list[Any]] = {}
    for name in (*wanted.required, *wanted.optional):
        columns = [table.columns[place] for place in places.get(name, ())]
        if name == "candidates":
            fields[name] = _candidates(columns, table)
        elif name in _STRUCTURED:
            fields[name] = list(columns[0]) if columns else [None] * len(table)
        else:
            fields[name] = _texts(columns[0], name, table) if columns else [""] * len(table)
    return fields


def _texts(cells: Sequence[Any], name: str, table: Table) -> list[str]:
    texts = list(cells)
    if set(map(type, texts)) != {str}:
        for row, cell in enumerate(texts):
            if table.dialect.format == "json" and not isinstance(cell, str | None):
                raise CellError(row, name, "It must be a string.")
            texts[row] = "" if cell is None else str(cell)
    longest = max(map(len, texts), default=0)
    if longest > settings().max_word_length and name != "sentence":
        try:
            check_limit("max_word_length", longest)
        except GekError as error:
            raise CellError(list(map(len, texts)).index(longest), name, str(error)) from None
    return texts


def _candidates(columns: list[Any], table: Table) -> list[list[str]]:
    """Each row's candidates, from lists or from cells such as `write, pick up` and `write read`."""
    lists: list[list[str]] = [[] for _ in range(len(table))]
    for column in columns:
        for row, cell in enumerate(column):
            if isinstance(cell, str):
                # With a column for each, a cell is one candidate, even "pick up".
                is_list = len(columns) == 1 and not _CANDIDATE_BREAK.search(cell)
                cell = cell.split() if is_list else _CANDIDATE_BREAK.split(cell)
            try:
                texts = _texts(cell if isinstance(cell, list) else [cell], "candidates", table)
            except CellError as error:
                raise CellError(row, "candidates", f"Give a list of verbs. {error}") from None
            lists[row] += filter(None, map(str.strip, texts))
    return lists
