"""The lemmas that are spelt nearly as a word is."""

import numpy as np
from numpy.typing import NDArray

from gek.store.knowledge import KnowledgeBase


def _letters(text: str) -> NDArray[np.uint32]:
    """A bit for each character, which a few characters share."""
    codes = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
    return np.where(codes == ord("\n"), 0, np.uint32(1) << (codes & 31)).astype(np.uint32)


def _outlines(kb: KnowledgeBase) -> tuple[np.ndarray, np.ndarray]:
    """Each lemma's length, and the set of its letters."""
    lengths = np.array(list(map(len, kb.lexicon.lemmas)), np.int16)
    letters = _letters("\n".join([*kb.lexicon.lemmas, ""]))
    return lengths, np.bitwise_or.reduceat(letters, np.cumsum(lengths + 1) - lengths - 1)


def near_spellings(kb: KnowledgeBase, text: str, classes: str) -> list[str]:
    """Lemmas within two edits, or fewer for a short word: the nearest and commonest first."""
    from rapidfuzz import distance, process

    lexicon, edits = kb.lexicon, min(2, len(text) // 3)
    (lengths, letters), own = kb.derived(_outlines), np.bitwise_or.reduce(_letters(text))
    # An edit adds one letter to the set at most, and removes one.
    possible = np.flatnonzero(np.bitwise_count(letters ^ own) <= 2 * edits)
    possible = possible[abs(lengths[possible] - len(text)) <= edits]
    possible = possible[np.bitwise_count(own & ~letters[possible]) <= edits]
    lemmas = {i: lexicon.lemmas[i] for i in possible.tolist()}
    near = process.extract(
        text, lemmas, scorer=distance.OSA.distance, score_cutoff=edits, limit=None
    )
    near.sort(key=lambda match: (match[1], -lexicon.tokens[match[2]], match[2]))
    return list(dict.fromkeys(lemma for lemma, _, i in near if lexicon.pos(i) in classes))
