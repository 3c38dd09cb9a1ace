"""The `paper` model: a cosine with the slot's prototype, over exact sparse vectors."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from gek.model.arrays import Floats, Ints
from gek.model.prediction import Sharpness
from gek.model.roles import HEAD, Role
from gek.model.vectors import thematic_fit
from gek.scorers.scorer import Scorer

#: Added to a cosine, so that its logarithm has a floor.
_LEAST_FIT = 0.01


class PaperScorer(Scorer):
    sharpness: ClassVar = {"n": Sharpness(1.2, 0.31), "v": Sharpness(0.95, 1.09)}

    def fits(self, anchor_role: Role, role: Role, anchors: Ints, words: Ints) -> Floats:
        space, slots = self.kb.space(role.pos), self.kb.slots(anchor_role, role)
        return thematic_fit(space, slots, anchors, words, self.k)

    def evidence(self, anchor_role: Role, role: Role, anchors: Ints) -> Iterator[Floats]:
        space, slots = self.kb.space(role.pos), self.kb.slots(anchor_role, role)
        span = self.kb.lexicon.span(role.pos)
        for anchor in anchors.tolist():
            fits = space.cosines_with_sum(slots.filler[slots.top(anchor, self.k)])
            yield np.log(np.nan_to_num(fits[span.start : span.stop]) + _LEAST_FIT)

    def can_anchor(self, anchor_role: Role, role: Role, anchor: int) -> bool:
        return bool(self.kb.slots(anchor_role, role).n_salient[anchor])

    def can_fill(self, role: Role, word: int) -> bool:
        return bool(self.kb.space(role.pos).has_vector(np.array(word)))

    def why_missing(self, anchor_role: Role, role: Role, anchor: int, word: int) -> str:
        lexicon = self.kb.lexicon
        slot = f"the {role.name} slot of {lexicon.lemmas[anchor]!r}"
        slot += "" if anchor_role == HEAD else f" as {anchor_role.name}"
        if not self.kb.slots(anchor_role, role).n_salient[anchor]:
            return f"{slot} has no filler"
        if not self.kb.space(role.pos).has_vector(np.array(word)):
            return f"the vector of {lexicon.lemmas[word]!r} is all zero"
        return f"the fillers of {slot} have no vectors"
