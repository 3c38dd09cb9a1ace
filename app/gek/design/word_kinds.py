"""What kind of thing each noun names: a person, a concrete thing, an idea."""

from typing import NamedTuple

import numpy as np

from gek.design.seeds import SEEDS
from gek.store.knowledge import KnowledgeBase
from gek.store.lexicon import NO_LEXEME

#: Typical and atypical fillers share one of these.
GROUPS = {
    **dict.fromkeys(("worker", "person"), "person"),
    **dict.fromkeys(("food", "object"), "thing"),
    **dict.fromkeys(("abstract", "event"), "abstract"),
}
_RIDGE = 1.0


class Kinds(NamedTuple):
    """For each lexeme. A verb, or a noun of a language with no seeds, is of the kind ""."""

    kind: np.ndarray
    group: np.ndarray
    #: By how much its group is ahead of the next: about 0.2 and up is sure.
    margin: np.ndarray
    #: Whether it is one of the seeds.
    is_listed: np.ndarray


def noun_kinds(kb: KnowledgeBase) -> Kinds:
    """A ridge regression from the seeds' vectors to their kinds."""
    size, seeds = len(kb.lexicon.lemmas), SEEDS.get(kb.language.code)
    kinds = Kinds(
        np.full(size, "", "U9"), np.full(size, "", "U9"), np.ones(size), np.zeros(size, bool)
    )
    found = [
        (lexeme, kind)
        for kind, nouns in (seeds.kinds.items() if seeds else ())
        for noun in nouns.split()
        if (lexeme := kb.lexicon.find(noun, "n")) != NO_LEXEME
    ]
    names = np.array(sorted({kind for _, kind in found}))
    groups = np.array([GROUPS.get(name, name) for name in names])
    if len(set(groups)) < 2:
        return kinds
    span = kb.lexicon.span("n")
    nouns, (lexemes, labels) = slice(span.start, span.stop), map(np.array, zip(*found, strict=True))
    vectors = np.hstack([kb.dense(space)[nouns] for space in ("dense", "scene")]).astype(np.float64)
    known, truth = vectors[lexemes - span.start], labels[:, None] == names
    weights = np.linalg.solve(known.T @ known + _RIDGE * np.eye(known.shape[1]), known.T @ truth)
    scores = vectors @ weights
    scores[lexemes - span.start] = truth
    kinds.is_listed[lexemes] = True
    distinct = np.unique(groups)
    by_group = scores @ (groups[:, None] == distinct)
    kinds.group[nouns] = distinct[by_group.argmax(axis=1)]
    kinds.kind[nouns] = names[
        np.where(groups == kinds.group[nouns, None], scores, -9).argmax(axis=1)
    ]
    kinds.margin[nouns] = np.diff(np.sort(by_group, axis=1)[:, -2:])[:, 0]
    return kinds
