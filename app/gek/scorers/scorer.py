"""What every model of thematic fit offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from gek.model.arrays import Floats, Ints
from gek.model.prediction import Sharpness
from gek.model.roles import Role
from gek.store.catalogue import Version
from gek.store.knowledge import KnowledgeBase


@dataclass
class Scorer(ABC):
    """A knowledge base with the settings of one request."""

    kb: KnowledgeBase
    k: int
    #: Whether the head of an unknown compound may stand in for it.
    splits_compounds: ClassVar[bool] = False

    #: By class, how much evidence moves a word's probability: fitted by benchmarks/sharpness.py.
    sharpness: ClassVar[Mapping[str, Sharpness]]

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

    @abstractmethod
    def fits(self, anchor_role: Role, role: Role, anchors: Ints, words: Ints) -> Floats:
        """theta(word | role, anchor) for each pair: from 0 to 1, or NaN where it is missing."""

    @abstractmethod
    def why_missing(self, anchor_role: Role, role: Role, anchor: int, word: int) -> str:
        """The note for a fit that is NaN."""

    @abstractmethod
    def evidence(self, anchor_role: Role, role: Role, anchors: Ints) -> Iterator[Floats]:
        """For each anchor, the log odds of every word of the role's class, up to a constant."""

    @abstractmethod
    def can_anchor(self, anchor_role: Role, role: Role, anchor: int) -> bool:
        """Whether a participant tells anything of a role's filler."""

    @abstractmethod
    def can_fill(self, role: Role, word: int) -> bool:
        """Whether the evidence for a word means anything."""

    def n_fillers(self, anchor_role: Role, role: Role, anchors: Ints) -> Ints:
        return self.kb.slots(anchor_role, role).n_fillers(anchors, self.k)

    def explain_evidence(
        self, anchor_role: Role, role: Role, anchor: int, word: int
    ) -> dict[str, Any]:
        fit = self.fits(anchor_role, role, np.array([anchor]), np.array([word])).item()
        return self.explain_fit(anchor_role, role, anchor, word, fit)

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
            "fillers": slots.records(slots.top(anchor, self.k), lemmas),
        }
