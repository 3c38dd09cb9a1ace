"""Affective norms and polarity lexicons, read as researchers hold them."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

import numpy as np

from gek.affect.norm_columns import KEYS, LABELS, NORM_NAME, locate, read_list
from gek.errors import GekError
from gek.requests.columns import plain
from gek.tables.numbers import numbers
from gek.tables.read import cell_text
from gek.tables.table import Table
from gek_loaders.languages import fold
from gek_loaders.tags import pos_named

_MAX_NORMS = 50
_TOTALS = ("total", "sum", "mean", "average", "summe", "gesamt", "mittelwert")
_SENSE = re.compile(r"(.+?)\s*\(.*\)")


@dataclass
class NormReader:
    """Gathers the rows of one or more files."""

    #: By norm, then by word as written, part of speech and whether it is a sense row.
    _values: dict[str, dict[tuple[str, str, bool], list[float]]] = field(
        default_factory=lambda: defaultdict(lambda: defaultdict(list))
    )
    counts: Counter[str] = field(default_factory=Counter)
    #: For each file, the columns that were read.
    readings: list[str] = field(default_factory=list)

    def read(
        self, name: str, data: bytes, mapped: Sequence[str], sheet: str | None, encoding: str
    ) -> None:
        table, has_header = read_list(data, sheet, encoding)
        places = locate(table, has_header, mapped)
        if not (norms := {n: at for n, at in places.items() if n not in KEYS}):
            table.add("its name", [_polarity_of_list(name, table)] * len(table))
            norms = {"polarity": [len(table.header) - 1]}
        shown = places | norms
        if "norm" in places:
            shown = {n if n in KEYS else "rating": at for n, at in shown.items()}
        named = (
            f"{n} = {', '.join(table.header[i] or f'column {i + 1}' for i in at)}"
            for n, at in shown.items()
        )
        self.readings.append(f"{name}: {'; '.join(named)}")
        tags = table.columns[places["pos"][0]] if "pos" in places else [""] * len(table)
        keys = list(map(self._key, table.columns[places["word"][0]], tags, strict=True))
        for norm, at in norms.items():
            for place in at:
                table.columns[place] = [LABELS.get(str(c).lower(), c) for c in table.columns[place]]
            ratings = np.mean([numbers(table, place) for place in at], axis=0)
            if _ends_in_a_total(keys[-1][0] if keys else "", ratings):
                ratings[-1] = math.nan
                self.counts["last rows of totals, left out"] = 1
            names = (
                _norms_named(table, places["norm"][0]) if "norm" in places else [norm] * len(keys)
            )
            for key, own, rating in zip(keys, names, ratings.tolist(), strict=True):
                values = self._values[own]
                if math.isnan(rating):
                    self.counts[f"rows with no {own}"] += 1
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
        if empty := [norm for norm, ratings in merged.items() if not ratings] or [""] * (
            not merged
        ):
            raise GekError(f"No word has a {empty[0] or 'single'} rating. Check `--column`.")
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


def _norms_named(table: Table, place: int) -> list[str]:
    names = [plain(cell_text(cell)) for cell in table.columns[place]]
    if len(set(names)) > _MAX_NORMS or not all(map(NORM_NAME.fullmatch, set(names))):
        raise GekError(
            f"A word has several rows, which {table.header[place]!r} tells apart, but that does not "
            "name norms. To average them, name the ratings, as in `--column polarity=3`."
        )
    return names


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


def _polarity_of_list(name: str, table: Table) -> str:
    signs = {sign for stem, sign in (("pos", "1"), ("neg", "-1")) if stem in name.lower()}
    if len(signs) != 1 or not len(table):
        raise GekError(
            "This is a plain list of words. Put `positive` or `negative` in its file's name, "
            "or add a column of ratings."
        )
    return signs.pop()
