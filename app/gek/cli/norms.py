"""Commands that manage lists of affective norms."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gek.cli import terminal
from gek.errors import NotFoundError
from gek.tables.files import naming, read_file

if TYPE_CHECKING:
    from gek.store.database import Database
    from gek.store.norms import NormList

app = typer.Typer()
norms = typer.Typer(no_args_is_help=True)
app.add_typer(norms, name="norms", help="Load, list, show and drop affective norms.")

Name = Annotated[str, typer.Argument(help="The name of a norm list.")]
Kb = Annotated[str | None, typer.Option(help="The knowledge base whose coverage is reported.")]


@norms.command()
def load(
    files: Annotated[list[Path], typer.Argument(help="CSV, TSV, xlsx, or plain lists of words.")],
    name: Annotated[str, typer.Option(help="The name to use with --norms.")],
    column: Annotated[
        list[str] | None,
        typer.Option(
            help="word=, pos=, norm= or NORM= a header or number. Several, as A,B, are averaged."
        ),
    ] = None,
    sheet: Annotated[str | None, typer.Option(help="The sheet of a workbook.")] = None,
    encoding: Annotated[str, typer.Option(help="The encoding of the files.")] = "utf-8",
    lang: Annotated[str | None, typer.Option(help="The words' language, such as en.")] = None,
    kb: Kb = None,
    yes: terminal.Yes = False,
) -> None:
    """Load ratings of words, or a polarity lexicon."""
    from gek.affect.norm_lists import NormReader
    from gek.store import norms as store
    from gek_loaders.identifying import recognise_language

    reader = NormReader()
    for path in dict.fromkeys(files):
        data = read_file(path)
        with naming(path):
            reader.read(path.name, data, column or (), sheet, encoding)
    ratings, database = reader.ratings(), terminal.open_database()
    earlier = {one.name: one.checksum for one in store.list_norms(database)}.get(name)
    if earlier not in (None, store.checksum_of(ratings)):
        terminal.confirm(f"Replace the other ratings of {name} (hash {earlier}) for good?", yes)
    about: dict[str, Any] = {"readings": reader.readings, "counts": +reader.counts}
    words = (key.partition("\t")[0] for rated in ratings.values() for key in rated)
    about["lang"] = lang.lower() if lang else recognise_language(words)
    _describe(database, store.save(database, name, ratings, about), kb)


def _describe(database: Database, found: NormList, kb: str | None) -> None:
    import numpy as np

    from gek.store.library import Library
    from gek.store.norms import ratings_of

    lines = [f"{found.name} (hash {found.checksum})", *found.about["readings"]]
    lines.append(f"language: {found.about['lang'] or 'not recognised; `--lang` sets it'}")
    lines += [f"{count:>12,}  {rule}" for rule, count in found.about["counts"].items()]
    lines += [
        f"{count:>12,}  words rated for {norm}" for norm, count in found.about["words"].items()
    ]
    try:
        opened = (terminal.open_library(kb) if kb else Library(database)).open(kb)
    except NotFoundError:
        if kb:
            raise
        lines.append(f"For its coverage of a corpus: gek norms show {found.name} --kb NAME")
    else:
        tokens = opened.lexicon.tokens
        for norm, ratings in ratings_of(database, found.checksum, opened.lexicon).items():
            is_rated = np.isfinite(ratings)
            lines.append(
                f"{norm} covers {is_rated.sum():,} of the {len(tokens):,} words of {opened.version}, "
                f"and {tokens[is_rated].sum() / tokens.sum():.1%} of their tokens"
            )
    terminal.report(*lines)


@norms.command("list")
def list_() -> None:
    """List the norm lists."""
    from gek.store.norms import describe_norms
    from gek.tables.table import Table

    terminal.deliver(Table.of(describe_norms(terminal.open_database()), ["norms"]))


@norms.command()
def show(name: Name, kb: Kb = None) -> None:
    """Show how a list was read, and how much of a corpus it covers."""
    from gek.store.norms import find

    database = terminal.open_database()
    _describe(database, find(database, name), kb)


@norms.command()
def drop(name: Name, yes: terminal.Yes = False) -> None:
    """Drop a norm list."""
    from gek.store import norms as store

    store.find(database := terminal.open_database(), name)
    terminal.confirm(f"Drop the norm list {name} for good?", yes)
    store.drop(database, name)
    terminal.inform(f"Dropped {name}.")
