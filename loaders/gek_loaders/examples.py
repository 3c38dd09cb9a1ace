"""A corpus's sentences, and an index of who takes part in which of their verbs.

A token's position is its file's number, then its sentence's line plus its place in the sentence.
So no position depends on how the file was cut into chunks.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from gek_loaders.extract import Clauses
from gek_loaders.lines import Ints, mask, places, split_records
from gek_loaders.tags import filler_class
from gek_loaders.tokens import Tokens
from gek_loaders.tree import Trees

LINE_BITS = 40
#: The position of an instance's verb, and how many tokens after it the participant stands.
MENTION = np.dtype([("verb", "<i8"), ("offset", "<i2")])
#: A passage is some sentences in zstd, each as its line's number and its words, between tabs.
#: A hyphenated word stands in the place of one of its tokens, and the others are empty.
#: A passage is known by its first position. A word's mentions in one role may take several rows.
TEXT = {
    "passages": pa.schema({"position": pa.int64(), "text": pa.binary()}),
    "mentions": pa.schema({"word": pa.string(), "role": pa.string(), "mentions": pa.binary()}),
}
_SENTENCES_PER_PASSAGE = 200
_MENTIONS_AT_ONCE = 4_000_000


def index_chunk(tokens: Tokens, trees: Trees, clauses: Clauses) -> dict[str, pa.Table]:
    """The chunk's passages and mentions, as if its file were the first."""
    starts = places(np.diff(tokens.sentence, prepend=-1) != 0)
    verbs = clauses.core["head"]
    sentence = starts.searchsorted(verbs, "right") - 1
    positions = tokens.line[starts[sentence]] + verbs - starts[sentence]

    core = np.repeat(np.arange(len(clauses.core)), len(verbs))
    prepositions = clauses.prep_name.dictionary_encode()
    names = [*clauses.core, *(f"prep:{name}" for name in prepositions.dictionary.to_pylist())]
    role = np.append(core, len(clauses.core) + prepositions.indices.to_numpy())
    row = np.append(np.tile(np.arange(len(verbs)), len(clauses.core)), clauses.prep_verb)
    filler = np.concatenate([*clauses.core.values(), clauses.prep_filler])
    wanted = np.array([filler_class(name) for name in names], np.uint8)[role]
    is_usable = mask(pc.not_equal(trees.words.key, ""))
    kept = np.flatnonzero((trees.word_class[filler] == wanted) & is_usable[trees.word[filler]])
    role, row, filler = role[kept], row[kept], filler[kept]
    used, word = np.unique(trees.word[filler], return_inverse=True)
    keys = trees.words.key.take(used).dictionary_encode()
    mentions = {
        "word": pa.DictionaryArray.from_arrays(keys.indices.take(word), keys.dictionary),
        "role": pa.DictionaryArray.from_arrays(role.astype(np.int32), names),
        "verb": positions[row],
        "offset": np.clip(filler - verbs[row], -(1 << 15), (1 << 15) - 1).astype(np.int16),
    }
    return {"passages": _passages(tokens, trees, starts, sentence), "mentions": pa.table(mentions)}


def _passages(tokens: Tokens, trees: Trees, starts: Ints, with_verbs: Ints) -> pa.Table:
    wanted = np.union1d(with_verbs, [0])  # So every file has a passage.
    words = trees.words.written.take(trees.word[:-1])
    bounds = np.append(starts, len(tokens)).astype(np.int32)
    sentences = pc.binary_join(pa.ListArray.from_arrays(bounds, words), "\t").take(wanted)
    lines = tokens.line[starts[wanted]]
    sentences = pc.binary_join_element_wise(pa.array(lines).cast(pa.string()), sentences, "\t")
    firsts = np.arange(0, len(wanted), _SENTENCES_PER_PASSAGE)
    bounds = np.append(firsts, len(wanted)).astype(np.int32)
    texts = pc.binary_join(pa.ListArray.from_arrays(bounds, sentences), "\n")
    codec = pa.Codec("zstd", 1)
    packed = [codec.compress(text.as_buffer(), asbytes=True) for text in texts]
    return pa.table([lines[firsts], packed], schema=TEXT["passages"])


def read_passage(packed: bytes) -> Iterator[tuple[int, str]]:
    """Each sentence's line, and its words between tabs."""
    with pa.CompressedInputStream(pa.BufferReader(packed), "zstd") as stream:
        for sentence in stream.read().decode().split("\n"):
            line, _, words = sentence.partition("\t")
            yield int(line), words


def merge_parts(parts: Sequence[tuple[int, Path]], earlier: Path | None, folder: Path) -> None:
    """Writes both tables into a folder. Each part comes with the number of its file."""
    for name, rows in (("passages", _numbered_passages), ("mentions", _mentions_by_word)):
        paths = [(number, part.with_suffix(f".{name}.parquet")) for number, part in parts]
        paths = [(number, path) for number, path in paths if path.exists()]
        kept = earlier / f"{name}.parquet" if earlier else None
        if paths or (kept and kept.exists()):
            with open_writer(folder / f"{name}.parquet", TEXT[name]) as writer:
                for batch in read_batches(kept) if kept and kept.exists() else ():
                    writer.write_batch(batch)
                for batch in rows(paths):
                    writer.write_batch(batch)


def open_writer(path: Path, schema: pa.Schema) -> pq.ParquetWriter:
    return pq.ParquetWriter(
        path, schema, compression="none", use_dictionary=False, write_statistics=False
    )


def read_batches(path: Path) -> Iterator[pa.RecordBatch]:
    """As they were written, which bounds their size."""
    file = pq.ParquetFile(path)
    for group in range(file.num_row_groups):
        yield from file.read_row_group(group).to_batches()


def _numbered_passages(paths: Sequence[tuple[int, Path]]) -> Iterator[pa.RecordBatch]:
    for number, path in paths:
        for batch in read_batches(path):
            yield batch.set_column(0, "position", pc.add(batch["position"], number << LINE_BITS))


def _mentions_by_word(paths: Sequence[tuple[int, Path]]) -> Iterator[pa.RecordBatch]:
    tables: list[pa.Table] = []
    for i, (number, path) in enumerate(paths, 1):
        table = pq.ParquetFile(path).read()
        tables.append(table.set_column(2, "verb", pc.add(table["verb"], number << LINE_BITS)))
        if (size := sum(map(len, tables))) >= _MENTIONS_AT_ONCE or (size and i == len(paths)):
            yield _grouped(pa.concat_tables(tables).unify_dictionaries().combine_chunks())
            tables = []


def _grouped(table: pa.Table) -> pa.RecordBatch:
    word, role = (table[name].chunk(0) for name in ("word", "role"))
    kinds = word.indices.to_numpy().astype(np.int64) * len(role.dictionary) + role.indices
    bits = len(table).bit_length()
    ordered = np.sort(kinds << bits | np.arange(len(table)))
    order, starts = ordered & (1 << bits) - 1, np.flatnonzero(np.diff(ordered >> bits, prepend=-1))
    mentions = np.empty(len(table), MENTION)
    for name in ("verb", "offset"):
        mentions[name] = table[name].to_numpy().take(order)
    names = [column.take(order[starts]).dictionary_decode() for column in (word, role)]
    return pa.record_batch([*names, split_records(mentions, starts)], schema=TEXT["mentions"])
