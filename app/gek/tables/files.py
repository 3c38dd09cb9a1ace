"""Users' files: reading one, and writing one so that nothing is lost."""

import filecmp
import os
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from gek.errors import GekError


def read_file(path: Path) -> bytes:
    """A user's table, or standard input for `-`. Reading stops just past the limit."""
    from gek.settings import settings

    try:
        with sys.stdin.buffer if str(path) == "-" else path.open("rb") as file:
            return file.read(settings().max_body_bytes + 1)
    except OSError as error:
        raise GekError(f"{path}: {error.strerror}. Check the path.") from None


@contextmanager
def naming(path: Path | None) -> Iterator[None]:
    """Adds the file's name to what is said of its content."""
    try:
        yield
    except GekError as error:
        if path and error.status in (413, 422):
            error.args = (f"{'standard input' if str(path) == '-' else path}: {error}",)
        raise


def check_output(output: Path | None, *inputs: Path) -> None:
    if output is None:
        return
    if not output.resolve().parent.is_dir() or output.is_dir():
        raise GekError(f"`--output {output}`: name a file in a folder that exists.")
    for path in inputs if output.is_file() else ():
        source = os.fstat(0) if str(path) == "-" else path.stat() if path.exists() else None
        if source and os.path.samestat(source, output.stat()):
            raise GekError(f"`--output {output}` would overwrite the input. Choose another name.")


@contextmanager
def replacing(path: Path, confirm: Callable[[], None] | None = None) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only when it is whole.

    `confirm` is called before other content is lost, and may raise.
    """
    try:
        if path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
            with path.open("wb") as stream:
                yield stream
            return
        path = path.resolve()
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".gek-") as folder:
            with (draft := Path(folder, "draft")).open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if path.exists():
                if confirm and path.stat().st_size and not filecmp.cmp(draft, path, shallow=False):
                    confirm()
                draft.chmod(path.stat().st_mode)
            draft.replace(path)
    except OSError as error:
        raise GekError(f"Cannot write {path}: {error.strerror}.") from None


def write_folder(folder: Path, files: Mapping[str, bytes], *inputs: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GekError(f"`--output {folder}`: {error.strerror}. Name a folder.") from None
    for name in files:
        check_output(folder / name, *inputs)
    for name, data in files.items():
        with replacing(folder / name) as file:
            file.write(data)
