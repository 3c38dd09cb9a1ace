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
    if len(keys) == 1:
        return keys, np.zeros(1, np.int64)
    return np.unique(keys, return_inverse=True)
