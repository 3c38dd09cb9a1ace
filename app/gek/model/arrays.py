"""Array types, and the one rule for ties."""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

#: Two scores within this relative distance are tied.
TIE = 1e-9


def tied(a: Floats, b: Floats) -> NDArray[np.bool_]:
    return np.abs(a - b) <= TIE * np.maximum(np.abs(a), np.abs(b))


def ranked(groups: Ints, scores: Floats, tie_break: Ints) -> Ints:
    """The order by group and then by score, highest first. NaN comes last.

    >>> ranked(np.zeros(3, int), np.array([2.0, 5.0, 2.0 + 1e-12]), np.arange(3))
    array([1, 0, 2])
    """
    order = np.lexsort((tie_break, -scores, groups))
    groups, scores = groups[order], scores[order]
    same = (groups[1:] == groups[:-1]) & tied(scores[1:], scores[:-1])
    if (same & (scores[1:] != scores[:-1])).any():
        order = order[np.lexsort((tie_break[order], np.cumsum(np.append(True, ~same))))]
    return order


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """The ranges of these starts and sizes, end to end.

    >>> ranges(np.array([10, 3]), np.array([2, 3]))
    array([10, 11,  3,  4,  5])
    """
    shifts: Ints = (starts + sizes - sizes.cumsum()).repeat(sizes)
    return shifts + np.arange(len(shifts))


def distinct(keys: Ints) -> tuple[Ints, Ints]:
    """As `np.unique` with its inverse, but free for the single key of a single request."""
    if keys.shape == (1,):
        return keys, np.zeros(1, np.int64)
    return np.unique(keys, return_inverse=True)


def mixed(keys: NDArray[np.integer]) -> Ints:
    """A number from 0 up that looks random, and is the same for the same key (SplitMix64)."""
    bits = keys.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ bits >> np.uint64(shift)) * np.uint64(factor)
    return np.asarray((bits ^ bits >> np.uint64(31)) >> np.uint64(1), np.int64)
