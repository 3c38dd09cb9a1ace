"""Counting which nouns, verbs, adjectives and adverbs stand near each other."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gek_loaders.lines import Ints
from gek_loaders.tags import POS, WordClass
from gek_loaders.tree import Trees, among

_SUFFIXES = pa.array([POS.get(word_class) for word_class in WordClass], pa.string())


def window_pairs(trees: Trees, sentence: Ints, size: int) -> pa.Table:
    """How many pairs of tokens, at most `size` apart in a sentence, each two words make.

    A word is named as `book-n`, and the first of the two is not after the second in code point
    order. Punctuation takes no place.
    """
    placed = np.flatnonzero(trees.word_class[:-1] != WordClass.PUNCTUATION)
    is_content = (
        among(trees.word_class[placed], *POS) & ~trees.words.is_unusable[trees.word[placed]]
    )
    content = placed[is_content]
    # Sentences lie further apart than any window reaches.
    place = np.flatnonzero(is_content) + sentence[content] * size
    word, names = _numbered(trees, content)
    keys = []
    for gap in range(1, size + 1):
        near = np.flatnonzero(place[gap:] - place[:-gap] <= size)
        first, second = word[near], word[near + gap]
        keys.append(np.minimum(first, second) << 32 | np.maximum(first, second))
    pairs, counts = np.unique(np.concatenate(keys), return_counts=True)
    first, second = (
        pa.DictionaryArray.from_arrays(half.astype(np.int32), names)
        for half in (pairs >> 32, pairs & 0xFFFFFFFF)
    )
    return pa.table({"word": first, "context": second, "count": counts})


def _numbered(trees: Trees, tokens: Ints) -> tuple[Ints, pa.StringArray]:
    """Each token's number among the sorted names of the chunk's words, and those names."""
    kinds = trees.word[tokens] * len(WordClass) + trees.word_class[tokens]
    seen = np.flatnonzero(counts := np.bincount(kinds))
    word, word_class = np.divmod(seen, len(WordClass))
    names = pc.binary_join_element_wise(trees.words.key.take(word), _SUFFIXES.take(word_class), "-")
    distinct = names.unique().sort()
    number = np.zeros(len(counts), np.intp)
    number[seen] = pc.index_in(names, distinct).to_numpy()
    return number[kinds], distinct
