"""Arrays read from an immutable version, kept on disk and mapped into memory.

Processes share the pages, and a file that is deleted or damaged is made again.
A mapping holds its file open, so all the arrays of one object share a file.
"""

import math
import mmap
import os
import tempfile
import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

import numpy as np
import xxhash
from numpy.lib import format as npy

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

#: Raise this when the meaning of a cached array changes.
LAYOUT = 4
_CHECKSUM_BYTES = 8
_ALIGNMENT = 64


#: Requests that open the same version at once share its mappings, and so its open files.
_MAPPED: WeakValueDictionary[tuple[int, ...], mmap.mmap] = WeakValueDictionary()
_MAPPING = threading.Lock()


class Cache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        #: The files whose checksums were right, as they stood then.
        self._checked: dict[Path, tuple[int, ...]] = {}
        self._making: dict[str, threading.Lock] = defaultdict(threading.Lock)

    def get[Arrays: DataclassInstance](
        self, name: str, kind: type[Arrays], make: Callable[[], Arrays]
    ) -> Arrays:
        """A dataclass of arrays from its file. If that is absent or damaged, `make` supplies it."""
        path = self._path(name)
        with self._making[name]:
            with suppress(OSError, ValueError):
                return self._read(path, kind)
            made = make()
            # With no room for a cache, answers come from memory.
            with suppress(OSError, ValueError):
                _write(path, made)
                return self._read(path, kind)
            return made

    def has(self, name: str) -> bool:
        return self._path(name).exists()

    def _path(self, name: str) -> Path:
        return self._folder / f"{name}.{LAYOUT}"

    def is_unchanged(self) -> bool:
        """A mapping shows whatever is written to its file, also long after it was checked."""
        try:
            return all(_state(path.stat()) == state for path, state in list(self._checked.items()))
        except OSError:
            return False

    def _read[Arrays: DataclassInstance](self, path: Path, kind: type[Arrays]) -> Arrays:
        arrays = []
        with path.open("rb") as file:
            state = _state(os.fstat(file.fileno()))
            with _MAPPING:
                if (mapped := _MAPPED.get(state)) is None:
                    mapped = _MAPPED[state] = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            if self._checked.get(path) != state:
                content = memoryview(mapped)
                if _checksum(path, content[:-_CHECKSUM_BYTES]) != content[-_CHECKSUM_BYTES:]:
                    raise ValueError(path)
                self._checked[path] = state
            for _field in fields(kind):
                npy.read_magic(file)
                shape, _, dtype = npy.read_array_header_1_0(file)
                arrays.append(
                    np.frombuffer(mapped, dtype, math.prod(shape), file.tell()).reshape(shape)
                )
                file.seek(arrays[-1].nbytes + -arrays[-1].nbytes % _ALIGNMENT, os.SEEK_CUR)
        return kind(*arrays)


def _state(status: os.stat_result) -> tuple[int, ...]:
    return status.st_dev, status.st_ino, status.st_size, status.st_ctime_ns


def _checksum(path: Path, content: memoryview) -> bytes:
    """It covers the name too, so that no file passes for another."""
    return xxhash.xxh3_64_digest(
        content, xxhash.xxh3_64_intdigest("/".join(path.parts[-2:]).encode())
    )


def _write(path: Path, arrays: DataclassInstance) -> None:
    path.parent.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    path.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        with (draft := Path(folder, "draft")).open("w+b") as file:
            for field in fields(arrays):
                npy.write_array(file, np.ascontiguousarray(getattr(arrays, field.name)), (1, 0))
                file.write(bytes(-file.tell() % _ALIGNMENT))
            file.flush()
            file.write(_checksum(path, memoryview(mmap.mmap(file.fileno(), 0))))
        draft.replace(path)
    for layout in range(LAYOUT):
        path.with_suffix(f".{layout}").unlink(missing_ok=True)
