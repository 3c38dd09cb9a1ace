"""How probable a word is in its role, given the participants before it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Sized
from typing import NamedTuple

import numpy as np

from gek.model import prediction
from gek.model.arrays import Floats, Ints
from gek.model.roles import HEAD, Role
from gek.scorers.scorer import Scorer
from gek.store.knowledge import KnowledgeBase

#: So many cells of evidence are held at once.
_CELLS_AT_ONCE = 16_000_000
_ROWS_AT_ONCE = 128


class Anchor(NamedTuple):
    """An earlier participant, and the role that the word to come has beside it."""

    anchor_role: Role
    role: Role
    lexeme: int


class Situation(NamedTuple):
    """All that a word is predicted from."""

    anchors: tuple[Anchor, ...]
    #: The lexemes of the sentence's other nouns and verbs, and of those that modify the word.
    cues: tuple[int, ...] = ()
    modifiers: tuple[int, ...] = ()

    @property
    def pos(self) -> str:
        return self.anchors[0].role.pos


def log_base(kb: KnowledgeBase, pos: str) -> Floats:
    """Each word's share of its class's tokens, in nats."""
    span = kb.lexicon.span(pos)
    tokens = kb.lexicon.tokens[span.start : span.stop].astype(np.float64)
    return np.asarray(np.log(tokens / tokens.sum()))


def evidence(
    scorer: Scorer, situations: Sequence[Situation]
) -> Iterator[tuple[list[int], list[Floats]]]:
    """Some of the situations, all of one class, with their evidence of each kind; then some more."""
    kb, pos = scorer.kb, situations[0].pos
    order = sorted(
        range(len(situations)), key=lambda i: [a[:2] for a in situations[i].anchors][::-1]
    )
    span, n_kinds = kb.lexicon.span(pos), np.count_nonzero(scorer.sharpness[pos])
    vectors = kb.dense("scene") if n_kinds > 2 else np.empty(0, np.float32)
    scenes = vectors[span.start : span.stop].astype(np.float64)
    size = max(1, _CELLS_AT_ONCE // len(span))
    for block in (order[start : start + size] for start in range(0, len(order), size)):
        by_verb = [[a for a in situations[i].anchors if a.anchor_role == HEAD] for i in block]
        by_noun = [[a for a in situations[i].anchors if a.anchor_role != HEAD] for i in block]
        totals = [(_of_participants(scorer, one, span), one) for one in (by_verb, by_noun)]
        for at in (slice(n, n + _ROWS_AT_ONCE) for n in range(0, len(block), _ROWS_AT_ONCE)):
            numbers = block[at]
            _, *cues = zip(*(situations[i] for i in numbers), strict=True)
            kinds = [prediction.pooled(total[at], _sizes(one[at])) for total, one in totals]
            for lists in cues[: n_kinds - len(totals)]:
                sums = [vectors[list(one)].sum(axis=0, dtype=np.float64) for one in lists]
                kinds.append(prediction.pooled(np.array(sums), _sizes(lists)) @ scenes.T)
            yield numbers, kinds


def _sizes(lists: Sequence[Sized]) -> Ints:
    return np.array(list(map(len, lists)))


def _of_participants(scorer: Scorer, anchors: list[list[Anchor]], span: range) -> Floats:
    """Each anchor is scored once, together with the others of its roles."""
    rows: dict[tuple[Role, Role], dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row, its in enumerate(anchors):
        for anchor_role, role, lexeme in its:
            rows[anchor_role, role][lexeme].append(row)
    total = np.zeros((len(anchors), len(span)))
    for roles, by_anchor in sorted(rows.items()):
        each = scorer.evidence(*roles, np.array(list(by_anchor)))
        for (anchor, own), values in zip(by_anchor.items(), each, strict=True):
            if anchor in span:  # That a word is like itself says nothing of the event.
                values[anchor - span.start] = values.mean()
            total[own] += values
    return total


def distributions(
    scorer: Scorer, situations: Sequence[Situation]
) -> Iterator[tuple[Situation, Floats]]:
    """Each situation with the log probability, in nats, of every word of the class that it opens."""
    for pos in "nv":
        if own := [situation for situation in situations if situation.pos == pos]:
            base = scorer.kb.derived(log_base, pos)
            for numbers, kinds in evidence(scorer, own):
                rows = prediction.log_probabilities(base, kinds, scorer.sharpness[pos])
                yield from zip((own[i] for i in numbers), rows, strict=True)
