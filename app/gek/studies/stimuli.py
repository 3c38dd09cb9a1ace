"""A user's table of stimuli, scored as a study needs it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from gek.model.arrays import Floats
from gek.requests import run
from gek.requests.parameters import Question
from gek.store.library import Library
from gek.studies.measures import Measure
from gek.tables.numbers import is_empty, numbers
from gek.tables.table import Table

Columns = dict[str, list[Any]]


@dataclass(frozen=True)
class Stimuli:
    table: Table
    places: dict[str, list[int]]
    library: Library
    #: The parameters that every question takes.
    parameters: dict[str, Any]

    def column(self, name: str) -> Sequence[Any]:
        return self.table.columns[self.places[name][0]]

    def is_filled(self, name: str) -> bool:
        return name in self.places and not all(map(is_empty, self.column(name)))

    def numbers(self, name: str) -> Floats:
        return numbers(self.table, self.places[name][0])

    def ask(
        self, question: type[Question], also: Sequence[str] = (), **fields: str | Sequence[Any]
    ) -> Columns:
        """gek's columns for a question whose fields are columns of the table, by name or value."""
        columns = [self.column(one) if isinstance(one, str) else one for one in fields.values()]
        table = Table(list(fields), columns, self.table.dialect, self.table.lines)
        asked = question.parse(self.parameters | ({"also": also} if also else {}))
        return run.score(self.library, asked, table).ours


@dataclass
class Findings:
    measures: list[Measure]
    #: A tidy row per item and condition: the user's columns, then the scores.
    items: Table
    #: What to draw: `boxes` by condition, or a `scatter` of the first column against the second.
    plot: str
    plotted: dict[str, Floats] = field(default_factory=dict)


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
