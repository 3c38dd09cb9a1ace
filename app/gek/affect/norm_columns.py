"""A norm list's header, and which of its columns hold the words and the ratings."""

import math
import re
from collections.abc import Sequence
from typing import Any

from gek.errors import GekError
from gek.requests.columns import plain
from gek.tables.numbers import number
from gek.tables.read import cell_text, read_rows, table_from_rows
from gek.tables.table import Table
from gek_loaders.tags import pos_named

_NORMS = {
    "valence": "valence|valency|valenz|val|v",
    "arousal": "arousal|arou|aro|a",
    "dominance": "dominance|dominanz|dom|d",
    "concreteness": "concreteness|konkretheit|abst_?conc|conc|cnc",
    "imageability": "imageability|imagery|imag|img",
    "familiarity": "familiarity|fam",
    "polarity": "polarity|sentiment|weight",
}
#: A norm's own name wins over these endings, and each over the next.
_ENDINGS = ("", r"_?mean(?:_sum|_all)?", r"_?m")
_LANGUAGES = ("german", "english")
_WORD_HEADERS = ("word", "words", "lemma", "wort", "term", "word_lower", *_LANGUAGES)
_POS_HEADERS = ("pos", "word_class", "wortart", "part_of_speech")
LABELS = {"positive": "1", "pos": "1", "negative": "-1", "neg": "-1", "neutral": "0"}
_COMMENT = re.compile(r"#\s|;")
NORM_NAME = re.compile(r"[a-z][a-z0-9_]{0,39}")
#: Columns that are no norm. In a long list, `norm` says what each row rates.
KEYS = ("word", "pos", "norm")


def _is_number(cell: Any) -> bool:
    value = number(LABELS.get(str(cell).lower(), cell))
    return value is not None and not math.isnan(value)


def _is_numeric(cells: Sequence[Any]) -> bool:
    """Whether numbers outweigh text. Missing values count as neither."""
    n_numbers = sum(map(_is_number, cells))
    return n_numbers > 0 and 2 * n_numbers >= sum(number(cell) is None for cell in cells)


def read_list(data: bytes, sheet: str | None, encoding: str) -> tuple[Table, bool]:
    """The header is the row before the first one that has numbers where most rows do."""
    numbered, dialect = read_rows(data, sheet, encoding)
    numbered = [(line, row) for line, row in numbered if not _COMMENT.match(str(row[0]))]
    if not (rows := [row for _, row in numbered]):
        raise GekError("The file has no rows.")
    width = max(map(len, rows))
    rows = [[cell_text(cell).strip() for cell in row] + [""] * (width - len(row)) for row in rows]
    sample = [row for row in rows[-200:] if any(map(_is_number, row))]
    numeric = [i for i, cells in enumerate(zip(*sample, strict=True)) if _is_numeric(cells)]
    if not numeric:
        first = int(plain(rows[0][0]) in _WORD_HEADERS)
    elif not (first := next((n for n, row in enumerate(rows[:50], 1) if _names_columns(row)), 0)):
        first = next(n for n, row in enumerate(rows) if any(_is_number(row[i]) for i in numeric))
        # The row above may be a title, or a word with no rating.
        if first and all(number(rows[first - 1][i]) is not None for i in numeric):
            numbered, first = numbered[first:], 0
    if not first:
        return table_from_rows(
            [(0, [f"column {i + 1}" for i in range(width)]), *numbered], 0, dialect
        ), False
    (line, header), below = numbered[first - 1], rows[first : first + 1]
    for lower in below if numeric else ():
        pairs = enumerate(zip(rows[first - 1], lower, strict=True))
        is_spanned = all(cell in ("", top) for i, (top, cell) in pairs if i not in numeric and top)
        if is_spanned and not any(map(_is_number, lower)):
            header, first = _joined(rows[first - 1], lower), first + 1
    return table_from_rows([(line, header), *numbered[first:]], line, dialect), True


def _joined(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    """Two header rows as one: a name that spans `M`, `SD` and `N` goes before each."""
    names: list[str] = []
    for top, cell in zip(upper, lower, strict=True):
        names.append(top or "".join(names[-1:]) * bool(cell))
    pairs = zip(names, lower, strict=True)
    return [f"{name} {cell}".strip() if names.count(name) > 1 else name for name, cell in pairs]


def _names_columns(row: Sequence[Any]) -> bool:
    """Whether a row has a word's header, another one, and no number."""
    names = [plain(str(cell)) for cell in row if cell != ""]
    is_text = all(number(cell) is None or cell == "" for cell in row)
    return (
        is_text
        and len(names) > 1
        and names[1] not in LABELS
        and not set(names).isdisjoint(_WORD_HEADERS)
    )


def locate(table: Table, has_header: bool, mapped: Sequence[str]) -> dict[str, list[int]]:
    """The columns of the word, its part of speech and each norm. None for a plain list."""
    names = [re.sub(r"[.\s]+", "_", plain(name)) for name in table.header]
    places = {}
    for text in mapped:
        name, _, columns = text.partition("=")
        if not NORM_NAME.fullmatch(name := plain(name)) or not columns.strip():
            raise GekError(f"`--column`: write {text!r} as NORM=COLUMN, such as valence=EMO_MEAN.")
        wanted = [columns] if columns in table.header else columns.split(",")
        places[name] = [_place(table, one) for one in wanted]
    given = set(places)
    numeric = [i for i, column in enumerate(table.columns) if _is_numeric(column[:200])]
    textual = [i for i in range(len(names)) if i not in numeric]
    tags = [i for i in textual if names[i] in _POS_HEADERS or _holds_tags(table.columns[i])]
    if "word" not in places:
        places |= _word_column(table, names, [i for i in textual if i not in tags], has_header)
    if tags := [i for i in tags if [i] not in places.values()]:
        places.setdefault("pos", tags[:1])
    if not places.keys() - {*KEYS}:
        places |= _clear_norms(names) if has_header else {}
    if "word" in places and not places.keys() - {*KEYS, "polarity"} and "polarity" not in given:
        places |= _long_form(table, places, numeric, textual)
    if not has_header and numeric and not places.keys() - {*KEYS}:
        places["polarity"] = numeric
    norms = [at for name, at in places.items() if name not in KEYS]
    is_unclear = not mapped and any(len(at) > 1 for at in norms)
    is_unclear |= "norm" in places and len(norms) != 1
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


def _holds_tags(cells: Sequence[Any]) -> bool:
    return bool(cells) and sum(bool(pos_named(cell_text(c))) for c in cells) > 0.8 * len(cells)


def _word_column(
    table: Table, names: Sequence[str], textual: list[int], has_header: bool
) -> dict[str, list[int]]:
    """Nothing, where it could as well hold the translations of another column."""
    found = [i for name in _WORD_HEADERS for i in textual if names[i] == name]
    if not found:
        is_clear = len(textual) == 1 or (textual[:1] == [0] and not has_header)
        is_misplaced = not set(names).isdisjoint(_WORD_HEADERS)  # It stands above numbers.
        return {"word": textual[:1]} if is_clear and not is_misplaced else {}
    own = {cell_text(cell).lower() for cell in table.columns[found[0]]}
    for place in textual if names[found[0]] in _LANGUAGES else range(found[0]):
        others = {cell_text(cell).lower() for cell in table.columns[place]} - own
        is_gloss = re.search("gloss|transl", names[place])
        if 2 * sum(map(str.isalpha, others)) > len(own) and not is_gloss:
            return {}
    return {"word": found[:1]}


def _long_form(
    table: Table, places: dict[str, list[int]], numeric: list[int], textual: list[int]
) -> dict[str, list[int]]:
    """In rows such as `murder, anger, 1`, the column that tells a word's rows apart names norms."""
    words, taken = table.columns[places["word"][0]], {at[0] for at in places.values()}
    values = {"polarity": places.get("polarity") or [i for i in numeric if i not in taken]}
    for place in places.get("norm") or (i for i in textual if i not in taken):
        n_pairs = len(set(zip(words, table.columns[place], strict=True)))
        if values["polarity"] and ("norm" in places or n_pairs > 1.1 * len(set(words))):
            return {"norm": [place]} | values
    return {}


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
