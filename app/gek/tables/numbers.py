"""Numbers in users' cells, and the marks that stand for an empty one."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gek.errors import GekError
from gek.tables.table import Table

#: Punctuation alone, what R, Python and spreadsheets write for a missing value, and what people do.
_PLACEHOLDER = re.compile(
    r"[\W_]{1,20}|[<(\['\"]?(?:n[./]?a\.?|nan|nat|null|none|tbd|x{1,9}|k\.a\.)[>)\]'\"]?"
    r"|#(?:n/?a|nv|[a-z/0]+[!?])",
    re.IGNORECASE,
)
#: No leading zero, no comma that could mark thousands, and no more digits than a float has.
_PLAIN_NUMBER = re.compile(
    r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+|,(?![0-9]{3}$)[0-9]+)?(?:e-[0-9]+)?"
)
_THOUSANDS = re.compile(r"[1-9]\d?[.,]\d{3}")
_NUMBER = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?")


@lru_cache(1 << 16)
def is_placeholder(text: str) -> bool:
    """
    >>> [is_placeholder(text) for text in ("NA", " - ", "#REF!", "nail", "")]
    [True, True, True, False, False]
    """
    return _PLACEHOLDER.fullmatch(text.strip()) is not None


def is_empty(cell: Any) -> bool:
    return cell is None or not (text := str(cell).strip()) or is_placeholder(text)


def number(cell: Any) -> float | None:
    """A cell's value, with a decimal point or comma. NaN if it is missing; None if it is text.

    >>> [number(cell) for cell in (" 3,5", "NA", "high")]
    [3.5, nan, None]
    """
    text = "" if cell is None else str(cell).strip().lower().replace("\u2212", "-").lstrip("'")
    if not text or is_placeholder(text):
        return math.nan
    value = float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else math.inf
    return value if math.isfinite(value) else None


def typed(cells: Sequence[Any]) -> Sequence[Any]:
    """A column of a user's file, with one type: numbers if no cell loses by it, and else text.

    >>> typed(["1", "", "2.5"]), typed(["007", "8"]), typed(["1.1", "1.10"])
    ([1.0, None, 2.5], ['007', '8'], ['1.1', '1.10'])
    """
    cells = [None if cell == "" else cell for cell in cells]
    if all(type(cell) is bool for cell in cells if cell is not None):
        return cells
    texts = {str(cell) for cell in cells if cell is not None}
    numerals = {text for text in texts if _PLAIN_NUMBER.fullmatch(text)}
    decimals = [float(text.replace(",", ".")) for text in numerals if not text.isdecimal()]
    if (
        not numerals
        or len(set(decimals)) < len(decimals)
        or texts - numerals - {"NA", "NaN", "#N/A"}
    ):
        return [cell if cell is None else str(cell) for cell in cells]
    kind = int if all(text.lstrip("-").isdecimal() for text in numerals) else float
    return [kind(str(c).replace(",", ".")) if str(c) in numerals else None for c in cells]


def numbers(table: Table, place: int) -> NDArray[np.float64]:
    values = [number(cell) for cell in table.columns[place]]
    if None in values:
        row = values.index(None)
        raise GekError(
            f"`{table.header[place]}` in {table.place(row)} is {str(table.columns[place][row])[:40]!r}, "
            "which is not a number. Correct it, or leave the cell empty."
        )
    # Among reading times such as 987, the cell 1,234 is hardly a little above 1.
    texts = [cell.strip() for cell in table.columns[place] if isinstance(cell, str)]
    for mark in ".," if any(value and value >= 100 for value in values) else "":
        marked = [text for text in texts if mark in text]
        if marked and all(map(_THOUSANDS.fullmatch, marked)):
            raise GekError(
                f"`{table.header[place]}` has {marked[0]!r}, where {mark!r} may mark thousands or "
                "decimals. Save the numbers with no mark for thousands."
            )
    return np.array(values, np.float64)
