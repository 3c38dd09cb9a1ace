"""A table's rows as texts with their targets, in each of the layouts that labs use."""

import math
import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import Any

from gek.errors import CellError, GekError
from gek.settings import check_limit
from gek.stimuli.marks import check_size, has_blank, read_text, sentence_starts, spelling
from gek.tables.numbers import number
from gek_loaders.languages import Language

#: A cell such as `7` or `frame12` names a context, and is none.
_LABEL = re.compile(r"[^\s\d]*\d\S*")
Fields = Mapping[str, list[Any]]


@dataclass(eq=False)
class Passage:
    """Sentences that are read one after the other: a context's, and then the text's own."""

    words: list[str]
    #: Where each sentence begins, and where the last ends.
    bounds: list[int]
    #: Where the text's own words begin.
    start: int = 0
    regions: list[int] = field(default_factory=list)

    @classmethod
    def of(cls, language: Language, *parts: list[str], regions: Sequence[int] = ()) -> Passage:
        """No sentence runs from one part into the next. The last part is the text's own."""
        words: list[str] = []
        bounds = []
        for part in filter(None, parts):
            check_limit("max_word_length", max(map(len, part)))
            bounds += [len(words) + start for start in sentence_starts(part, language)]
            words += part
        bounds.append(len(words))
        check_limit("max_sentence_words", max((b - a for a, b in pairwise(bounds)), default=0))
        return cls(words, bounds, len(words) - len(parts[-1]), list(regions))

    @property
    def own(self) -> range:
        return range(self.start, len(self.words))


@dataclass
class Item:
    passage: Passage
    #: The words that the row is about; none if it is about them all.
    target: range | None = None
    #: A status and a note, if the target cannot be told.
    fault: tuple[str, str] | None = None
    #: Further statuses, each with its note.
    flags: list[tuple[str, str]] = field(default_factory=list)


def is_text(context: Any) -> bool:
    """Whether a context is words to read, and not participants with their roles."""
    text = context.strip() if isinstance(context, str) else ""
    return bool(text) and "=" not in text and text[0] != "{" and not _LABEL.fullmatch(text)


def is_label(context: Any) -> bool:
    return isinstance(context, int | float) or bool(_LABEL.fullmatch(str(context).strip()))


def read_items(language: Language, fields: Fields, rows: Sequence[int]) -> dict[int, Item]:
    """A row with no sentence but a `word` is part of a text that runs over several rows."""
    blank = [""] * len(fields["sentence"])
    columns = ("context", "word", "target", "position", "completion", "read_as")
    cells = {name: fields.get(name, blank) for name in columns} | dict(fields)
    held = (cells[name][row] for name in ("sentence", *columns) for row in rows)
    check_size(cell for cell in held if isinstance(cell, str))
    is_by_word = any(cells["word"]) and not any(cells["sentence"])
    if is_by_word:
        found = dict(_word_rows(language, cells, rows))
        return {row: found[row] for row in rows}
    items: dict[int, Item] = {}
    passages: dict[Hashable, Passage] = {}
    for row in rows:
        try:
            items[row] = _sentence_row(language, {n: c[row] for n, c in cells.items()}, passages)
        except GekError as error:
            raise CellError(row, "sentence", str(error)) from None
    return items


def _context_words(cell: Any) -> list[str]:
    return read_text(cell).words if is_text(cell) else []


def _sentence_row(
    language: Language, cells: Mapping[str, Any], passages: dict[Hashable, Passage]
) -> Item:
    sentence, completion = cells["sentence"], cells["completion"].strip()
    word, position = (cells["target"] or cells["word"]).strip(), number(cells["position"])
    check_limit("max_sentence_words", word.count(" "))
    if (own := number(word)) is not None and own == own:
        word, position = "", own
    elif not word:
        position = None  # With no word to check it by, it may as well be the item's in its list.
    if word and not completion and has_blank(sentence):
        word, completion = "", word
    text, context = read_text(sentence, completion), _context_words(cells["context"])
    key = (tuple(context), tuple(text.words), tuple(text.regions))
    if key not in passages:
        passages[key] = Passage.of(language, context, text.words, regions=text.regions)
    item = Item(passages[key])
    if len(context) == 1:
        item.flags.append(("ok", f"the context {context[0]!r} is read as text, not as a label"))
    found = text.marked
    if not text.words:
        item.fault = ("no_event", "there is no sentence")
    elif word:
        places = _occurrences(text.words, word)
        marked = {at for words in found for at in words}
        chosen = [p for p in places if p.start + 1 == position or p.start in marked]
        found = chosen or places
        if not places:
            item.fault = ("unknown_word", f"the target {word!r} is not in the sentence")
        elif text.marked and not chosen:
            item.fault = ("ambiguous", f"the target is {word!r}, but another word is marked")
    elif position is not None and position == position:
        found = [range(int(position) - 1, int(position))]
        if position not in range(1, len(text.words) + 1):
            note = f"the sentence has no word {position:g}; positions count from 1"
            item.fault = ("unknown_word", note)
    if len(found) > 1 and not item.fault:
        numbers = " and ".join(str(place.start + 1) for place in found[:5])
        note = f"the target may be word {numbers}: give its position, or mark one as *word*"
        item.fault = ("ambiguous", note)
    if found and not item.fault:
        item.target = range(item.passage.start + found[0].start, item.passage.start + found[0].stop)
    return item


def _occurrences(words: list[str], target: str) -> list[range]:
    """Where a word or phrase stands, whatever its case and punctuation."""
    wanted = [spelling(word) or word for word in read_text(target).words]
    for each in (
        [spelling(word) or word for word in words],
        [re.sub("'s$", "", spelling(word)) for word in words],
    ):
        starts = (i for i in range(len(words)) if wanted and each[i : i + len(wanted)] == wanted)
        if found := [range(start, start + len(wanted)) for start in starts]:
            break
    return found


def _word_rows(
    language: Language, cells: Fields, rows: Sequence[int]
) -> Iterator[tuple[int, Item]]:
    """An item's sentences are one text, so each is the context of the next."""
    words = {}
    for row in rows:
        try:
            words[row] = read_text(cells["word"][row]).words
        except GekError as error:
            raise CellError(row, "word", str(error)) from None
    texts: dict[Hashable, list[list[list[int]]]] = {}
    for key, sentence in _in_order(cells, words):
        texts.setdefault(key, []).append(sentence)
    for sentences in texts.values():
        first = sentences[0][0][0]
        parts = [[word for same in one for word in words[same[0]]] for one in sentences]
        try:
            passage = Passage.of(language, _context_words(cells["context"][first]), *parts)
        except GekError as error:
            more = "If the rows are several texts, add an `item` column."
            raise CellError(first, "word", f"{error} {more}") from None
        at = passage.start = len(passage.words) - sum(map(len, parts))
        last = None
        for sentence in sentences:
            flags: list[tuple[str, str]] = []
            for same in sentence:
                position = number(cells["position"][same[0]])
                position = math.nan if position is None else position
                # Numbers start from 0 or 1, or go on from the sentence before.
                is_next = position - 1 == last or (same is sentence[0] and position <= 1)
                if position == position and not is_next:
                    flags = [("partial", f"the table lacks the word before position {position:g}")]
                target, last = range(at, at := at + len(words[same[0]])), position
                fault = None if target else ("no_event", "there is no word")
                yield from ((row, Item(passage, target or None, fault, flags)) for row in same)


def _in_order(
    cells: Fields, words: Mapping[int, list[str]]
) -> Iterator[tuple[Hashable, list[list[int]]]]:
    """Each text's key with each of its parts: for each place, the rows that have that word.

    Rows with positions may come in any order, and once for each participant. Otherwise a text
    ends where a label changes or the positions start again.
    """
    labels = ("item", "condition", "sentence_number")
    filled: Iterator[Iterator[str]] = (
        accumulate(cells[name], lambda above, own: own.strip() or above) for name in labels
    )
    keys = list(zip(*filled, strict=True))
    places = {row: number(cells["position"][row]) for row in words}
    parts: dict[tuple[str, ...], dict[float, list[int]]] = {}
    for row, place in places.items():
        parts.setdefault(keys[row], {}).setdefault(place or 0, []).append(row)
    is_placed = all(place is not None and place == place for place in places.values())
    repeats = (same for part in parts.values() for same in part.values())
    if is_placed and all(words[row] == words[same[0]] for same in repeats for row in same):
        for key in sorted(parts, key=lambda key: number(key[2]) or 0):
            yield key[:2] if key[0] else key, [parts[key][place] for place in sorted(parts[key])]
        return
    text, part, before = 0, list[list[int]](), None
    for row in words:
        if before is not None:
            is_new_reader = cells["participant"][row] != cells["participant"][before]
            starts_again = (places[row] or 0) < (places[before] or 0)
            if is_new_reader or starts_again or keys[row] != keys[before]:
                yield text, part
                goes_on = (
                    keys[row][0] and keys[row][:2] == keys[before][:2] and keys[row] != keys[before]
                )
                text, part = text + (is_new_reader or not goes_on), []
        part.append([before := row])
    yield text, part
