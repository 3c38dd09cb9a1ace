"""Commands that manage knowledge bases and move them between machines."""

import sys
import time
from pathlib import Path
from typing import Annotated

import typer

from gek.cli import corpora, terminal
from gek.errors import GekError
from gek.requests.parameters import DEFAULT_K, ModelName

app = typer.Typer()
kb = typer.Typer(no_args_is_help=True)
app.add_typer(kb, name="kb", help="List, show, cite and drop knowledge bases.")

Name = Annotated[str, typer.Argument(help="NAME or NAME@VERSION.")]
NameOrDefault = Annotated[str | None, typer.Argument(help="NAME or NAME@VERSION.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")]


@kb.command("list")
def list_() -> None:
    """List every version of every knowledge base."""
    from gek.store import catalogue
    from gek.tables.table import Table

    table = Table.of(catalogue.describe_versions(terminal.open_database()), ["kb"])
    if not len(table):
        terminal.say("No knowledge base yet. The first question publishes `starter`.")
    if sys.stdout.isatty():
        terminal.show(table, set(table.header) - {"kb", "kb_hash", "tokens", "lang", "default"})
    else:
        terminal.emit_table(table, "csv", None)


@kb.command()
def show(name: NameOrDefault = None) -> None:
    """Show a version's sizes, options and sources."""
    version = terminal.open_library(name).open(name).version
    manifest = version.manifest
    lines = [
        f"{version} (hash {version.kb_hash}), counted by gek {manifest['gek_version']}, "
        f"published {version.published:%Y-%m-%d %H:%M}",
        *corpora.describe_sizes(version),
        "Options: " + ", ".join(f"{key}={value}" for key, value in version.options.items()),
        "Sources:",
        *(
            "{tokens:>15,}  {name} ({format}, {scheme}, sha256 {sha256})".format(**source)
            for source in manifest["sources"]
        ),
        manifest["credit"],
    ]
    print(terminal.printable("\n".join(lines).rstrip()))


@kb.command()
def cite(
    name: NameOrDefault = None,
    model: Annotated[ModelName, typer.Option(help="The model to describe.")] = "paper",
    k: Annotated[int, typer.Option("-k", min=1, help="The fillers in a prototype.")] = DEFAULT_K,
) -> None:
    """Print a methods paragraph and BibTeX."""
    from gek.questions.cite import citation

    print(terminal.printable(citation(terminal.open_library(name).open(name).version, [model], k)))


@kb.command()
def default(name: NameOrDefault = None) -> None:
    """Set the knowledge base that answers when none is named, or show it."""
    from gek.store import catalogue

    library = terminal.open_library(name)
    if name is None:
        print(library.open(None).version)
        return
    catalogue.set_default(library.database, name)
    terminal.say(f"The default is {name}.")
    if overriding := library.database.settings.default_kb:
        terminal.say(f"GEK_DEFAULT_KB={overriding} overrides it here.")


def confirm(question: str, yes: bool) -> None:
    if not yes and not sys.stdin.isatty():
        raise GekError(f"{question} Pass --yes to confirm.")
    if not yes:
        typer.confirm(question, abort=True, err=True)


@kb.command()
def drop(name: Name, yes: Yes = False) -> None:
    """Drop one version, or every version of a bare name."""
    from gek.store import catalogue

    database = terminal.open_database()
    doomed = catalogue.versions_named(database, name)
    names = ", ".join(map(str, doomed))
    confirm(f"Drop {names} for good?", yes)
    catalogue.drop(database, doomed)
    terminal.say(f"Dropped {names}.")


@app.command()
def export(
    name: Name, output: Annotated[Path, typer.Option("-o", "--output", help="The file to write.")]
) -> None:
    """Write a version as one snapshot file."""
    from gek.store import catalogue

    terminal.check_output(output)
    opened = terminal.open_library(name).open(name)
    with terminal.replacing(output) as file:
        catalogue.export(opened.database, opened.version, file)
    terminal.say(f"Wrote {opened.version} (hash {opened.version.kb_hash}) to {output}.")


@app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="A file from `gek export`.")],
    kb: corpora.NewName,
    memory: corpora.Memory = corpora.DEFAULT_MEMORY,
) -> None:
    """Publish a snapshot file as a new version."""
    from gek.build.loading import Job

    started = time.monotonic()
    with terminal.progress() as (stage, _):
        job = Job(terminal.open_database(), kb, corpora.memory_bytes(memory), stage)
        version = job.import_file(file)
    corpora.report_version(version, started)
