"""How probable a word is in its role, given the participants before it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gek.model import prediction
from gek.model.arrays import Floats, Ints
from gek.model.roles import Role
from gek.scorers.scorer import Scorer
from gek.store.knowledge import KnowledgeBase

#: So many cells of evidence are held at once.
_CELLS_AT_ONCE = 24_000_000
_ROWS_AT_ONCE = 128


class Anchor(NamedTuple):
    """An earlier participant, and the role that the word to come has beside it."""

    anchor_role: Role
    role: Role
    lexeme: int


#: The anchors of one word, in order.
Anchors = tuple[Anchor, ...]


def log_base(kb: KnowledgeBase, pos: str) -> Floats:
    """Each word's share of its class's tokens, in nats."""
    span = kb.lexicon.span(pos)
    tokens = kb.lexicon.tokens[span.start : span.stop].astype(np.float64)
    return np.asarray(np.log(tokens / tokens.sum()))


def summed_evidence(
    scorer: Scorer, events: Sequence[Anchors]
) -> Iterator[tuple[list[int], Floats]]:
    """Some of the events, all of one class, with a row of evidence for each; then some more."""
    order = sorted(range(len(events)), key=lambda i: [anchor[:2] for anchor in events[i]][::-1])
    n_words = len(scorer.kb.lexicon.span(events[0][0].role.pos))
    size = max(1, _CELLS_AT_ONCE // n_words)
    for block in (order[start : start + size] for start in range(0, len(order), size)):
        rows: dict[tuple[Role, Role], dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for row, i in enumerate(block):
            for anchor_role, role, lexeme in events[i]:
                rows[anchor_role, role][lexeme].append(row)
        total = np.zeros((len(block), n_words))
        for roles, by_anchor in sorted(rows.items()):
            each = scorer.evidence(*roles, np.array(list(by_anchor)))
            for own, evidence in zip(by_anchor.values(), each, strict=True):
                total[own] += evidence
        for start in range(0, len(block), _ROWS_AT_ONCE):
            yield block[start : start + _ROWS_AT_ONCE], total[start : start + _ROWS_AT_ONCE]


def distributions(scorer: Scorer, events: Sequence[Anchors]) -> Iterator[tuple[Anchors, Floats]]:
    """Each event with the log probability, in nats, of every word of the class that it opens."""
    for pos in "nv":
        if own := [event for event in events if event[0].role.pos == pos]:
            base, sharpness = scorer.kb.derived(log_base, pos), scorer.sharpness[pos]
            for numbers, evidence in summed_evidence(scorer, own):
                n: Ints = np.array([len(own[i]) for i in numbers])
                rows = prediction.log_probabilities(base, evidence, n, sharpness)
                yield from zip((own[i] for i in numbers), rows, strict=True)
