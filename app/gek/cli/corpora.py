"""Commands that read corpora."""

import time
from pathlib import Path
from typing import Annotated

import typer

from gek.cli import kbs, terminal
from gek.cli.options import add_command
from gek.errors import GekError
from gek.requests.corpora import Load

app = typer.Typer()


def load(asked: Load) -> None:
    from gek.build import loading
    from gek.build.job import Job

    started = time.monotonic()
    kbs.report_version(loading.load(Job.of(terminal.open_database(), asked), asked), started)


add_command(app, Load, load)


@app.command()
def parse(
    texts: Annotated[list[Path], typer.Argument(help="Text files, and folders of .txt files.")],
    output: Annotated[Path, typer.Option("-o", "--output", help="The folder for the CoNLL-U.")],
    lang: Annotated[str, typer.Option(help="Picks spaCy's small pipeline for it.")] = "en",
    pipeline: Annotated[
        str | None,
        typer.Option("--pipeline", "--model", help="Any spaCy pipeline, by name or folder."),
    ] = None,
    by_line: Annotated[
        bool, typer.Option("--by-line", help="Never join lines, as for a list of sentences.")
    ] = False,
    encoding: Annotated[str, typer.Option(help="The encoding of the files.")] = "utf-8",
    workers: Annotated[
        int | None, typer.Option(min=1, help="Jobs at once; by default a core each.")
    ] = None,
) -> None:
    """Parse raw text into CoNLL-U with spaCy. If stopped, run it again to go on."""
    from gek.progress import Progress
    from gek.stimuli.pipelines import fast_pipeline, provide
    from gek_loaders.files import find_files, total_size
    from gek_loaders.parse_files import Parsing
    from gek_loaders.parts import usable_cores

    files, _ = find_files(texts, (".txt",))
    name, workers = provide(pipeline or fast_pipeline(lang)), workers or usable_cores()
    with (progress := Progress()).shown():
        progress.stage("Reading", total_size(files))
        try:
            written = Parsing(output, name, workers, encoding, by_line, progress.advance).run(files)
        except OSError as error:
            raise GekError(f"-o {output}: {error.strerror}. Run it again to go on.") from None
    terminal.inform(f"Wrote {len(written):,} file(s). Next: gek load {output} --kb NAME")
