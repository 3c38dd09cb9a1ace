"""Commands that add dense vectors to a knowledge base."""

import time
from pathlib import Path
from typing import Annotated

import typer

from gek.cli import kbs, terminal
from gek.cli.options import add_command
from gek.requests.corpora import NewVersion

app = typer.Typer()
vectors = typer.Typer(no_args_is_help=True)
app.add_typer(vectors, name="vectors", help="Load pretrained word vectors.")


def train(
    asked: NewVersion,
    seed: Annotated[int, typer.Option(min=0, help="The seed of the training.")] = 0,
    windows: Annotated[
        str | None,
        typer.Option(help="Take word contexts from this knowledge base, loaded with --window."),
    ] = None,
) -> None:
    """Fit the adaptive model and its dense vectors to a knowledge base, as a new version."""
    from gek.build.job import Job
    from gek.build.learning import train_version

    started, job = time.monotonic(), Job.of(terminal.open_library(asked.kb).database, asked)
    kbs.report_version(train_version(job, seed, windows), started)


def load(
    asked: NewVersion,
    file: Annotated[Path, typer.Argument(help="word2vec text or .bin, GloVe, or fastText .vec.")],
    encoding: Annotated[str, typer.Option(help="The encoding of the file's words.")] = "utf-8",
) -> None:
    """Add pretrained vectors to a knowledge base, as a new version."""
    from gek.build.job import Job
    from gek.build.learning import import_vectors

    started, job = time.monotonic(), Job.of(terminal.open_library(asked.kb).database, asked)
    kbs.report_version(import_vectors(job, file, encoding), started)


add_command(app, NewVersion, train, "train")
add_command(vectors, NewVersion, load, "load")
