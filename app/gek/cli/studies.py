"""Commands that run a whole analysis."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gek.cli import questions, terminal
from gek.cli.options import add_command
from gek.errors import GekError
from gek.requests.questions import Evaluate, Regress
from gek.tables.files import read_file, write_folder

if TYPE_CHECKING:
    from gek.studies.stimuli import Results

app = typer.Typer()

_SHOWN = {
    "table",
    "model",
    "analysis",
    "measure",
    "value",
    "ci_low",
    "ci_high",
    "n",
    "dropped",
    "ties",
    "p",
}


def evaluate(
    asked: Evaluate,
    tables: Annotated[list[Path], typer.Argument(help="Stimuli or ratings.")],
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", help="A folder for tidy tables, figures and report.html."),
    ] = None,
    format: questions.Format = None,
) -> None:
    from gek.studies import evaluation

    if format == "frame" and len(tables) == 1:
        return questions.ask(asked, tables[0], output, format)
    library, files = terminal.open_library(asked.kb), [(path, read_file(path)) for path in tables]
    return _deliver(evaluation.evaluate(library, asked, files), format, output, tables, _SHOWN)


def shift(
    asked: Regress,
    table: Annotated[
        Path | None, typer.Argument(help="The pairs, unless an affix finds them.")
    ] = None,
    output: questions.Output = None,
    format: questions.Format = None,
) -> None:
    if not asked.regress:
        if (asked.outcome, asked.score, asked.reference) != ("valence", "mean", None):
            raise GekError("--outcome, --score and --reference go with --regress.")
        return questions.question(asked, table, output, format)
    from gek.requests import run
    from gek.studies import regression

    with questions.opened(asked, table) as (library, data, is_json):
        scored = run.answer(library, asked, data, is_json)
    shown = {"term", "estimate", "std_error", "t", "p"}
    return _deliver(
        regression.study(scored, asked), format, output, [table] if table else [], shown
    )


def _deliver(
    results: Results, format: str | None, folder: Path | None, inputs: list[Path], shown: set[str]
) -> None:
    if folder is not None:
        write_folder(folder, results.files(format or "csv"), *inputs)
        terminal.inform(f"Wrote {folder / 'report.html'} with its tables and figures.")
    hidden = set(results.table.header) - shown
    terminal.deliver(results.table, "csv" if format == "xlsx" else format, hidden=hidden)


add_command(app, Evaluate, evaluate)
add_command(app, Regress, shift)
