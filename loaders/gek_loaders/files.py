"""Finding corpus files, and streaming each as chunks of whole sentences."""

import bz2
import codecs
import gzip
import hashlib
import lzma
import re
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa

from gek_loaders.errors import CorpusError

STDIN = Path("-")
NOT_UTF8 = "this is not UTF-8. Name the encoding, such as `--encoding latin-1`."
CORPUS_SUFFIXES = (
    *(".conllu", ".conllup", ".cupt", ".conll", ".conllx", ".conll09"),
    *(".vert", ".vrt", ".xml"),
)
#: Recognition reads this much of a file, whatever the chunk size.
SAMPLE_BYTES = 1 << 20
#: A file that runs this long without a sentence break is not a corpus.
MAX_SENTENCE_BYTES = 16 << 20

_DECOMPRESSORS: dict[str, Callable[[BinaryIO], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": lambda raw: pa.CompressedInputStream(raw, "zstd"),
}
SPACE_TAG = rb"(?:SPACE|_SP)\t"
#: A blank line is no break if it lies within a whitespace token, or if too little follows to tell.
_LAST_BREAK = re.compile(
    rb".*\n(?:</s>)?[ \t\r]*\n(?![\s_]{0,200}(?:%s|.{0,6}\Z))" % SPACE_TAG, re.DOTALL
)


def find_files(
    paths: Sequence[Path], suffixes: Sequence[str] = CORPUS_SUFFIXES
) -> tuple[list[Path], list[Path]]:
    """The files to read, each once, and the other files that were passed over in folders."""
    found: dict[Path, Path] = {}
    passed_over = []
    for path in paths:
        if path.is_dir():
            for file in _files_below(path):
                if Path(plain_name(file)).suffix.lower() in suffixes:
                    found.setdefault(file.resolve(), file)
                else:
                    passed_over.append(file)
        elif path == STDIN or path.exists():
            found.setdefault(path.resolve(), path)
        else:
            raise CorpusError(f"{path}: no such file or folder. Check the path.")
    if not found:
        is_text = any(plain_name(file).endswith(".txt") for file in passed_over)
        hint = " For raw text, run `gek parse` first." if is_text else ""
        raise CorpusError(
            f"{', '.join(map(str, paths))}: no file here ends in {', '.join(suffixes)}. "
            f"Name the files themselves, or rename them.{hint}"
        )
    return list(found.values()), passed_over


def plain_name(file: Path) -> str:
    """A file's name without the suffix of its compression."""
    return file.stem if file.suffix.lower() in _DECOMPRESSORS else file.name


def _files_below(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """Every file that is not hidden, following links to folders unless they loop."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if not path.is_dir():
            yield path
        elif path.resolve() not in above:
            yield from _files_below(path, above | {folder.resolve()})


@dataclass(frozen=True)
class Chunk:
    """Whole sentences in UTF-8, and where they stand in their file."""

    data: bytes
    file: str
    first_line: int


class CorpusFile:
    """An open file, decompressed. It is read once from start to end, so a pipe will do."""

    def __init__(self, name: str, raw: BinaryIO, stream: Any) -> None:
        self.name = name
        self._raw = raw
        self._stream = stream
        self._digest = hashlib.sha256()
        self._line = 1
        self.text_bytes = 0
        self._pending = self._read(SAMPLE_BYTES)
        self._ended = len(self._pending) < SAMPLE_BYTES
        whole = len(self._pending) if self._ended else _last_break(self._pending)
        self.sample = Chunk(self._pending[: whole or SAMPLE_BYTES], name, 1)

    @property
    def sha256(self) -> str:
        """The checksum of the text read so far, which compression does not change."""
        return self._digest.hexdigest()

    @property
    def position(self) -> int:
        """How many bytes of the file as stored have been read; 0 for a pipe."""
        return self._raw.tell() if self._raw.seekable() else 0

    def chunks(self, size: int) -> Iterator[Chunk]:
        """The file from its start, in pieces of about `size` bytes."""
        data, want = self._pending, size
        while data or not self._ended:
            if len(data) < want and not self._ended:
                more = self._read(want - len(data))
                self._ended = not more
                data += more
                continue
            end = len(data) if len(data) < want else _last_break(data, want)
            if end:
                yield Chunk(data[:end], self.name, self._line)
                self._line += int(np.count_nonzero(np.frombuffer(data, np.uint8, end) == 10))
                data, want = data[end:], size
            elif want > MAX_SENTENCE_BYTES:
                raise CorpusError(
                    f"{self.name}, line {self._line}: no sentence ends in the next "
                    f"{MAX_SENTENCE_BYTES >> 20} MB. Put a blank line after each sentence."
                )
            else:
                want *= 2

    def lines(self) -> Iterator[str]:
        """The file from its start, as text."""
        pieces: list[bytes] = []
        for block in chain(self.blocks(), [b""]):
            pieces.append(block)
            if block and b"\n" not in block and b"\r" not in block:
                continue
            *whole, last = b"".join(pieces).splitlines(keepends=True) + [b""] * (not block)
            pieces = [last]
            for line in whole:
                try:
                    yield line.decode()
                except UnicodeDecodeError:
                    raise CorpusError(f"{self.name}, line {self._line}: {NOT_UTF8}") from None
                self._line += 1

    def blocks(self) -> Iterator[bytes]:
        """The file from its start, in pieces that may end anywhere."""
        block = self._pending
        while block:
            yield block
            block = self._read(SAMPLE_BYTES)

    def _read(self, size: int) -> bytes:
        try:
            data: bytes = self._stream.read(size)
        except UnicodeError as error:
            raise CorpusError(
                f"{self.name}, line {self._line} or later: {error}. Check `--encoding`."
            ) from None
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            raise CorpusError(
                f"{self.name}, line {self._line} or later: the file is truncated or damaged "
                f"({error}). Copy or download it again."
            ) from None
        self._digest.update(data)
        self.text_bytes += len(data)
        return data


def _last_break(data: bytes, limit: int = sys.maxsize) -> int:
    match = _LAST_BREAK.match(data, 0, limit)
    return match.end() if match else 0


@contextmanager
def open_corpus(path: Path, encoding: str = "utf-8") -> Iterator[CorpusFile]:
    try:
        is_utf8 = codecs.lookup(encoding).name == "utf-8"
        raw = sys.stdin.buffer if path == STDIN else path.open("rb")
    except LookupError:
        raise CorpusError(f"`--encoding {encoding}`: no such encoding. Try latin-1.") from None
    except OSError as error:
        raise CorpusError(f"{path}: {error.strerror}. Check that you may read it.") from None
    with raw:
        suffix = path.suffix.lower()
        stream = _DECOMPRESSORS[suffix](raw) if suffix in _DECOMPRESSORS else raw
        if not is_utf8:
            stream = pa.transcoding_input_stream(pa.PythonFile(stream, "r"), encoding, "utf-8")
        yield CorpusFile("standard input" if path == STDIN else str(path), raw, stream)


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[tuple[Iterator[str], Callable[[], int]]]:
    """The lines of a raw text, and a function that says how many stored bytes were read."""
    with open_corpus(path, encoding) as file:
        yield file.lines(), lambda: file.position


def total_size(files: Sequence[Path]) -> int:
    return sum(file.stat().st_size for file in files if file.is_file())
