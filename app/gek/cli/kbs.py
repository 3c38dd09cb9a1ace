"""Commands that manage knowledge bases and move them between machines."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gek.cli import terminal
from gek.cli.options import add_command
from gek.requests.corpora import NewVersion
from gek.requests.lookups import Cite
from gek.requests.parameters import DEFAULT_K, ModelName

if TYPE_CHECKING:
    from gek.store.catalogue import Version

app = typer.Typer()
kb = typer.Typer(no_args_is_help=True)
app.add_typer(kb, name="kb", help="List, show, cite and drop knowledge bases.")

Name = Annotated[str, typer.Argument(help="NAME, NAME@NUMBER or NAME@HASH.")]
NameOrDefault = Annotated[str | None, typer.Argument(help="NAME, NAME@NUMBER or NAME@HASH.")]


@kb.command("list")
def list_() -> None:
    """List every version of every knowledge base."""
    from gek.store import catalogue
    from gek.tables.table import Table

    table = Table.of(catalogue.describe_versions(terminal.open_database()), ["kb"])
    if not len(table):
        terminal.inform("No knowledge base yet. The first question publishes `starter`.")
    terminal.deliver(
        table, hidden=set(table.header) - {"kb", "kb_hash", "tokens", "lang", "default"}
    )


@kb.command()
def show(name: NameOrDefault = None) -> None:
    """Show a version's sizes, options and sources."""
    version = terminal.open_library(name).open(name).version
    manifest = version.manifest
    lines = [
        f"{version} (hash {version.kb_hash}), counted by gek {manifest['gek_version']}, "
        f"published {version.published:%Y-%m-%d %H:%M}",
        *describe_sizes(version),
        "Options: " + ", ".join(f"{key}={value}" for key, value in version.options.items()),
        f'SQL views: in the schema "{version.views}"',
        "Sources:",
        *(
            "{tokens:>15,}  {name} ({format}, {scheme}, sha256 {sha256})".format(**source)
            for source in manifest["sources"]
        ),
        manifest["credit"],
    ]
    terminal.report(*filter(None, lines))


@kb.command()
def cite(
    name: NameOrDefault = None,
    model: Annotated[ModelName, typer.Option(help="The model to describe.")] = "paper",
    k: Annotated[int, typer.Option("-k", "--k", help="The fillers in a prototype.")] = DEFAULT_K,
    lm: Annotated[str | None, typer.Option(help="The language model to describe.")] = None,
    norms: Annotated[
        list[str] | None, typer.Option(help="Describe the scores on a norm list.")
    ] = None,
) -> None:
    """Print a methods paragraph and BibTeX."""
    from gek.requests.run import look_up

    asked = Cite.parse({"kb": name, "model": model, "k": k, "lm": lm, "norms": norms or ()})
    terminal.report(look_up(terminal.open_library(name), asked)["citation"])


@kb.command()
def default(name: NameOrDefault = None) -> None:
    """Set the knowledge base that answers when none is named, or show it."""
    from gek.store import catalogue

    library = terminal.open_library(name)
    if name is None:
        print(library.open(None).version)
        return
    terminal.inform(
        f"The default is {catalogue.set_default(library.database, name)}. No load moves it."
    )
    if overriding := library.database.settings.default_kb:
        terminal.inform(f"GEK_DEFAULT_KB={overriding} overrides it here.")


@kb.command()
def starter() -> None:
    """Take the starter that ships with this gek. An earlier one stays, but not as the default."""
    from gek.build.starter import is_outdated, publish_starter
    from gek.store import catalogue

    started, database = time.monotonic(), terminal.open_database()
    report_version(version := publish_starter(database), started)
    if is_outdated(database, None):
        terminal.inform(f"The default is now {catalogue.set_default(database, str(version))}.")


@kb.command()
def drop(name: Name, yes: terminal.Yes = False) -> None:
    """Drop one version, or every version of a bare name."""
    from gek.store import catalogue

    database = terminal.open_database()
    doomed = catalogue.versions_named(database, name)
    names = ", ".join(map(str, doomed))
    terminal.confirm(f"Drop {names} for good?", yes)
    catalogue.drop(database, doomed)
    terminal.inform(f"Dropped {names}.")


@app.command()
def export(
    name: Name,
    output: Annotated[Path, typer.Option("-o", "--output", help="The file to write.")],
    examples: Annotated[
        bool,
        typer.Option("--examples", help="Include the corpus's sentences, if its licence allows."),
    ] = False,
    yes: terminal.Yes = False,
) -> None:
    """Write a version as one snapshot file."""
    from gek.build import exporting

    opened = terminal.open_library(name).open(name)
    database, version = opened.database, opened.version
    with terminal.archiving(output, yes) as file:
        if examples:
            opened.require_text()
            scratch = database.settings.data_dir / "work"
            exporting.export_with_text(database.read, version.id, file, scratch)
        else:
            exporting.export(database.read, version.id, file)
    terminal.inform(f"Wrote {opened.version} (hash {opened.version.kb_hash}) to {output}.")


def import_(
    asked: NewVersion, file: Annotated[Path, typer.Argument(help="A file from `gek export`.")]
) -> None:
    """Publish a snapshot file as a new version."""
    from gek.build.job import Job

    started = time.monotonic()
    report_version(Job.of(terminal.open_database(), asked).import_file(file), started)


add_command(app, NewVersion, import_, "import")


def report_version(version: Version, started: float) -> None:
    lines = [f"Published {version} (hash {version.kb_hash}) in {time.monotonic() - started:.1f} s"]
    lines += describe_sizes(version)
    lines.append(
        f"Ask it with --kb {version.name}, or make it the default: gek kb default {version.name}"
    )
    terminal.report(*lines)


def describe_sizes(version: Version) -> list[str]:
    described = version.describe()
    lines = [
        f"{described[size]:>15,}  {size}" for size in ("tokens", "instances", "events", "lexemes")
    ]
    if dictionary := version.manifest["dictionary"]:
        lines.append(
            f"{version.manifest['repaired']:>15,}  tokens' lemmas repaired, with {dictionary}"
        )
    if imported := version.manifest["imported"]:
        lines.append(
            "{words:>15,}  of {of_words:,} words have vectors from {name}, or {token_share:.1%} "
            "of their tokens".format(**imported)
        )
    skipped = dict(version.manifest["skipped"])
    if rare := version.sizes["rare_heads"]:
        skipped[f"verb tokens of lemmas seen fewer than {described['min_word_count']} times"] = rare
    if skipped:
        lines.append("Skipped:")
        commonest = sorted(skipped.items(), key=lambda item: -item[1])[:20]
        lines += [f"{count:>15,}  {why}" for why, count in commonest]
    return lines
