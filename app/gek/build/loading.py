"""The ways in and out of the store: loading corpus files, and importing or exporting a snapshot."""

import errno
import logging
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import duckdb
from filelock import FileLock, Timeout

from gek.errors import GekError
from gek.store import catalogue
from gek.store.catalogue import STARTER, Version
from gek.store.database import Database
from gek.store.knowledge import KnowledgeBase
from gek.build.publish import publish
from gek_loaders import archive
from gek_loaders.build import build_snapshot, check_file
from gek_loaders.manifest import Options
from gek_loaders.parts import CHUNK_BYTES, CountedFile, Counting, usable_cores
from gek_loaders.reading import Overrides, Reading
from gek_loaders.snapshot import Snapshot

log = logging.getLogger("gek")

STARTER_FILE = Path(__file__).parent.parent / "starter" / "starter.gek"
DEFAULT_MEMORY = 3 << 30
_RESUMABLE_SECONDS = 7 * 24 * 3600
_BYTES_PER_WORKER = 200 << 20


@dataclass
class Job:
    """Makes one new version of `name`."""

    database: Database
    name: str
    memory: int = DEFAULT_MEMORY
    #: Called as each stage starts, with a few words for the user.
    stage: Callable[[str], None] = log.info

    @contextmanager
    def workspace(self) -> Iterator[Path]:
        """An empty folder, beside the counted parts that an interrupted load of the name left."""
        catalogue.check_name(self.name)
        self.database.read("SELECT 1")  # Fail now, not after an hour's counting.
        folder = self.database.settings.data_dir / "work" / self.name
        try:
            folder.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        except OSError as error:
            raise GekError(
                f"Cannot use {folder.parent}: {error.strerror}. Set GEK_DATA_DIR."
            ) from None
        lock = FileLock(folder.with_name(f".{self.name}.lock"))
        try:
            lock.acquire(blocking=False)
        except Timeout:
            self.stage(f"Waiting for another load of {self.name}")
            lock.acquire()
        _clear_abandoned(folder.parent)
        doomed = folder
        try:
            shutil.rmtree(scratch := folder / "scratch", ignore_errors=True)
            scratch.mkdir(parents=True)
            yield scratch
        except KeyboardInterrupt:
            doomed = folder / "scratch"
            raise
        except (OSError, duckdb.IOException, duckdb.OutOfMemoryException) as error:
            raise self._explain(error, folder) from None
        finally:
            shutil.rmtree(doomed, ignore_errors=True)
            lock.release()

    def _explain(self, error: Exception, folder: Path) -> Exception:
        text = str(error)
        if os.strerror(errno.ENOSPC) in text or "max_temp_directory_size" in text:
            return GekError(
                f"The disk of {folder.parent} is full, so nothing was published. Free some space, "
                "or set GEK_DATA_DIR to a larger disk. `gek inspect` estimates what a load needs."
            )
        if isinstance(error, duckdb.OutOfMemoryException):
            return GekError(f"{self.memory >> 20:,} MB is too little memory. Raise --memory.")
        return GekError(f"Nothing was published: {text}")

    def publish(self, snapshot: Snapshot, base: Version | None = None) -> Version:
        with (packed := snapshot.folder / "packed").open("wb") as file:
            archive.pack(snapshot, file)
        version = publish(self.database, self.name, snapshot, packed, self.memory, self.stage, base)
        self.stage("Filling the cache")
        KnowledgeBase(self.database, version).warm()
        return version

    def import_file(self, file: Path) -> Version:
        with self.workspace() as folder:
            return self.publish(archive.unpack(file, folder))

    def unpack(self, version: Version, folder: Path) -> Snapshot:
        """The snapshot that a version was published from."""
        with tempfile.NamedTemporaryFile(dir=folder.parent) as file:
            catalogue.export(self.database, version, file.file)
            file.flush()
            return archive.unpack(Path(file.name), folder)


@dataclass
class Load(Job):
    #: The options that the user named. The rest are defaults, or those of the version added to.
    chosen: dict[str, Any] = field(default_factory=dict)
    given: Overrides = field(default_factory=Overrides)
    add: bool = False
    skip_bad: bool = False
    credit: str = ""
    workers: int | None = None
    chunk_bytes: int = CHUNK_BYTES
    cluster: Executor | None = None
    advance: Callable[[int], None] = lambda n_bytes: None
    recognised: Callable[[str, Reading], None] = lambda name, reading: None

    def run(self, paths: Sequence[Path]) -> tuple[Version, list[CountedFile]]:
        with self.workspace() as folder:
            base = catalogue.find_version(self.database, self.name) if self.add else None
            options = self._options(base)
            self.stage("Reading")
            workers = self.workers or max(1, min(usable_cores(), self.memory // _BYTES_PER_WORKER))
            files = Counting(
                folder.with_name("parts"),
                options,
                self.given,
                self.skip_bad,
                workers,
                chunk_bytes=self.chunk_bytes,
                cluster=self.cluster,
                advance=self.advance,
                recognised=self.recognised,
            ).run(paths)
            for file in files:
                check_file(file, self.given, options)
            self.stage("Adding up")
            if base and (base.manifest["trained"] or base.manifest["imported"]):
                log.info("The dense vectors of %s are not carried over: they fit its counts.", base)
            earlier = self.unpack(base, folder / "base") if base else None
            snapshot = build_snapshot(files, options, folder, self.memory, earlier, self.credit)
            return self.publish(snapshot, base), files

    def _options(self, base: Version | None) -> Options:
        if base is None:
            return Options(**self.chosen)
        options = Options(**base.options)
        for name, value in self.chosen.items():
            if value != (stored := getattr(options, name)):
                flag = "--" + name.replace("_", "-")
                raise GekError(
                    f"{base} was loaded with {flag} {stored}, not {value}. Leave {flag} out, or "
                    "load all the files anew without --add."
                )
        return options


def _clear_abandoned(work: Path) -> None:
    """Removes what killed loads of other names left: scratch at once, and parts after a week."""
    for folder in work.glob("[!.]*"):
        with (
            suppress(Timeout, OSError),
            FileLock(folder.with_name(f".{folder.name}.lock"), timeout=0),
        ):
            is_old = time.time() - folder.stat().st_mtime > _RESUMABLE_SECONDS
            shutil.rmtree(folder if is_old else folder / "scratch")


def publish_starter(database: Database, stage: Callable[[str], None]) -> None:
    job = Job(database, STARTER, stage=stage)
    with job.workspace() as folder:
        with suppress(catalogue.NoStarterError):
            catalogue.resolve(database, STARTER)
            return  # Another command published it while this one waited.
        job.publish(archive.unpack(STARTER_FILE, folder))
