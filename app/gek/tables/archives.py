"""What must be known of an xlsx or ods file before it is read.

The reader fills in a sheet's whole rectangle, so one far cell could exhaust the memory.
"""

import io
import re
import zipfile
from operator import itemgetter
from typing import IO
from xml.etree import ElementTree

from gek.settings import check_limit

#: The first and the last cell of each, as row and column.
Ranges = list[tuple[tuple[int, int], tuple[int, int]]]

_CELL = re.compile(rb"""\br\s*=\s*["']([A-Za-z]+)([0-9]+)["'][^>]*(?<!/)>""")
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def check_archive(data: bytes) -> dict[str, Ranges] | None:
    """Refuses too large a sheet. Of ods, returns the merged cells, which the reader does not."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_limit("max_xlsx_bytes", sum(member.file_size for member in archive.infolist()))
        if "xl/workbook.xml" not in archive.namelist():
            return _check_ods(archive.open("content.xml"))
        for name in archive.namelist():
            cells = _CELL.findall(archive.read(name))
            width = max(map(_column_number, set(map(itemgetter(0), cells))), default=0)
            height = max(map(int, map(itemgetter(1), cells)), default=0)
            check_limit("max_cells", height * width)
    return None


def _column_number(letters: bytes) -> int:
    return sum((c - 64) * 26**place for place, c in enumerate(letters.upper()[:-9:-1]))


def _check_ods(content: IO[bytes]) -> dict[str, Ranges]:
    """A row or a cell may stand for any number of copies of itself."""

    def count(element: ElementTree.Element, what: str) -> int:
        return max(int(element.get(f"{_TABLE}number-{what}", 1)), 1)

    sheets: dict[str, Ranges] = {}
    merged: Ranges = []
    row = width = earlier_cells = height = n_characters = 0
    for _, element in ElementTree.iterparse(content):
        if element.tag == f"{_TABLE}table":
            sheets[element.get(f"{_TABLE}name", "")], merged = merged, []
            earlier_cells, row, width, height = earlier_cells + height * width, 0, 0, 0
        elif element.tag == f"{_TABLE}table-row":
            column, n_rows = 0, count(element, "rows-repeated")
            for cell in element:
                down, across = (count(cell, f"{way}-spanned") - 1 for way in ("rows", "columns"))
                if down or across:
                    merged.append(((row, column), (row + down, column + across)))
                column += (n_columns := count(cell, "columns-repeated"))
                if len(cell) or any("value" in name for name in cell.attrib):
                    height, width = row + n_rows, max(width, column)
                    n_characters += n_rows * n_columns * sum(map(len, cell.itertext()))
            row += n_rows
            check_limit("max_cells", earlier_cells + height * width)
            check_limit("max_xlsx_bytes", n_characters)
            element.clear()
    return sheets
