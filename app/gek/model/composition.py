"""The semantic composition weight of an event (Chersoni, Lenci & Blache 2017, section 2.2).

Each function takes a row per event. NaN stands for a missing number, and spreads.
"""

from functools import cache
from itertools import combinations

import numpy as np

from gek.model.arrays import Floats, Ints


@cache
def factor_pairs(size: int) -> tuple[tuple[int, int], ...]:
    """The factors of theta: each later participant's fit, given each earlier one.

    >>> factor_pairs(3)  # of head, nsubj, dobj: S given V, O given V, O given S
    ((0, 1), (0, 2), (1, 2))
    """
    return tuple(combinations(range(size), 2))


@cache
def sub_events(size: int) -> tuple[tuple[int, ...], ...]:
    """The event itself and its schematic sub-events: every set of two or more participants."""
    return tuple(part for n in range(size, 1, -1) for part in combinations(range(size), n))


@cache
def pairs_within(size: int) -> np.ndarray:
    """Which of `factor_pairs` (rows) lie within which sub-event of three or more (columns)."""
    larger = [set(part) for part in sub_events(size) if len(part) > 2]
    return np.array([[set(pair) < part for part in larger] for pair in factor_pairs(size)], bool)


def theta(factors: Floats) -> Floats:
    """Semantic coherence: the product of the participants' mutual fits."""
    product: Floats = factors.prod(axis=1)
    return product


def coherence(theta: Floats, n_factors: int | Ints) -> Floats:
    """The geometric mean of theta's factors, comparable between events of different size.

    >>> coherence(np.array([0.5 * 0.125]), 2)
    array([0.25])
    """
    return theta ** (1 / n_factors)


def activations(counts: Ints, lexemes: Ints, frequencies: Floats) -> Floats:
    """For each of `sub_events`, the sum of P(e|w) = f(e) / f(w) over its distinct lexemes w.

    `counts` holds f(e), and `frequencies` f(w): infinite for a word that is not a cue.

    >>> activations(np.array([[2]]), np.array([[7, 9]]), np.array([[10.0, 4.0]]))  # 2/10 + 2/4
    array([[0.7]])
    """
    weights = 1 / np.maximum(frequencies, 1)
    # A lexeme in two roles (dog chases dog) is one cue: it counts in its first place.
    repeats = (lexemes[:, :, None] == lexemes[:, None, :]) & (weights > 0)[:, :, None]
    is_member, precedes = _members(lexemes.shape[1])
    is_cue = is_member & ~(is_member @ (repeats & precedes))
    return counts * (is_cue * weights[:, None, :]).sum(axis=2)  # type: ignore[no-any-return]


@cache
def _members(size: int) -> tuple[np.ndarray, np.ndarray]:
    is_member = np.array([[place in part for place in range(size)] for part in sub_events(size)])
    return is_member, np.triu(np.ones((size, size), np.bool_), 1)


def sigma(activation: Floats) -> Floats:
    """Salience: how strongly the words activate the event and its sub-events."""
    total: Floats = activation.sum(axis=1)
    return total


def semcomp(scw: Floats) -> Floats:
    """The cost of composing an event, 1 / SCW with SCW = theta + sigma. Missing if SCW is 0."""
    return 1 / np.where(scw > 0, scw, np.nan)
