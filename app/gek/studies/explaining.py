"""Explaining a measure: what each predictor adds to length, frequency, position and surprisal."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import stats

from gek.errors import GekError
from gek.model.arrays import Floats, Ints
from gek.requests.columns import plain
from gek.studies import figures
from gek.studies.clustered import Regression
from gek.studies.measures import Estimate
from gek.studies.scores import Scores, floats
from gek.studies.stimuli import Findings
from gek.tables.numbers import is_empty, number, numbers
from gek.tables.read import cell_text
from gek.tables.table import Table

_READING_TIME = re.compile(
    r"(?<![A-Z])RT|(?i:(?<![a-z])(?:log|mean)?rts?(?![a-z])|(?:reading|total|dwell).?time|first.?pass"
    r"|go.?past|gaze|fixation|^(?:ffd|gd|tt|trt)$)"
)
_OTHER_MEASURE = re.compile(r"rating|plausibility|typicality|cloze|n400|p600", re.IGNORECASE)
_SPREAD = re.compile(r"(?:^g?|[_. ])s[de](?![a-z])|(?:^|_)(?:n|std|gek)_|^lm_|(?<=[a-z])SD$|^SD")
_MOST_LEVELS = 50


def usual_measures(table: Table, taken: Collection[int]) -> list[int]:
    """The columns of numbers whose names are those of ratings, cloze, reading times or ERPs.

    A table that gek has scored has a `plausibility` of its own, which is no one's data.
    """
    is_scored = "lm_revision" in table.header and "gek_plausibility" not in table.header
    return [
        place
        for place, name in enumerate(table.header)
        if place not in taken
        and (_READING_TIME.search(name) or _OTHER_MEASURE.search(name))
        and not _SPREAD.search(name)
        and not (is_scored and name == "plausibility")
        and any(not is_empty(cell) and number(cell) is not None for cell in table.columns[place])
    ]


def find_column(table: Table, name: str, parameter: str) -> int:
    for is_it in (name.__eq__, lambda header: plain(header) == plain(name)):
        if places := [place for place, header in enumerate(table.header) if is_it(header)]:
            if len(places) > 1:
                raise GekError(f"`--{parameter}`: two columns are named {name[:40]!r}. Rename one.")
            return places[0]
    found = ", ".join(repr(header[:40]) for header in table.header[:40])
    raise GekError(
        f"`--{parameter}`: there is no column {name[:40]!r}. The columns found: {found}."
    )


def covariates(table: Table, names: Sequence[str]) -> dict[str, list[Floats]]:
    """A column of numbers as it is, and one of labels as a factor."""
    found = {}
    for place in (find_column(table, name, "covariate") for name in names):
        cells = [
            None if is_empty(c) else cell_text(c).strip().casefold() for c in table.columns[place]
        ]
        levels = sorted(set(filter(None, cells)))
        if 2 * sum(number(level) is not None for level in levels) > len(levels):
            found[table.header[place]] = [numbers(table, place)]
        elif len(levels) > _MOST_LEVELS:
            raise GekError(
                f"`--covariate`: {table.header[place]!r} has more than {_MOST_LEVELS} levels."
            )
        else:
            found[table.header[place]] = [
                floats([c and c == level for c in cells]) for level in levels[1:]
            ]
    return found


@dataclass
class Explanation:
    scores: Scores
    covariates: Mapping[str, list[Floats]]
    #: Each row's item, and perhaps its participant.
    clusters: list[Ints]
    spillover: int | None
    seed: int

    def analyse(self, findings: Findings, name: str, values: Floats) -> None:
        scores = self.scores
        for predictor, x in (scores.predictors | scores.surprisal).items():
            findings.estimates.append(self._correlation(name, predictor, values, x))
        lags = self.spillover if self.spillover is not None else bool(_READING_TIME.search(name))
        if self.spillover and scores.following is None:
            raise GekError("`--spillover` needs running text, with a row for each word or region.")
        lags = 0 if scores.following is None else int(lags)
        added = []
        for lag in range(lags + 1):
            label = f"{name}, {lag} word{'s' * (lag > 1)} later" if lag else name
            offsets = range(-1, lag + 1) if lags else range(1)
            added += self._regress(findings, label, self._shifted(values, lag), offsets)
        findings.figures[f"{name}, effects"] = partial(figures.effects, added, name)
        for predictor in list(scores.predictors)[:1]:
            both = {predictor: scores.predictors[predictor], name: values}
            findings.figures[name] = partial(figures.scatter, both)

    def _correlation(self, name: str, predictor: str, y: Floats, x: Floats) -> Estimate:
        rows = np.isfinite(y + x)
        y_ranks, x_ranks = (stats.rankdata(one[rows]).astype(np.float64) for one in (y, x))
        fit = Regression(y_ranks, x_ranks, [], [one[rows] for one in self.clusters])
        rho, test = fit.added_variance(self.seed, is_signed_root=True), fit.coefficient()[1]
        return Estimate(name, f"rho, {predictor}", *rho, int(rows.sum()), len(y), test)

    def _shifted(self, values: Floats, offset: int) -> Floats:
        """The value of the word so many places on, or of the word before."""
        following = self.scores.following
        for _ in range(abs(offset)):
            assert following is not None
            rows, moved = np.flatnonzero(following >= 0), np.full(len(values), np.nan)
            to, origin = (rows, following[rows]) if offset > 0 else (following[rows], rows)
            moved[to] = values[origin]
            values = moved
        return values

    def _regress(self, findings: Findings, label: str, y: Floats, offsets: range) -> list[Estimate]:
        """Every predictor is tried on the rows that have them all."""
        scores = self.scores
        position = {} if scores.position is None else {"position": [scores.position]}
        controls = (
            {
                name: [self._shifted(values, offset) for offset in offsets]
                for name, values in (scores.lexical | scores.surprisal).items()
            }
            | position
            | dict(self.covariates)
        )
        # A word's plausibility is made of the others, and could add only the bend of its curve.
        made = ("lm_plausibility", "plausibility" if scores.unit != "event" else "")
        tried = scores.surprisal | {n: x for n, x in scores.predictors.items() if n not in made}
        every = [y, *tried.values(), *(column for each in controls.values() for column in each)]
        rows = np.isfinite(every).all(axis=0)
        names = ", ".join(controls)
        beside = f"the word before{' and up to the measured word' * (offsets[-1] > 0)}"
        span = f", those of a word also for {beside}" * (len(offsets) > 1)
        findings.methods.append(
            f"For {label}, the controls were {names}{span}, on {rows.sum():,} rows."
        )
        coefficients = []
        for name, x in tried.items():
            others = [c[rows] for each in controls.values() for c in each if c is not x]
            fit = Regression(y[rows], x[rows], others, [one[rows] for one in self.clusters])
            (interval, test), sizes = fit.coefficient(), (int(rows.sum()), len(y))
            coefficients.append(Estimate(label, f"{name}, per SD", *interval, *sizes, test))
            gain = Estimate(label, f"{name}, added R2", *fit.added_variance(self.seed), *sizes)
            findings.estimates += [coefficients[-1], gain]
        return coefficients
