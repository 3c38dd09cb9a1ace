"""The statistics of an evaluation. The tests follow R's defaults, and agree with R."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import stats

from gek.model.arrays import Floats

#: Takes samples x items x columns, and returns a number for each sample.
Statistic = Callable[[Floats], Floats]

RESAMPLES = 2000
_CELLS_AT_ONCE = 1 << 22
#: R's wilcox.test is exact below this size, if nothing is tied.
_EXACT_BELOW = 50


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
    return data[..., 0].mean(axis=-1)  # type: ignore[no-any-return]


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
    return ranks.mean(axis=1).var(axis=1) / ranks.var(axis=(1, 2))  # type: ignore[no-any-return]


def superiority(data: Floats) -> Floats:
    """The chance that a value of the first column exceeds one of the second; a tie is a half."""
    n = data.shape[1]
    ranks = stats.rankdata(data.reshape(len(data), -1), axis=1).reshape(data.shape)
    return (ranks[..., 0].mean(axis=1) - (n + 1) / 2) / n  # type: ignore[no-any-return]


def share_higher(data: Floats) -> Floats:
    """The share of items whose first value exceeds their second."""
    return (data[..., 0] > data[..., 1]).mean(axis=-1)  # type: ignore[no-any-return]


def spearman_test(data: Floats) -> Test:
    rho, n = spearman(data), len(data)
    t = rho * np.sqrt((n - 2) / (1 - rho * rho))
    return Test("t", float(t), float(2 * stats.t.sf(abs(t), n - 2)))


def kruskal_test(data: Floats) -> Test:
    h = kruskal_h(data[None])[0]
    return Test("Kruskal-Wallis H", h, float(stats.chi2.sf(h, data.shape[1] - 1)))


def friedman_test(data: Floats) -> Test:
    df = data.shape[1] - 1
    chi_square = kendall_w(data[None])[0] * len(data) * df
    return Test("Friedman chi-square", chi_square, float(stats.chi2.sf(chi_square, df)))


def rank_sum_test(data: Floats) -> Test:
    is_exact = len(data) < _EXACT_BELOW and len(np.unique(data)) == data.size
    result = stats.mannwhitneyu(
        data[:, 0], data[:, 1], method="exact" if is_exact else "asymptotic"
    )
    return Test("Wilcoxon rank-sum W", float(result.statistic), float(result.pvalue))


def signed_rank_test(data: Floats) -> Test:
    differences = np.subtract(*data[data[:, 0] != data[:, 1]].T)
    if not len(differences):
        return Test("Wilcoxon signed-rank V", 0, np.nan)
    ranks = stats.rankdata(abs(differences))
    is_exact = len(np.unique(ranks)) == len(data) < _EXACT_BELOW
    result = stats.wilcoxon(
        ranks * np.sign(differences), correction=True, method="exact" if is_exact else "approx"
    )
    return Test("Wilcoxon signed-rank V", ranks[differences > 0].sum(), float(result.pvalue))


def chance_test(data: Floats) -> Test:
    """Correct choices between two, against a half: exact and two-sided."""
    correct = int(data[:, 0].sum())
    return Test("binomial, correct", correct, float(stats.binomtest(correct, len(data)).pvalue))
