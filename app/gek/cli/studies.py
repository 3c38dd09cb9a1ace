"""Commands that run a whole analysis."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_args

import typer

from gek.cli import terminal
from gek.cli.questions import frozen, with_options
from gek.errors import GekError
from gek.requests.parameters import ModelName, WithRoles

if TYPE_CHECKING:
    from gek.tables.table import Table

app = typer.Typer()

_SHOWN = {"table", "model", "measure", "value", "ci_low", "ci_high", "n", "dropped", "ties", "p"}
Folder = Annotated[
    Path | None, typer.Option("-o", "--output", help="A folder for tidy tables and report.html.")
]
Seed = Annotated[int, typer.Option(min=0, help="The seed of the resampling.")]


def evaluate(
    tables: list[Path], output: Path | None, model: list[str], seed: int, **options: Any
) -> None:
    """Test the model on coercion items, ratings or pairs, with intervals and a report."""
    from gek.questions.cite import citation
    from gek.requests.run import check_parameters
    from gek.studies import evaluation, report, statistics
    from gek.tables.table import Table
    from gek.tables.write import write_table

    models: list[Any] = list(dict.fromkeys(model or ["paper"]))
    if unknown := set(models) - set(get_args(ModelName)):
        raise GekError(f"--model {unknown.pop()}: choose from {', '.join(get_args(ModelName))}.")
    check_parameters(parameters := WithRoles(**frozen(options)))
    library, evaluations = terminal.open_library(parameters.kb), []
    version = library.open(parameters.kb).version
    parameters = replace(parameters, kb=str(version))
    stems = ["input" if str(path) == "-" else path.stem for path in tables]
    for n, (path, stem) in enumerate(zip(tables, stems, strict=True), 1):
        data, name = terminal.read_file(path), f"{stem}-{n}" if stems.count(stem) > 1 else stem
        with terminal.naming(path):
            study = evaluation.read_study(name, data, parameters)
            evaluations.append(
                done := evaluation.evaluate(library, study, parameters, models, seed)
            )
        counts = ", ".join(
            f"{n:,} {status}" for status, n in done.statuses(models[0]).most_common()
        )
        terminal.say("; ".join([f"{version}: {path}: {counts}", *study.table.notices]))

    results = Table.of([result for done in evaluations for result in done.results])
    format = parameters.format or "csv"
    if output is not None:
        files = {f"results.{format}": write_table(results, format)}
        for done in evaluations:
            for name, findings in done.findings.items():
                files[f"{done.study.name}.{name}.{format}"] = write_table(findings.items, format)
        files["report.html"] = report.render(
            "evaluation.html",
            kb=version,
            citation=citation(version, models, parameters.k),
            evaluations=evaluations,
            plots=report.PLOTS,
            resamples=statistics.RESAMPLES,
            seed=seed,
        )
        write_folder(output, files, tables)
    print_results(results, parameters.format, _SHOWN)


def write_folder(folder: Path, files: dict[str, bytes], inputs: list[Path]) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GekError(f"-o {folder}: {error.strerror}. Name a folder.") from None
    for name in files:
        terminal.check_output(folder / name, *inputs)
    for name, data in files.items():
        terminal.emit(data, folder / name)
    terminal.say(f"Wrote {folder / 'report.html'} and its tables.")


def print_results(results: "Table", format: str | None, shown: set[str]) -> None:
    if terminal.is_for_reading(format, None):
        terminal.show(results, set(results.header) - shown)
    else:
        terminal.emit_table(results, "csv" if format in (None, "xlsx") else str(format), None)


app.command()(
    with_options(
        evaluate,
        WithRoles,
        without=("model", "also", "explain"),
        tables=(Annotated[list[Path], typer.Argument(help="Stimuli or ratings.")], ...),
        output=(Folder, None),
        model=(
            Annotated[list[str], typer.Option(help="paper or adaptive; give both to compare.")],
            [],
        ),
        seed=(Seed, 0),
    )
)
