"""A table in memory, with what is needed to write it back as it came."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any


@dataclass(frozen=True)
class Dialect:
    #: json, csv, tsv or xlsx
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

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def place(self, row: int) -> str:
        word = {"json": "record", "xlsx": "row"}.get(self.dialect.format, "line")
        return f"{word} {self.lines[row]}"

    def take(self, rows: Sequence[int]) -> "Table":
        columns: list[Sequence[Any]] = [[column[row] for row in rows] for column in self.columns]
        lines = [self.lines[row] for row in rows] if self.lines else ()
        return Table(list(self.header), columns, self.dialect, lines, self.notices)

    def add(self, name: str, column: Sequence[Any]) -> str:
        """Adds a column of ours. One of the user's keeps its name, and ours gains `gek_`."""
        ours = name
        while ours in self.header:
            ours = f"gek_{ours}"
        if ours != name:
            self.notices.append(f"the table has its own `{name}`, so gek's is `{ours}`")
        self.header.append(ours)
        self.columns.append(column)
        return ours

    @classmethod
    def of(cls, records: Sequence[dict[str, Any]], header: Sequence[str] = ()) -> "Table":
        names = list(dict.fromkeys([*header, *(key for record in records for key in record)]))
        return cls(names, [[record.get(name) for record in records] for name in names])

    def records(self) -> list[dict[str, Any]]:
        """The rows by header. A header that repeats gains a number, so that no cell is lost."""
        keys: dict[str, None] = {}
        for name in self.header:
            key, n = name, 1
            while key in keys or (n > 1 and key in self.header):
                key = f"{name}_{(n := n + 1)}"
            keys[key] = None
        return list(map(dict, map(zip, repeat(tuple(keys)), zip(*self.columns, strict=True))))
