"""Affective norms and polarity lexicons, read as researchers hold them."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

import numpy as np

from gek.errors import GekError
from gek.requests.columns import plain
from gek.tables.numbers import number, numbers
from gek.tables.read import cell_text, read_rows, table_from_rows
from gek.tables.table import Table
from gek_loaders.languages import fold
from gek_loaders.tags import pos_named

_NORMS = {
    "valence": "valence|valency|valenz|val|v",
    "arousal": "arousal|arou|aro|a",
    "dominance": "dominance|dominanz|dom|d",
    "concreteness": "concreteness|conc|cnc",
    "imageability": "imageability|imagery|imag|img",
    "familiarity": "familiarity|fam",
    "polarity": "polarity|sentiment|weight",
}
#: A norm's own name wins over these endings, and each over the next.
_ENDINGS = ("", r"_?mean(?:_sum|_all)?", r"_?m")
_WORD_HEADERS = ("word", "words", "lemma", "wort", "term", "word_lower", "german", "english")
_POS_HEADERS = ("pos", "word_class", "wortart", "part_of_speech")
_LABELS = {"positive": "1", "pos": "1", "negative": "-1", "neg": "-1", "neutral": "0"}
_COMMENT = re.compile(r"#\s|;")
_TOTALS = ("total", "sum", "mean", "average", "summe", "gesamt", "mittelwert")
_SENSE = re.compile(r"(.+?)\s*\(.*\)")
_NORM_NAME = re.compile(r"[a-z][a-z0-9_]{0,39}")


@dataclass
class NormReader:
    """Gathers the rows of one or more files."""

    #: By norm, then by word as written, part of speech and whether it is a sense row.
    _values: dict[str, dict[tuple[str, str, bool], list[float]]] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)
    #: For each file, the columns that were read.
    readings: list[str] = field(default_factory=list)

    def read(
        self, name: str, data: bytes, mapped: Sequence[str], sheet: str | None, encoding: str
    ) -> None:
        table, has_header = _read(data, sheet, encoding)
        places = _locate(table, has_header, mapped)
        if not (norms := {n: at for n, at in places.items() if n not in ("word", "pos")}):
            table.add("its name", [_polarity_of_list(name, table)] * len(table))
            norms = {"polarity": [len(table.header) - 1]}
        named = (
            f"{n} = {', '.join(table.header[i] or f'column {i + 1}' for i in at)}"
            for n, at in (places | norms).items()
        )
        self.readings.append(f"{name}: {'; '.join(named)}")
        tags = table.columns[places["pos"][0]] if "pos" in places else [""] * len(table)
        keys = list(map(self._key, table.columns[places["word"][0]], tags))
        for norm, at in norms.items():
            values = self._values.setdefault(norm, defaultdict(list))
            for place in at:
                table.columns[place] = [
                    _LABELS.get(str(c).lower(), c) for c in table.columns[place]
                ]
            ratings = np.mean([numbers(table, place) for place in at], axis=0)
            if _ends_in_a_total(keys[-1][0] if keys else "", ratings):
                ratings[-1] = math.nan
                self.counts["last rows of totals, left out"] = 1
            for key, rating in zip(keys, ratings.tolist(), strict=True):
                if math.isnan(rating):
                    self.counts[f"rows with no {norm}"] += 1
                elif key[0]:
                    values[key].append(rating)

    def _key(self, cell: Any, tag: Any) -> tuple[str, str, bool]:
        word, _, attached = " ".join(cell_text(cell).split()).partition("|")
        pos = pos_named(attached or cell_text(tag)) or ""
        self.counts["rows"] += 1
        self.counts["rows with no word"] += not word
        self.counts["rows with a part of speech"] += bool(pos)
        self.counts["words in capitals, read in lower case"] += word.isupper()
        sense = _SENSE.fullmatch(word)
        return (sense[1] if sense else word), pos, bool(sense)

    def ratings(self) -> dict[str, dict[str, float]]:
        """By norm, the rating of each `word`, or `word<tab>pos`."""
        merged = {norm: self._merge(norm, values) for norm, values in self._values.items()}
        if empty := [norm for norm, ratings in merged.items() if not ratings]:
            raise GekError(f"No word has a {empty[0]} rating. Check `--column`.")
        return merged

    def _merge(
        self, norm: str, values: dict[tuple[str, str, bool], list[float]]
    ) -> dict[str, float]:
        merged: dict[str, list[float]] = defaultdict(list)
        senses: dict[str, list[float]] = defaultdict(list)
        written = {word for word, _, _ in values}
        counts: Counter[str] = Counter()
        for (word, pos, is_sense), ratings in values.items():
            if not pos and word.istitle() and word.lower() in written:
                pos = "n"
                counts["capitalised twins of another row, read as nouns"] += 1
            key = f"{fold(word)}\t{pos}".rstrip("\t")
            (senses if is_sense else merged)[key] += ratings
        for key, ratings in senses.items():
            rule = "left out for the word's own row" if key in merged else "averaged"
            counts[f"sense rows {rule}"] += len(ratings)
        counts["duplicate rows, averaged"] = sum(len(ratings) - 1 for ratings in merged.values())
        self.counts = self.counts | counts
        return {key: fmean(ratings) for key, ratings in sorted((senses | merged).items())}


def _ends_in_a_total(last_word: str, ratings: np.ndarray) -> bool:
    """People also rate the words "total" and "mean", so the number must fit too."""
    if (
        len(ratings) < 3
        or fold(last_word).strip(":") not in _TOTALS
        or np.isnan(ratings[:-1]).all()
    ):
        return False
    sums = [np.nansum(ratings[:-1]), np.nanmean(ratings[:-1])]
    return bool(np.isclose(ratings[-1], sums, atol=0.006).any())


def _is_number(cell: Any) -> bool:
    value = number(_LABELS.get(str(cell).lower(), cell))
    return value is not None and not math.isnan(value)


def _is_numeric(cells: Sequence[Any]) -> bool:
    """Whether numbers outweigh text. Missing values count as neither."""
    n_numbers = sum(map(_is_number, cells))
    return n_numbers > 0 and 2 * n_numbers >= sum(number(cell) is None for cell in cells)


def _read(data: bytes, sheet: str | None, encoding: str) -> tuple[Table, bool]:
    """The header is the row before the first one that has numbers where most rows do."""
    numbered, dialect = read_rows(data, sheet, encoding)
    numbered = [(line, row) for line, row in numbered if not _COMMENT.match(str(row[0]))]
    if not (rows := [row for _, row in numbered]):
        raise GekError("The file has no rows.")
    width = max(map(len, rows))
    numeric = [i for i in range(width) if _is_numeric([r[i] for r in rows[-200:] if len(r) > i])]
    if numeric:
        is_data = (any(len(row) > i and _is_number(row[i]) for i in numeric) for row in rows)
        headers = (n for n, row in enumerate(rows[:50]) if _names_columns(row))
        first = next(headers, -1) + 1 or list(is_data).index(True)
        has_header = first > 0 and sum(map(bool, rows[first - 1])) >= min(2, len(numeric))
    else:
        first = has_header = plain(str(rows[0][0])) in _WORD_HEADERS
    header = numbered[first - 1] if has_header else (0, [f"column {i + 1}" for i in range(width)])
    return table_from_rows([header, *numbered[first:]], header[0], dialect), has_header


def _names_columns(row: Sequence[Any]) -> bool:
    """Whether a row has a word's header, another one, and no number."""
    names = [plain(str(cell)) for cell in row if cell != ""]
    is_text = all(number(cell) is None or cell == "" for cell in row)
    return (
        is_text
        and len(names) > 1
        and names[1] not in _LABELS
        and not set(names).isdisjoint(_WORD_HEADERS)
    )


def _locate(table: Table, has_header: bool, mapped: Sequence[str]) -> dict[str, list[int]]:
    """The columns of the word, its part of speech and each norm. None for a plain list."""
    names = [re.sub(r"[.\s]+", "_", plain(name)) for name in table.header]
    places = {}
    for text in mapped:
        name, _, columns = text.partition("=")
        if not _NORM_NAME.fullmatch(name := plain(name)) or not columns.strip():
            raise GekError(f"`--column`: write {text!r} as NORM=COLUMN, such as valence=EMO_MEAN.")
        wanted = [columns] if columns in table.header else columns.split(",")
        places[name] = [_place(table, one) for one in wanted]
    numeric = [i for i, column in enumerate(table.columns) if _is_numeric(column[:200])]
    textual = [i for i in range(len(names)) if i not in numeric]
    if "word" not in places:
        found = [names.index(name) for name in _WORD_HEADERS if name in names]
        if found or len(textual) == 1 or (textual[:1] == [0] and not has_header):
            places["word"] = (found or textual)[:1]
    if found := [i for i, name in enumerate(names) if name in _POS_HEADERS and i in textual]:
        places.setdefault("pos", found[:1])
    if not places.keys() - {"word", "pos"}:
        places |= _clear_norms(names) if has_header else {"polarity": numeric} if numeric else {}
    norms = [at for name, at in places.items() if name not in ("word", "pos")]
    is_unclear = not mapped and any(len(at) > 1 for at in norms)
    if "word" not in places or is_unclear or (not norms and len(names) > 1):
        listed = (
            f"{i + 1}: {n if has_header else table.columns[i][0]!r}"
            for i, n in enumerate(table.header)
        )
        raise GekError(
            f"It is not clear which columns to read. They are {', '.join(listed)}. Name them, by "
            "header or by number, as in `--column word=1` `--column valence=2`."
        )
    return places


def _clear_norms(names: Sequence[str]) -> dict[str, list[int]]:
    places = {}
    for norm, stems in _NORMS.items():
        for ending in reversed(_ENDINGS):
            pattern = re.compile(f"(?:mean_?)?(?:{stems}){ending}")
            if found := [i for i, name in enumerate(names) if pattern.fullmatch(name)]:
                places[norm] = found
    return places


def _place(table: Table, name: str) -> int:
    found = [i for i, header in enumerate(table.header) if plain(header) == plain(name)]
    if len(found) == 1:
        return found[0]
    if name.strip().isdecimal() and 1 <= int(name) <= len(table.header):
        return int(name) - 1
    listed = ", ".join(f"{i + 1}: {header!r}" for i, header in enumerate(table.header))
    raise GekError(f"`--column`: {name!r} names no single column. They are {listed}.")


def _polarity_of_list(name: str, table: Table) -> str:
    signs = {sign for stem, sign in (("pos", "1"), ("neg", "-1")) if stem in name.lower()}
    if len(signs) != 1 or not len(table):
        raise GekError(
            "This is a plain list of words. Put `positive` or `negative` in its file's name, "
            "or add a column of ratings."
        )
    return signs.pop()
