"""Workbooks (xlsx, xls and ods): their sheets as rows."""

import io
import math
import zipfile
import zlib
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import chain
from typing import Any

from gek.errors import GekError
from gek.settings import check_limit
from gek.tables.archives import Ranges, check_archive


def open_sheets(
    data: bytes, wanted: str | None
) -> dict[str, Callable[[], list[tuple[int, Sequence[Any]]]]]:
    """The visible sheets, or the wanted one, each as a function that gives numbered rows."""
    from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

    damaged = "This is not a readable workbook ({}). Save it again as .xlsx or CSV UTF-8."
    try:
        merged = check_archive(data) if data.startswith(b"PK") else None
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        RuntimeError,
        ValueError,
        EOFError,
        KeyError,
        SyntaxError,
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
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=merged is None)
        except CalamineError as error:
            raise GekError(damaged.format(error)) from None
        check_limit("max_cells", math.prod(last + 1 for last in sheet.end or ()))
        cells: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        _unmerge(cells, sheet.merged_cell_ranges if merged is None else merged.get(name, []))
        if not {float, CellError}.isdisjoint(map(type, chain.from_iterable(cells))):
            cells = [list(map(value, row)) for row in cells]
        return list(enumerate(cells, 1))

    return {name: partial(rows, name) for name in names}


def _unmerge(cells: list[list[Any]], ranges: Ranges) -> None:
    """Each cell of a merged range gets the value that people see there."""
    filled = 0
    for (top, left), (bottom, right) in ranges:
        for row in cells[top : bottom + 1]:
            width = len(row[left : right + 1])
            check_limit("max_cells", filled := filled + width + 1)
            row[left : right + 1] = cells[top][left : left + 1] * width
