"""Which of a table's columns hold the fields that a question needs."""

import re
import unicodedata
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from gek.errors import GekError
from gek.tables.table import Table

SYNONYMS = {
    "subject": ("agent", "subj", "nsubj"),
    "object": ("patient", "obj", "dobj"),
    "verb": ("predicate",),
    "noun": ("filler", "argument"),
    "recipient": ("arg2",),
    "sentence": ("satz",),
    "word": ("lemma", "wort"),
}


class ColumnError(GekError):
    """The table's columns are not those that were asked for."""

    def __init__(self, message: str, header: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.header = header


@lru_cache(maxsize=1024)
def plain(header: str) -> str:
    """A header without its case, padding and choice of word separator."""
    text = unicodedata.normalize("NFKC", header[:200]).casefold().strip("\ufeff\u200b")
    return re.sub(r"[\s_-]+", "_", text.strip())


@dataclass(frozen=True)
class Wanted:
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    synonyms: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    #: From `--column`: FIELD=HEADER, or FIELD=A,B,C.
    mapped: Sequence[str] = ()

    def mapping(self) -> dict[str, list[str]]:
        mapping: dict[str, list[str]] = {}
        if not self.mapped:
            return mapping
        fields = {plain(name): name for name in (*self.required, *self.optional)}
        for name in tuple(fields.values()):
            fields = dict.fromkeys(self._synonyms(name), name) | fields
        for text in self.mapped:
            name, _, header = text.partition("=")
            if plain(name) not in fields or not header.strip():
                raise ColumnError(
                    f"column: write {text[:60]!r} as FIELD=HEADER, where FIELD is one of "
                    f"{', '.join((*self.required, *self.optional))}."
                )
            mapping.setdefault(fields[plain(name)], []).append(header)
        return mapping

    def _synonyms(self, name: str) -> tuple[str, ...]:
        return (*SYNONYMS.get(name, ()), *self.synonyms.get(name, ()))

    def candidates(self, header: Sequence[str]) -> dict[str, list[list[int]]]:
        """For each field that the header offers: the columns that each of its names may mean."""
        places: dict[str, list[int]] = {}
        for place, name in enumerate(header):
            places.setdefault(plain(name), []).append(place)
        found, mapping = {}, self.mapping()
        for name, texts in mapping.items():
            names = [n for t in texts for n in ([t] if plain(t) in places else t.split(","))]
            if all(plain(one) in places for one in names):
                found[name] = [_exact(places[plain(one)], header, one) for one in names]
        taken = {place for lists in found.values() for columns in lists for place in columns}
        for name in (*self.required, *self.optional):
            if name not in mapping:
                names = [plain(name), *self._synonyms(name)]
                if free := [p for one in names for p in places.get(one, ()) if p not in taken]:
                    found[name] = [free]
        return found

    def missing(self, header: Sequence[str]) -> list[str]:
        """A sentence stands in for the fields that can be read from it."""
        return self._missing(self.candidates(header))

    def _missing(self, found: Container[str]) -> list[str]:
        needed = (*(() if "sentence" in found else self.required), *self.mapping())
        return [name for name in dict.fromkeys(needed) if name not in found]

    def complain(self, names: Sequence[str], header: Sequence[str]) -> GekError:
        mapping = self.mapping()
        wanted = " or ".join(f"`{', '.join(mapping.get(name, [name]))}`" for name in names)
        found = ", ".join(repr(name[:40]) for name in header[:40] if name.strip()) or "none"
        several = ", or several conditions with verb=A,B,C" if names[0] == "verb" else ""
        return ColumnError(
            f"There is no column {wanted}. The columns found: {found}. Name yours with "
            f"--column {names[0]}=HEADER (over HTTP, ?column={names[0]}=HEADER){several}.",
            header,
        )

    def locate(self, table: Table) -> dict[str, list[int]]:
        """The columns of each field that is present."""
        found = self.candidates(table.header)
        if missing := self._missing(found):
            raise self.complain(missing, table.header)
        return {
            name: [_choose(table, name, columns) for columns in lists]
            for name, lists in found.items()
        }


def _exact(places: list[int], header: Sequence[str], name: str) -> list[int]:
    return [place for place in places if header[place] == name] or places


def _choose(table: Table, name: str, places: list[int]) -> int:
    """Words win over numbers (a participant's `Subject`), then the field's own name."""
    if len(places) > 1:
        places = [place for place in places if not holds_numbers(table, place)] or places
        places = [place for place in places if plain(table.header[place]) == plain(name)] or places
    if len(places) > 1:
        names = " and ".join(f"{table.header[place]!r} (column {place + 1})" for place in places)
        raise GekError(
            f"Both {names} could be the {name}. Rename one, or pick with --column {name}=HEADER."
        )
    return places[0]


def holds_numbers(table: Table, place: int) -> bool:
    """Whether a column holds numbers or codes such as S01, and no words."""
    cells = [str(cell) for cell in table.columns[place][:200] if cell not in (None, "")]
    return bool(cells) and all(any(map(str.isdigit, cell)) for cell in cells)
