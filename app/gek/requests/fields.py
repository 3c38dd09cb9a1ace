"""From a user's table to the fields that a question reads."""

import re
from dataclasses import replace
from typing import Any

from gek.errors import CellError, GekError
from gek.model.roles import CORE, NAMED_SLOTS
from gek.requests.answers import Fields
from gek.requests.parameters import Tabular
from gek.requests.questions import Question
from gek.settings import check_limit, settings
from gek.tables.columns import SYNONYMS, Wanted, holds_numbers, plain
from gek.tables.table import Table

_ROLE_HEADERS = {
    *CORE[1:],
    *NAMED_SLOTS,
    "subject",
    "object",
    *SYNONYMS["subject"],
    *SYNONYMS["object"],
}
#: Fields that a question reads for itself: they may be lists or objects.
_STRUCTURED = ("words", "context")
_CANDIDATE_BREAK = re.compile(r"[,;|/\n]")


def wanted_by(question: Question, parameters: Tabular) -> Wanted:
    also = [name.strip() for text in getattr(parameters, "also", ()) for name in _role_names(text)]
    own = {*question.required, *question.optional}
    known = own | {synonym for name in own for synonym in SYNONYMS.get(name, ())}
    extra = tuple(dict.fromkeys(plain(name) for name in also if name and plain(name) not in known))
    check_limit("max_participants", len(extra), GekError.status)
    return Wanted(
        (*question.required, *extra), question.optional, question.synonyms, parameters.column
    )


def _role_names(text: str) -> list[str]:
    """Splits at commas, but not inside a set of prepositions: `subject,prep:in,on` is two."""
    names: list[str] = []
    for part in text.split(","):
        if names and "prep:" in names[-1] and ":" not in part and plain(part) not in _ROLE_HEADERS:
            names[-1] += f",{part}"
        else:
            names.append(part)
    return names


def read_fields(table: Table, wanted: Wanted) -> tuple[Table, Fields, list[str]]:
    """The table, made long if it was wide; its fields; and notes that hold for every row."""
    places = wanted.locate(table)
    if "sentence" in places:  # Beside sentences, a column may number them or the participants.
        cells = table.columns[places["sentence"][0]]
        if set(wanted.required) <= places.keys() and all(str(cell).isdigit() for cell in cells):
            del places["sentence"]
        elif "subject" in places and holds_numbers(table, places["subject"][0]):
            del places["subject"]
    used = {place for columns in places.values() for place in columns}
    unused = [place for place in range(len(table.header)) if place not in used]
    if "sentence" not in places and "object" in wanted.required and table.dialect.format != "json":
        _insist_on_subject(table, wanted, places, unused)
    notes = [
        f"the column {table.header[place]!r} is not used"
        for place in unused
        if plain(table.header[place]) in _ROLE_HEADERS or plain(table.header[place])[:5] == "prep:"
    ]
    table.notices += [
        f"{note}; --also or --column (?also=, ?column=) brings it in" for note in notes
    ]
    wide = {name: at for name, at in places.items() if len(at) > 1 and name != "candidates"}
    if wide:
        table = _lengthen(table, wide, places)
    fields: dict[str, list[Any]] = {}
    for name in (*wanted.required, *wanted.optional):
        columns = [table.columns[place] for place in places.get(name, ())]
        if name == "candidates":
            fields[name] = _candidates(columns, table)
        elif name in _STRUCTURED:
            fields[name] = list(columns[0]) if columns else [None] * len(table)
        else:
            fields[name] = _texts(columns[0], name, table) if columns else [""] * len(table)
    return table, fields, notes


def _insist_on_subject(
    table: Table, wanted: Wanted, places: dict[str, list[int]], unused: list[int]
) -> None:
    """A subject under another header must not pass for no subject at all."""
    if "subject" not in places and any(not holds_numbers(table, place) for place in unused):
        error = wanted.complain(["subject"], table.header)
        raise GekError(f"{error} To score with no subject, add an empty column `subject`.")


def _lengthen(table: Table, wide: dict[str, list[int]], places: dict[str, list[int]]) -> Table:
    """A row for each item and condition. Updates `places`."""
    n, *others = {len(at) for at in wide.values()}
    if others:
        raise GekError(f"column: name as many columns for each of {', '.join(wide)}.")
    check_limit("max_rows", n * len(table))
    check_limit("max_cells", n * len(table) * len(table.header))
    long = table.take([row for row in range(len(table)) for _ in range(n)])
    long.dialect = replace(long.dialect, is_single=False)
    long.add("condition", [table.header[place] for place in next(iter(wide.values()))] * len(table))
    for name, at in wide.items():
        rows = zip(*(table.columns[place] for place in at), strict=True)
        long.add(name, [cell for row in rows for cell in row])
        places[name] = [len(long.header) - 1]
    return long


def _texts(cells: Any, name: str, table: Table) -> list[str]:
    texts = list(cells)
    if set(map(type, texts)) != {str}:
        for row, cell in enumerate(texts):
            if table.dialect.format == "json" and not isinstance(cell, str | None):
                raise CellError(row, name, "It must be a string.")
            texts[row] = "" if cell is None else str(cell)
    longest = max(map(len, texts), default=0)
    if longest > settings().max_word_length and name != "sentence":
        try:
            check_limit("max_word_length", longest)
        except GekError as error:
            raise CellError(list(map(len, texts)).index(longest), name, str(error)) from None
    return texts


def _candidates(columns: list[Any], table: Table) -> list[list[str]]:
    """Each row's candidates, from lists or from cells such as `write, pick up` and `write read`."""
    lists: list[list[str]] = [[] for _ in range(len(table))]
    for column in columns:
        for row, cell in enumerate(column):
            if isinstance(cell, str):
                # With a column for each, a cell is one candidate, even "pick up".
                is_list = len(columns) == 1 and not _CANDIDATE_BREAK.search(cell)
                cell = cell.split() if is_list else _CANDIDATE_BREAK.split(cell)
            try:
                texts = _texts(cell if isinstance(cell, list) else [cell], "candidates", table)
            except CellError as error:
                raise CellError(row, "candidates", f"Give a list of verbs. {error}") from None
            lists[row] += filter(None, map(str.strip, texts))
    return lists
