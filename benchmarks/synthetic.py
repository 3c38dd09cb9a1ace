"""A corpus of any size, made from a real one so that its words and events keep growing.

Each copy keeps the trees. A share of the nouns and verbs are drawn anew from the corpus's
own frequencies, and some of the rarer ones gain a suffix from a long-tailed list, which makes
new lemmas.
"""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gek_loaders.files import open_corpus
from gek_loaders.lines import Lines

REDRAWN = 0.6
RARE_IN_A_CHUNK = 2
NEW_AMONG_RARE = 0.15


def _redraw(data: bytes, random: np.random.Generator) -> tuple[pa.Buffer, int]:
    lines = Lines(data)
    at = np.flatnonzero(lines.n_fields == 10)
    words, tags = lines.fields(at, 1, 2).dictionary_encode(), lines.fields(at, 3, 3)
    word = words.indices.to_numpy().copy()
    is_rare = np.bincount(word) <= RARE_IN_A_CHUNK
    is_new = np.zeros(len(at), bool)
    for tag in (b"NOUN", b"VERB"):
        rows = pc.indices_nonzero(pc.equal(tags, tag)).to_numpy()
        redrawn = rows[random.random(len(rows)) < REDRAWN]
        word[redrawn] = word[random.choice(rows, len(redrawn))]
        is_new[rows] = is_rare[word[rows]] & (random.random(len(rows)) < NEW_AMONG_RARE)
    suffixes = pa.array(random.zipf(1.3, len(at)), mask=~is_new).cast(pa.string()).fill_null("")
    ends = pc.if_else(lines.first_byte.take(at + 1, mode="clip") == ord("\n"), b"\n\n", b"\n")
    pieces = (
        lines.fields(at, 0, 0),
        b"\t",
        words.dictionary.take(word),
        suffixes.cast(pa.binary()),
    )
    text = pc.binary_join_element_wise(*pieces, b"\t", lines.fields(at, 3, 9), ends, b"")
    return text.buffers()[2][: pc.sum(pc.binary_length(text)).as_py()], len(at)


def _copy(source: Path, target: Path, seed: int) -> int:
    random, n_tokens = np.random.default_rng(seed), 0
    with open_corpus(source) as file, pa.CompressedOutputStream(str(target), "zstd") as output:
        for chunk in file.chunks(16 << 20):
            text, n = _redraw(chunk.data, random)
            output.write(text)
            n_tokens += n
    return n_tokens


def write_corpus(sources: list[Path], folder: Path, copies: int) -> list[tuple[Path, int]]:
    """Each file that was written, with its tokens."""
    folder.mkdir(parents=True, exist_ok=True)
    targets = [folder / f"{number:04}.conllu.zst" for number in range(copies * len(sources))]
    with ThreadPoolExecutor(2) as pool:
        sizes = pool.map(_copy, sources * copies, targets, range(len(targets)))
        return list(zip(targets, sizes, strict=True))
