"""The critical word of a list that marks none: the one word in which an item's sentences differ."""

from collections import defaultdict
from collections.abc import Sequence

from gek.stimuli.marks import bare, read_text, spelling

#: So many of the items must have one.
_MOST = 0.8


def differing_words(sentences: Sequence[str], items: Sequence[str]) -> list[str] | None:
    """Each row's position, or "" if its item differs in more. None if many items do.

    >>> differing_words(["He ate a pear .", "He ate an oak."], ["1", "1"])
    ['4', '4']
    """
    rows: dict[str, list[int]] = defaultdict(list)
    for row, item in enumerate(items):
        rows[item].append(row)
    positions, n_told = [""] * len(sentences), 0
    for own in rows.values():
        texts = [
            [
                (at, spelling(word))
                for at, word in enumerate(read_text(sentences[row]).words, 1)
                if bare(word)
            ]
            for row in own
        ]
        if len(set(map(len, texts))) > 1:
            continue
        columns = zip(*texts, strict=True)
        differing = [
            column
            for column in columns
            if len(words := {word for _, word in column}) > 1 and words != {"a", "an"}
        ]
        if len(differing) == 1:
            n_told += 1
            for row, (at, _) in zip(own, differing[0], strict=True):
                positions[row] = str(at)
    return positions if n_told >= _MOST * len(rows) else None
