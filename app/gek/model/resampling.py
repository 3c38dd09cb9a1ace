"""The chance of which text was sampled: a Poisson bootstrap of the counts.

A count's draws follow from the seed and from what it counts. So they are the same wherever that
count is used, and whatever else is asked.
"""

from functools import cache, lru_cache

import numpy as np
import scipy
from numpy.typing import NDArray

from gek.model import composition
from gek.model.arrays import Floats, Ints, mixed

N_RESAMPLES = 100
#: Each count takes every one of these quantiles once, in an order of its own.
_QUANTILES = (np.arange(N_RESAMPLES) + 0.5) / N_RESAMPLES
_N_ORDERS = 1 << 14
#: A pair recurs within a text, so a count of n has the variance n (1 + _BURSTINESS ln n).
_BURSTINESS = 0.15
#: Of its count under independence, an unseen pair may expect this share in other text.
_SHARE_IF_UNSEEN = 0.7
#: The tails of a 95% interval, by the instances of the rarest word. A bootstrap of a few instances
#: varies too little, and one of many rare contexts too much.
_TAILS = {3: 0.01, 30: 0.03, 300: 0.05}


def order_of(keys: Ints) -> NDArray[np.uint16]:
    """Which of the `orders` the count of each key takes."""
    return (mixed(keys) % _N_ORDERS).astype(np.uint16)


@lru_cache(4)
def orders(seed: int) -> NDArray[np.uint8]:
    """For each resample, the quantile that each order takes there."""
    ranks = np.arange(N_RESAMPLES, dtype=np.uint8).repeat(_N_ORDERS).reshape(N_RESAMPLES, -1)
    return np.random.default_rng(seed).permuted(ranks, axis=0)


def quantiles(rates: Floats) -> Floats:
    """A row for each rate, with the counts that another sample of text may have.

    >>> quantiles(np.array([1.0]))[0, [0, 50, 97]]
    array([0., 1., 3.])
    """
    distinct, which = np.unique(rates, return_inverse=True)
    bunch = (1 + _BURSTINESS * np.log(np.maximum(distinct, 1)))[:, None]
    means = distinct[:, None] / bunch
    counts = np.ceil(scipy.special.pdtrik(_QUANTILES, np.maximum(means, 1e-9)))
    counts = np.where(np.exp(-means) >= _QUANTILES, 0, np.maximum(counts, 1))
    table: Floats = (counts * bunch)[which]
    return table


def rate_if_unseen(expected: Floats) -> Floats:
    """How often a pair that this sample lacks is to be expected in another."""
    rates: Floats = np.round(_SHARE_IF_UNSEEN * expected / (1 + expected), 3)
    return rates


@cache
def containing(size: int) -> Floats:
    """Which of the sub-events (rows) contains which (columns)."""
    parts = [set(part) for part in composition.sub_events(size)]
    return np.array([[inner <= outer for inner in parts] for outer in parts], np.float64)


def exclusive(counts: Ints, size: int) -> Floats:
    """For each sub-event, the instances that have no further participant of the event.

    These are disjoint, and so vary independently.

    >>> exclusive(np.array([[1, 4, 1, 2]]), size=3)
    array([[1., 3., 0., 1.]])
    """
    return np.maximum(counts @ np.linalg.inv(containing(size)).round(), 0)


def interval(estimates: Floats, resampled: Floats, instances: Ints) -> tuple[Floats, Floats]:
    """The 95% interval of each estimate, from a row for each resample. It holds the estimate.

    A resample loses rare contexts and gains none, so the upper limit rises by what the median falls.
    """
    tails = np.interp(np.log(np.maximum(instances, 1)), np.log(list(_TAILS)), list(_TAILS.values()))
    ranks = np.rint(tails * N_RESAMPLES).astype(np.int64)
    ordered, columns = np.sort(resampled, axis=0), np.arange(len(estimates))
    low, high = ordered[ranks, columns], ordered[-1 - ranks, columns]
    median = ordered[N_RESAMPLES // 2]
    return np.minimum(low, estimates), high + np.maximum(estimates - median, 0)
