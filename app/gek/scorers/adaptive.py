"""The `adaptive` model over a knowledge base: its evidence for each pair of words."""

from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np

from gek.errors import GekError
from gek.model import adaptive
from gek.model.adaptive import Side
from gek.model.arrays import Floats, Ints
from gek.model.network import Weights
from gek.model.prediction import Sharpness
from gek.model.roles import DOBJ, HEAD, NSUBJ, Role
from gek.scorers.scorer import Scorer
from gek.store.catalogue import Version
from gek.store.knowledge import KnowledgeBase

_ANCHORS_AT_ONCE = 256


class AdaptiveScorer(Scorer):
    splits_compounds = True
    sharpness: ClassVar = {"n": Sharpness(2.16, 0.96, 2.55, 5.01), "v": Sharpness(1.23, 2.07, 0.82)}

    def __post_init__(self) -> None:
        super().__post_init__()
        self.kb.require_space("dense")

    @staticmethod
    def sources(version: Version) -> dict[str, str]:
        return {"vectors": imported["name"]} if (imported := version.manifest["imported"]) else {}

    @classmethod
    def method(cls, version: Version) -> str:
        if not version.is_trained:
            raise GekError(f"{version} has no adaptive model. Run: gek train --kb {version.name}")
        imported = cls.sources(version).get("vectors")
        return (
            " The `adaptive` model is gek's own. It replaces the paper's thematic fit with a "
            "logistic function of a role-filler network's score, cosines over dense vectors, and "
            "the corpus counts; the network was trained on the same events."
        ) + (f" It also used the pretrained vectors {imported}." if imported else "")

    def weights(self, anchor_role: Role, role: Role) -> dict[str, float]:
        """Those of the terms that count for this pair of roles."""
        kind = 2 if anchor_role != HEAD else 0 if role in (NSUBJ, DOBJ) else 1
        row = self.kb.term_weights[kind].tolist()
        return {name: weight for name, weight in zip(adaptive.TERMS, row, strict=True) if weight}

    def terms(
        self,
        anchor_role: Role,
        role: Role,
        anchors: Ints,
        words: Ints,
        whole_class: Role | None = None,
    ) -> dict[str, Floats]:
        """A verb's fillers are of one kind, and another participant's are of one scene.

        Anchors and words are pairs, or else a column and a row, for each with each. Then the
        role `whole_class` has every word of its class.
        """
        kb, slots = self.kb, self.kb.slots(anchor_role, role)
        scenes, weights = self._spaces("scene"), self.weights(anchor_role, role)
        spaces = self._spaces("dense") if anchor_role == HEAD else scenes
        sides = [
            Side(own, kb.derived(_mix, r), np.float32 if r is whole_class else np.float64)
            for own, r in ((anchors, anchor_role), (words, role))
        ]
        terms = {
            "network": adaptive.association(kb.network, *sides),
            "prototype": adaptive.prototype_cosine(spaces, slots, anchors, words, self.k),
            "count": np.log1p(slots.together(anchors, words)),
        }
        if "role" in weights:
            terms["role"] = kb.derived(_role_preferences, role)[words]
        if "likeness" in weights:
            terms["likeness"] = adaptive.likeness(scenes, anchors, words)
        return terms

    def _spaces(self, learned: str) -> list[Weights]:
        """A learned space, and any imported one."""
        return [
            self.kb.dense(one) for one in (learned, "imported") if one in self.kb.version.spaces
        ]

    def fits(self, anchor_role: Role, role: Role, anchors: Ints, words: Ints) -> Floats:
        value = np.full(len(words), np.nan)
        if self.kb.derived(_mix, anchor_role) and self.kb.derived(_mix, role):
            has_vector = self.kb.derived(_has_vector)
            terms = self.terms(anchor_role, role, anchors, words)
            value = adaptive.fit(terms, self.weights(anchor_role, role))
            value[~(has_vector[anchors] & has_vector[words])] = np.nan
        return value

    def log_odds(self, anchor_role: Role, role: Role, anchors: Ints, words: Ints) -> Floats:
        """Those of the fit, for each anchor (rows) with each of some distinct words."""
        terms = self.terms(anchor_role, role, anchors[:, None], words[None, :])
        return adaptive.evidence(terms, self.weights(anchor_role, role))

    def evidence(self, anchor_role: Role, role: Role, anchors: Ints) -> Iterator[Floats]:
        """A verb is the anchor of its participants, also when it comes after them."""
        span = self.kb.lexicon.span(role.pos)
        words = np.arange(span.start, span.stop)
        for start in range(0, len(anchors), _ANCHORS_AT_ONCE):
            own = anchors[start : start + _ANCHORS_AT_ONCE]
            if role == HEAD:
                terms = self.terms(HEAD, anchor_role, words[:, None], own[None, :], HEAD)
                yield from adaptive.evidence(terms, self.weights(HEAD, anchor_role)).T
            else:
                terms = self.terms(anchor_role, role, own[:, None], words[None, :], role)
                yield from adaptive.evidence(terms, self.weights(anchor_role, role))

    def explain_evidence(
        self, anchor_role: Role, role: Role, anchor: int, word: int
    ) -> dict[str, Any]:
        if role == HEAD:
            anchor_role, role, anchor, word = role, anchor_role, word, anchor
        return super().explain_evidence(anchor_role, role, anchor, word)

    def can_anchor(self, anchor_role: Role, role: Role, anchor: int) -> bool:
        return bool(self.kb.derived(_mix, role)) and self.can_fill(anchor_role, anchor)

    def can_fill(self, role: Role, word: int) -> bool:
        return bool(self.kb.derived(_mix, role) and self.kb.derived(_has_vector)[word])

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
        explained["terms"] = {name: values.item() for name, values in terms.items()}
        return explained | {"weights": self.weights(anchor_role, role)}


def _has_vector(kb: KnowledgeBase) -> np.ndarray:
    return np.asarray(kb.network.embedding.any(axis=1))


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
