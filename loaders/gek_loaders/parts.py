"""Counting files side by side, into parts on disk from which a killed load resumes."""

import hashlib
import json
import os
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

import pyarrow.parquet as pq

from gek_loaders.annotation import Annotation, Overrides, recognise
from gek_loaders.count import Tally, count_chunk
from gek_loaders.errors import UnclearLanguageError
from gek_loaders.files import Chunk, open_corpus
from gek_loaders.manifest import GEK_VERSION, Options

CHUNK_BYTES = 16 << 20


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


@dataclass
class CountedFile:
    name: str
    annotation: Annotation
    sha256: str = ""
    tally: Tally = field(default_factory=Tally)
    #: Each part is a file per table, named `<part>.<table>.parquet`.
    parts: list[Path] = field(default_factory=list)


@dataclass
class Counting:
    """One run over files. Readers decompress while `workers` threads count."""

    folder: Path
    options: Options
    given: Overrides
    skip_bad: bool
    examples: bool
    workers: int
    chunk_bytes: int = CHUNK_BYTES
    #: Where chunks are counted, if not in this process.
    cluster: Executor | None = None
    #: Called with each further number of bytes read.
    advance: Callable[[int], None] = lambda n_bytes: None
    #: Called with each file's name and annotation, as soon as that is known.
    recognised: Callable[[str, Annotation], None] = lambda name, annotation: None
    #: The language of the counts that these are added to.
    likely_lang: str | None = None

    def run(self, files: Sequence[Path]) -> list[CountedFile]:
        self.folder.mkdir(parents=True, exist_ok=True)
        self._room = threading.Semaphore(self.workers + 1)
        self._stopped = threading.Event()
        with ThreadPoolExecutor(self.workers) as pool, ThreadPoolExecutor(self.workers) as readers:
            try:
                first = list(readers.map(lambda path: self._count_if_clear(path, pool), files))
                known = {one.annotation.lang for one in first if one}
                # A file too short to show its language is in that of the others.
                given = replace(self.given, lang=min(known, default=self.likely_lang))
                return [
                    one or self._count_file(path, pool, given)
                    for path, one in zip(files, first, strict=True)
                ]
            finally:
                self._stopped.set()

    def _count_if_clear(self, path: Path, pool: Executor) -> CountedFile | None:
        try:
            return self._count_file(path, pool, self.given)
        except UnclearLanguageError:
            if not path.is_file():  # A pipe cannot be read again.
                raise
            return None

    def _count_file(self, path: Path, pool: Executor, given: Overrides) -> CountedFile:
        with open_corpus(path, given.encoding) as file:
            counted = CountedFile(file.name, annotation := recognise(file.sample, given))
            self.recognised(file.name, annotation)
            futures: list[Future[Tally]] = []
            failed, position = threading.Event(), 0
            for chunk in file.chunks(self.chunk_bytes):
                if failed.is_set() or self._stopped.is_set():
                    break
                identity = (file.name, file.sha256, chunk.first_line, len(chunk.data))
                settings = (annotation, self.options, self.skip_bad, self.examples, GEK_VERSION)
                part = self.folder / hashlib.sha256(repr((identity, settings)).encode()).hexdigest()
                counted.parts.append(part)
                self._room.acquire()
                futures.append(pool.submit(self._count_part, chunk, annotation, part, failed))
                self.advance(file.position - position)
                position = file.position
            for future in futures:
                counted.tally += future.result()
            counted.sha256 = file.sha256
        return counted

    def _count_part(
        self, chunk: Chunk, annotation: Annotation, part: Path, failed: threading.Event
    ) -> Tally:
        try:
            done = part.with_suffix(".json")
            if done.exists():
                tally = Tally(*map(Counter, json.loads(done.read_text())))
                tally.seen["resumed"] = tally.seen["tokens"]
                return tally
            options = replace(self.options, lang=annotation.lang)
            job = (chunk, annotation, options, self.skip_bad, self.examples)
            tables, tally = (
                self.cluster.submit(count_chunk, *job).result()
                if self.cluster
                else count_chunk(*job)
            )
            for name, table in tables.items():
                path = part.with_suffix(f".{name}.parquet")
                coded = ["word", "context", "role"]
                pq.write_table(table, path, use_dictionary=coded, write_statistics=False)
            part.write_text(json.dumps(list(vars(tally).values())))
            part.replace(done)
            return tally
        except BaseException:
            failed.set()
            raise
        finally:
            self._room.release()
