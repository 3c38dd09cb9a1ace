"""What a researcher would write instead of gek."""

from collections import Counter
from copy import copy
from functools import lru_cache
from pathlib import Path

import conllu
import numpy as np
from scipy import sparse

from gek.model.roles import DOBJ, HEAD, NSUBJ
from gek.store.encoding import read_participants
from gek.store.knowledge import KnowledgeBase


def count_pairs(paths: list[Path]) -> int:
    """Counts verb-argument pairs with the `conllu` package, and returns the tokens read."""
    pairs: Counter[tuple[str, str, str]] = Counter()
    n_tokens = 0
    for path in paths:
        with path.open(encoding="utf-8") as file:
            for sentence in conllu.parse_incr(file):
                n_tokens += len(sentence)
                for token in sentence:
                    if token["deprel"] in ("nsubj", "dobj", "dative") and token["upos"] == "NOUN":
                        head = sentence[token["head"] - 1]
                        if head["upos"] == "VERB":
                            pairs[head["lemma"], token["deprel"], token["lemma"]] += 1
    return n_tokens


class SciPyScorer:
    """SemComp a triple at a time. Its vectors are scaled, and all is in memory, beforehand."""

    def __init__(self, kb: KnowledgeBase, k: int = 20) -> None:
        self.k, self.frequency = k, kb.lexicon.instances.tolist()
        self.number = {kb.lexicon.name(i): i for i in range(len(self.frequency))}
        space, n = kb.space("n"), len(self.frequency)
        arrays = (np.array(space.weight), np.array(space.dimension), np.array(space.start))
        self.vectors = sparse.csr_array(arrays, (n, len(space.context)))
        self.lmi = []
        for anchor, role in ((HEAD, NSUBJ), (HEAD, DOBJ), (NSUBJ, DOBJ)):
            slots = kb.slots(anchor, role)
            arrays = (np.array(slots.lmi), np.array(slots.filler), np.array(slots.start))
            self.lmi.append(table := sparse.csr_array(arrays, (n, n)))
            table.eliminate_zeros()
            table.sort_indices()
        rows = kb.database.read(
            f"""SELECT participants, count FROM {kb.schema}.events
            WHERE get_byte(participants, length(participants) - 4) <= 2
            AND get_byte(participants, length(participants) - 5) = 0"""
        )
        self.counts = {
            tuple(zip(*read_participants(key), strict=True)): count for key, count in rows
        }

    def prototype(self, pair: int, anchor: int) -> tuple[np.ndarray, float]:
        """The sum of the slot's fillers, and its length."""
        table = self.lmi[pair]
        row = slice(table.indptr[anchor], table.indptr[anchor + 1])
        fillers = table.indices[row][np.argsort(-table.data[row], kind="stable")[: self.k]]
        prototype = self.vectors[fillers].sum(axis=0)
        return prototype, float(np.linalg.norm(prototype))

    def fit(self, pair: int, anchor: int, word: int) -> float:
        prototype, length = self.prototype(pair, anchor)
        cells = slice(self.vectors.indptr[word], self.vectors.indptr[word + 1])
        if not length or cells.start == cells.stop:
            return np.nan
        return float(prototype[self.vectors.indices[cells]] @ self.vectors.data[cells] / length)

    def numbers(self, triple: dict[str, str]) -> tuple[int, ...]:
        return tuple(
            self.number[f"{w}-{pos}"] for w, pos in zip(triple.values(), "nvn", strict=True)
        )

    def semcomp(self, s: int, v: int, o: int, theta: float) -> float:
        head, nsubj, dobj = (0, v), (1, s), (2, o)
        sigma = sum(
            self.counts.get(event, 0) / max(self.frequency[cue], 1)
            for event in ((head, nsubj, dobj), (head, nsubj), (head, dobj), (nsubj, dobj))
            for cue in {lexeme for _, lexeme in event}
        )
        return 1 / (theta + sigma) if theta + sigma else np.nan

    def scores(self, triples: list[dict[str, str]], keeps_prototypes: bool = False) -> list[float]:
        """To keep prototypes at no cost in memory, the fits go in the order of their anchors."""
        scorer, rows, theta = copy(self), list(map(self.numbers, triples)), [1.0] * len(triples)
        if keeps_prototypes:
            scorer.prototype = lru_cache(1)(scorer.prototype)
        for pair, (anchor, word) in enumerate(((1, 0), (1, 2), (0, 2))):
            for i, row in sorted(enumerate(rows), key=lambda one: one[1][anchor]):
                theta[i] *= scorer.fit(pair, row[anchor], row[word])
        return [self.semcomp(*row, one) for row, one in zip(rows, theta, strict=True)]
