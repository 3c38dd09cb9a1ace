"""A user's table of stimuli, scored as a study needs it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from gek.model.arrays import Floats
from gek.requests import run
from gek.requests.parameters import Question
from gek.store.library import Library
from gek.studies.measures import Estimate, Measure
from gek.tables.numbers import is_empty, numbers
from gek.tables.table import Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Columns = dict[str, list[Any]]


@dataclass(frozen=True)
class Stimuli:
    table: Table
    places: dict[str, list[int]]
    library: Library
    #: The parameters that every question takes.
    parameters: dict[str, Any]
    #: `plausibility` or `lm_plausibility`, to test that in place of the model's score.
    judge: str | None = None
    asked: dict[str, Columns] = field(default_factory=dict)
    #: What its questions had to say of the table as a whole.
    notices: list[str] = field(default_factory=list)

    def column(self, name: str) -> Sequence[Any]:
        return self.table.columns[self.places[name][0]]

    def is_filled(self, name: str) -> bool:
        return name in self.places and not all(map(is_empty, self.column(name)))

    def numbers(self, name: str) -> Floats:
        return numbers(self.table, self.places[name][0])

    @property
    def lang(self) -> str:
        return self.library.open(self.parameters["kb"]).language.code

    def score(
        self, question: type[Question], fields: Mapping[str, Sequence[Any]], **more: Any
    ) -> run.Scored:
        table = Table(list(fields), list(fields.values()), self.table.dialect, self.table.lines)
        scored = run.score(self.library, question.parse(self.parameters | more), table)
        self.notices.extend(one for one in scored.table.notices if "so gek's is" not in one)
        return scored

    def ask(
        self, question: type[Question], also: Sequence[str] = (), **fields: str | Sequence[Any]
    ) -> Columns:
        """gek's columns for a question whose fields are columns of the table, by name or value."""
        columns = {
            n: self.column(one) if isinstance(one, str) else one for n, one in fields.items()
        }
        if (key := repr((question, also, fields))) not in self.asked:
            self.asked[key] = self.score(question, columns, **{"also": also} if also else {}).ours
        return dict(self.asked[key])

    def judged(self, answers: Columns, name: str) -> Floats:
        """The score that is under test: the model's, or the column that stands in for it."""
        return (
            np.array(answers[self.judge], np.float64) if self.judge else comparable(answers, name)
        )


@dataclass
class Findings:
    #: A tidy row per item and condition: the user's columns, then the scores.
    items: Table
    #: Those on which models can be compared, item by item.
    measures: list[Measure] = field(default_factory=list)
    estimates: list[Estimate] = field(default_factory=list)
    figures: dict[str, Callable[[], Figure]] = field(default_factory=dict)
    #: The items to look at again, and how the conditions are matched.
    problems: list[dict[str, Any]] = field(default_factory=list)
    verdicts: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    #: Sentences for the methods paragraph.
    methods: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Results:
    """What a study found."""

    table: Table
    #: Makes report.html, and tidy tables in a format.
    files: Callable[[str], dict[str, bytes]]


def comparable(answers: Columns, name: str) -> Floats:
    """A score, or NaN where it is missing or, being partial, on another scale."""
    values = np.array(answers[name], np.float64)
    values[np.array(answers["status"], str) == "partial"] = np.nan
    return values


def long_table(table: Table, conditions: dict[str, Columns]) -> Table:
    """The user's rows once for each condition, with that condition's columns."""
    names = next(iter(conditions.values()))
    parts = {name: [columns[name] for columns in conditions.values()] for name in names}
    return replace(table, notices=[]).lengthen(list(conditions), parts)
