"""A chunk as a token table, with every malformed sentence found and left out."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gek_loaders.files import NOT_UTF8, SPACE_TAG, Chunk
from gek_loaders.formats import Format
from gek_loaders.lines import Ints, Lines, Mask, mask, places
from gek_loaders.scanning import NOT_A_NUMBER

#: spaCy's token for a tab or a line break, with its form and lemma written as they are.
_RAW_WHITESPACE = re.compile(rb"^(\d+)\t\s+(?:_\s*)?(?=\t%s)" % SPACE_TAG, re.MULTILINE)


@dataclass(frozen=True, order=True)
class Problem:
    """The first line of a chunk with one kind of fault, and what to do about it."""

    line: int
    kind: str
    message: str


@dataclass
class Tokens:
    """One row per word. `head` is a row too; a root's is the row past the last."""

    sentence: Ints
    #: In the file, from 1.
    line: Ints
    head: Ints
    #: The columns from the form to the tags, still joined by tabs, as a dictionary.
    words: pa.DictionaryArray
    labels: pa.DictionaryArray
    problems: list[Problem]
    #: Sentences left out and lines passed over, by reason.
    skipped: dict[str, int]

    def __len__(self) -> int:
        return len(self.head)


@dataclass
class _Faults:
    """Collects faults by line, and the sentences that they spoil."""

    chunk: Chunk
    lines: Lines
    sentence_of_line: Ints
    spoiled: Mask
    problems: list[Problem] = field(default_factory=list)
    skipped: dict[str, int] = field(default_factory=dict)

    def add(self, at: Ints, kind: str, describe: Callable[[int, list[str]], str]) -> None:
        """`describe` gets the line and its fields. A sentence counts under its first fault."""
        at = at[~self.spoiled[self.sentence_of_line[at]]]
        if len(at):
            sentences = np.unique(self.sentence_of_line[at])
            self.spoiled[sentences] = True
            self.skipped[f"sentences with {kind}"] = len(sentences)
            line = int(at[0])
            what = describe(line, [text[:40] for text in self.lines.text(line).split("\t")])
            number = self.chunk.first_line + line
            self.problems.append(Problem(number, kind, f"{self.chunk.file}, line {number}: {what}"))

    def sound(self, at: Ints) -> Mask:
        return ~self.spoiled[self.sentence_of_line[at]]


def word_columns(layout: Format) -> range:
    columns = (layout.form, layout.lemma, layout.pos, layout.xpos, layout.feats)
    present = [column for column in columns if column is not None]
    return range(min(present), max(present) + 1)


def read_tokens(chunk: Chunk, layout: Format) -> Tokens:
    tokens = _read_tokens(chunk, layout)
    if tokens.problems and (data := _RAW_WHITESPACE.sub(_as_space, chunk.data)) != chunk.data:
        return _read_tokens(replace(chunk, data=data), layout)
    return tokens


def _as_space(token: re.Match[bytes]) -> bytes:
    """A comment stands in for each line break, so that later lines keep their numbers."""
    return b"#\n" * token[0].count(b"\n") + token[1] + b"\t \t "


def _read_tokens(chunk: Chunk, layout: Format) -> Tokens:
    lines = Lines(chunk.data)
    is_break, is_remark = _breaks_and_remarks(lines, layout)
    # Concatenating files can leave out a blank line, but the IDs still start again from 1.
    is_first = lines.starts_with(b"1\t") & (layout.id == 0)
    sentence_of_line = np.cumsum(is_break | is_first & ~np.append(False, is_first[:-1]))
    spoiled = np.zeros(sentence_of_line[-1] + 1, np.bool_)
    faults = _Faults(chunk, lines, sentence_of_line, spoiled)

    is_token = ~(is_break | is_remark)
    is_short = lines.n_fields < layout.n_columns
    faults.add(
        np.flatnonzero(is_token & is_short),
        "too few columns",
        lambda line, fields: (
            f"expected {layout.n_columns} tab-separated columns, found {len(fields)}. Separate "
            "the columns with tabs and write _ for an empty one; start a comment with #."
        ),
    )
    at = np.flatnonzero(is_token & ~is_short)
    at, head = _read_trees(at, layout, faults)
    span = word_columns(layout)
    words = lines.dictionary(at, span[0], span[-1])
    faults.add(
        at[_is_not_utf8(words)],
        "bytes that are not UTF-8",
        lambda line, fields: NOT_UTF8,
    )
    if not (keep := faults.sound(at)).all():
        new_row = np.append(np.cumsum(keep) - 1, keep.sum())
        at, head = at[keep], new_row[head[keep]]
        words = lines.dictionary(at, span[0], span[-1])
    label = layout.label
    labels = (
        pa.repeat(b"", len(at)).dictionary_encode()
        if label is None
        else lines.dictionary(at, label, label)
    )
    if lines.n_nul_bytes:
        faults.skipped["NUL bytes"] = lines.n_nul_bytes
    return Tokens(
        sentence_of_line[at],
        chunk.first_line + at,
        head,
        words,
        labels,
        sorted(faults.problems),
        faults.skipped,
    )


def _breaks_and_remarks(lines: Lines, layout: Format) -> tuple[Mask, Mask]:
    """The lines that end a sentence, and the comments or markup that mean nothing here."""
    first = lines.first_byte
    is_break = (first == ord("\n")) | lines.match((first == ord(" ")) | (first == 9), r"^\s*$")
    if layout.vertical:
        is_remark = lines.match((first == ord("<")) & (lines.n_fields < layout.n_columns), r">\s*$")
        is_break |= lines.match(is_remark, r"^</?s[\s>]")
    else:
        is_remark = first == ord("#")
        if layout.id != 0:
            is_remark &= lines.n_fields < layout.n_columns
    return is_break, is_remark & ~is_break


def _read_trees(at: Ints, layout: Format, faults: _Faults) -> tuple[Ints, Ints]:
    """The lines that hold words, and the row of each one's head."""
    if layout.id is None:
        return at, np.full(len(at), len(at))
    lines, id_column, head_column = faults.lines, layout.id, layout.head
    ids = lines.numbers(at, id_column)
    if len(odd := np.flatnonzero(ids == NOT_A_NUMBER)):
        texts = lines.fields(at[odd], id_column, id_column)
        is_extra = mask(pc.match_substring_regex(texts, r"^\d+[-.]\d+$"))
        at, ids = np.delete(at, odd[is_extra]), np.delete(ids, odd[is_extra])
        if is_extra.any():
            faults.skipped["multiword ranges and empty nodes"] = int(is_extra.sum())

    if head_column is None:
        return at, np.full(len(at), len(at))
    rows = np.arange(len(at))
    starts = places(np.diff(faults.sentence_of_line[at], prepend=-1) != 0)
    sizes = np.diff(starts, append=len(at))
    before = np.repeat(starts - 1, sizes)
    faults.add(
        at[ids != rows - before],
        "IDs out of sequence",
        lambda line, fields: (
            f"the ID is {fields[id_column]!r}, but the words of a sentence are numbered 1, 2, 3 "
            "and so on. Renumber them, or put a blank line between two sentences."
        ),
    )
    heads = lines.numbers(at, head_column)
    if layout.vertical:  # Sketch Engine writes - for the head of a root.
        texts = lines.fields(at[odd := np.flatnonzero(heads < 0)], head_column, head_column)
        heads[odd[mask(pc.equal(texts, b"-"))]] = 0
    faults.add(
        at[heads == NOT_A_NUMBER],
        "no heads",
        lambda line, fields: (
            f"the head (column {head_column + 1}) is {fields[head_column]!r}, not a number. "
            "Events need a dependency parse: give each word the ID of its head, or 0."
        ),
    )
    is_outside = heads > np.repeat(sizes, sizes)
    faults.add(
        at[is_outside],
        "a head out of range",
        lambda line, fields: (
            f"the head is {fields[head_column]}, but the sentence has no such word. Correct the "
            "head, or check whether the sentence was cut short."
        ),
    )
    head = np.where((heads <= 0) | is_outside, len(at), before + heads)
    faults.add(
        at[_in_cycles(head, int(sizes.max(initial=0)))],
        "a cycle",
        lambda line, fields: "following the heads from this word never reaches 0. Break the cycle.",
    )
    return at, head


def _in_cycles(head: Ints, longest: int) -> Ints:
    """The rows that lead to no root. Each round doubles the distance climbed."""
    root = len(head)
    ancestor = np.append(head, root)
    for _ in range(longest.bit_length()):
        ancestor = ancestor.take(ancestor)
        if ancestor.min() == root:
            break
    return np.unique(ancestor[ancestor != root])


def _is_not_utf8(words: pa.DictionaryArray) -> Mask:
    try:
        words.dictionary.cast(pa.string())
    except pa.ArrowInvalid:
        texts = words.dictionary.to_pylist()
        is_bad = np.array([text.decode(errors="ignore").encode() != text for text in texts])
        return is_bad[words.indices.to_numpy()]  # type: ignore[no-any-return]
    return np.zeros(len(words), np.bool_)
