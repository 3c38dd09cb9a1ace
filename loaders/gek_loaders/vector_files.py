"""Pretrained vectors: word2vec in text or binary, GloVe, and fastText's `.vec`."""

import logging
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gek_loaders.errors import CorpusError
from gek_loaders.extras import require
from gek_loaders.files import open_text, plain_name
from gek_loaders.languages import fold
from gek_loaders.tags import POS, pos_named

_TAGGED = re.compile(r"(.+)[-_|/]([A-Za-z]+)")
#: pgvector's limit for a `vector`.
_MAX_DIMENSIONS = 16_000


def _readings(key: str, lang: str) -> list[tuple[str, str]]:
    """The lemma and class that a key may stand for; the class is "" if it names none."""
    key = key.removeprefix(f"/c/{lang}/").removeprefix(f"{lang}:")  # As in multilingual files.
    readings = [(fold(key), "")]
    # In "well-n" the ending is a class; in "vitamin_A" it is part of the word.
    if (tagged := _TAGGED.fullmatch(key)) and (len(tagged[2]) > 1 or tagged[2] in POS.values()):
        readings.append((fold(tagged[1]), pos_named(tagged[2]) or "?"))
    return readings


def _keep_wanted(path: Path, is_wanted: Callable[[str], bool], encoding: str, target: Path) -> None:
    """Copies the lines of wanted words, so that the rest of a large file is never parsed."""
    announced, n_vectors, width = None, 0, 0
    with open_text(path, encoding) as (lines, _), target.open("w", encoding="utf-8") as output:
        for number, line in enumerate(lines, 1):
            if not (
                fields := line.removeprefix("\ufeff").replace("\t", " ").strip(" \r\n").split(" ")
            )[0]:
                continue
            if not width and len(fields) == 2 and all(map(str.isdecimal, fields)):
                announced, width = int(fields[0]), int(fields[1])
                continue
            n_vectors, width = n_vectors + 1, width or len(fields) - 1
            if len(fields) <= max(width, 1):
                raise CorpusError(
                    f"{path}, line {number}: expected a word and {width or 'its'} numbers."
                )
            # A longer line has a key with spaces, which no lemma here is matched to.
            if len(fields) == width + 1 and is_wanted(fields[0]):
                output.write(" ".join(fields) + "\n")
    if announced not in (None, n_vectors):
        raise CorpusError(
            f"{path} announces {announced:,} vectors but has {n_vectors:,}. Copy it again."
        )


def _load(path: Path, is_wanted: Callable[[str], bool], encoding: str, scratch: Path) -> Any:
    logging.getLogger("gensim").setLevel(logging.ERROR)
    load = require("gensim.models", "vectors").KeyedVectors.load_word2vec_format
    try:
        if plain_name(path).lower().endswith(".bin"):
            return load(str(path.resolve()), binary=True, encoding=encoding)
        _keep_wanted(path, is_wanted, encoding, wanted := scratch / "wanted.txt")
        return load(str(wanted), no_header=True) if wanted.stat().st_size else None
    except (ValueError, EOFError, OSError, MemoryError, LookupError) as error:
        raise CorpusError(
            f"{path} is not a whole file of word vectors ({str(error)[:200]}). gek reads word2vec "
            "text, GloVe and fastText .vec, and binary word2vec if its name ends in .bin. "
            "If it is not UTF-8, name its `--encoding`."
        ) from None


def read_vectors(
    path: Path, lexemes: Sequence[tuple[str, str]], lang: str, encoding: str, scratch: Path
) -> NDArray[np.float32]:
    """A unit vector for each lemma and class, or zeros where the file has none.

    A key with the right class (`book_NOUN`, `book-n`) wins over a bare one, and then the key
    that comes first in the file, which is the commoner spelling.
    """
    lemmas = {lemma for lemma, _ in lexemes}
    loaded = _load(
        path, lambda key: any(w in lemmas for w, _ in _readings(key, lang)), encoding, scratch
    )
    row_of: dict[tuple[str, str], int] = {}
    for key, row in loaded.key_to_index.items() if loaded else ():
        for reading in _readings(key, lang):
            row_of.setdefault(reading, row)
    rows = np.array([row_of.get(lexeme, row_of.get((lexeme[0], ""), -1)) for lexeme in lexemes])
    if not (rows >= 0).any():
        raise CorpusError(
            f"{path}: no key is a word of this knowledge base. A key is written as book, book_NOUN, "
            f"book-n, {lang}:book or /c/{lang}/book."
        )
    vectors = np.where(rows[:, None] >= 0, loaded.vectors[rows], 0).astype(np.float64)
    if loaded.vector_size > _MAX_DIMENSIONS or not np.isfinite(vectors).all():
        raise CorpusError(f"{path}: give finite vectors of at most {_MAX_DIMENSIONS:,} dimensions.")
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return (vectors / np.where(lengths > 0, lengths, 1)).astype(np.float32)
