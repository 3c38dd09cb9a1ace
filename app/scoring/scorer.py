"""Thematic fit by the model that a request names. This class is the `paper` model."""

import pkgutil
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from app.model.arrays import Ints
from app.model.roles import HEAD, Role
from app.model.vectors import Fits, thematic_fit
from app.scoring.listings import filler_records
from app.scoring.parameters import MODELS, Scoring
from app.store.knowledge import KnowledgeBase

_class_named = cache(pkgutil.resolve_name)


@dataclass(frozen=True)
class Scorer:
    """A knowledge base with the settings of one request."""

    kb: KnowledgeBase
    k: int

    @staticmethod
    def of(kb: KnowledgeBase, parameters: Scoring) -> "Scorer":
        kb.require_events()
        if parameters.model == "adaptive":
            kb.require_space("dense")
        scorer: Scorer = _class_named(MODELS[parameters.model])(kb, parameters.k)
        return scorer

    def fits(self, anchor_role: Role, role: Role, anchors: Ints, words: Ints) -> Fits:
        """theta(word | role, anchor) for each pair."""
        space, slots = self.kb.space(role.pos), self.kb.slots(anchor_role, role)
        return thematic_fit(space, slots, anchors, words, self.k)

    def why_missing(self, anchor_role: Role, role: Role, anchor: int, word: int) -> str:
        lexicon = self.kb.lexicon
        slot = f"the {role.name} slot of {lexicon.lemmas[anchor]!r}"
        slot += "" if anchor_role == HEAD else f" as {anchor_role.name}"
        start = self.kb.space(role.pos).start
        if not self.kb.slots(anchor_role, role).n_salient[anchor]:
            return f"{slot} has no filler"
        if start[word] == start[word + 1]:
            return f"the vector of {lexicon.lemmas[word]!r} is all zero"
        return f"the fillers of {slot} have no vectors"

    def explain_fit(
        self, anchor_role: Role, role: Role, anchor: int, word: int, fit: float
    ) -> dict[str, Any]:
        lemmas, slots = self.kb.lexicon.lemmas, self.kb.slots(anchor_role, role)
        return {
            "word": lemmas[word],
            "role": role.name,
            "anchor": lemmas[anchor],
            "anchor_role": anchor_role.name,
            "fit": None if np.isnan(fit) else float(fit),
            "fillers": filler_records(self.kb, slots, slots.top(anchor, self.k)),
        }
