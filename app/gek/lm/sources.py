"""Which language model a name means, and fetching it on first use."""

import re
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import xxhash

from gek.errors import GekError, UnavailableError
from gek.progress import Progress
from gek.settings import settings
from gek_loaders.errors import CorpusError
from gek_loaders.extras import require
from gek_loaders.languages import Language

#: The default of each language that has one. docs/language-models.md gives the reasons.
DEFAULTS = {"en": "HuggingFaceTB/SmolLM2-360M@f8027fd0eaeea54caa13c31d31b9fdc459c38b49"}
_HUB_NAME = re.compile(r"((?:\w[\w.-]*/)?\w[\w.-]*)(?:@([\w.-]+))?", re.ASCII)
#: Neither code nor pickles.
_FILES = ["*.json", "model*.safetensors", "merges.txt", "*.model"]


class Source(NamedTuple):
    name: str
    #: The hub's commit, or the checksum of a folder's files.
    revision: str
    folder: Path


def locate(name: str, language: Language) -> Source:
    """`name` is `default`, a folder, or NAME or NAME@REVISION on the Hugging Face hub."""
    try:
        require("transformers", "text")
    except CorpusError as error:
        raise GekError(f"`--lm`: {error}") from None
    if name == "default":
        if language.code not in DEFAULTS:
            raise GekError(
                f"`--lm`: the default model knows English only, and the corpus is {language.name}. "
                f"Name a causal model of {language.name}, from Hugging Face or a folder."
            )
        return _fetched(*DEFAULTS[language.code].split("@"))
    if _is_folder(name):
        folder = Path(name).expanduser().resolve()
        files = sorted(file for pattern in _FILES for file in folder.glob(pattern))
        checksum = _checksum(tuple((file, file.stat().st_mtime_ns) for file in files))
        return _checked(Source(folder.name, checksum, folder))
    if match := _HUB_NAME.fullmatch(name):
        return _fetched(*match.groups())
    raise GekError(f"`--lm`: {name[:200]!r} is neither a folder nor a Hugging Face name.")


def offered() -> dict[str, str]:
    """The models of a service, by the name that requests use. A folder goes by its last part."""
    names = filter(None, map(str.strip, settings().lms.split(",")))
    return {Path(name).resolve().name if _is_folder(name) else name: name for name in names}


def _is_folder(name: str) -> bool:
    try:
        return name != "default" and Path(name).expanduser().is_dir()
    except OSError, RuntimeError:
        return False


@cache
def _checksum(files: tuple[tuple[Path, int], ...]) -> str:
    digest = xxhash.xxh3_64()
    for path, _ in files:
        with path.open("rb") as file:
            while block := file.read(1 << 24):
                digest.update(block)
    return digest.hexdigest()


def _has_weights(folder: Path) -> bool:
    return any(folder.glob("model*.safetensors"))


def _checked(source: Source) -> Source:
    if not _has_weights(source.folder):
        raise GekError(
            f"`--lm`: {source.name} has no model.safetensors, and gek loads no pickle. Choose "
            "another, or convert one that you trust with transformers' `save_pretrained`."
        )
    return source


@cache
def _fetched(name: str, revision: str | None) -> Source:
    """A copy on this machine is used as it is, so a later change on the hub moves no number."""
    from huggingface_hub import errors, get_hf_file_metadata, hf_hub_url, snapshot_download

    wanted: dict[str, Any] = {
        "revision": revision,
        "allow_patterns": _FILES,
        "ignore_patterns": ["*/*"],
    }
    try:
        folder = Path(snapshot_download(name, local_files_only=True, **wanted))
    except OSError, ValueError:
        folder = None
    if folder is None or not _has_weights(folder):
        Progress().note(f"Fetching the language model {name}, once")
        try:
            # This fails at once with no network, where a download would try for half a minute.
            get_hf_file_metadata(hf_hub_url(name, "config.json", revision=revision), timeout=30)
            folder = Path(snapshot_download(name, **wanted))
        except (
            errors.RepositoryNotFoundError,
            errors.RevisionNotFoundError,
            errors.RemoteEntryNotFoundError,
            ValueError,
        ):
            raise GekError(
                f"`--lm`: there is no folder {name}, and Hugging Face offers no such model or "
                "revision. Check the name; for a gated model, run: hf auth login"
            ) from None
        except Exception as error:  # The hub's client lets those of its transport through.
            raise UnavailableError(
                f"Cannot fetch the language model {name} ({type(error).__name__}). Check the "
                "network and the disk, or copy its folder from another machine and give that as `--lm`."
            ) from None
    return _checked(Source(name, folder.name, folder))
