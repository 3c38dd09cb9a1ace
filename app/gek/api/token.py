"""The token that the service makes for itself when it listens beyond this machine."""

import fcntl
import os
import secrets
import tempfile
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Any

from gek.errors import GekError
from gek.settings import settings


def current_token() -> str:
    """GEK_TOKEN, or else the stored one, which is made on first use and readable by its owner alone."""
    if token := settings().token:
        return token.get_secret_value()
    path = settings().data_dir / "token"
    try:
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with (
                tempfile.NamedTemporaryFile("w", dir=path.parent) as draft,
                suppress(FileExistsError),
            ):
                draft.write(secrets.token_urlsafe(32))
                draft.flush()
                os.link(draft.name, path)  # Of two commands at once, one wins.
        stored = path.read_text().strip()
    except OSError as error:
        raise GekError(f"Cannot keep a token in {path}: {error.strerror}. Set GEK_TOKEN.") from None
    if not stored:
        raise GekError(f"{path} is empty. Delete it, and gek makes a new token.")
    return stored


def announce_own_token() -> AbstractContextManager[Any]:
    """While this is open, `gek token` can tell that a service runs with GEK_TOKEN."""
    with suppress(OSError):
        if settings().token:
            settings().data_dir.mkdir(parents=True, exist_ok=True)
            fcntl.flock(file := (settings().data_dir / "own-token").open("a"), fcntl.LOCK_SH)
            return file
    return nullcontext()


def service_has_own_token() -> bool:
    try:
        with (settings().data_dir / "own-token").open() as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
