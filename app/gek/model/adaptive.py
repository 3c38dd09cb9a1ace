"""The `adaptive` model of thematic fit: a weighted sum of evidence, squashed to (0, 1).

The weights were set once, on held-out corpus events and on SP-10K; docs/adaptive.md has how.
"""

from collections.abc import Mapping, Sequence
from functools import reduce
from operator import add
from typing import NamedTuple

import numpy as np
import scipy

from gek.model.arrays import Floats, Ints, distinct
from gek.model.network import Network, Weights
from gek.model.slots import Slots

TERMS = ("constant", "network", "prototype", "count", "role", "likeness")
#: What training stores as the weights of the terms.
TERM_WEIGHTS = np.array(
    [
        [0.5, 0.25, 0.8, 0.1, 0.33, 0],  # A subject or object, given the verb.
        [0.5, 0.3, 0.8, 0.2, 0.1, 0.3],  # Any other role, given the verb.
        [-0.4, 0.33, 0.9, 0.22, 0, 1.3],  # Any role, given another participant.
    ]
)
#: A word's own counts say as much of its roles as its class does once it has so many tokens.
_PRIOR_TOKENS = 5


class Side(NamedTuple):
    """Some lexemes in a role, which is a mix of the network's roles."""

    lexemes: Ints
    roles: Mapping[int, float]
    #: Single precision rounds by the batch, so it will do only for a batch that never changes.
    precision: type[np.floating] = np.float64


def evidence(terms: Mapping[str, Floats], weights: Mapping[str, float]) -> Floats:
    """The weighted terms, as log odds."""
    total = weights["constant"] + sum(weights[name] * values for name, values in terms.items())
    return np.asarray(total, np.float64)


def fit(terms: Mapping[str, Floats], weights: Mapping[str, float]) -> Floats:
    """The logistic function of the weighted terms.

    >>> fit({"count": np.array([0.0, 2.0])}, {"constant": -1, "count": 0.5}).round(2)
    array([0.27, 0.5 ])
    """
    fits: Floats = 1 / (1 + np.exp(-evidence(terms, weights)))
    return fits


def association(network: Network, anchors: Side, words: Side) -> Floats:
    """The network's estimate of PMI, taken both ways: word given anchor, anchor given word."""
    return (_score(network, anchors, words) + _score(network, words, anchors)) / 2


def _score(network: Network, given: Side, asked: Side) -> Floats:
    lexemes, which = distinct(given.lexemes)
    expected = np.empty((len(lexemes), network.embedding.shape[1]))
    for at in (slice(start, start + 1024) for start in range(0, len(lexemes), 1024)):
        vectors = network.embedding[lexemes[at]].astype(given.precision)
        summary = reduce(
            add, (part * network.summary(r, vectors) for r, part in given.roles.items())
        )
        expected[at] = reduce(
            add, (part * network.expectation(summary, r)[0] for r, part in asked.roles.items())
        )
    scores = products(expected, which, network.embedding, asked.lexemes)
    return scores + network.word_bias[asked.lexemes]


def products(a: np.ndarray, rows_of_a: Ints, b: np.ndarray, rows_of_b: Ints) -> Floats:
    """The dot product of each pair of rows, in blocks that stay in the processor's cache.

    Given a column and a row of numbers, it is that of each with each.
    """
    if rows_of_a.ndim == 2:
        left, right = (
            np.asarray(m[r.ravel()], np.float64) for m, r in ((a, rows_of_a), (b, rows_of_b))
        )
        is_column = rows_of_a.shape[1] == 1 and rows_of_b.shape[0] == 1
        return np.asarray(left @ right.T if is_column else right @ left.T)
    blocks = (slice(start, start + 512) for start in range(0, len(rows_of_a), 512))
    return np.concatenate(
        [
            np.zeros(0),
            *(np.vecdot(a[rows_of_a[at]], b[rows_of_b[at]], dtype=np.float64) for at in blocks),
        ]
    )


def prototypes(dense: Weights, slots: Slots, anchors: Ints, k: int) -> Floats:
    """For each anchor, the sum of its k most salient fillers' vectors, at length 1 or 0."""
    sizes, fillers = slots.tops(anchors, k)
    choice = (np.ones(len(fillers), np.float32), fillers, np.append(0, sizes.cumsum()))
    return unit(scipy.sparse.csr_array(choice, (len(anchors), len(dense))) @ dense)


def prototype_cosine(
    spaces: Sequence[Weights], slots: Slots, anchors: Ints, words: Ints, k: int
) -> Floats:
    """As in the `paper` model but over dense vectors; the mean over the spaces that know both."""
    anchors, which = distinct(anchors)
    return _mean(
        [products(prototypes(dense, slots, anchors, k), which, dense, words) for dense in spaces]
    )


def likeness(spaces: Sequence[Weights], anchors: Ints, words: Ints) -> Floats:
    """The plain cosine of two participants, which says that they belong to one scene."""
    return _mean([products(dense, anchors, dense, words) for dense in spaces])


def _mean(cosines: list[Floats]) -> Floats:
    if len(cosines) == 1:
        return cosines[0]
    mean: Floats = np.sum(cosines, axis=0) / np.maximum(np.count_nonzero(cosines, axis=0), 1)
    return mean


def role_preference(in_role: Ints, tokens: Ints, usual_share: float) -> Floats:
    """ln of how much more often than its class a word fills the role, whatever the verb.

    >>> role_preference(np.array([0, 40]), np.array([0, 95]), usual_share=0.1).round(2)
    array([0. , 1.4])
    """
    share = (in_role + _PRIOR_TOKENS * usual_share) / (tokens + _PRIOR_TOKENS)
    preference: Floats = np.log(share / usual_share)
    return preference


def unit(vectors: np.ndarray) -> Floats:
    vectors = vectors.astype(np.float64)
    lengths = np.sqrt(np.vecdot(vectors, vectors))[:, None]
    scaled: Floats = vectors / np.where(lengths > 0, lengths, 1)
    return scaled


def centred(raw: Weights, classes: Sequence[range]) -> Weights:
    """Less the mean of each word class, and at length 1. A word with no vector keeps none."""
    vectors = unit(raw)
    for span in classes:
        rows = span.start + np.flatnonzero(vectors[span.start : span.stop].any(axis=1))
        if len(rows) > vectors.shape[1]:  # Among a handful of words, the mean is no common ground.
            vectors[rows] -= vectors[rows].mean(axis=0)
    return unit(vectors).astype(np.float32)
