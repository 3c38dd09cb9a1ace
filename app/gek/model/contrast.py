"""How two words differ in their fillers. Each function takes a row per word, a column per filler."""

import numpy as np

from gek.model.arrays import Floats, Ints

#: A filler belongs to one word if it is this many times as frequent there, with G² at p < .05.
_TIMES, _SIGNIFICANT = 3, 3.84


def log_ratio(counts: Ints) -> Floats:
    """log2 of how much larger a filler's share is of the first word's slot than of the second's.

    >>> log_ratio(np.array([[7, 1], [1, 7]])).round(1)
    array([ 2.3, -2.3])
    """
    shares = (counts + 0.5) / (counts.sum(axis=1, keepdims=True) + 1)
    ratio: Floats = np.log2(shares[0] / shares[1])
    return ratio


def log_likelihood(counts: Ints) -> Floats:
    """Dunning's G² for each filler against all the others."""
    table = np.stack([counts, counts.sum(axis=1, keepdims=True) - counts])
    expected = table.sum(axis=0) * table.sum(axis=1, keepdims=True) / max(counts.sum(), 1)
    ratios = np.divide(table, expected, out=np.ones(table.shape), where=table > 0)
    g2: Floats = 2 * (table * np.log(ratios)).sum(axis=(0, 1))
    return g2


def typicality(counts: Ints, lmi: Floats) -> tuple[Floats, Floats, Floats]:
    """How typical each filler is of the first word, the second, and both. At most one is above 0."""
    ratio, g2 = log_ratio(counts), log_likelihood(counts)
    sizes = counts.sum(axis=1, keepdims=True)
    if not sizes.all():  # One word never has the role, so all that is salient is the other's.
        return lmi[0], lmi[1], 0 * lmi[0]
    differs = (abs(ratio) >= np.log2(_TIMES)) & (g2 >= _SIGNIFICANT)
    shared = np.where(differs, 0, (lmi / sizes).min(axis=0))
    return (
        g2 * differs * (ratio > 0) * (lmi[0] > 0),
        g2 * differs * (ratio < 0) * (lmi[1] > 0),
        shared,
    )
