"""The columns that a question adds to a table, with each row's status and note."""

from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from gek.model import composition
from gek.model.arrays import Floats, Ints
from gek.scorers.composition import Composition
from gek.stimuli.words import Word

#: A row takes the first of these that applies.
UNSCORED = ("unknown_word", "ambiguous", "no_event", "no_evidence", "zero_weight")
STATUSES = (*UNSCORED, "provisional", "partial", "approximated", "tie", "thin", "ok")
_UNREAD = STATUSES[:2]
_RANK = {status: rank for rank, status in enumerate(STATUSES)}
#: The scores of a whole event.
COMPOSITION: dict[str, type] = {
    **dict.fromkeys(("theta", "sigma", "scw", "semcomp", "log_semcomp", "coherence"), float),
    **dict.fromkeys(("n_factors", "min_fillers"), int),
}
#: A prototype of fewer fillers is thin.
ENOUGH_FILLERS = 5

#: A table's fields by name. A cell is text, and "" if empty; a list of candidates is a list.
Fields = Mapping[str, list[Any]]


class Answers:
    def __init__(self, n_rows: int, kinds: Mapping[str, type], explain: bool = False) -> None:
        """`kinds` has the type of each column."""
        self.n_rows, self.kinds = n_rows, dict(kinds) | ({"explain": dict} if explain else {})
        self.columns: dict[str, list[Any]] = {name: [None] * n_rows for name in self.kinds}
        self.status = ["ok"] * n_rows
        self.notes: dict[int, list[str]] = {}
        #: What the user should know of the table as a whole.
        self.notices: list[str] = []
        #: The table row behind each answer, where a row may have several.
        self.source_rows: list[int] | None = None
        #: A column of lists that a flat format spreads over rows, and the names that it takes.
        self.spread: tuple[str, dict[str, str]] | None = None

    def add(self, name: str, kind: type, values: list[Any]) -> None:
        self.kinds[name], self.columns[name] = kind, values

    def flag(self, row: int, status: str, *notes: str) -> None:
        """Notes something about a row. The gravest status stands."""
        if _RANK[status] < _RANK[self.status[row]]:
            self.status[row] = status
        self.notes.setdefault(row, []).extend(notes)

    def scorable(self, among: Iterable[int] | None = None) -> list[int]:
        """The rows whose words are all known."""
        rows = range(self.n_rows) if among is None else among
        return [row for row in rows if self.status[row] not in _UNREAD]

    def put(self, name: str, rows: Sequence[int], values: Floats | Ints | Sequence[Any]) -> None:
        """Fills a column for some rows, in order. NaN becomes None."""
        if isinstance(values, np.ndarray):
            gaps, values = (values != values).nonzero()[0], values.tolist()
            for gap in gaps.tolist():
                values[gap] = None
        if len(rows) == self.n_rows:
            self.columns[name] = list(values)
        else:
            column = self.columns[name]
            for row, value in zip(rows, values, strict=True):
                column[row] = value

    def put_min_fillers(self, rows: Sequence[int], smallest: Ints) -> None:
        self.put("min_fillers", rows, smallest)
        for i in (smallest < ENOUGH_FILLERS).nonzero()[0].tolist():
            if self.status[rows[i]] == "no_evidence":
                continue
            fillers = {0: "no filler", 1: "only 1 filler"}.get(
                n := smallest[i], f"only {n} fillers"
            )
            self.flag(rows[i], "thin", f"a prototype has {fillers}")

    def add_words(self, field: str, words: Sequence[Word], optional: Container[int] = ()) -> None:
        """Reports the lemmas used for a field, and flags the rows whose word was not plain.

        In the rows `optional`, the field may be empty.
        """
        self.add(f"{field}_lemma", str, [word.lemma for word in words])
        self.add(f"{field}_freq", int, [word.tokens for word in words])
        for row, word in enumerate(words):
            if word.status == "ok":
                continue
            note = word.note or f"there is no {field}"
            if not word.is_absent:
                self.flag(row, word.status, note)
            elif row in optional:
                self.flag(row, "partial", f"{note}, so the score has fewer terms")
            else:
                self.flag(row, "unknown_word", note + (", not a noun" if word.note else ""))

    def put_composition(self, rows: list[int], events: Composition) -> None:
        """Fills COMPOSITION, and `explain` if it is wanted."""
        theta, sigma = events.theta, events.sigma
        cost = composition.semcomp(scw := theta + sigma)
        is_missing, n_factors = np.isnan(theta), len(events.pairs)
        for name, values in (
            ("theta", theta),
            ("sigma", sigma),
            ("scw", scw),
            ("semcomp", cost),
            ("log_semcomp", np.log(cost)),
            ("coherence", composition.coherence(theta, n_factors)),
        ):
            self.put(name, rows, values)
        self.put("n_factors", rows, [None if gap else n_factors for gap in is_missing.tolist()])
        for i in np.isnan(cost).nonzero()[0].tolist():
            if is_missing[i]:
                self.flag(rows[i], "no_evidence", *events.why_missing(i))
            else:
                note = "theta and sigma are both 0, so the cost has no bound"
                self.flag(rows[i], "zero_weight", note)
        self.put_min_fillers(rows, events.n_fillers.min(axis=1))
        if "explain" in self.columns:
            self.put("explain", rows, [events.explain(i) for i in range(len(rows))])

    def finish(self, for_all: Sequence[str]) -> dict[str, list[Any]]:
        """Every column, with notes that apply to all rows added."""
        notes = ["; ".join(for_all) or None] * self.n_rows
        for row, own in self.notes.items():
            notes[row] = "; ".join(dict.fromkeys([*own, *for_all])) or None
        return self.columns | {"status": self.status, "note": notes}


def word_status(words: Sequence[Word]) -> dict[str, Any]:
    """The status and note of a look-up."""
    status = min((word.status for word in words), key=STATUSES.index)
    return {"status": status, "note": "; ".join(word.note for word in words if word.note) or None}
