"""Commands that add dense vectors to a knowledge base."""

import time
from pathlib import Path
from typing import Annotated

import typer

from gek.cli import corpora, terminal

app = typer.Typer()
vectors = typer.Typer(no_args_is_help=True)
app.add_typer(vectors, name="vectors", help="Load pretrained word vectors.")

_STEPS = 10**6


@app.command()
def train(
    kb: corpora.NewName,
    seed: Annotated[int, typer.Option(min=0, help="The seed of the training.")] = 0,
    windows: Annotated[
        str | None,
        typer.Option(help="Take word contexts from this knowledge base, loaded with --window."),
    ] = None,
    memory: corpora.Memory = corpora.DEFAULT_MEMORY,
) -> None:
    """Fit the adaptive model and its dense vectors to a knowledge base, as a new version."""
    from gek.build.learning import train_version
    from gek.build.loading import Job

    started, database = time.monotonic(), terminal.open_library(kb).database
    with terminal.progress(_STEPS, "Training") as (stage, advance):
        job = Job(database, kb, corpora.memory_bytes(memory), stage)
        version = train_version(job, seed, lambda share: advance(round(share * _STEPS)), windows)
    corpora.report_version(version, started)


@vectors.command()
def load(
    file: Annotated[Path, typer.Argument(help="word2vec text or .bin, GloVe, or fastText .vec.")],
    kb: corpora.NewName,
    memory: corpora.Memory = corpora.DEFAULT_MEMORY,
) -> None:
    """Add pretrained vectors to a knowledge base, as a new version."""
    from gek.build.learning import import_vectors
    from gek.build.loading import Job

    started, database = time.monotonic(), terminal.open_library(kb).database
    with terminal.progress() as (stage, _):
        version = import_vectors(Job(database, kb, corpora.memory_bytes(memory), stage), file)
    corpora.report_version(version, started)
