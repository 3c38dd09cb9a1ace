"""One distribution over the words of a class, given the event so far."""

import math

import numpy as np

from gek.model.arrays import Floats, Ints

#: Participants overlap in what they tell, so n of them count as n to this power.
OVERLAP = 0.5


def log_probabilities(log_base: Floats, evidence: Floats, n: Ints, sharpness: float) -> Floats:
    """In nats, for each event (rows) and word. `evidence` is summed over `n` earlier participants.

    P(word | event, role) is in proportion to P(word) exp(sharpness * evidence / n^(1 - OVERLAP)).

    >>> np.exp(log_probabilities(np.log([0.5, 0.5]), np.log([[3.0, 1.0]]), np.array([1]), 1))
    array([[0.75, 0.25]])
    """
    logits: Floats = evidence * (sharpness * n ** (OVERLAP - 1))[:, None]
    logits += log_base
    logits -= logits.max(axis=1, keepdims=True)
    logits -= np.log(np.exp(logits).sum(axis=1, keepdims=True))
    return logits


def bits(nats: float) -> float:
    return nats / math.log(2)


def relatedness(vectors: np.ndarray, word: int, earlier: list[int]) -> float:
    """A word's cosine with the sum of earlier words' unit vectors; NaN if either is all zero."""
    own, total = vectors[word].astype(np.float64), vectors[earlier].sum(axis=0, dtype=np.float64)
    length = np.sqrt(total @ total * (own @ own))
    return float(own @ total / length) if length else np.nan
