"""Numbers in users' cells."""

import math
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gek.errors import GekError
from gek.tables.table import Table

_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "."}
_NUMBER = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?")


def number(cell: Any) -> float | None:
    """A cell's value, with a decimal point or comma. NaN if it is missing; None if it is text.

    >>> [number(cell) for cell in (" 3,5", "NA", "high")]
    [3.5, nan, None]
    """
    text = "" if cell is None else str(cell).strip().lower().replace("\u2212", "-").lstrip("'")
    if text in _MISSING:
        return math.nan
    value = float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else math.inf
    return value if math.isfinite(value) else None


def numbers(table: Table, place: int) -> NDArray[np.float64]:
    values = [number(cell) for cell in table.columns[place]]
    if None in values:
        row = values.index(None)
        raise GekError(
            f"`{table.header[place]}` in {table.place(row)} is {str(table.columns[place][row])[:40]!r}, "
            "which is not a number. Correct it, or leave the cell empty."
        )
    return np.array(values, np.float64)
