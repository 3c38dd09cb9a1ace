"""Excel workbooks: their sheets as rows, and a table as a sheet."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache, partial
from typing import Any

from gek.errors import GekError
from gek.settings import check_limit
from gek.tables.table import Table

_MAX_ROWS, _MAX_COLUMNS, _MAX_TEXT = 1_048_576, 16_384, 32_767
_CELL = re.compile(rb"""\br\s*=\s*["']([A-Za-z]+)([0-9]+)["'][^>]*(?<!/)>""")
_DATE_FORMATS = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}


def open_sheets(
    data: bytes, wanted: str | None
) -> dict[str, Callable[[], Iterator[tuple[int, Sequence[Any]]]]]:
    """The visible sheets, or the wanted one, each as a function that yields numbered rows."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    damaged = "This is not a readable xlsx workbook ({}). Save it again as .xlsx or CSV UTF-8."
    try:
        _check_size(data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        RuntimeError,
        ValueError,
        EOFError,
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

    @cache
    def load(name: str) -> Any:
        try:
            return workbook.get_sheet_by_name(name, load_merged_cells=False)
        except CalamineError as error:
            raise GekError(damaged.format(error)) from None

    def rows(name: str) -> Iterator[tuple[int, Sequence[Any]]]:
        if (sheet := load(name)).start:
            for number, row in enumerate(sheet.iter_rows(), 1):
                # A workbook stores 7 as 7.0.
                yield (
                    number,
                    [
                        int(c) if type(c) is float and c.is_integer() and abs(c) < 1e15 else c
                        for c in row
                    ],
                )

    return {name: partial(rows, name) for name in names}


def _check_size(data: bytes) -> None:
    """The reader fills in a sheet's whole rectangle, so one far cell could exhaust the memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_limit("max_xlsx_bytes", sum(member.file_size for member in archive.infolist()))
        if "xl/workbook.xml" not in archive.namelist():
            raise ValueError("it holds no xlsx sheets")
        for name in archive.namelist():
            height = width = 0
            for letters, row in map(re.Match.groups, _CELL.finditer(archive.read(name))):
                height, width = max(height, int(row)), max(width, _column_number(letters))
            check_limit("max_cells", height * width)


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
