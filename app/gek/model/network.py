"""A small role-filler network: from some participants of an event to a filler of another role.

Its score for a filler estimates the pointwise mutual information of the filler and the others.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gek.model.arrays import Ints

Weights = NDArray[np.float32]


@dataclass(frozen=True)
class Network:
    #: A row per lexeme. The same vectors serve for the given words and for the filler.
    embedding: Weights
    word_bias: Weights
    #: A row per role: how it scales a given word's vector, and what it adds.
    given_scale: Weights
    given_shift: Weights
    to_hidden: Weights
    #: A row per role that is asked for: what it adds to the hidden layer, and how it scales the rest.
    asked_shift: Weights
    asked_scale: Weights
    from_hidden: Weights
    skip_scale: Weights

    def summary(self, roles: Ints | int, vectors: np.ndarray) -> Weights:
        """One given participant's share of the input. An event's is the sum of its participants'."""
        share: Weights = vectors * self.given_scale[roles] + self.given_shift[roles]
        return share

    def expectation(self, given: Weights, asked: int) -> tuple[Weights, Weights]:
        """The vector whose product with a filler's is that filler's score; and the hidden layer."""
        hidden = given @ self.to_hidden
        hidden += self.asked_shift[asked]
        np.maximum(hidden, 0, out=hidden)
        learned = (hidden @ self.from_hidden) * self.asked_scale[asked]
        return learned + given * self.skip_scale[asked], hidden
