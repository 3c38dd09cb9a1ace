"""The making of one version: its scratch folder, its memory, and publishing it."""

import errno
import os
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import duckdb
from filelock import FileLock, Timeout

from gek.build import exporting, publish
from gek.errors import GekError, NotFoundError
from gek.progress import Progress
from gek.requests.corpora import NewVersion
from gek.store import catalogue
from gek.store.catalogue import Version
from gek.store.database import Database
from gek_loaders import archive
from gek_loaders.snapshot import Snapshot

_RESUMABLE_SECONDS = 7 * 24 * 3600


def memory_bytes(text: str) -> int:
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?([MGT])(?:i?B)?", text.strip(), re.IGNORECASE)
    size = float(match[1]) * 1024 ** (2 + "MGT".index(match[2].upper())) if match else 0
    if size < 1 << 30:
        raise GekError("Give a size of 1GB or more, such as `--memory 4GB`.")
    return int(size)


@dataclass
class Job:
    """Makes one new version of `name`."""

    database: Database
    name: str
    memory: int = 3 << 30
    progress: Progress = field(default_factory=Progress)

    @classmethod
    def of(cls, database: Database, asked: NewVersion) -> Job:
        return cls(database, asked.kb, memory_bytes(asked.memory))

    @contextmanager
    def workspace(self) -> Iterator[Path]:
        """An empty folder, beside the counted parts that an interrupted load of the name left."""
        catalogue.check_name(self.name)
        with suppress(NotFoundError):  # If the database is down, this fails now and not in an hour.
            catalogue.pin_default(self.database)
        folder = self.database.settings.data_dir / "work" / self.name
        lock, scratch = FileLock(folder.with_name(f".{self.name}.lock")), folder / "scratch"
        try:
            folder.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            try:
                lock.acquire(blocking=False)
            except Timeout:
                self.progress.note(f"Waiting for another load of {self.name}")
                lock.acquire()
            _clear_abandoned(folder.parent)
            shutil.rmtree(scratch, ignore_errors=True)
            scratch.mkdir(parents=True)
        except OSError as error:
            lock.release()
            raise self._explain(
                error, folder, f"Cannot use {folder.parent}; set GEK_DATA_DIR"
            ) from None
        try:
            with self.progress.shown():
                yield scratch
        except (OSError, duckdb.IOException, duckdb.OutOfMemoryException) as error:
            raise self._explain(error, folder, "Nothing was published") from None
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
            with suppress(OSError):
                folder.rmdir()
            lock.release()

    def _explain(self, error: Exception, folder: Path, outcome: str) -> Exception:
        text = str(error)
        if os.strerror(errno.ENOSPC) in text or "max_temp_directory_size" in text:
            shutil.rmtree(folder, ignore_errors=True)
            return GekError(
                f"The disk of {folder.parent} is full, so nothing was published. Free some space, "
                "or set GEK_DATA_DIR to a larger disk. `gek inspect` estimates what a load needs."
            )
        if isinstance(error, duckdb.OutOfMemoryException):
            return GekError(f"{self.memory >> 20:,} MB is too little memory. Raise `--memory`.")
        return GekError(f"{outcome}: {text}")

    def publish(self, snapshot: Snapshot, base: Version | None = None) -> Version:
        try:
            with self.database.transaction() as connection:
                row = publish.write_version(
                    self.database, connection, snapshot, self.memory, self.progress.stage
                )
                number = publish.next_number(connection, self.name, row["kb_hash"], base)
                publish.enter(connection, row | {"name": self.name, "number": number})
        except BaseException:
            with suppress(GekError):
                catalogue.clear_caches(self.database, {snapshot.manifest.kb_hash})
            raise
        return catalogue.get_version(self.database, row["id"])

    def import_file(self, file: Path) -> Version:
        with self.workspace() as folder:
            return self.publish(archive.unpack(file, folder))

    def unpack(self, version: Version, folder: Path) -> Snapshot:
        """The snapshot that a version was published from, with its sentences."""
        return exporting.unpack(self.database.read, version.id, folder)


def _clear_abandoned(work: Path) -> None:
    """Removes what killed loads of other names left: scratch at once, and parts after a week."""
    for folder in work.glob("[!.]*"):
        with (
            suppress(Timeout, OSError),
            FileLock(folder.with_name(f".{folder.name}.lock"), timeout=0),
        ):
            is_old = time.time() - folder.stat().st_mtime > _RESUMABLE_SECONDS
            shutil.rmtree(folder if is_old else folder / "scratch")
