"""Reading CSV, TSV, workbooks and JSON. The caller says which row is the header."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

import webencodings

from gek.errors import GekError
from gek.settings import check_limit, settings
from gek.tables.records import read_json
from gek.tables.table import Dialect, Table

#: Rows with their line numbers.
Rows = Iterable[tuple[int, Sequence[Any]]]

_MAX_TITLE_ROWS = 50
_DELIMITERS = ",\t;|"
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
#: Also under a comment or a code fence, so that it is refused as JSON and not read as sentences.
_JSON_START = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:(?://|#|```).*\n\s*){0,50}(?:\{|\[\s*[\[\]{\"0-9])"
)
_NOT_FOR_FILES = re.compile("idna|punycode|escape|utf-7")
csv.field_size_limit(1 << 24)


#: Of a row: whether it is the header, and how many of the wanted columns it names.
HeaderTest = Callable[[Sequence[str]], tuple[bool, int]]


class HeaderError(GekError):
    """The table lacks the wanted columns. `header` is the likeliest row."""

    def __init__(self, message: str = "", header: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.header = header


class _QuoteError(GekError):
    pass


class _Likeness(NamedTuple):
    """Of a row to the header. The greater is the likelier."""

    n_named: int
    width: int
    earliness: int
    cells: list[str]


def is_workbook(data: bytes) -> bool:
    return data.startswith(_WORKBOOK_STARTS)


def read_table(
    data: bytes,
    test: HeaderTest,
    sheet: str | None = None,
    encoding: str = "utf-8",
    is_json: bool = False,
) -> Table:
    """`is_json` insists on JSON. Otherwise the first bytes tell the format."""
    check_limit("max_body_bytes", len(data))
    if is_workbook(data):
        return _read_workbook(data, test, sheet)
    if is_json or _JSON_START.match(data):
        return read_json(data)
    return _read_delimited(*decode(data, encoding), test)


def read_rows(
    data: bytes, sheet: str | None, encoding: str
) -> tuple[list[tuple[int, Sequence[Any]]], Dialect]:
    """The rows of a table whose header is not known, split by the mark that most lines have."""
    check_limit("max_body_bytes", len(data))
    if is_workbook(data):
        from gek.tables.workbook import open_sheets

        sheets = {
            name: list(filled_rows(rows())) for name, rows in open_sheets(data, sheet).items()
        }
        if len(filled := [name for name, rows in sheets.items() if rows]) > 1:
            raise GekError(f"Pick one of the sheets {', '.join(filled)} with `--sheet`.")
        return (sheets[filled[0]] if filled else []), Dialect("xlsx")
    text, _ = decode(data, encoding)
    lines = [line for line in text[-(1 << 16) :].splitlines() if line.strip() and line[0] != ";"]
    counts = {d: sum(d in line for line in lines) for d in "\t;,"}
    delimiter = next(
        (d for d, n in counts.items() if n > 0.6 * max(counts.values()) > 0.2 * len(lines)), "\t"
    )
    return list(filled_rows(csv_rows(text, delimiter))), Dialect(delimiter=delimiter)


def decode(data: bytes, encoding: str) -> tuple[str, Dialect]:
    """A byte order mark overrules `encoding`."""
    try:
        if _NOT_FOR_FILES.search((codec := codecs.lookup(encoding)).name):
            raise LookupError
        "a".encode(encoding)  # Refuses codecs such as zlib.
        text, used = webencodings.decode(
            data, named := webencodings.Encoding(encoding, codec), "strict"
        )
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise GekError(
            f"Line {line} is not {encoding}. Name the encoding, such as `--encoding cp1252`, "
            "or save the table as CSV UTF-8."
        ) from None
    except LookupError, ValueError:
        raise GekError(
            f"`--encoding`: {encoding[:40]!r} is unknown. Try cp1252 or utf-16."
        ) from None
    if "\0" in text:
        raise GekError(
            f"This is not {encoding} text. Try `--encoding utf-16`, or save it as CSV UTF-8."
        )
    return text, Dialect(encoding=used.name, has_bom=used is not named)


def csv_rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    # Tab-separated files often quote nothing, and then a cell may start with a quotation mark.
    quoting = csv.QUOTE_NONE if delimiter == "\t" and _has_loose_quotes(text) else csv.QUOTE_MINIMAL
    stream = io.StringIO(text.removeprefix("\ufeff"), newline="")
    reader = csv.reader(stream, delimiter=delimiter, quoting=quoting, strict=True)  # type: ignore[arg-type]
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise _QuoteError(
            f"Line {line}: a quoted cell is malformed ({error}). Close the quotation, and "
            'write a quotation mark inside it as "".'
        ) from None


def _has_loose_quotes(text: str) -> bool:
    if '"' not in text:
        return False
    try:
        for _ in csv.reader(io.StringIO(text, newline=""), delimiter="\t", strict=True):
            pass
    except csv.Error:
        return True
    return False


def _find_header(
    sources: Mapping[Any, Callable[[], Rows]], test: HeaderTest
) -> list[tuple[Any, int]]:
    """Each source (a delimiter, a sheet) that has a header, with its line."""
    found, near_misses = [], [_Likeness(0, 0, 0, [""])]
    for key, rows in sources.items():
        above: list[_Likeness] = []
        with suppress(_QuoteError):  # Quotes look malformed under the wrong delimiter.
            for line, row in islice(filled_rows(rows()), _MAX_TITLE_ROWS):
                is_header, n_named = test(header := [cell_text(cell) for cell in row])
                own = _Likeness(n_named, len(set(header) - {""}), -line, header)
                if not is_header:
                    above.append(own)
                elif not _is_in_a_table(own, above):
                    found.append((key, line))
                    break
        near_misses += above
    if not found:
        raise HeaderError(header=max(near_misses).cells)
    return found


def _is_in_a_table(row: _Likeness, above: Sequence[_Likeness]) -> bool:
    """Whether it is data, such as `judge,pronounce,sentence`, under a header of other columns."""
    n_as_wide = sum(other.width >= row.width > 2 for other in above)
    return any(other.n_named > row.n_named for other in above) or row.n_named == 1 < n_as_wide


def filled_rows(rows: Rows) -> Iterator[tuple[int, Sequence[Any]]]:
    """Neither the empty ones, nor the code fence around a pasted table."""
    for line, row in rows:
        for cell in row:
            if text := str(cell).strip():
                if len(row) > 1 or not text.startswith("```"):
                    yield line, row
                break


def cell_text(cell: Any) -> str:
    return "" if cell is None else str(cell)


def table_from_rows(rows: Rows, header_line: int, dialect: Dialect) -> Table:
    filled, notices = filled_rows(rows), []
    for n_titles, (line, first) in enumerate(filled):
        if line == header_line:
            if n_titles:
                plural = "s" * (n_titles > 1)
                notices.append(
                    f"dropped {n_titles} title row{plural} above the header on line {line}"
                )
            header = [cell_text(cell) for cell in first]
            break
    width = len(header)
    lines, body = [], []
    for line, row in islice(filled, min(settings().max_rows, settings().max_cells // width) + 1):
        if len(row) != width:
            if any(map(str.strip, row[width:])):
                raise GekError(
                    f"Line {line} has {len(row)} cells, but the header has {width}. Put quotes "
                    f"around a cell that holds {dialect.delimiter!r}, or give every column a header."
                )
            row = [*row[:width], *[""] * (width - len(row))]
        lines.append(line)
        body.append(row)
    check_limit("max_rows", len(body))
    check_limit("max_cells", len(body) * width)
    columns: list[Sequence[Any]] = list(zip(*body, strict=True)) or [() for _ in header]
    return Table(header, columns, dialect, lines, notices)


def _read_delimited(text: str, dialect: Dialect, test: HeaderTest) -> Table:
    start = text[: 1 << 20]
    found = _find_header({d: partial(csv_rows, start, d) for d in _DELIMITERS}, test)
    delimiter, line = min(found, key=lambda one: one[1])
    newline = re.search(r"\r\n|\r|\n|$", text)
    dialect = replace(
        dialect,
        format="tsv" if delimiter == "\t" else "csv",
        delimiter=delimiter,
        newline=(newline and newline[0]) or "\n",
    )
    # Under a lone header, commas belong to the cells.
    is_one_column = next(len(row) for at, row in csv_rows(start, delimiter) if at == line) == 1
    table = table_from_rows(csv_rows(text, "\t" if is_one_column else delimiter), line, dialect)
    table.dialect = replace(dialect, decimal_comma=_has_decimal_commas(table))
    return table


def _has_decimal_commas(table: Table) -> bool:
    """The table's own decimals tell; with none, semicolons go with decimal commas."""
    cells = chain.from_iterable(column[:200] for column in table.columns)
    marks = [match[1] for cell in cells if (match := re.fullmatch(r"\s*-?\d+([.,])\d+\s*", cell))]
    if table.dialect.delimiter == "," or not marks:
        return table.dialect.delimiter == ";"
    return marks.count(",") > marks.count(".")


def _read_workbook(data: bytes, test: HeaderTest, sheet: str | None) -> Table:
    from gek.tables.workbook import open_sheets

    sheets = open_sheets(data, sheet)
    found = _find_header(sheets, test)
    if len(found) > 1:
        names = ", ".join(repr(name) for name, _ in found)
        raise GekError(f"Several sheets hold such a table: {names}. Pick one with `--sheet`.")
    name, line = found[0]
    table = table_from_rows(sheets[name](), line, Dialect("xlsx"))
    if len(sheets) > 1:
        table.notices.append(f"read the sheet {name!r}")
    return table
