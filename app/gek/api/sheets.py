"""The page's own tables: a user's file with a guess at its columns, and a file to save."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from fastapi import Response

from gek.api.routes import json_response, table_response
from gek.errors import GekError
from gek.requests.columns import Wanted, holds_numbers
from gek.requests.parameters import Tabular
from gek.tables.cells import as_text
from gek.tables.read import HeaderError, is_workbook, read_table
from gek.tables.table import Dialect, Table


class Sheet(Tabular):
    name = "table"

    #: To save with, as a file came: `;` goes with decimal commas.
    delimiter: str = ","


def read(_: object, asked: Sheet, data: bytes) -> Response:
    """Of several sheets, the first that has stimuli. One of a single column may be notes."""
    from gek.studies.explaining import usual_measures
    from gek.tables.workbook import open_sheets

    sheets = list(open_sheets(data, None)) if is_workbook(data) else []
    choices = [asked.sheet] if asked.sheet or not sheets else sheets
    known = (_known(asked.replace(sheet=sheet), data) for sheet in choices)
    found = max(filter(None, known), key=lambda one: len(one[1].header) > 1, default=None)
    sheet, table, places = found or (
        choices[0],
        _any_table(asked.replace(sheet=choices[0]), data),
        {},
    )
    places = places or _guessed(_layouts()[0], table)
    uses = [""] * len(table.header)
    for name, own in sorted(places.items(), key=lambda one: one[0] != "participant"):
        for place in own if name == "item" else own[:1]:
            is_code = name == "subject" and holds_numbers(table, place)
            uses[place] = "participant" if is_code else name
    for place in usual_measures(table, [at for at, use in enumerate(uses) if use]):
        uses[place] = "measure"
    columns = [[_plain(cell) for cell in column] for column in table.columns]
    about = {"sheets": sheets, "sheet": sheet, "notices": table.notices, "uses": uses}
    delimiter = ";" if table.dialect.decimal_comma else ","
    return json_response(
        {"header": table.header, "columns": columns, "delimiter": delimiter} | about
    )


def _plain(cell: Any) -> Any:
    return cell if type(cell) in (int, float) else as_text(cell)


def _layouts() -> list[Wanted]:
    from gek.studies.experiment import layouts

    return layouts(())


def _known(asked: Sheet, data: bytes) -> tuple[str | None, Table, dict[str, list[int]]] | None:
    for wanted in _layouts():
        with suppress(HeaderError):
            table = wanted.read(data, asked)
            return asked.sheet, table, _guessed(wanted, table)
    return None


def _guessed(wanted: Wanted, table: Table) -> dict[str, list[int]]:
    """Where the service would ask which column is meant, the page shows the first, to be changed."""
    try:
        return wanted.locate(table)
    except GekError:
        return {name: lists[0] for name, lists in wanted.candidates(table.header).items()}


def _any_table(asked: Sheet, data: bytes) -> Table:
    """Its header is the first of its widest rows."""
    widest: Sequence[str] = ()
    try:
        read_table(data, lambda _: (False, 0), asked.sheet, asked.encoding)
    except HeaderError as error:
        widest = error.header
    if not any(widest):
        raise GekError("There is no table here. Paste sentences, or cells with their header row.")
    return read_table(data, lambda row: (list(row) == list(widest), 0), asked.sheet, asked.encoding)


def write(_: object, asked: Sheet, data: bytes, format: str) -> Response:
    """A frame as a file. Excel takes CSV for UTF-8 only after a byte order mark."""
    table, has_commas = read_table(data, lambda _: (True, 0), None, "utf-8"), asked.delimiter == ";"
    dialect = Dialect("csv", ";" if has_commas else ",", has_commas, "\r\n", has_bom=True)
    return table_response(replace(table, dialect=dialect), format, "gek")
