"""What commands share: messages, output, and opening the database."""

import os
import sys
from collections.abc import Container
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated, Any

import typer

from gek.errors import GekError, printable, worded
from gek.tables.files import check_output, replacing

if TYPE_CHECKING:
    from gek.store.database import Database
    from gek.store.library import Library
    from gek.tables.table import Table

Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")]


def caller() -> str:
    """The R package runs commands, and its users know parameters as keywords."""
    return os.environ.get("GEK_CALLER", "cli")


def inform(*messages: str) -> None:
    """Messages go to standard error, so that standard output is data alone."""
    for message in filter(None, messages):
        print(printable(worded(message, caller())), file=sys.stderr)


def report(*lines: str) -> None:
    print(printable(worded("\n".join(lines), caller())))


def confirm(question: str, yes: bool) -> None:
    if not yes and not sys.stdin.isatty():
        raise GekError(f"{question} Pass `--yes` to confirm.")
    if not yes:
        typer.confirm(question, abort=True, err=True)


def archiving(path: Path, yes: bool) -> AbstractContextManager[IO[bytes]]:
    """A file to keep, which replaces another only if the user agrees; or standard output."""
    if str(path) == "-":
        return nullcontext(sys.stdout.buffer)
    check_output(path)
    return replacing(path, lambda: confirm(f"Replace {path}, which holds something else?", yes))


def open_database() -> Database:
    from gek.settings import settings
    from gek.store.database import Database

    return Database(settings())


def open_library(reference: str | None) -> Library:
    from gek.build import starter
    from gek.store.library import Library

    starter.provide(database := open_database(), reference)
    if starter.is_outdated(database, reference):
        inform(
            "This gek ships a newer starter, with other numbers. To take it, run: gek kb starter"
        )
    return Library(database)


def output_format(chosen: str | None, output: Path | None) -> str | None:
    suffix = output.suffix.lower()[1:] if output else ""
    if suffix in ("json", "csv", "tsv", "xlsx") and chosen not in (None, suffix):
        raise GekError(f"--format {chosen} does not go with -o {output}. Leave out --format.")
    if suffix in ("json", "csv", "tsv", "xlsx"):
        return suffix
    if suffix in ("xls", "ods"):
        raise GekError(f"-o {output}: gek writes .csv, .tsv, .xlsx and .json.")
    return chosen


def emit(data: bytes, output: Path | None) -> None:
    if output is None:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    else:
        with replacing(output) as file:
            file.write(data)


def emit_table(table: Table, format: str, output: Path | None) -> None:
    from gek.tables.write import write_table

    if format == "xlsx" and output is None and sys.stdout.isatty():
        raise GekError("A workbook cannot be shown here. Pass -o FILE.xlsx.")
    emit(write_table(table, format), output)


def is_for_reading(chosen: str | None, output: Path | None) -> bool:
    return chosen is None and output is None and sys.stdout.isatty()


def show(table: Table, hidden: Container[str] = (), most: int = 200) -> None:
    """Prints a table for people: without its empty columns, and with numbers rounded."""
    from rich.console import Console
    from rich.table import Table as Grid
    from rich.text import Text

    from gek.tables.cells import as_text

    def cell(value: Any) -> Text:
        return Text(printable(f"{value:.4g}" if isinstance(value, float) else as_text(value)))

    shown = [
        (name, column)
        for name, column in zip(table.header, table.columns, strict=True)
        if name not in hidden and any(value is not None for value in column)
    ]
    grid = Grid(box=None, header_style="bold", pad_edge=False)
    cells = [[cell(name), *map(cell, column[:most])] for name, column in shown]
    for heading, *values in cells:  # Long texts wrap, but words and numbers are never broken.
        longest = max(
            len(word) for text in (heading, *values) for word in text.plain.split() or [""]
        )
        grid.add_column(heading, min_width=min(longest, 24), overflow="fold")
    for row in list(zip(*cells, strict=True))[1:]:
        grid.add_row(*row)
    Console().print(grid, crop=False)
    if len(table) > most:
        inform(f"{len(table) - most:,} more rows. Pass -o FILE for every row and column.")


def deliver(
    table: Table,
    format: str | None = None,
    output: Path | None = None,
    hidden: Container[str] = (),
) -> None:
    """Shows a table in a terminal, and otherwise writes all of it."""
    if is_for_reading(format, output):
        show(table, hidden)
    else:
        emit_table(table, output_format(format, output) or "csv", output)
    inform(*table.notices, table.summary)
