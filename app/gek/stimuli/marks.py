"""A cell of text as labs save it: its words, its regions, and what is marked as the target."""

import re
from collections.abc import Iterable
from itertools import chain, islice
from typing import NamedTuple
from unicodedata import normalize

from gek.settings import check_limit, settings
from gek_loaders.languages import Language, fold
from gek_loaders.text import is_enclitic

_WORD = re.compile(r"[^\s*|/_]+")
_MARKED = re.compile(r"(?<![^\W_])\*{1,2}([^\s*](?:[^*]*[^\s*])?)\*{1,2}(?![^\W_])")
_BLANK = re.compile(r"_{2,}|(?<!\S)_(?!\w)|\{\}|[\[<](?:mask|blank)[\]>]", re.IGNORECASE)
_DOTS = re.compile(r"(?:\.{3,}|\u2026)\s*$")
_SLASH = re.compile(r"(?<!\d)/|/(?!\d)")
_JOIN = re.compile(r"(?<=[^\s_])_(?=[^\s_])")
_ENDS_SENTENCE = re.compile(r"""(.*?)([.!?\u2026]+)["'\u201d\u2019\u00bb\u201c)\]]*""")
_EDGES = re.compile(r"^[\W_]+|[\W_]+$")
#: Stand for a target's ends, and for a cut, while a cell is taken apart.
_OPEN, _CLOSE, _CUT = "\x02", "\x03", "\x04"


class Text(NamedTuple):
    """A word is whatever stands between spaces or cuts, with its punctuation."""

    words: list[str]
    #: Each word's region, from 1; none if the text is not cut.
    regions: list[int]
    #: The words of each marked target.
    marked: list[range]


def read_text(cell: str, completion: str = "") -> Text:
    """`completion` fills the cell's blank, or else ends it, and is its target.

    >>> read_text("The chef / cut the *onion*.")
    Text(words=['The', 'chef', 'cut', 'the', 'onion.'], regions=[1, 1, 2, 2, 2], marked=[range(4, 5)])
    >>> read_text("The_chef cut the_onion.").regions, read_text("He*ate*fish").marked
    ([1, 1, 2, 3, 3], [])
    """
    cell, completion = (
        text
        if text.isprintable()
        else "".join(c if c.isprintable() else " " * c.isspace() for c in text)
        for text in (normalize("NFC", cell), normalize("NFC", completion))
    )
    check_limit("max_word_length", max(map(len, _WORD.findall(f"{cell} {completion}")), default=0))
    if "*" not in (marked := _MARKED.sub(rf"{_OPEN}\1{_CLOSE}", cell)):
        cell = marked
    slashes = _SLASH.findall(cell)
    if len(slashes) > 1 or re.search(r"\s/|/\s", cell):  # One between letters may be "and/or".
        cell = _SLASH.sub(_CUT, cell)
    cell = re.sub(r"[|*]", _CUT, cell)
    if completion.strip():
        filling = f"{_OPEN}{' '.join(completion.split())}{_CLOSE}"
        blank = _BLANK.search(cell) or _DOTS.search(cell)
        start, end = blank.span() if blank else (len(cell), len(cell))
        cell = f"{cell[:start]} {filling}{cell[end:]}"
    chunks = cell.split(_CUT) if _CUT in cell or not _JOIN.search(cell) else cell.split()
    regions = filter(None, (_JOIN.sub(" ", chunk).split() for chunk in chunks))
    words = [(word, number) for number, region in enumerate(regions, 1) for word in region]
    firsts, lasts = ([i for i, (w, _) in enumerate(words) if mark in w] for mark in (_OPEN, _CLOSE))
    return Text(
        [word.replace(_OPEN, "").replace(_CLOSE, "") for word, _ in words],
        [number for _, number in words] if words and words[-1][1] > 1 else [],
        [range(first, last + 1) for first, last in zip(firsts, lasts, strict=True)],
    )


def check_size(cells: Iterable[str]) -> None:
    """Refuses more words than can be parsed, before any is read. Equal cells count once."""
    words = chain.from_iterable(map(_WORD.finditer, set(cells)))
    check_limit("max_parsed_words", sum(1 for _ in islice(words, settings().max_parsed_words + 1)))


def has_blank(cell: str) -> bool:
    return _BLANK.search(cell) is not None


def bare(word: str) -> str:
    """A word without the punctuation around it."""
    return _EDGES.sub("", word)


def spelling(word: str) -> str:
    """How a word is compared and looked up."""
    return fold(bare(word)).replace("\u2019", "'")


def sentence_starts(words: list[str], language: Language) -> list[int]:
    """Where each sentence begins.

    >>> from gek_loaders.languages import ENGLISH
    >>> sentence_starts('Dr. J. Lee left . "Why?" she asked. Oh.'.split(), ENGLISH)
    [0, 5, 8]
    """
    starts, has_ended = [0], False
    for i, word in enumerate(words):
        if has_ended and not is_enclitic(word):
            # After a question in quotes, or dots, the sentence may go on.
            goes_on = bare(word)[:1].islower() and not re.search(r"(?<!\.)\.$", words[i - 1])
            starts += [i] * (not goes_on)
            has_ended = False
        if end := _ENDS_SENTENCE.fullmatch(word):
            stem = spelling(end[1])
            is_short = stem in language.titles | language.abbreviations
            is_short |= bool(re.fullmatch(r"(\w\.)+\w", stem)) or (
                len(stem) == 1 and end[1].isupper() and stem != "i"
            )
            is_ordinal = language.capitalises_nouns and stem.isdigit() and len(stem) < 3
            has_ended = end[2] != "." or not (is_short or is_ordinal)
    return starts
