"""A table in memory, with what is needed to write it back as it came."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, repeat
from typing import Any

from gek.settings import check_limit

#: About what gek's own columns add to a row.
_ADDED_BYTES = 200


@dataclass(frozen=True)
class Dialect:
    #: json, csv, tsv, xlsx or frame
    format: str = "csv"
    delimiter: str = ","
    decimal_comma: bool = False
    newline: str = "\n"
    encoding: str = "utf-8"
    has_bom: bool = False
    #: One JSON object, not an array.
    is_single: bool = False


@dataclass
class Table:
    header: list[str]
    #: A list of cells for each header.
    columns: list[Sequence[Any]]
    dialect: Dialect = field(default_factory=Dialect)
    #: Each row's line, sheet row or record number, for messages.
    lines: Sequence[int] = ()
    #: Things that the user should know of how the table was read.
    notices: list[str] = field(default_factory=list)
    #: One line on what became of the rows.
    summary: str = ""
    #: The last columns are gek's, each with the type that it has even when it is empty.
    added: dict[str, type] = field(default_factory=dict)
    #: Of JSON: each distinct list of keys, and the first row that has it.
    shapes: Mapping[tuple[str, ...], int] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def place(self, row: int) -> str:
        word = {"json": "record", "xlsx": "row", "frame": "row"}.get(self.dialect.format, "line")
        return f"{word} {self.lines[row]}"

    def check_repeated(self, times: Iterable[tuple[int, int]]) -> None:
        """Refuses to repeat rows, each so many times, into an answer that would exhaust the memory."""
        given = self.columns[: len(self.header) - len(self.added)]
        sizes = (
            n * (_ADDED_BYTES + sum(len(str(c[row])) for c in given)) for row, n in times if n > 1
        )
        check_limit("max_answer_bytes", sum(sizes))

    def take(self, rows: Sequence[int]) -> Table:
        self.check_repeated(Counter(rows).items())
        columns: list[Sequence[Any]] = [[column[row] for row in rows] for column in self.columns]
        lines = [self.lines[row] for row in rows] if self.lines else ()
        return replace(
            self,
            header=list(self.header),
            columns=columns,
            dialect=replace(self.dialect, is_single=False),
            lines=lines,
            added=dict(self.added),
        )

    def lengthen(
        self, conditions: Sequence[str], cells: Mapping[str, Sequence[Sequence[Any]]]
    ) -> Table:
        """A row for each item and condition. `cells` has new columns, in a part for each condition."""
        check_limit("max_rows", len(conditions) * len(self))
        check_limit("max_cells", len(conditions) * len(self) * len(self.header))
        long = self.take([row for row in range(len(self)) for _ in conditions])
        if len(conditions) > 1:
            long.add("condition", list(conditions) * len(self))
        for name, parts in cells.items():
            long.add(name, [cell for row in zip(*parts, strict=True) for cell in row])
        return long

    def add(self, name: str, column: Sequence[Any], kind: type = str) -> str:
        """Adds a column of ours. One of the user's keeps its name, and ours gains `gek_`."""
        ours = name
        while ours in self.header:
            ours = f"gek_{ours}"
        if ours != name:
            self.notices.append(f"the table has its own `{name}`, so gek's is `{ours}`")
        self.header.append(ours)
        self.columns.append(column)
        self.added[ours] = kind
        return ours

    @classmethod
    def of(cls, records: Sequence[dict[str, Any]], header: Sequence[str] = ()) -> Table:
        names = list(dict.fromkeys(chain(header, *records)))
        return cls(names, [list(map(dict.get, records, repeat(name))) for name in names])

    def unique_header(self) -> list[str]:
        """A name that repeats gains a number, so that a record loses no cell."""
        keys: dict[str, None] = {}
        for name in self.header:
            key, n = name, 1
            while key in keys or (n > 1 and key in self.header):
                key = f"{name}_{(n := n + 1)}"
            keys[key] = None
        return list(keys)
