"""The one path that runs a question, whichever interface asked it."""

import pkgutil
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from gek.errors import GekError
from gek.model.roles import Role
from gek.requests.answers import STATUSES, UNSCORED
from gek.requests.columns import Wanted, unused_roles
from gek.requests.conditions import alike_conditions
from gek.requests.fields import placing_errors, read_fields
from gek.requests.parameters import DEFAULT_K, Lookup, OfKnowledgeBase, Question, Scoring
from gek.requests.questions import CovertEvent, Predictors, Shift
from gek.scorers.models import MODELS
from gek.scorers.scorer import Scorer
from gek.settings import check_limit
from gek.stimuli.words import WordReader
from gek.store.catalogue import Version
from gek.store.database import DroppedError
from gek.store.knowledge import KnowledgeBase
from gek.store.library import Library
from gek.tables.table import Table
from gek_loaders.manifest import GEK_VERSION

#: The formats in which a cell can hold a list.
_NESTING = ("json", "frame")


@dataclass
class Scored:
    #: The user's columns, then gek's.
    table: Table
    #: gek's columns by their own names, even where the table had to rename them.
    ours: dict[str, list[Any]]
    version: Version
    #: The given row behind each of its own.
    source_rows: Sequence[int]
    spread: tuple[int, dict[str, str]] | None = None

    def shaped_for(self, format: str) -> Table:
        """The table, with a row for each element of a ranking unless the format can nest."""
        if format in _NESTING or self.spread is None:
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


def scorer_and_reader(kb: KnowledgeBase, asked: Scoring) -> tuple[Scorer, WordReader]:
    scorer = MODELS[asked.model](kb, asked.k)
    return scorer, WordReader(kb, asked.input, scorer.splits_compounds)


def provenance(version: Version, model: str = "paper", k: int | None = None) -> dict[str, Any]:
    """What is needed to cite a number and to get it again."""
    about = {"kb": str(version), "kb_hash": version.kb_hash, "model": model, "k": k}
    return about | MODELS[model].sources(version) | {"gek_version": GEK_VERSION}


@cache
def _function(name: str, function: str = "") -> Callable[..., Any]:
    """A question's file is imported when it is first asked."""
    module = name.replace("-", "_")
    found: Callable[..., Any] = pkgutil.resolve_name(f"gek.questions.{module}:{function or module}")
    return found


def _call(library: Library, asked: OfKnowledgeBase, *fields: Any) -> tuple[Version, Any]:
    """If the version is dropped midway, starts again on what the name means then."""

    def attempt() -> tuple[Version, Any]:
        kb = library.open(asked.kb)
        return kb.version, _function(asked.name)(kb, *fields, asked)

    try:
        return attempt()
    except DroppedError:
        return attempt()


def answer(
    library: Library,
    asked: Question,
    data: bytes,
    is_json: bool = False,
    format: str | None = "json",
) -> Scored:
    """Reads a table in any format, and scores it for `format`, or with None for its own."""
    if isinstance(asked, Shift):
        if not data.strip():
            kb = library.open(asked.kb)
            table = _function(asked.name, "affix_pairs")(kb, asked)
            return score(library, asked.replace(kb=str(kb.version), input="lemmas"), table)
        if asked.prefix or asked.suffix:
            raise GekError("Give a table or an affix, not both.")
    elif asked.needs_no_table() and data.strip() in (b"", b"{}"):
        return score(library, asked, Table([], []), format in _NESTING)
    table = Wanted.by(asked).read(data, asked, is_json)
    return score(library, asked, table, (format or table.dialect.format) in _NESTING)


def score(library: Library, asked: Question, table: Table, nests: bool = True) -> Scored:
    """Adds the question's answers to the table."""
    model, k = (asked.model, asked.k) if isinstance(asked, Scoring) else ("paper", None)
    if asked.explain:
        check_limit("max_explained", len(table) * (k or DEFAULT_K))
    wanted = Wanted.by(asked)
    places = wanted.locate(table)
    unused = () if isinstance(asked, Predictors) else unused_roles(table, places)
    notes = [f"the column {name!r} is not used" for name in unused]
    table, fields, of_rows = read_fields(table, wanted, places)
    if isinstance(asked, CovertEvent) and not nests:  # Refuse before the work, and not after.
        table.check_repeated(enumerate(len(one) or asked.k for one in fields["candidates"]))
    with placing_errors(table):
        version, answers = _call(library, asked, fields)
    for row, source in enumerate(answers.source_rows or range(len(table))) if of_rows else ():
        if source in of_rows:
            answers.flag(row, "ok", *of_rows[source])
    if not table.header:  # The answer is all that there is.
        table.lines = range(1, answers.n_rows + 1)
    elif answers.source_rows is not None:
        table = table.take(answers.source_rows)
    table.notices += [f"{note}; `--also` or `--column` brings it in" for note in notes]
    table.notices += answers.notices
    ours = answers.finish(notes)
    ours |= {
        name: [value] * answers.n_rows for name, value in provenance(version, model, k).items()
    }
    scored = Scored(table, ours, version, answers.source_rows or range(len(table)))
    for name, column in ours.items():
        if answers.spread and name == answers.spread[0]:
            scored.spread = (len(table.header), answers.spread[1])
        table.add(name, column, answers.kinds.get(name, int if name == "k" else str))
    table.summary = _summary(version, ours["status"])
    if any(fields.get("sentence", ())) and (alike := alike_conditions(fields, answers)):
        table.summary += f"; {alike}"
    return scored


def _summary(version: Version, statuses: Sequence[str]) -> str:
    counts = Counter(statuses)
    scored = len(statuses) - sum(counts[status] for status in UNSCORED)
    others = [f"{counts[status]:,} {status}" for status in STATUSES[:-1] if counts[status]]
    line = f"{version}: {scored:,} of {len(statuses):,} rows scored"
    return f"{line} ({', '.join(others)})" if others else line


def look_up(library: Library, asked: OfKnowledgeBase) -> dict[str, Any]:
    """The answer to a look-up, or to `cite`."""
    version, found = _call(library, asked)
    return (provenance(version) if isinstance(asked, Lookup) else {}) | dict(found)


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
    table.summary = f"{answer['kb']}: {len(records):,} {lookup.name}"
    if answer.get("status", "ok") != "ok":
        table.summary += f"; {answer['status']}"
    table.notices = [answer["note"]] if answer.get("note") else []
    return table
