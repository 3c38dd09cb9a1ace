"""Thematic fit by the model that a request names. This class is the `paper` model."""

import pkgutil
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar

import numpy as np

from gek.model.arrays import Ints
from gek.model.roles import HEAD, Role
from gek.model.vectors import Fits, thematic_fit
from gek.questions.fillers import filler_records
from gek.requests.parameters import MODELS, Scoring
from gek.stimuli.words import Reader
from gek.store.catalogue import Version
from gek.store.knowledge import KnowledgeBase


@dataclass
class Scorer:
    """A knowledge base with the settings of one request."""

    kb: KnowledgeBase
    k: int
    #: Whether the head of an unknown compound may stand in for it.
    splits_compounds: ClassVar[bool] = False

    def __post_init__(self) -> None:
        self.kb.require_events()

    @staticmethod
    def sources(version: Version) -> dict[str, str]:
        """What a result must name, beside the knowledge base."""
        return {}

    @classmethod
    def method(cls, version: Version) -> str:
        """What a methods paragraph must add to the paper's model."""
        return ""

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


@cache
def model_named(name: str) -> type[Scorer]:
    model: type[Scorer] = pkgutil.resolve_name(MODELS[name])
    return model


def scorer_and_reader(kb: KnowledgeBase, parameters: Scoring) -> tuple[Scorer, Reader]:
    scorer = model_named(parameters.model)(kb, parameters.k)
    return scorer, Reader(kb, parameters, scorer.splits_compounds)
