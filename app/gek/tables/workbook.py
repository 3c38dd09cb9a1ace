"""Workbooks (xlsx, xls and ods): their sheets as rows, and a table as a sheet."""

import datetime
import io
import math
import re
import zipfile
import zlib
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from typing import Any

from gek.errors import GekError
from gek.settings import check_limit
from gek.tables.table import Table

_MAX_ROWS, _MAX_COLUMNS, _MAX_TEXT = 1_048_576, 16_384, 32_767
_CELL = re.compile(rb"""\br\s*=\s*["']([A-Za-z]+)([0-9]+)["'][^>]*(?<!/)>""")
_MERGED_ROWS = re.compile(rb'number-rows-spanned="(?!1")')
_DATE_FORMATS = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}


def open_sheets(
    data: bytes, wanted: str | None
) -> dict[str, Callable[[], list[tuple[int, Sequence[Any]]]]]:
    """The visible sheets, or the wanted one, each as a function that gives numbered rows."""
    from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

    damaged = "This is not a readable workbook ({}). Save it again as .xlsx or CSV UTF-8."
    try:
        is_ods = data.startswith(b"PK") and _check_archive(data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        RuntimeError,
        ValueError,
        EOFError,
        KeyError,
    ) as error:
        raise GekError(damaged.format(error)) from None
    names = [s.name for s in workbook.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    if wanted is not None:
        choices = {str(n): name for n, name in enumerate(names, 1)}
        choices |= {name.casefold(): name for name in workbook.sheet_names}
        if wanted.casefold() not in choices:
            raise GekError(
                f"`--sheet`: there is no {wanted[:40]!r}. Choose from: {', '.join(names)}."
            )
        names = [choices[wanted.casefold()]]

    def value(cell: Any) -> Any:
        if type(cell) is float:  # A workbook stores 7 as 7.0.
            return int(cell) if cell.is_integer() and abs(cell) < 1e15 else cell
        return cell.value if type(cell) is CellError else cell

    @cache
    def rows(name: str) -> list[tuple[int, Sequence[Any]]]:
        try:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=not is_ods)
        except CalamineError as error:
            raise GekError(damaged.format(error)) from None
        check_limit("max_cells", math.prod(last + 1 for last in sheet.end or ()))
        cells: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        _unmerge(cells, [] if is_ods else sheet.merged_cell_ranges)
        return [(number, list(map(value, row))) for number, row in enumerate(cells, 1)]

    return {name: partial(rows, name) for name in names}


def _unmerge(cells: list[list[Any]], ranges: Sequence[Sequence[tuple[int, int]]]) -> None:
    """Each cell of a merged range gets the value that people see there."""
    filled = 0
    for (top, left), (bottom, right) in ranges:
        for row in cells[top : bottom + 1]:
            width = len(row[left : right + 1])
            check_limit("max_cells", filled := filled + width + 1)
            row[left : right + 1] = cells[top][left : left + 1] * width


def _check_archive(data: bytes) -> bool:
    """The reader fills in a sheet's whole rectangle, so one far cell could exhaust the memory.

    Returns whether it is an ods file, whose merged cells the reader does not report.
    """
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_limit("max_xlsx_bytes", sum(member.file_size for member in archive.infolist()))
        if "xl/workbook.xml" not in archive.namelist():
            if _MERGED_ROWS.search(archive.read("content.xml")):
                raise GekError("This ods file has cells merged across rows. Save it as .xlsx.")
            return True
        for name in archive.namelist():
            height = width = 0
            for letters, row in map(re.Match.groups, _CELL.finditer(archive.read(name))):
                height, width = max(height, int(row)), max(width, _column_number(letters))
            check_limit("max_cells", height * width)
    return False


@lru_cache(_MAX_COLUMNS)
def _column_number(letters: bytes) -> int:
    return sum((c - 64) * 26**place for place, c in enumerate(letters.upper()[:-9:-1]))


def write_workbook(table: Table, as_text: Callable[[Any], str]) -> bytes:
    """Text is typed as text, so a cell never becomes a formula, a link or a number."""
    import xlsxwriter

    if len(table) >= _MAX_ROWS or len(table.header) > _MAX_COLUMNS:
        raise GekError("The answer is larger than an Excel sheet can be. Ask for CSV.")
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"constant_memory": True}) as workbook:
        sheet, bold = workbook.add_worksheet("gek"), workbook.add_format({"bold": True})
        dates = {kind: workbook.add_format({"num_format": f}) for kind, f in _DATE_FORMATS.items()}
        sheet.freeze_panes(1, 0)
        for place, name in enumerate(table.header):
            sheet.set_column(place, place, min(max(len(name) + 2, 11), 40))
            sheet.write_string(0, place, name, bold)
        for row, cells in enumerate(zip(*table.columns, strict=True), 1):
            for place, cell in enumerate(cells):
                kind = type(cell)
                if kind is float or (kind is int and abs(cell) < 10**15):
                    sheet.write_number(row, place, cell)
                elif kind is bool:
                    sheet.write_boolean(row, place, cell)
                elif kind in dates:
                    sheet.write_datetime(row, place, cell, dates[kind])
                elif text := as_text(cell):
                    if len(text) > _MAX_TEXT:
                        raise GekError(
                            f"A `{table.header[place]}` is too long for Excel. Ask for CSV."
                        )
                    sheet.write_string(row, place, text)
    return output.getvalue()
