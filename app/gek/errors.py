"""Errors meant for users. Each message names the cause and the repair.

A message writes a parameter as a flag in backticks, and `worded` puts it in the caller's terms.
"""

import re

_PARAMETER = re.compile(r"`--([a-z][a-z-]*)(?: ([^`]+))?`")


def worded(message: str, caller: str) -> str:
    """`caller` is `cli`, `http`, or `keywords` for Python and R.

    >>> [worded("Try `--min-freq 5`.", caller) for caller in ("cli", "http")]
    ['Try --min-freq 5.', 'Try `min_freq=5`.']
    >>> worded("Try `--encoding cp1252`.", "keywords")
    'Try `encoding="cp1252"`.'
    """

    def term(match: re.Match[str]) -> str:
        name, value = match[1].replace("-", "_"), match[2]
        if caller == "keywords":
            name += "_" * (name == "with")
            value = f'"{value}"' if value and not value.isdecimal() else value
        return match[0][1:-1] if caller == "cli" else f"`{name}={value}`" if value else f"`{name}`"

    return _PARAMETER.sub(term, message)


def printable(text: str) -> str:
    """Users' text without the control characters that a terminal would obey."""
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)


class GekError(Exception):
    """The request or command is wrong."""

    status = 422


class NotFoundError(GekError):
    status = 404


class LimitError(GekError):
    status = 413


class UnavailableError(GekError):
    """The database cannot be used now."""

    status = 503


class CellError(GekError):
    """A fault in one cell. Whoever knows the table's line numbers adds them."""

    def __init__(self, row: int, field: str, message: str) -> None:
        super().__init__(message)
        self.row, self.field = row, field
