"""The entry point: gathers the commands, and turns errors into one line."""

import gc
import io
import logging
import os
import signal
import sys
from typing import Annotated

import typer

from gek.cli import (
    corpora,
    inspecting,
    kbs,
    learning,
    norms,
    questions,
    serving,
    studies,
    terminal,
)
from gek.errors import GekError
from gek_loaders.errors import CorpusError

app = typer.Typer(
    help="Generalized event knowledge: who does what to what, and at what cost.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for group in (questions, studies, norms, corpora, inspecting, learning, kbs, serving):
    app.add_typer(group.app)


def _print_version(wanted: bool) -> None:
    if wanted:
        from gek_loaders.manifest import GEK_VERSION

        print(f"gek {GEK_VERSION}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    logger = logging.getLogger("gek")
    logger.setLevel(logging.INFO)
    logger.handlers = [logging.StreamHandler()]


def run() -> None:
    # Products of single vectors are too short to share: BLAS threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    gc.set_threshold(100_000)  # Rows, words and modules hold few cycles to look for.
    try:
        app()
    except (GekError, CorpusError) as error:
        terminal.inform(f"gek: {error}")
        sys.exit(1)
    except OSError as error:
        terminal.inform(f"gek: {error.filename or 'A file'}: {error.strerror}. Check GEK_DATA_DIR.")
        sys.exit(1)
    finally:
        if "triton" not in sys.modules:  # torch's CUDA build has it, and it would report leaks.
            gc.freeze()  # Or Python would look once more as it exits.
