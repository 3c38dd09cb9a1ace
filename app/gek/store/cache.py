"""Arrays read from an immutable version, kept on disk and mapped into memory.

Processes share the pages, and a file can be deleted at any time: it is made again.
A mapping holds its file open, so all the arrays of one object share a file.
"""

import math
import mmap
import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from numpy.lib import format as npy

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

#: Raise this when the meaning of a cached array changes.
LAYOUT = 2
_ALIGNMENT = 64

Arrays = TypeVar("Arrays", bound="DataclassInstance")


def cached(path: Path, kind: type[Arrays], make: Callable[[], Arrays]) -> Arrays:
    """A dataclass of arrays from `path`. If it is absent or cut short, `make` supplies it."""
    path = path.with_name(f"{path.name}.{LAYOUT}")
    with suppress(OSError, ValueError):
        return _read(path, kind)
    made = make()
    with suppress(OSError):  # With no room for a cache, answers come from memory.
        _write(path, made)
        return _read(path, kind)
    return made


def _read(path: Path, kind: type[Arrays]) -> Arrays:
    arrays = []
    with path.open("rb") as file:
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        for _field in fields(kind):
            npy.read_magic(file)
            shape, _, dtype = npy.read_array_header_1_0(file)
            arrays.append(
                np.frombuffer(mapped, dtype, math.prod(shape), file.tell()).reshape(shape)
            )
            file.seek(arrays[-1].nbytes + -arrays[-1].nbytes % _ALIGNMENT, os.SEEK_CUR)
    return kind(*arrays)


def _write(path: Path, arrays: "DataclassInstance") -> None:
    path.parent.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    path.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        with (draft := Path(folder, "draft")).open("wb") as file:
            for field in fields(arrays):
                npy.write_array(file, np.ascontiguousarray(getattr(arrays, field.name)), (1, 0))
                file.write(bytes(-file.tell() % _ALIGNMENT))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
