"""Checking stimuli: each predictor by condition, the matching, and the items to replace."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from gek.errors import GekError
from gek.model.arrays import Floats, Ints, tied
from gek.requests.columns import plain
from gek.settings import check_limit
from gek.studies import figures, statistics
from gek.studies.clustered import Regression
from gek.studies.measures import Estimate, Measure
from gek.studies.scores import Scores, floats, numbered
from gek.studies.stimuli import Findings

#: Conditions are matched if the whole interval of their difference lies within so much.
MARGINS = {"zipf": 0.3, "length": 1.0}
_WHY = {"no_event": "it is no noun or verb after another participant of its event"}
_DOUBTFUL = ("unknown_word", "ambiguous", "provisional", "partial", "approximated")
_ALPHA, _NAMED = 0.05, 10


class Conditions:
    def __init__(
        self, scores: Scores, items: Sequence[str], conditions: Sequence[str], order: Sequence[str]
    ) -> None:
        self.scores, self.items, self.has_order = scores, items, bool(order)
        keys = {name: plain(name).rstrip(".") for name in conditions}
        spelt = {keys[name]: name for name, _ in reversed(Counter(conditions).most_common())}
        self.conditions = [spelt[keys[name]] for name in conditions]
        self.names = list(dict.fromkeys(filter(None, self.conditions))) or [""]
        check_limit("max_conditions", len(self.names))
        self.order = _ordered(self.names, order)
        self.names = list(dict.fromkeys([*self.order, *self.names]))
        self.item = numbered(items)
        numbers = {name: at for at, name in enumerate(self.names)}
        #: A row with no condition, where others have one, is in none.
        self.condition: Ints = np.array([numbers.get(name, -1) for name in self.conditions])
        self.is_filled = np.isfinite(self.by_item(np.zeros(len(items))))

    def by_item(self, values: Floats) -> Floats:
        """The mean of each item (rows) in each condition (columns)."""
        shape, known = (int(self.item.max()) + 1, len(self.names)), np.isfinite(values)
        known &= self.condition >= 0
        cells = (self.item * shape[1] + self.condition)[known]
        sums, counts = (np.bincount(cells, w, shape[0] * shape[1]) for w in (values[known], None))
        return np.where(counts > 0, sums / np.maximum(counts, 1), np.nan).reshape(shape)

    def analyse(self, findings: Findings, seed: int) -> None:
        scores, wrong = self.scores, dict[int, list[str]]()
        lead = next(iter(scores.predictors), None)
        for name, values in (scores.predictors | scores.surprisal | scores.lexical).items():
            means = self.by_item(values)
            analysis = "matching" if name in scores.lexical else "conditions"
            for at, condition in enumerate(self.names):
                label = f"{name}, {condition}" if len(self.names) > 1 else name
                own = means[self.is_filled[:, at]][:, [at]]
                findings.estimates.append(
                    Measure(analysis, label, own, statistics.mean).estimate(seed)
                )
            pairs = list(combinations(range(len(self.names)), 2))
            for a, b in pairs:
                label = f"{name}, {self.names[a]} - {self.names[b]}"
                found = self._difference(analysis, label, means, a, b, seed)
                findings.estimates.append(found := replace(found, n_comparisons=len(pairs)))
                if analysis == "matching" and (verdict := _unmatched(name, found, scores.unit)):
                    findings.verdicts.append(f"{self.names[a]} and {self.names[b]} {verdict}")
                if name == lead:
                    for row, why in self._reversed(name, means, a, b, found):
                        wrong.setdefault(row, []).append(why)
            if np.isfinite(means).any():
                findings.figures[name] = partial(figures.by_condition, self.names, means, name)
        if len(self.names) > 1 and not findings.verdicts and scores.lexical:
            findings.verdicts.append("the conditions are matched on length and frequency")
        findings.problems = list(self._problems(wrong))
        findings.notices += [*findings.verdicts[:_NAMED], *_summaries(findings.problems)]

    def _difference(
        self, analysis: str, label: str, means: Floats, a: int, b: int, seed: int
    ) -> Estimate:
        """Within items; or between them, where the conditions share next to none."""
        shared = self.is_filled[:, a] & self.is_filled[:, b]
        if shared.sum() > 1:
            pairs = means[shared][:, [a, b]]
            ties = tied(*pairs.T)
            pairs[ties, 1] = pairs[ties, 0]
            test = statistics.signed_rank_test
            return Measure(
                analysis, label, pairs, statistics.mean_difference, test, ties=ties
            ).estimate(seed)
        items, which = np.isfinite(means[:, [a, b]]).nonzero()
        fit = Regression(means[:, [a, b]][items, which], floats(which == 0), [], [items])
        interval, between = fit.coefficient()
        value, low, high = (one / fit.spread for one in interval)
        n_items = int(self.is_filled[:, [a, b]].sum())
        return Estimate(
            analysis, f"{label}, between items", value, low, high, len(items), n_items, between
        )

    def _reversed(
        self, name: str, means: Floats, a: int, b: int, found: Estimate
    ) -> Iterator[tuple[int, str]]:
        """Against the order that was given, or else against a difference that the list shows."""
        if not (b < len(self.order) if self.has_order else found.corrected_p < _ALPHA):
            return
        high, low = (a, b) if self.has_order or found.value > 0 else (b, a)
        is_wrong = (means[:, high] < means[:, low]) | tied(means[:, high], means[:, low])
        for row in np.flatnonzero(is_wrong[self.item] & (self.condition == low)).tolist():
            above, own = means[self.item[row], [high, low]]
            yield row, f"{name} is {own:.3g}, but {above:.3g} in {self.names[high]}"

    def _problems(self, wrong: dict[int, list[str]]) -> Iterator[dict[str, Any]]:
        ours, seen = self.scores.ours, set()
        lead = next(iter(self.scores.predictors.values()), np.full(len(self.items), np.nan))
        for row, status in enumerate(ours["status"]):
            is_scored = bool(np.isfinite(lead[row]))
            kinds = [("no score", ours["note"][row] or _WHY.get(status, status))] * (not is_scored)
            kinds += [("check the reading", ours["note"][row] or status)] * (
                is_scored and status in _DOUBTFUL
            )
            kinds += [("wrong way", "; ".join(wrong.get(row, ())))] * (row in wrong)
            kinds += [("no score", "it has no condition")] * bool(self.condition[row] < 0)
            event = ours["event"][row] if "event" in ours else None
            for kind, why in kinds:
                key = (self.items[row], self.conditions[row], self.scores.texts[row], kind)
                if key not in seen:
                    seen.add(key)
                    yield dict(zip(("item", "condition", "text", "problem"), key, strict=True)) | {
                        "word": ours["word"][row] if "word" in ours else None,
                        "read_as": " ".join(f"{r}={w}" for r, w in (event or {}).items()) or None,
                        "why": why,
                    }


def _ordered(names: list[str], order: Sequence[str]) -> list[str]:
    known = {name.casefold(): name for name in names}
    parts = [p for text in order for p in ([text] if text.casefold() in known else text.split(","))]
    for part in parts:
        if part.strip().casefold() not in known:
            raise GekError(
                f"`--order`: there is no condition {part[:40]!r}. Choose from: {', '.join(names)}."
            )
    return list(dict.fromkeys(known[part.strip().casefold()] for part in parts))


def _unmatched(name: str, found: Estimate, unit: str) -> str:
    margin = MARGINS[name.split()[-1]] * (3 if unit == "sentence" and name == "length" else 1)
    if max(abs(found.low), abs(found.high)) <= margin:
        return ""
    if found.value != found.value:
        return f"have too few items to be compared on {name}"
    how = "differ in" if found.low * found.high > 0 else "may not be matched on"
    return f"{how} {name}: {found.value:+.2f} ({found.low:.2f} to {found.high:.2f})"


def _summaries(problems: list[dict[str, Any]]) -> Iterator[str]:
    for kind in ("no score", "check the reading", "wrong way"):
        if items := list(dict.fromkeys(one["item"] for one in problems if one["problem"] == kind)):
            names = ", ".join(item[:40] for item in items[:_NAMED]) + ", ..." * (
                len(items) > _NAMED
            )
            yield f"{kind}: {len(items):,} item{'s' * (len(items) > 1)} ({names})"
