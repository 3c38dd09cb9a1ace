"""The statistics of an evaluation. The tests follow the defaults of R 4.6, and agree with it."""

from collections.abc import Callable
from itertools import permutations
from typing import NamedTuple

import numpy as np
from scipy import stats

from gek.model.arrays import Floats

#: Takes samples x items x columns, and returns a number for each sample.
Statistic = Callable[[Floats], Floats]

RESAMPLES = 2000
_CELLS_AT_ONCE = 1 << 22
#: R's wilcox.test is exact below this size, ties or not.
_EXACT_BELOW = 50
#: With no ties, R's cor.test counts permutations up to one size, and uses a series up to another.
_MAX_PERMUTED, _MAX_BY_SERIES = 9, 1290


class Test(NamedTuple):
    name: str
    statistic: float
    p: float


def interval(data: Floats, statistic: Statistic, seed: int) -> tuple[float, float]:
    """The 95% percentile interval of a statistic, resampling the items (rows)."""
    random, batch = np.random.default_rng(seed), max(1, _CELLS_AT_ONCE // data.size)
    sizes = np.diff([*range(0, RESAMPLES, batch), RESAMPLES])
    values = np.concatenate(
        [statistic(data[random.integers(len(data), size=(size, len(data)))]) for size in sizes]
    )
    if not len(values := values[~np.isnan(values)]):
        return np.nan, np.nan
    low, high = np.percentile(values, [2.5, 97.5], method="nearest")
    return float(low), float(high)


def mean(data: Floats) -> Floats:
    return data[..., 0].mean(axis=-1)


def mean_difference(data: Floats) -> Floats:
    return mean(data[..., :1] - data[..., 1:])


def median(data: Floats) -> Floats:
    return np.median(data[..., 0], axis=-1)


def spearman(data: Floats) -> Floats:
    ranks = stats.rankdata(data, axis=-2)
    x, y = np.moveaxis(ranks - ranks.mean(axis=-2, keepdims=True), -1, 0)
    return (x * y).sum(axis=-1) / np.sqrt((x * x).sum(axis=-1) * (y * y).sum(axis=-1))  # type: ignore[no-any-return]


def kruskal_h(data: Floats) -> Floats:
    """H over the columns, corrected for ties: the share of rank variance between them."""
    ranks = stats.rankdata(data.reshape(len(data), -1), axis=1).reshape(data.shape)
    return (data[0].size - 1) * ranks.mean(axis=1).var(axis=1) / ranks.var(axis=(1, 2))  # type: ignore[no-any-return]


def kendall_w(data: Floats) -> Floats:
    """How far the items agree on the order of the columns: Friedman's effect size."""
    ranks = stats.rankdata(data, axis=2)
    return ranks.mean(axis=1).var(axis=1) / ranks.var(axis=(1, 2))


def superiority(data: Floats) -> Floats:
    """The chance that a value of the first column exceeds one of the second; a tie is a half."""
    n = data.shape[1]
    ranks = stats.rankdata(data.reshape(len(data), -1), axis=1).reshape(data.shape)
    return (ranks[..., 0].mean(axis=1) - (n + 1) / 2) / n  # type: ignore[no-any-return]


def share_higher(data: Floats) -> Floats:
    """The share of items whose first value exceeds their second."""
    return (data[..., 0] > data[..., 1]).mean(axis=-1)


def spearman_test(data: Floats) -> Test:
    rho, n = spearman(data), len(data)
    if n > _MAX_BY_SERIES or any(len(np.unique(column)) < n for column in data.T):
        t = rho * np.sqrt((n - 2) / (1 - rho * rho))
        return Test("t", float(t), float(2 * stats.t.sf(abs(t), n - 2)))
    s, middle = np.sum(np.diff(stats.rankdata(data, axis=0)) ** 2), (n**3 - n) / 6
    if n <= _MAX_PERMUTED:
        every = np.sum((np.array(list(permutations(range(n)))) - np.arange(n)) ** 2, axis=1)
        return Test("Spearman S", float(s), _two_sided(np.bincount(every), round(s)))
    return Test("Spearman S", float(s), min(2 * _edgeworth((abs(s - middle) - 1) / middle, n), 1))


def _edgeworth(rho: float, n: int) -> float:
    """The upper tail of Spearman's rho, by the series of Best and Roberts (1975), AS 89."""
    x, b = rho * np.sqrt(n - 1), 1 / n
    coefficients = [
        0.2274 + b * (0.2531 + 0.1745 * b),
        -0.0758 + b * (0.1033 + 0.3932 * b),
        -b * (0.0879 + 0.0151 * b),
        b * (0.0072 - 0.0831 * b),
        0.0131 * b * b,
        -0.00046 * b * b,
    ]
    correction = x * b * np.polynomial.Polynomial(coefficients)(x * x) * np.exp(-x * x / 2)
    return float(np.clip(stats.norm.sf(x) + correction, 0, 1))


def _two_sided(ways: np.ndarray, observed: int) -> float:
    """Twice the smaller tail, given in how many ways each whole number can come about."""
    return float(min(2 * min(ways[: observed + 1].sum(), ways[observed:].sum()) / ways.sum(), 1))


def _subset_sums(ranks: Floats) -> Floats:
    """How many subsets of each size (rows) have each sum of doubled ranks (columns)."""
    ways = np.zeros((len(ranks) + 1, round(2 * ranks.sum()) + 1))
    ways[0, 0] = 1
    for doubled in (2 * ranks).astype(int):
        ways[1:, doubled:] += ways[:-1, :-doubled].copy()
    return ways


def kruskal_test(data: Floats) -> Test:
    h = kruskal_h(data[None])[0]
    return Test("Kruskal-Wallis H", h, float(stats.chi2.sf(h, data.shape[1] - 1)))


def friedman_test(data: Floats) -> Test:
    df = data.shape[1] - 1
    chi_square = kendall_w(data[None])[0] * len(data) * df
    return Test("Friedman chi-square", chi_square, float(stats.chi2.sf(chi_square, df)))


def rank_sum_test(data: Floats) -> Test:
    n, ranks = len(data), stats.rankdata(data.T).astype(np.float64)
    if n < _EXACT_BELOW:
        p = _two_sided(_subset_sums(ranks)[n], round(2 * ranks[:n].sum()))
    else:
        p = float(stats.mannwhitneyu(data[:, 0], data[:, 1], method="asymptotic").pvalue)
    return Test("Wilcoxon rank-sum W", float(ranks[:n].sum() - n * (n + 1) / 2), p)


def signed_rank_test(data: Floats) -> Test:
    """As in R, the exact test ranks the differences of 0 too, and the approximate one does not."""
    is_exact = len(data) < _EXACT_BELOW
    differences = np.where(data[:, 0] == data[:, 1], 0, data[:, 0] - data[:, 1])  # inf - inf
    differences = differences[is_exact | (differences != 0)]
    ranks = stats.rankdata(abs(differences))
    v, p = float(ranks[differences > 0].sum()), np.nan
    if is_exact:
        p = _two_sided(_subset_sums(ranks[differences != 0]).sum(axis=0), round(2 * v))
    elif len(ranks):
        p = float(
            stats.wilcoxon(ranks * np.sign(differences), correction=True, method="approx").pvalue
        )
    return Test("Wilcoxon signed-rank V", v, p)


def chance_test(data: Floats) -> Test:
    """Correct choices between two, against a half: exact and two-sided."""
    correct = int(data[:, 0].sum())
    return Test("binomial, correct", correct, float(stats.binomtest(correct, len(data)).pvalue))
