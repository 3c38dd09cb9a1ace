"""One distribution over the words of a class, given the event so far."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gek.model.arrays import Floats, Ints


class Sharpness(NamedTuple):
    """The weight of each kind of evidence, for one word class."""

    verb: float
    nouns: float
    #: The sentence's other nouns and verbs, and the nouns before a compound's head.
    cues: float = 0
    modifiers: float = 0


def pooled(total: Floats, n: Ints) -> Floats:
    """Sums of n pieces of evidence, a row for each. The pieces overlap, so n count as √n."""
    return np.asarray(total / np.sqrt(np.maximum(n, 1))[:, None])


def log_probabilities(log_base: Floats, evidence: Sequence[Floats], weights: Sharpness) -> Floats:
    """In nats, for each event (rows) and word. `evidence` is of each kind that has a weight.

    P(word | event, role) is in proportion to P(word) exp(the weighted evidence).

    >>> np.exp(log_probabilities(np.log([0.5, 0.5]), [np.log([[3.0, 1.0]])], Sharpness(1, 0)))
    array([[0.75, 0.25]])
    """
    logits = np.asarray(sum(map(np.multiply, evidence, weights, strict=False)))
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
