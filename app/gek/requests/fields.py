"""From a table's chosen columns to the fields that a question reads."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from gek.errors import CellError, GekError
from gek.requests.answers import Fields
from gek.requests.columns import LABELS, Wanted
from gek.settings import check_limit, settings
from gek.tables.numbers import is_placeholder
from gek.tables.read import cell_text
from gek.tables.table import Table

Notes = dict[int, list[str]]

#: Fields that a question reads for itself: they may be lists or objects.
_STRUCTURED = ("words", "context", "read_as")
#: Fields that may be numbers, and of any length.
_OF_TEXTS = ("target", "position", "completion")
_CANDIDATE_BREAK = re.compile(r"[,;|/\n]")


def read_fields(
    table: Table, wanted: Wanted, places: dict[str, list[int]]
) -> tuple[Table, Fields, Notes]:
    """The table, with a row for each item and condition; its fields; and notes on its rows."""
    wide = {
        name: at
        for name, at in places.items()
        if len(at) > 1 and name not in ("candidates", *LABELS)
    }
    if len({len(at) for at in wide.values()}) > 1:
        raise GekError(f"`--column`: name as many columns for each of {', '.join(wide)}.")
    if wide:
        conditions = [table.header[place] for place in next(iter(wide.values()))]
        parts = {name: [table.columns[place] for place in at] for name, at in wide.items()}
        table = table.lengthen(conditions, parts)
        places = places | {name: [place] for place, name in enumerate(wide, -len(wide))}
    notes: Notes = defaultdict(list)
    fields: dict[str, list[Any]] = {}
    with placing_errors(table):
        for name in (*wanted.required, *wanted.optional):
            if name not in places and name != "candidates":
                fields[name] = [None if name in _STRUCTURED else ""] * len(table)
                continue
            columns = (table.columns[place] for place in places.get(name, ()))
            # In running text, "none" and "-" are words like any other.
            is_raw = name in LABELS or (name == "word" and "position" in wanted.optional)
            cells = [list(c) if is_raw else _without_placeholders(c, name, notes) for c in columns]
            if is_raw or name in _OF_TEXTS:
                fields[name] = ["\t".join(map(cell_text, row)) for row in zip(*cells, strict=True)]
            elif name == "candidates":
                fields[name] = _candidates(cells, table)
            elif name in _STRUCTURED:
                fields[name] = cells[0]
            else:
                fields[name] = _texts(cells[0], name, table)
    if wide.keys() - {*_OF_TEXTS, *_STRUCTURED} and "sentence" in places.keys() - wide.keys():
        # The sentence is some other condition's, and must not fill this one's empty cell.
        for row in range(len(table)):
            if not all(str(fields[name][row] or "").strip() for name in wide):
                fields["sentence"][row] = ""
    return table, fields, notes


@contextmanager
def placing_errors(table: Table) -> Iterator[None]:
    """Adds the line or record to what is said of a cell."""
    try:
        yield
    except CellError as error:
        where = "" if table.dialect.is_single else f" in {table.place(error.row)}"
        raise GekError(f"`{error.field}`{where}: {error}") from None


def _without_placeholders(cells: Sequence[Any], name: str, notes: Notes) -> list[Any]:
    texts = cells if set(map(type, cells)) == {str} else [c for c in cells if type(c) is str]
    marks = set(filter(is_placeholder, set(texts)))
    marks -= {"none"} if name in _OF_TEXTS else set()  # People do end a sentence so.
    cells = list(cells)
    for row, cell in enumerate(cells if marks else ()):
        if type(cell) is str and cell in marks:
            notes[row].append(f"{cell.strip()!r} in `{name}` counts as an empty cell")
            cells[row] = ""
    return cells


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
    """Each row's candidates, from lists or from cells such as `write, pick up`."""
    lists: list[list[str]] = [[] for _ in range(len(table))]
    for column in columns:
        for row, cell in enumerate(column):
            if isinstance(cell, str):
                cell = _CANDIDATE_BREAK.split(cell)
            if isinstance(cell, list):
                check_limit("max_candidates", len(cell), GekError.status)
            try:
                texts = _texts(cell if isinstance(cell, list) else [cell], "candidates", table)
            except CellError as error:
                raise CellError(row, "candidates", f"Give a list of verbs. {error}") from None
            lists[row] += (
                text.strip() for text in texts if text.strip() and not is_placeholder(text)
            )
    return lists
