"""Which spaCy pipeline parses, and fetching it on first use."""

import re
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock

from gek.errors import UnavailableError
from gek.progress import Progress
from gek.settings import settings
from gek_loaders.extras import require

_NAME = re.compile(r"[a-z]{2,3}_[a-z]+_[a-z]+_[a-z]+")
#: A pipeline serves one minor version of spaCy.
_VERSION = "3.8.0"


def fast_pipeline(lang: str) -> str:
    return "en_core_web_sm" if lang == "en" else f"{lang}_core_news_sm"


def best_pipeline(lang: str) -> str:
    """The parser of stimuli. The transformer needs torch, which an Intel Mac cannot have."""
    if chosen := settings().spacy_pipeline:
        return chosen
    if lang == "en":
        return "en_core_web_trf" if find_spec("spacy_curated_transformers") else "en_core_web_lg"
    return "de_core_news_lg" if lang == "de" else fast_pipeline(lang)


def provide(name: str) -> str:
    """What spaCy can load for a name: an installed pipeline, a folder, or a fetched one."""
    if require("spacy", "text").util.is_package(name) or not _NAME.fullmatch(name):
        return name
    folder = settings().data_dir / "pipelines" / f"{name}-{_VERSION}"
    try:
        if not folder.exists():
            folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(folder.with_name(f".{name}.lock")):
                if not folder.exists():
                    with (progress := Progress()).shown():
                        _fetch(name, folder, progress)
    except OSError as error:
        raise UnavailableError(f"Cannot keep the parser in {folder}: {error.strerror}.") from None
    return str(folder)


def _fetch(name: str, folder: Path, progress: Progress) -> None:
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        command = [sys.executable, "-P", "-m", "gek.stimuli.fetch_pipeline"]
        command += [f"spacy-model-{name} =={_VERSION}", scratch]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True) as process:
            assert process.stdout and process.stderr
            sizes = map(int, process.stdout)
            if total := next(sizes, 0):
                progress.stage(f"Fetching the parser {name} ({total / 1e6:.0f} MB, once)", total)
            for size in sizes:
                progress.advance(size)
            why = process.stderr.read().strip()[-300:]
        if process.returncode:
            raise UnavailableError(
                f"Cannot fetch the parser {name}: {why} Check the network, or install it yourself: "
                f"python -m spacy download {name}"
            )
        Path(scratch, "site-packages", name, folder.name).rename(folder)
