"""A measure: the items' data, a statistic over them, and perhaps a test."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gek.model.arrays import Floats, tied
from gek.studies import statistics
from gek.studies.statistics import Statistic, Test

_FEWEST_ITEMS = 2
NO_TEST = Test("", np.nan, np.nan)


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval, from `n` of `n_items` items or rows."""

    analysis: str
    name: str
    value: float
    low: float
    high: float
    n: int
    n_items: int
    test: Test = NO_TEST
    ties: int | None = None
    #: How many tests this one's p is corrected for, by Bonferroni.
    n_comparisons: int = 1

    @property
    def corrected_p(self) -> float:
        return min(self.test.p * self.n_comparisons, 1)

    def record(self) -> dict[str, Any]:
        record = {
            "analysis": self.analysis,
            "measure": self.name,
            "value": self.value,
            "ci_low": self.low,
            "ci_high": self.high,
            "n": self.n,
            "n_items": self.n_items,
            "coverage": self.n / max(self.n_items, 1),
            "dropped": self.n_items - self.n,
            "ties": self.ties,
            "test": self.test.name or None,
            "statistic": self.test.statistic,
            "p": self.test.p,
            "p_bonferroni": self.corrected_p if self.n_comparisons > 1 else None,
        }
        return {key: _plain(value) for key, value in record.items()}


@dataclass(frozen=True)
class Measure:
    analysis: str
    name: str
    #: A row per item. One with a NaN is not covered, and is left out whole.
    data: Floats
    statistic: Statistic
    test: Callable[[Floats], Test] | None = None
    n_comparisons: int = 1
    #: For each item, whether the scores that it compares are tied.
    ties: np.ndarray | None = None
    #: Whether a higher value means a better model, so that two models can be compared on it.
    is_accuracy: bool = False

    @property
    def covered(self) -> np.ndarray:
        return np.count_nonzero(np.isnan(self.data), axis=1) == 0  # type: ignore[no-any-return]

    def estimate(self, seed: int) -> Estimate:
        data, n_items = self.data[self.covered], len(self.data)
        value = low = high = np.nan
        test = NO_TEST
        with np.errstate(all="ignore"):
            if len(data) >= _FEWEST_ITEMS:
                value = self.statistic(data[None])[0]
                low, high = statistics.interval(data, self.statistic, seed)
                test = self.test(data) if self.test else test
        ties = None if self.ties is None else int(self.ties[self.covered].sum())
        found = Estimate(self.analysis, self.name, value, low, high, len(data), n_items, test)
        return replace(found, ties=ties, n_comparisons=self.n_comparisons)

    def minus(self, other: Measure) -> Measure:
        """The difference from another model's, on the items that both cover."""
        width, statistic = self.data.shape[1], self.statistic
        return Measure(
            self.analysis,
            self.name,
            np.hstack([self.data, other.data]),
            lambda data: statistic(data[..., :width]) - statistic(data[..., width:]),
        )


def _plain(value: Any) -> Any:
    if not isinstance(value, float):
        return value
    return float(value) if np.isfinite(value) else None if np.isnan(value) else str(value)


def choice(analysis: str, name: str, right: Floats, wrong: Floats) -> Measure:
    """How often the right one of two scores higher. A tie is not a correct choice."""
    ties = tied(right, wrong)
    correct = np.where(np.isnan(right + wrong), np.nan, (right > wrong) & ~ties)
    return Measure(
        analysis, name, correct[:, None], statistics.mean, statistics.chance_test, 1, ties, True
    )


def comparisons(analysis: str, name: str, data: Floats, n_comparisons: int = 1) -> list[Measure]:
    """Two columns as independent groups, as in the paper, and as the pairs that they are."""
    ties = data[:, 0] == data[:, 1]
    return [
        Measure(analysis, f"{name}, {how}", data, statistic, test, n_comparisons, ties)
        for how, statistic, test in (
            ("across items", statistics.superiority, statistics.rank_sum_test),
            ("within items", statistics.share_higher, statistics.signed_rank_test),
        )
    ]
