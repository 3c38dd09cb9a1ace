"""A command for each question and look-up."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gek.cli import terminal
from gek.cli.options import add_command
from gek.errors import GekError
from gek.requests.lookups import LOOKUPS
from gek.requests.parameters import Column, FormatName, Lookup, OfKnowledgeBase, Question
from gek.requests.questions import QUESTIONS, Shift, Suggest
from gek.tables.files import check_output, naming, read_file

if TYPE_CHECKING:
    from gek.store.library import Library

app = typer.Typer()

Format = Annotated[FormatName | None, typer.Option(help="The format of the answer.")]
Output = Annotated[
    Path | None,
    typer.Option("-o", "--output", help="Write to a .csv, .tsv, .xlsx or .json file."),
]


@contextmanager
def opened(asked: OfKnowledgeBase, table: Path | None) -> Iterator[tuple[Library, bytes, bool]]:
    """The knowledge bases, the table's bytes, and whether they must be JSON. Errors name the file."""
    data, library = read_file(table) if table else b"", terminal.open_library(asked.kb)
    with naming(table):
        yield library, data, table is not None and table.suffix.lower() == ".json"


def ask(
    asked: OfKnowledgeBase, table: Path | None, output: Path | None, format: str | None
) -> None:
    """Writes the whole answer, as the service would."""
    import orjson

    from gek.answering import answer

    check_output(output, *([table] if table else []))
    format = terminal.output_format(format, output)
    with opened(asked, table) as (library, data, is_json):
        found, _ = answer(library, asked, data, format or "csv", terminal.caller(), is_json)
    if isinstance(found, dict):
        terminal.emit(orjson.dumps(found, default=str) + b"\n", output)
        terminal.inform(found.get("note") or "")
    else:
        terminal.deliver(
            found, format or ("tsv" if found.dialect.format == "tsv" else "csv"), output
        )


def question(
    asked: Question,
    table: Annotated[
        Path | None, typer.Argument(help="A CSV, TSV, xlsx or JSON table; - for standard input.")
    ] = None,
    output: Output = None,
    format: Format = None,
) -> None:
    if table is None and not asked.needs_no_table():
        more = ", or a count with `--items 24`" * isinstance(asked, Suggest)
        raise GekError(f"Give a table, or - for standard input{more}.")
    if not terminal.is_for_reading(format, output) or asked.explain:
        return ask(asked, table, output, format)
    from gek.requests import run

    with opened(asked, table) as (library, data, is_json):
        scored = run.answer(library, asked, data, is_json)
    norms = [name.removesuffix("_coverage") for name in scored.ours if name.endswith("_coverage")]
    shown = {norm + ending for norm in norms or [""] for ending in asked.headline}
    hidden = scored.ours.keys() - {*shown, "status", "note"}
    return terminal.deliver(scored.table, hidden=hidden & scored.table.added.keys())


def look_up(asked: Lookup, output: Output = None, format: Format = None) -> None:
    if not terminal.is_for_reading(format, output):
        return ask(asked, None, output, format)
    from gek.requests import run

    table = run.as_table(asked, found := run.look_up(terminal.open_library(asked.kb), asked))
    terminal.show(table, found.keys(), asked.limit)
    return terminal.inform(*table.notices, table.summary)


for kind in QUESTIONS:
    if kind is not Shift:  # Its command can also regress.
        required, optional = map(kind.columns, Column)
        columns = ", ".join((*required, *(f"{name} (optional)" for name in optional)))
        add_command(app, kind, question, help=f"{kind.summary()}\n\nColumns: {columns}.")
for lookup in LOOKUPS:
    add_command(app, lookup, look_up)
