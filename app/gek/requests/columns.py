"""Which of a table's columns hold the fields that a question needs."""

import re
import unicodedata
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import chain

from gek.errors import GekError
from gek.model import roles
from gek.requests.parameters import Column, Question, Tabular, WithRoles
from gek.settings import check_limit
from gek.tables.lines import read_lines
from gek.tables.numbers import is_empty, number
from gek.tables.read import HeaderError, read_table
from gek.tables.table import Table

#: A column named `head` is more often a phrase's head than the verb.
SYNONYMS = {
    name: (*others, *([] if role in ("head", name) else [role]))
    for role, (name, *others) in roles.SYNONYMS.items()
} | {
    name: tuple(others.split())
    for name, others in {
        "noun": "filler argument",
        "word": "wort",
        "sentence": "satz frame sentence_frame stimulus",
        "target": "target_word targetword critical critical_word criticalword target_position "
        "targetposition critical_position",
        "position": "word_position word_number wordnumber word_num wordnum word_id word_index zone "
        "ia_id region_number",
        "item": "item_id itemid item_number itemnumber item_no story story_id text_id",
        "condition": "cond",
        "sentence_number": "sent sent_id sentence_id sent_num sentence_no",
        "participant": "participant_id subject subj subject_id worker_id workerid",
    }.items()
}
#: These only tell rows apart, so all the columns that may mean one of them are taken together.
LABELS = ("item", "condition", "sentence_number", "participant")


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
    mapped: Iterable[str] = ()

    @classmethod
    def by(cls, asked: Question) -> Wanted:
        also = asked.also if isinstance(asked, WithRoles) else ()
        wanted = _wanted(type(asked), tuple(also), tuple(asked.column))
        n_further = len(wanted.required) - len(asked.columns(Column.REQUIRED))
        check_limit("max_participants", n_further, GekError.status)
        return wanted

    def read(self, data: bytes, asked: Tabular, is_json: bool = False) -> Table:
        """The table whose header is the first row to name the fields."""

        def test(header: Sequence[str]) -> tuple[bool, int]:
            return not self._missing(found := self.candidates(header)), len(found)

        try:
            table = read_table(data, test, asked.sheet, asked.encoding, is_json)
        except HeaderError as error:
            is_wanted = "sentence" in (*self.required, *self.optional) and not self.mapping
            if is_wanted and (lines := read_lines(data, asked.sheet, asked.encoding)):
                return lines
            raise self._complaint(
                self._missing(self.candidates(error.header)), error.header
            ) from None
        self._check_keys(table)
        for name in () if table.header else self.required:  # An empty array.
            table.add(name, [])
        return table

    @cached_property
    def mapping(self) -> dict[str, list[str]]:
        mapping: dict[str, list[str]] = {}
        fields = {plain(name): name for name in (*self.required, *self.optional)}
        for name in tuple(fields.values()):
            fields = dict.fromkeys(self._synonyms(name), name) | fields
        for text in self.mapped:
            name, _, header = text.partition("=")
            if plain(name) not in fields or not header.strip():
                raise HeaderError(
                    f"`--column`: write {text[:60]!r} as FIELD=HEADER, where FIELD is one of "
                    f"{', '.join((*self.required, *self.optional))}.",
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
        found, mapping = {}, self.mapping
        for name, texts in mapping.items():
            names = [n for t in texts for n in ([t] if plain(t) in places else t.split(","))]
            if all(plain(one) in places for one in names):
                found[name] = [_exact(places[plain(one)], header, one) for one in names]
        taken = {place for lists in found.values() for columns in lists for place in columns}
        for name, names in self._headers.items():
            if not places.keys().isdisjoint(names) and (
                free := [p for one in names for p in places.get(one, ()) if p not in taken]
            ):
                found[name] = [free]
        return found

    @cached_property
    def _headers(self) -> dict[str, list[str]]:
        """The names of each field that `--column` leaves open."""
        fields = (name for name in (*self.required, *self.optional) if name not in self.mapping)
        return {name: [plain(name), *self._synonyms(name)] for name in fields}

    def _missing(self, found: Container[str]) -> list[str]:
        """A sentence, or a column of its words, stands in for the fields that can be read from it."""
        has_text = "sentence" in found or ("word" in found and "position" in self.optional)
        needed = (*(() if has_text else self.required), *self.mapping)
        is_bare = not self.required and not any(name in found for name in self.optional)
        return (
            ["verb"] if is_bare else [name for name in dict.fromkeys(needed) if name not in found]
        )

    def _complaint(
        self, names: Sequence[str], header: Sequence[str], more: str = ""
    ) -> HeaderError:
        wanted = " or ".join(f"`{', '.join(self.mapping.get(name, [name]))}`" for name in names)
        found = ", ".join(repr(name[:40]) for name in header[:40] if name.strip()) or "none"
        several = ", or several conditions with `--column verb=A,B,C`" * (names[0] == "verb")
        return HeaderError(
            f"There is no column {wanted}. The columns found: {found}. Name yours with "
            f"`--column {names[0]}=HEADER`{several}.{more}",
            header,
        )

    def _check_keys(self, table: Table) -> None:
        """Every JSON record must have the required fields, and spell each as the others do."""
        spellings: dict[str, set[str]] = {}
        for shape in sorted(table.shapes, key=table.shapes.__getitem__):
            record = (
                "The record" if table.dialect.is_single else f"Record {table.shapes[shape] + 1}"
            )
            if missing := self._missing(found := self.candidates(shape)):
                keys = ", ".join(shape[:40])[:400] or "none"
                raise HeaderError(
                    f"{record} lacks the field `{missing[0]}`. It has: {keys}.", shape
                )
            for name, lists in found.items():
                own = {shape[place] for places in lists for place in places}
                if own.isdisjoint(earlier := spellings.setdefault(name, own)):
                    raise GekError(
                        f"{record} has `{min(own)}` where an earlier one has `{min(earlier)}`. "
                        "Use the same key in every record."
                    )

    def locate(self, table: Table) -> dict[str, list[int]]:
        """The columns of each field that is present."""
        found = self.candidates(table.header)
        if table.header and (missing := self._missing(found)):
            raise self._complaint(missing, table.header)
        places = {
            name: list(chain(*lists))
            if name in LABELS
            else [_choose(table, name, c) for c in lists]
            for name, lists in found.items()
            if name != "target" or len(lists) > 1 or len(lists[0]) == 1 or "sentence" in found
        }
        if "position" in self.optional and "word" in places:
            if "sentence" in places and holds_numbers(table, places["sentence"][0]):
                places.setdefault("sentence_number", []).extend(places.pop("sentence"))
            if "sentence" in places and holds_numbers(table, places["word"][0]):
                del places["word"]  # It numbers the words or the regions.
        if (
            "sentence" in places
        ):  # A column may only number or name the sentences, or the participants.
            cells = table.columns[places["sentence"][0]]
            is_label = all(number(c) is not None for c in cells) or (
                plain(table.header[places["sentence"][0]]) in ("frame", "stimulus")
                and not any(" " in str(c).strip() for c in cells)
            )
            if is_label and set(self.required) <= places.keys() - {"sentence"}:
                del places["sentence"]
            elif "subject" in places and holds_numbers(table, places["subject"][0]):
                del places["subject"]
        # A subject under another header must not pass for no subject at all.
        needs_subject = {"object", "sentence"} <= {*self.required, *self.optional}
        if (
            needs_subject
            and places.keys().isdisjoint(("subject", "sentence"))
            and table.dialect.format != "json"
            and not all(holds_numbers(table, place) for place in _unused(table, places))
        ):
            more = " To score with no subject, add an empty column `subject`."
            raise self._complaint(["subject"], table.header, more)
        return places


@lru_cache(maxsize=32)
def _wanted(kind: type[Question], also: tuple[str, ...], mapped: tuple[str, ...]) -> Wanted:
    required, optional = map(kind.columns, Column)
    known = {n for name in (*required, *optional) for n in (name, *SYNONYMS.get(name, ()))}
    names = (plain(name) for text in also for name in _role_names(text))
    further = dict.fromkeys(name for name in names if name and name not in known)
    return Wanted((*required, *further), (*optional, *kind.labels), kind.synonyms, mapped)


def _unused(table: Table, places: Mapping[str, list[int]]) -> list[int]:
    return sorted(set(range(len(table.header))).difference(*places.values()))


def unused_roles(table: Table, places: Mapping[str, list[int]]) -> list[str]:
    """The headers that name a role, but enter no score."""
    return [table.header[at] for at in _unused(table, places) if _is_role(table.header[at])]


def _is_role(header: str) -> bool:
    name = roles.role_name(plain(header))
    return name in (*roles.CORE[1:], *roles.NAMED_SLOTS) or name.startswith("prep:")


def _role_names(text: str) -> list[str]:
    """Splits at commas, but not inside a set of prepositions: `subject,prep:in,on` is two."""
    names: list[str] = []
    for part in text.split(","):
        if names and "prep:" in names[-1] and ":" not in part and not _is_role(part):
            names[-1] += f",{part}"
        else:
            names.append(part)
    return names


def _exact(places: list[int], header: Sequence[str], name: str) -> list[int]:
    return [place for place in places if header[place] == name] or places


def _choose(table: Table, name: str, places: list[int]) -> int:
    """Words win over numbers (a participant's `Subject`), then the field's own name."""
    if len(places) > 1:
        wants_numbers = name == "position"
        places = [
            place for place in places if holds_numbers(table, place) == wants_numbers
        ] or places
        places = [place for place in places if plain(table.header[place]) == plain(name)] or places
    if len(places) > 1:
        names = " and ".join(f"{table.header[place]!r} (column {place + 1})" for place in places)
        raise GekError(
            f"Both {names} could be the {name}. Rename one, or pick with `--column {name}=HEADER`."
        )
    return places[0]


def holds_numbers(table: Table, place: int) -> bool:
    """Whether a column holds numbers or codes such as S01, and no words."""
    cells = [str(cell) for cell in table.columns[place][:200] if not is_empty(cell)]
    return bool(cells) and all(any(map(str.isdigit, c)) and c.strip().count(" ") < 2 for c in cells)
