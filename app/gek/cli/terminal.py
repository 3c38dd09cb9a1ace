"""What commands share: messages, progress, files, and opening the database."""

import os
import sys
import tempfile
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from gek.errors import GekError

if TYPE_CHECKING:
    from gek.store.database import Database
    from gek.store.library import Library
    from gek.tables.table import Table


def printable(text: str) -> str:
    """Users' text without the control characters that a terminal would obey."""
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)


def say(message: str) -> None:
    """Messages go to standard error, so that standard output is data alone."""
    print(printable(message), file=sys.stderr)


def open_database() -> "Database":
    from gek.settings import settings
    from gek.store.database import Database

    return Database(settings())


def open_library(reference: str | None) -> "Library":
    """The knowledge bases, with the starter published if `reference` is its first use."""
    from gek.store import catalogue
    from gek.store.library import Library

    database = open_database()
    try:
        catalogue.resolve(database, reference)
    except catalogue.NoStarterError:
        from gek.build.loading import publish_starter

        say("Publishing the starter knowledge base (once; about 20 seconds)")
        with progress() as (stage, _):
            publish_starter(database, stage)
    return Library(database)


@contextmanager
def progress(
    total: int = 0, measured: str = "Reading"
) -> Iterator[tuple[Callable[[str], None], Callable[[int], None]]]:
    """Yields one function that starts a stage, and one that advances `measured` towards `total`."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    is_live = sys.stderr.isatty()
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn())
    bars = Progress(
        *columns, TimeElapsedColumn(), console=Console(stderr=True), disable=not is_live
    )

    def stage(name: str) -> None:
        for task in bars.tasks:
            bars.update(task.id, total=1, completed=1)
        bars.add_task(name, total=total if total and name == measured else None)
        if not is_live:
            say(name)

    def advance(amount: int) -> None:
        task = bars.tasks[-1]
        before = int(task.percentage // 25)
        bars.advance(task.id, amount)
        if not is_live and before < task.percentage // 25 < 4:
            say(f"{task.description}: {task.percentage:.0f}%")

    with bars:
        yield stage, advance
        for task in bars.tasks:
            bars.update(task.id, total=1, completed=1)


def read_file(path: Path) -> bytes:
    """A user's table, or standard input for `-`. Reading stops just past the limit."""
    from gek.settings import settings

    try:
        with sys.stdin.buffer if str(path) == "-" else path.open("rb") as file:
            return file.read(settings().max_body_bytes + 1)
    except OSError as error:
        raise GekError(f"{path}: {error.strerror}. Check the path.") from None


@contextmanager
def naming(path: Path | None) -> Iterator[None]:
    """Adds the file's name to what is said of its content."""
    try:
        yield
    except GekError as error:
        if path and error.status in (413, 422):
            error.args = (f"{'standard input' if str(path) == '-' else path}: {error}",)
        raise


def check_output(output: Path | None, *inputs: Path) -> None:
    if output is None:
        return
    if not output.resolve().parent.is_dir() or output.is_dir():
        raise GekError(f"-o {output}: name a file in a folder that exists.")
    for path in inputs if output.is_file() else ():
        source = os.fstat(0) if str(path) == "-" else path.stat() if path.exists() else None
        if source and os.path.samestat(source, output.stat()):
            raise GekError(f"-o {output} would overwrite the input. Choose another name.")


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only when it is whole."""
    try:
        if path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
            with path.open("wb") as stream:
                yield stream
            return
        path = path.resolve()
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".gek-") as folder:
            with (draft := Path(folder, "draft")).open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if path.exists():
                draft.chmod(path.stat().st_mode)
            draft.replace(path)
    except OSError as error:
        raise GekError(f"Cannot write {path}: {error.strerror}.") from None


def output_format(chosen: str | None, output: Path | None, came_in: str = "csv") -> str:
    suffix = output.suffix.lower()[1:] if output else ""
    if suffix in ("json", "csv", "tsv", "xlsx") and chosen not in (None, suffix):
        raise GekError(f"--format {chosen} does not go with -o {output}. Leave out --format.")
    if suffix in ("json", "csv", "tsv", "xlsx"):
        return suffix
    if suffix in ("xls", "ods"):
        raise GekError(f"-o {output}: gek writes .csv, .tsv, .xlsx and .json.")
    return chosen or ("tsv" if came_in == "tsv" else "csv")


def emit(data: bytes, output: Path | None) -> None:
    if output is None:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    else:
        with replacing(output) as file:
            file.write(data)


def emit_table(table: "Table", format: str, output: Path | None) -> None:
    from gek.tables.write import write_table

    if format == "xlsx" and output is None and sys.stdout.isatty():
        raise GekError("A workbook cannot be shown here. Pass -o FILE.xlsx.")
    emit(write_table(table, format), output)


def is_for_reading(chosen: str | None, output: Path | None) -> bool:
    return chosen is None and output is None and sys.stdout.isatty()


def show(table: "Table", hidden: Container[str] = (), most: int = 200) -> None:
    """Prints a table for people: without its empty columns, and with numbers rounded."""
    from rich.console import Console
    from rich.table import Table as Grid
    from rich.text import Text

    from gek.tables.write import as_text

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
        say(f"{len(table) - most:,} more rows. Pass -o FILE for every row and column.")
