"""The `adaptive` model over a knowledge base: its evidence for each pair of words."""

from typing import Any

import numpy as np

from app.model import adaptive
from app.model.adaptive import Side
from app.model.arrays import Floats, Ints
from app.model.roles import HEAD, Role
from app.model.vectors import Fits
from app.scoring.scorer import Scorer
from app.store.knowledge import KnowledgeBase


class AdaptiveScorer(Scorer):
    def terms(self, anchor_role: Role, role: Role, anchors: Ints, words: Ints) -> dict[str, Floats]:
        kb, slots = self.kb, self.kb.slots(anchor_role, role)
        spaces = [kb.dense(space) for space in ("dense", "imported") if space in kb.version.spaces]
        sides = (Side(anchors, kb.derived(_mix, anchor_role)), Side(words, kb.derived(_mix, role)))
        terms = {
            "network": adaptive.association(kb.network, *sides),
            "prototype": adaptive.prototype_cosine(spaces, slots, anchors, words, self.k),
            "count": np.log1p(slots.together(anchors, words)),
        }
        if anchor_role == HEAD:
            return terms | {"role": kb.derived(_role_preferences, role)[words]}
        return terms | {"likeness": adaptive.likeness(spaces, anchors, words)}

    def fits(self, anchor_role: Role, role: Role, anchors: Ints, words: Ints) -> Fits:
        n_fillers = np.minimum(self.kb.slots(anchor_role, role).n_salient[anchors], self.k)
        value = np.full(len(words), np.nan)
        if self.kb.derived(_mix, anchor_role) and self.kb.derived(_mix, role):
            has_vector = self.kb.derived(_has_vector)
            value = adaptive.fit(self.terms(anchor_role, role, anchors, words))
            value[~(has_vector[anchors] & has_vector[words])] = np.nan
        return Fits(value, n_fillers)

    def why_missing(self, anchor_role: Role, role: Role, anchor: int, word: int) -> str:
        for one in (anchor_role, role):
            if not self.kb.derived(_mix, one):
                return f"no event has the role {one.name}"
        lonely = word if self.kb.derived(_has_vector)[anchor] else anchor
        return f"{self.kb.lexicon.lemmas[lonely]!r} is in no event with another word"

    def explain_fit(
        self, anchor_role: Role, role: Role, anchor: int, word: int, fit: float
    ) -> dict[str, Any]:
        terms = (
            {}
            if np.isnan(fit)
            else self.terms(anchor_role, role, np.array([anchor]), np.array([word]))
        )
        explained = super().explain_fit(anchor_role, role, anchor, word, fit)
        return explained | {"terms": {name: values.item() for name, values in terms.items()}}


def _has_vector(kb: KnowledgeBase) -> np.ndarray:
    return np.count_nonzero(kb.network.embedding, axis=1) > 0  # type: ignore[no-any-return]


def _mix(kb: KnowledgeBase, role: Role) -> dict[int, float]:
    """The network's roles that stand for a role, each with its share of the role's instances."""
    own = kb.version.manifest["trained"]["roles"]
    sizes: dict[int, int] = {}
    for number in kb.role_numbers(role):
        name = kb.roles[number]
        at = own.index(name) if name in own else len(kb.network.given_scale) - 1
        sizes[at] = sizes.get(at, 0) + kb.role_sizes.get(number, 0)
    return {at: size / sum(sizes.values()) for at, size in sizes.items() if size}


def _role_preferences(kb: KnowledgeBase, role: Role) -> Floats:
    slots, tokens, span = kb.slots(HEAD, role), kb.lexicon.tokens, kb.lexicon.span(role.pos)
    in_role = np.bincount(slots.filler, slots.count, len(tokens)).astype(np.int64)
    return adaptive.role_preference(
        in_role, tokens, in_role.sum() / tokens[span.start : span.stop].sum()
    )
