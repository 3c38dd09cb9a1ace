"""Least squares whose intervals respect that rows come in items, and perhaps from participants."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats

from gek.model.arrays import Floats, Ints
from gek.studies.measures import NO_TEST
from gek.studies.statistics import RESAMPLES, Test

_FEWEST_CLUSTERS = 3
_CELLS_AT_ONCE = 1 << 22


class Interval(NamedTuple):
    value: float
    low: float
    high: float


MISSING = Interval(np.nan, np.nan, np.nan)


class Regression:
    """What one predictor adds to some controls. No value may be missing.

    `clusters` numbers each row's item, and perhaps its participant too.
    """

    def __init__(
        self, y: Floats, x: Floats, controls: Sequence[Floats], clusters: Sequence[Ints]
    ) -> None:
        self.y, self.clusters = y, [np.unique(one, return_inverse=True)[1] for one in clusters]
        self.clusters[1:] = [one for one in self.clusters[1:] if len(set(one)) >= _FEWEST_CLUSTERS]
        self.columns = np.ones((len(y), 1))
        self.is_possible = len(set(self.clusters[0])) >= _FEWEST_CLUSTERS and bool(np.ptp(y))
        for control in controls if self.is_possible else ():
            self._add(control)
        self.is_possible = self.is_possible and self._add(x) and len(y) > self.columns.shape[1] + 1
        self.spread = float(x.std(ddof=1)) if self.is_possible else np.nan

    def _add(self, column: Floats) -> bool:
        """Standardised, unless the others determine it."""
        if not np.ptp(column):
            return False
        wider = np.column_stack([self.columns, (column - column.mean()) / column.std(ddof=1)])
        is_new = bool(np.linalg.matrix_rank(wider.T @ wider, rtol=1e-10) == wider.shape[1])
        self.columns = wider if is_new else self.columns
        return is_new

    def coefficient(self) -> tuple[Interval, Test]:
        """For one standard deviation, with cluster-robust errors as R's sandwich::vcovCL has them."""
        from statsmodels.regression.linear_model import OLS

        if not self.is_possible:
            return MISSING, NO_TEST
        # Two-way errors can come out smaller than one-way ones, or negative.
        ways = [*self.clusters, *[np.column_stack(self.clusters)] * (len(self.clusters) > 1)]
        fits = [
            OLS(self.y, self.columns).fit(cov_type="cluster", cov_kwds={"groups": g}) for g in ways
        ]
        value, error = fits[0].params[-1], np.sqrt(max(fit.cov_params()[-1, -1] for fit in fits))
        df = min(one.max() for one in self.clusters)
        reach, t = stats.t.ppf(0.975, df) * error, value / error if error else np.inf
        test = Test(f"clustered t({df})", float(t), float(2 * stats.t.sf(abs(t), df)))
        return Interval(value, value - reach, value + reach), test

    def added_variance(self, seed: int, is_signed_root: bool = False) -> Interval:
        """The gain in R squared, with a percentile interval from resampling whole items."""
        if not self.is_possible:
            return MISSING
        data = np.column_stack([self.columns, self.y - self.y.mean()])
        order = np.argsort(items := self.clusters[0], kind="stable")
        parts = np.split(data[order], np.flatnonzero(np.diff(items[order])) + 1)
        products, n = np.array([(part.T @ part).ravel() for part in parts]), len(parts)
        random, batch = np.random.default_rng(seed), max(1, _CELLS_AT_ONCE // n)
        sums = [products.sum(axis=0, keepdims=True)]
        for size in np.diff([*range(0, RESAMPLES, batch), RESAMPLES]):
            sums.append(random.multinomial(n, np.full(n, 1 / n), size) @ products)
        gram = np.concatenate(sums).reshape(-1, data.shape[1], data.shape[1])
        # What is left of the predictor and the outcome once the controls are taken out.
        cross = gram[:, :-2, -2:]
        left = (
            gram[:, -2:, -2:] - cross.mT @ np.linalg.pinv(gram[:, :-2, :-2], hermitian=True) @ cross
        )
        total = gram[:, -1, -1] - gram[:, 0, -1] ** 2 / gram[:, 0, 0]
        with np.errstate(all="ignore"):
            root = left[:, 0, 1] / np.sqrt(left[:, 0, 0] * total)
        gains = root if is_signed_root else root**2
        low, high = np.percentile(gains[np.isfinite(gains)][1:], [2.5, 97.5], method="nearest")
        return Interval(float(gains[0]), float(low), float(high))
