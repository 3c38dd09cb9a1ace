"""A table as an xlsx file.

XlsxWriter makes the workbook, its styles and its header. The rows are put in here, a column at a
time: it takes 5 µs a cell, and drops a float's last digit.
"""

import io
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime, time, timedelta
from html import escape
from itertools import chain
from typing import Any

import xlsxwriter
from xlsxwriter.utility import xl_col_to_name, xl_range

from gek.errors import GekError
from gek.tables.cells import as_text, numerals
from gek.tables.table import Table

_MAX_ROWS, _MAX_COLUMNS, _MAX_TEXT = 1_048_576, 16_384, 32_767
#: Excel keeps 15 digits, so a longer whole number is text.
_MAX_INTEGER = 10**15
_DATE_FORMATS = {
    datetime: "yyyy-mm-dd hh:mm:ss",
    date: "yyyy-mm-dd",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}
_EPOCH, _FIRST_TRUE_DAY = datetime(1899, 12, 30), 61  # Excel takes 1900 for a leap year.
_SHEET = "xl/worksheets/sheet1.xml"
_CELLS_AT_ONCE = 1 << 18
#: What XML cannot hold is written as _x0001_, and so is the _ of text that looks like that.
_UNWRITABLE = re.compile(r"[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}_)")


def write_xlsx(table: Table) -> bytes:
    """Text is typed as text, so a cell never becomes a formula, a link or a number."""
    if len(table) >= _MAX_ROWS or len(table.header) > _MAX_COLUMNS:
        raise GekError("The answer is larger than an Excel sheet can be. Ask for CSV.")
    output = io.BytesIO()
    with (
        zipfile.ZipFile(_frame(table.header)) as frame,
        zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file,
    ):
        top, samples, end = re.split(r'(<row r="2".*</row>)', frame.read(_SHEET).decode())
        styles = dict(zip(_DATE_FORMATS, re.findall(r'\bs="(\d+)"', samples), strict=True))
        extent = xl_range(0, 0, len(table), max(len(table.header) - 1, 0))
        for name in frame.namelist():
            with file.open(name, "w") as member:
                if name != _SHEET:
                    member.write(frame.read(name))
                    continue
                top = re.sub(r'(?<=<dimension ref=")[^"]*', extent, top)
                pieces = map(str.encode, chain([top], _rows(table, styles), [end]))
                with ThreadPoolExecutor(1) as thread:  # Each is compressed while the next is made.
                    list(thread.map(member.write, pieces, buffersize=1))
    return output.getvalue()


def _frame(header: Sequence[str]) -> io.BytesIO:
    """A workbook with the header, and under it an empty cell in each style of date."""
    with xlsxwriter.Workbook(frame := io.BytesIO(), {"in_memory": True}) as workbook:
        sheet, bold = workbook.add_worksheet("gek"), workbook.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        for place, name in enumerate(header):
            sheet.set_column(place, place, min(max(len(name) + 2, 11), 40))
            sheet.write_string(0, place, name, bold)
        for place, pattern in enumerate(_DATE_FORMATS.values()):
            sheet.write_blank(1, place, None, workbook.add_format({"num_format": pattern}))
    return frame


def _rows(table: Table, styles: Mapping[type, str]) -> Iterator[str]:
    step, known = _CELLS_AT_ONCE // max(len(table.header), 1), dict[str, str]()
    for start in range(0, len(table), step):
        numbers = list(map(str, range(start + 2, min(start + step, len(table)) + 2)))
        pieces: list[Sequence[str] | str] = ['<row r="', numbers, '">']
        for place, (name, column) in enumerate(zip(table.header, table.columns, strict=True)):
            contents = _contents(name, column[start : start + step], styles, known)
            pieces += [f'<c r="{xl_col_to_name(place)}', numbers, contents]
        pieces.append("</row>")
        text = [""] * (len(pieces) * len(numbers))
        for at, piece in enumerate(pieces):
            text[at :: len(pieces)] = [piece] * len(numbers) if isinstance(piece, str) else piece
        yield "".join(text)


def _contents(
    name: str, cells: Sequence[Any], styles: Mapping[type, str], known: dict[str, str]
) -> list[str]:
    """Each cell's XML, from the end of its address. `known` gathers that of each text."""
    kinds = set(map(type, cells)) - {type(None)}
    if kinds == {float} or (
        kinds == {int} and max(map(abs, filter(None, cells)), default=0) < _MAX_INTEGER
    ):
        return [f'"><v>{text}</v></c>' if text else '"/>' for text in numerals(cells)]
    if kinds == {str}:
        for text in set(cells).difference(known):
            known[text] = _content(name, text, styles)
        return list(map(known.__getitem__, cells))
    return [_content(name, cell, styles) for cell in cells]


def _content(name: str, cell: Any, styles: Mapping[type, str]) -> str:
    kind = type(cell)
    if kind is float or (kind is int and abs(cell) < _MAX_INTEGER):
        return _contents(name, [cell], styles, {})[0]
    if kind is bool:
        return f'" t="b"><v>{cell:d}</v></c>'
    if kind in styles:
        return f'" s="{styles[kind]}"><v>{_days(cell)}</v></c>'
    if len(text := as_text(cell)) > _MAX_TEXT:
        raise GekError(f"A `{name}` is too long for Excel. Ask for CSV.")
    text = _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(text, quote=False))
    space = ' xml:space="preserve"' * (text != text.strip())
    return f'" t="inlineStr"><is><t{space}>{text}</t></is></c>' if text else '"/>'


def _days(cell: date | time | timedelta) -> float:
    if isinstance(cell, time):
        cell = datetime.combine(_EPOCH, cell) - _EPOCH
    if isinstance(cell, timedelta):
        return cell / timedelta(1)
    moment = cell if isinstance(cell, datetime) else datetime.combine(cell, time())
    days = (moment - _EPOCH) / timedelta(1)
    return days - (days < _FIRST_TRUE_DAY)
