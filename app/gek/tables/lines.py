"""A list of sentences with no header, one to a line or to a row."""

import re

from gek.tables.read import csv_rows, decode, filled_rows, is_workbook, read_rows, table_from_rows
from gek.tables.table import Table

#: Prose has a space after its commas.
_DELIMITER = re.compile(r"[,;](?!\d{3}\b)[^\s\"'\u201d\u2019)]")
_BETWEEN_WORDS = re.compile(r"[\s_*|/]+")
_FULL_STOP = re.compile(r"[.!?]\W{0,5}$")
_SHORTEST = 3


def read_lines(data: bytes, sheet: str | None, encoding: str) -> Table | None:
    """None for what looks like a table whose header names no field."""
    if is_workbook(data):
        rows, dialect = read_rows(data, sheet, encoding)
    else:
        text, dialect = decode(data, encoding)
        rows = list(filled_rows(csv_rows(text, "\t")))
    cells = [[str(cell) for cell in row if cell not in ("", None)] for _, row in rows]
    if not cells or any(len(row) != 1 for row in cells):
        return None
    lines = [row[0].strip() for row in cells]
    n_stops, n_delimited = (
        sum(map(bool, map(mark.search, lines))) for mark in (_FULL_STOP, _DELIMITER)
    )
    is_first_a_sentence = set(lines[0]) & set(".!?*") or (
        2 * n_stops < len(lines) and len(_BETWEEN_WORDS.split(lines[0])) >= _SHORTEST
    )
    if not is_first_a_sentence or _DELIMITER.search(lines[0]) or 4 * n_delimited > len(lines):
        return None
    body = [(line, row) for (line, _), row in zip(rows, cells, strict=True)]
    return table_from_rows([(0, ["sentence"]), *body], 0, dialect)
