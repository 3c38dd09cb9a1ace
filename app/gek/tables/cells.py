"""Cells as text, for every writer."""

from collections.abc import Sequence
from typing import Any

import orjson


def as_text(cell: Any) -> str:
    if isinstance(cell, dict | list | bool):
        return orjson.dumps(cell).decode()
    return "" if cell is None else str(cell)


def numerals(numbers: Sequence[float | None], point: str = ".") -> list[str]:
    """Each with all its digits. orjson prints them five times as fast as repr.

    >>> numerals([0.1 + 0.2, None, 7], ",")
    ['0,30000000000000004', '', '7']
    """
    text = orjson.dumps(numbers).decode()[1:-1].replace("null", "")
    return (
        text.split(",") if point == "." else text.replace(",", " ").replace(".", point).split(" ")
    )
