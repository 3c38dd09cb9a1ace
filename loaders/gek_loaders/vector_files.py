"""Pretrained vectors: word2vec in text or binary, GloVe, and fastText's `.vec`."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gek_loaders.errors import CorpusError
from gek_loaders.files import NOT_UTF8, open_corpus, open_text, plain_name
from gek_loaders.languages import fold
from gek_loaders.tags import POS, pos_named

_TAGGED = re.compile(r"(.+)[-_|/]([A-Za-z]+)")
#: pgvector's limit for a `vector`.
_MAX_DIMENSIONS = 16_000
_HEADER, _LONGEST_KEY = re.compile(rb"(\d{1,12}) (\d{1,9}) ?\r?\n"), 10_000
_FORMATS = "gek reads word2vec text, GloVe and fastText .vec, and binary word2vec if its name ends in .bin."

#: A key and its vector.
Entry = tuple[str, NDArray[np.float32]]


def _readings(key: str, lang: str) -> list[tuple[str, str]]:
    """The lemma and class that a key may stand for; the class is "" if it names none."""
    key = key.removeprefix(f"/c/{lang}/").removeprefix(f"{lang}:")  # As in multilingual files.
    readings = [(fold(key), "")]
    # In "well-n" the ending is a class; in "vitamin_A" it is part of the word.
    if (tagged := _TAGGED.fullmatch(key)) and (len(tagged[2]) > 1 or tagged[2] in POS.values()):
        readings.append((fold(tagged[1]), pos_named(tagged[2]) or "?"))
    return readings


def _from_text(path: Path, is_wanted: Callable[[str], bool], encoding: str) -> Iterator[Entry]:
    """Only the lines of wanted words are parsed."""
    announced, n_vectors, width = None, 0, 0
    with open_text(path, encoding) as (lines, _):
        for number, line in enumerate(lines, 1):
            fields = line.removeprefix("\ufeff").replace("\t", " ").strip(" \r\n").split(" ")
            if not fields[0]:
                continue
            if not width and len(fields) == 2 and all(map(str.isdecimal, fields)):
                announced, width = int(fields[0]), int(fields[1])
                continue
            n_vectors, width = n_vectors + 1, width or len(fields) - 1
            try:
                if len(fields) <= max(width, 1):
                    raise ValueError
                # A longer line has a key with spaces, which no lemma here is matched to.
                if len(fields) == width + 1 and is_wanted(fields[0]):
                    yield fields[0], np.array(fields[1:], np.float32)
            except ValueError:
                raise CorpusError(
                    f"{path}, line {number}: expected a word and {width or 'its'} numbers. {_FORMATS}"
                ) from None
    _check_count(path, announced, n_vectors)


def _from_binary(path: Path, is_wanted: Callable[[str], bool], encoding: str) -> Iterator[Entry]:
    """After the header, each word has a space and then its little-endian floats."""
    with open_corpus(path) as file:
        blocks, n_vectors = file.blocks(), 0
        header = _HEADER.match(data := next(blocks, b""))
        if not header or not 0 < (size := 4 * int(header[2])) <= 4 * _MAX_DIMENSIONS:
            raise CorpusError(f"{path} does not start with its words and dimensions. {_FORMATS}")
        data = data[header.end() :]
        for block in chain([b""], blocks):
            data, start = data + block, 0
            while 0 < (end := data.find(b" ", start, start + _LONGEST_KEY) + 1) <= len(data) - size:
                try:
                    key = data[start : end - 1].decode(encoding).lstrip("\n")
                except UnicodeDecodeError, LookupError:
                    raise CorpusError(f"{path}, word {n_vectors + 1}: {NOT_UTF8}") from None
                if is_wanted(key):
                    yield key, np.frombuffer(data[end : end + size], "<f4")
                n_vectors, start = n_vectors + 1, end + size
            if len(data := data[start:]) > _LONGEST_KEY + size:
                break
    _check_count(path, int(header[1]), n_vectors)


def _check_count(path: Path, announced: int | None, n_vectors: int) -> None:
    if announced not in (None, n_vectors):
        raise CorpusError(
            f"{path} announces {announced:,} vectors but has {n_vectors:,}. Copy it again."
        )


def read_vectors(
    path: Path, lexemes: Sequence[tuple[str, str]], lang: str, encoding: str
) -> NDArray[np.float32]:
    """A unit vector for each lemma and class, or zeros where the file has none.

    A key with the right class (`book_NOUN`, `book-n`) wins over a bare one, and then the key
    that comes first in the file, which is the commoner spelling.
    """
    lemmas = {lemma for lemma, _ in lexemes}
    read = _from_binary if plain_name(path).lower().endswith(".bin") else _from_text
    entries = list(
        read(path, lambda key: any(w in lemmas for w, _ in _readings(key, lang)), encoding)
    )
    row_of: dict[tuple[str, str], int] = {}
    for row, (key, _) in enumerate(entries):
        for reading in _readings(key, lang):
            row_of.setdefault(reading, row)
    rows = np.array([row_of.get(lexeme, row_of.get((lexeme[0], ""), -1)) for lexeme in lexemes])
    if not (rows >= 0).any():
        raise CorpusError(
            f"{path}: no key is a word of this knowledge base. A key is written as book, book_NOUN, "
            f"book-n, {lang}:book or /c/{lang}/book."
        )
    loaded = np.array([vector for _, vector in entries])
    vectors = np.where(rows[:, None] >= 0, loaded[rows], 0).astype(np.float64)
    if loaded.shape[1] > _MAX_DIMENSIONS or not np.isfinite(vectors).all():
        raise CorpusError(f"{path}: give finite vectors of at most {_MAX_DIMENSIONS:,} dimensions.")
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return (vectors / np.where(lengths > 0, lengths, 1)).astype(np.float32)
