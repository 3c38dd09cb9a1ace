"""Errors meant for users. Each message names the cause and the repair."""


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
