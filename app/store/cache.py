"""Arrays read from an immutable version, kept on disk and mapped into memory.

Processes share the pages, and a folder can be deleted at any time: it is made again.
"""

import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import numpy as np

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

#: Raise this when the meaning of a cached array changes.
LAYOUT = 1

Arrays = TypeVar("Arrays", bound="DataclassInstance")


def cached(folder: Path, kind: type[Arrays], make: Callable[[], Arrays]) -> Arrays:
    """A dataclass of arrays from `folder`. If it is absent or damaged, `make` supplies it."""
    folder = folder.with_name(f"{folder.name}.{LAYOUT}")
    with suppress(OSError, ValueError, EOFError):
        return _read(folder, kind)
    made = make()
    with suppress(OSError):  # With no room for a cache, answers come from memory.
        _write(folder, made)
        return _read(folder, kind)
    return made


def _read(folder: Path, kind: type[Arrays]) -> Arrays:
    paths = (folder / f"{field.name}.npy" for field in fields(kind))
    return kind(*(np.asarray(np.load(path, mmap_mode="r")) for path in paths))


def _write(folder: Path, arrays: "DataclassInstance") -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, ignore_cleanup_errors=True) as draft:
        for field in fields(arrays):
            with Path(draft, f"{field.name}.npy").open("wb") as file:
                np.save(file, getattr(arrays, field.name))
                file.flush()
                os.fsync(file.fileno())
        shutil.rmtree(folder, ignore_errors=True)
        Path(draft).rename(folder)
