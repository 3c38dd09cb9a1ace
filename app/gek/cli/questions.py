"""A command for each question and look-up, with the options of its parameters."""

from collections.abc import Callable
from dataclasses import MISSING, fields
from inspect import Parameter, Signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_origin

import typer

from gek.cli import terminal
from gek.requests.parameters import Common, Tabular, public_name
from gek.requests.questions import Lookup, Question

if TYPE_CHECKING:
    from gek.requests.run import Scored

Output = Annotated[
    Path | None,
    typer.Option("-o", "--output", help="Write to a .csv, .tsv, .xlsx or .json file."),
]
_TableFile = Annotated[
    Path, typer.Argument(help="A CSV, TSV, xlsx or JSON table; - for standard input.")
]


def with_options(
    command: Callable[..., None], kind: type[Common], without: tuple[str, ...] = (), **own: Any
) -> Callable[..., None]:
    """Gives `command` the signature that Typer reads: `own`, then the dataclass's fields."""
    signature = [
        Parameter(name, Parameter.KEYWORD_ONLY, annotation=annotation, default=default)
        for name, (annotation, default) in own.items()
    ]
    for field in (field for field in fields(kind) if field.name not in without):
        is_list, help = get_origin(field.type) is tuple, field.metadata["help"]
        flag = public_name(field.name).replace("_", "-")
        flags = ("-k", "--k") if flag == "k" else (f"--{flag}",)
        is_positional = field.metadata.get("positional")
        info = typer.Argument(help=help) if is_positional else typer.Option(*flags, help=help)
        annotation = Annotated[list[str] if is_list else field.type, info]  # type: ignore[valid-type]
        default = Parameter.empty if field.default is MISSING else [] if is_list else field.default
        signature.append(
            Parameter(field.name, Parameter.KEYWORD_ONLY, annotation=annotation, default=default)
        )
    command.__signature__ = Signature(signature)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in signature}
    return command


def frozen(options: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(v) if isinstance(v, list) else v for name, v in options.items()}


def score_file(question: Question, path: Path | None, parameters: Tabular) -> "Scored":
    from gek.requests import run

    run.check_parameters(parameters)
    data = terminal.read_file(path) if path else b""
    library = terminal.open_library(parameters.kb)
    with terminal.naming(path):
        is_json = path is not None and path.suffix.lower() == ".json"
        table, parameters = run.read_input(library, question, data, parameters, is_json)
        return run.score(library, question, table, parameters)


def answer(question: Question, path: Path | None, output: Path | None, parameters: Tabular) -> None:
    terminal.check_output(output, *([path] if path else []))
    terminal.output_format(parameters.format, output)
    scored = score_file(question, path, parameters)
    format = terminal.output_format(parameters.format, output, scored.table.dialect.format)
    if terminal.is_for_reading(parameters.format, output) and not parameters.explain:
        hidden = scored.ours.keys() - {*question.headline, "status", "note"}
        terminal.show(scored.table, hidden - set(scored.table.header[: -len(scored.ours)]))
    else:
        terminal.emit_table(scored.shaped_for(format), format, output)
    for line in (*scored.table.notices, scored.summary()):
        terminal.say(line)


def add_question(app: typer.Typer, question: Question) -> None:
    def command(table: Path, output: Path | None, **options: Any) -> None:
        answer(question, table, output, question.parameters(**frozen(options)))

    own: dict[str, Any] = {"table": (_TableFile, ...), "output": (Output, None)}
    fields_ = ", ".join((*question.required, *(f"{name} (optional)" for name in question.optional)))
    app.command(question.name, help=f"{question.summary}\n\nColumns: {fields_}.")(
        with_options(command, question.parameters, **own)
    )


def add_lookup(app: typer.Typer, lookup: Lookup) -> None:
    def command(output: Path | None, **options: Any) -> None:
        import orjson

        from gek.requests import run

        parameters = lookup.parameters(**frozen(options))
        terminal.check_output(output)
        format = terminal.output_format(parameters.format, output)
        found = run.look_up(terminal.open_library(parameters.kb), lookup, parameters)
        if terminal.is_for_reading(parameters.format, output):
            terminal.show(run.as_table(lookup, found), found.keys(), parameters.limit)
        elif format == "json":
            terminal.emit(orjson.dumps(found) + b"\n", output)
        else:
            terminal.emit_table(run.as_table(lookup, found), format, output)
        status = found.get("status", "ok")
        about = [f"{found['kb']}: {len(found[lookup.name]):,} {lookup.name}", found.get("note")]
        terminal.say("; ".join(filter(None, [*about, status != "ok" and status])))

    app.command(lookup.name, help=lookup.summary)(
        with_options(command, lookup.parameters, output=(Output, None))
    )
