"""Parsing text files on every core. A run that is stopped goes on from its finished blocks."""

import hashlib
import multiprocessing
import os
import re
import shutil
import textwrap
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from dataclasses import dataclass
from itertools import batched
from pathlib import Path

from gek_loaders import text
from gek_loaders.errors import CorpusError
from gek_loaders.files import STDIN, open_text, plain_name

#: The first line of a finished file. It names the blocks that the file was made from.
_STAMP = "# gek_parse = "
_PASSAGES_PER_BLOCK = 512
#: The parser's memory grows with a passage's length.
_MAX_PASSAGE = 5000
_SENTENCE_END = re.compile(r"""[.!?]["'\u201d\u2019\u00bb)]*$""")
_SENTENCE_BREAK = re.compile(r"(?<=[a-z][.!?]) (?=[A-Z])")


def passages(lines: Iterable[str], by_line: bool) -> Iterator[str]:
    """Joins wrapped lines. A blank line ends a passage, and so does a line that ends a sentence."""
    pending = ""
    for line in lines:
        line = " ".join(line.replace("\ufeff", "").replace("\0", "").split())
        pending = f"{pending} {line}".strip()
        if by_line or not line or _SENTENCE_END.search(line[-5:]) or len(pending) > _MAX_PASSAGE:
            is_long = len(pending) > _MAX_PASSAGE
            for piece in _SENTENCE_BREAK.split(pending) if is_long else [pending] * bool(pending):
                yield from textwrap.wrap(piece, _MAX_PASSAGE) if is_long else [piece]
            pending = ""
    yield from [pending] * bool(pending)


def _end_with_parent() -> None:
    """After `kill -9` of the command, a worker would otherwise wait for ever."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _parse_block(pipeline: str, block: Sequence[str], path: Path) -> None:
    # Batches of similar length waste less on padding.
    order = sorted(range(len(block)), key=lambda i: len(block[i]))
    documents = text.parse(pipeline, (block[i] for i in order))
    parsed = dict(zip(order, map(text.to_conllu, documents), strict=True))
    draft = path.with_suffix(".draft")
    draft.write_text("".join(parsed[i] for i in range(len(block))), encoding="utf-8")
    draft.replace(path)


@dataclass
class Parsing:
    folder: Path
    pipeline: str
    workers: int
    encoding: str = "utf-8"
    by_line: bool = False
    advance: Callable[[int], None] = lambda n_bytes: None

    def run(self, files: Sequence[Path]) -> list[Path]:
        """Writes `<name>.conllu` for each file, and returns those paths."""
        targets = self._targets(files)
        parts = self.folder / ".parts"
        parts.mkdir(parents=True, exist_ok=True)
        running: set[Future[None]] = set()
        blocks_of: dict[Path, list[Path]] = {}
        context = multiprocessing.get_context("spawn")
        with ProcessPoolExecutor(self.workers, context, _end_with_parent) as pool:
            for file, target in zip(files, targets, strict=True):
                if file != STDIN and _first_line(target) and self._is_current(file, target):
                    self.advance(file.stat().st_size)
                    continue
                blocks_of[target] = []
                for name, block in self._blocks(file, self.advance):
                    if not (part := parts / name).exists() and part not in blocks_of[target]:
                        running = _finish(running, leaving=2 * self.workers)
                        running.add(pool.submit(_parse_block, self.pipeline, block, part))
                    blocks_of[target].append(part)
            _finish(running, leaving=0)
        for target, blocks in blocks_of.items():
            _join(blocks, parts / "whole").replace(target)
        shutil.rmtree(parts)
        return targets

    def _targets(self, files: Sequence[Path]) -> list[Path]:
        sources: dict[Path, Path] = {}
        for file in files:
            stem = "input" if file == STDIN else Path(plain_name(file)).stem
            target = self.folder / f"{stem}.conllu"
            if target in sources:
                place = hashlib.sha256(bytes(file.resolve())).hexdigest()[:8]
                target = self.folder / f"{stem}-{place}.conllu"
            if target.exists() and not _first_line(target).startswith(_STAMP):
                raise CorpusError(f"{target} exists, and gek did not write it. Choose another -o.")
            sources[target] = file
        return list(sources)

    def _is_current(self, file: Path, target: Path) -> bool:
        return _first_line(target) == _stamp(name for name, _ in self._blocks(file, lambda n: None))

    def _blocks(
        self, file: Path, advance: Callable[[int], None]
    ) -> Iterator[tuple[str, Sequence[str]]]:
        """Blocks of passages, each named by its text, its place and the pipeline."""
        with open_text(file, self.encoding) as (lines, position):
            each, before, digest = passages(lines, self.by_line), 0, hashlib.sha256()
            digest.update(f"{self.pipeline}\n{file}".encode(errors="replace"))
            for block in batched(each, _PASSAGES_PER_BLOCK, strict=False):
                digest.update("\n".join(block).encode())
                yield digest.hexdigest(), block
                advance(position() - before)
                before = position()


def _finish(running: set[Future[None]], leaving: int) -> set[Future[None]]:
    while len(running) > leaving:
        done, running = wait(running, return_when=FIRST_COMPLETED)
        for future in done:
            future.result()
    return running


def _stamp(names: Iterable[str]) -> str:
    return f"{_STAMP}{hashlib.sha256(''.join(names).encode()).hexdigest()}\n"


def _first_line(path: Path) -> str:
    if not path.exists():
        return ""
    with path.open(encoding="utf-8", errors="replace") as file:
        return file.readline(200)


def _join(parts: Sequence[Path], draft: Path) -> Path:
    with draft.open("wb") as output:
        output.write(_stamp(part.name for part in parts).encode())
        for part in parts:
            output.write(part.read_bytes())
    return draft
