"""Asking a question of a knowledge base: the one path that HTTP and the CLI share."""

import pkgutil
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import cache
from typing import Any, TypeVar

from gek.errors import CellError, GekError
from gek.model.roles import Role
from gek.requests.answers import STATUSES, Answers
from gek.requests.fields import read_fields, wanted_by
from gek.requests.parameters import DEFAULT_K, Common, Listing, Scoring, Tabular, public_name
from gek.requests.questions import Lookup, Question
from gek.scorers.scorer import model_named
from gek.settings import check_limit
from gek.store.catalogue import Version
from gek.store.database import DroppedError
from gek.store.knowledge import KnowledgeBase
from gek.store.library import Library
from gek.tables.columns import ColumnError
from gek.tables.read import read_table
from gek.tables.table import Dialect, Table
from gek_loaders.manifest import GEK_VERSION

Result = TypeVar("Result")
_function = cache(pkgutil.resolve_name)


@dataclass
class Scored:
    #: The user's columns, then gek's.
    table: Table
    #: gek's columns by their own names, even where the table had to rename them.
    ours: dict[str, list[Any]]
    version: Version
    spread: tuple[int, dict[str, str]] | None = None

    def summary(self) -> str:
        counts = Counter(self.ours["status"])
        scored = sum(counts[status] for status in STATUSES[4:])
        others = [f"{counts[status]:,} {status}" for status in STATUSES[:-1] if counts[status]]
        line = f"{self.version}: {scored:,} of {len(self.table):,} rows scored"
        return f"{line} ({', '.join(others)})" if others else line

    def shaped_for(self, format: str) -> Table:
        """The table, with a row for each element of a ranking unless the format can nest."""
        if format == "json" or self.spread is None:
            return self.table
        place, names = self.spread
        lists = [records or [{}] for records in self.table.columns[place]]
        table = self.table.take([row for row, records in enumerate(lists) for _ in records])
        del table.header[place], table.columns[place]
        ranks = [n if record else None for each in lists for n, record in enumerate(each, 1)]
        table.add("rank", ranks)
        for key, name in names.items():
            table.add(name, [record.get(key) for records in lists for record in records])
        return table


def check_parameters(parameters: Common) -> None:
    for field in fields(parameters):
        if (value := getattr(parameters, field.name)) is None:
            continue
        if "least" in field.metadata and not field.metadata["least"] <= value < 2**63:
            raise GekError(
                f"`{public_name(field.name)}` must be a number from {field.metadata['least']} up."
            )
        if limit := field.metadata.get("limit"):
            check_limit(limit, len(value) if isinstance(value, tuple) else value, GekError.status)


def provenance(kb: KnowledgeBase, parameters: Common) -> dict[str, Any]:
    """What is needed to cite a number and to get it again."""
    model: dict[str, Any] = {"model": "paper", "k": None}
    if isinstance(parameters, Scoring):
        sources = model_named(parameters.model).sources(kb.version)
        model = {"model": parameters.model, "k": parameters.k, **sources}
    return {
        "kb": str(kb.version),
        "kb_hash": kb.version.kb_hash,
        **model,
        "gek_version": GEK_VERSION,
    }


def _on_one_version(
    library: Library, reference: str | None, work: Callable[[KnowledgeBase], Result]
) -> Result:
    """If the version is dropped midway, starts again on what the name means then."""
    try:
        return work(library.open(reference))
    except DroppedError:
        return work(library.open(reference, afresh=True))


def read_input(
    library: Library, question: Question, data: bytes, parameters: Tabular, is_json: bool = False
) -> tuple[Table, Tabular]:
    """The table to score, and the parameters to score it with."""
    check_parameters(parameters)
    if question.source and not data.strip():
        kb = library.open(parameters.kb)
        table = _function(question.source)(kb, parameters)
        table.dialect = Dialect("json")
        return table, replace(parameters, kb=str(kb.version), input="lemmas")
    if getattr(parameters, "prefix", None) or getattr(parameters, "suffix", None):
        raise GekError("Give a table or an affix, not both.")
    wanted = wanted_by(question, parameters)
    return read_table(data, wanted, parameters.sheet, parameters.encoding, is_json), parameters


def table_columns(question: Question, data: bytes, parameters: Tabular) -> dict[str, Any]:
    """A table's headers, and for each field the header that would be read as it."""
    wanted = wanted_by(question, parameters)
    try:
        header = read_table(data, wanted, parameters.sheet, parameters.encoding).header
    except ColumnError as error:
        header = list(error.header)
    found = {name: [header[lists[0][0]]] for name, lists in wanted.candidates(header).items()}
    return {"columns": [name for name in header if name.strip()], "fields": found}


def score(library: Library, question: Question, table: Table, parameters: Tabular) -> Scored:
    """Adds the question's answers to the table."""
    if parameters.explain:
        check_limit("max_explained", len(table) * getattr(parameters, "k", DEFAULT_K))
    try:
        table, given, notes = read_fields(table, wanted_by(question, parameters))

        def work(kb: KnowledgeBase) -> tuple[KnowledgeBase, Answers]:
            return kb, _function(question.answer)(kb, given, parameters)

        kb, answers = _on_one_version(library, parameters.kb, work)
    except CellError as error:
        where = "" if table.dialect.is_single else f" in {table.place(error.row)}"
        raise GekError(f"`{error.field}`{where}: {error}") from None
    if answers.source_rows is not None:
        table = table.take(answers.source_rows)
        table.dialect = replace(table.dialect, is_single=False)
    table.notices += answers.notices
    ours = answers.finish(notes)
    ours |= {name: [value] * answers.n_rows for name, value in provenance(kb, parameters).items()}
    scored = Scored(table, ours, kb.version)
    for name, column in ours.items():
        if answers.spread and name == answers.spread[0]:
            scored.spread = (len(table.header), answers.spread[1])
        table.add(name, column)
    return scored


def look_up(library: Library, lookup: Lookup, parameters: Listing) -> dict[str, Any]:
    check_parameters(parameters)

    def work(kb: KnowledgeBase) -> dict[str, Any]:
        return provenance(kb, parameters) | dict(_function(lookup.answer)(kb, parameters))

    return _on_one_version(library, parameters.kb, work)


def as_table(lookup: Lookup, answer: dict[str, Any]) -> Table:
    """A look-up's list as flat rows. An event's participants become a column for each role."""
    records = [dict(record) for record in answer[lookup.name]]
    roles = {role for record in records for role in record.get("participants", ())}
    table = Table.of(
        [record.pop("participants", {}) | record for record in records],
        [*sorted(roles, key=lambda role: Role((role,)).rank), *lookup.columns],
    )
    for name, value in answer.items():
        if name != lookup.name:
            table.add(
                name,
                [" ".join(map(str, value)) if isinstance(value, list) else value] * len(records),
            )
    return table
