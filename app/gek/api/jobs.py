"""How far a long request has come. It is a small file, as any process may do the work or be asked."""

import re
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import orjson
from fastapi import Response

from gek.errors import GekError
from gek.progress import WATCHER
from gek.settings import settings

_NAME = re.compile(r"[0-9a-f]{32}")


def _path(name: str) -> Path:
    return settings().data_dir / "jobs" / (name if _NAME.fullmatch(name) else secrets.token_hex(16))


@contextmanager
def opened(name: str) -> Iterator[Path | None]:
    """`name` is the client's, from the header Gek-Job. Deleting the file stops the work."""
    path = _path(name)
    with suppress(OSError):  # A full disk must not fail the request.
        path.parent.mkdir(exist_ok=True)
        path.touch()
    try:
        yield path if path.exists() else None
    finally:
        path.unlink(missing_ok=True)


def watched(path: Path | None, work: Callable[..., Response], *arguments: Any) -> Response:
    def watch(stage: str, done: float) -> None:
        assert path
        if not path.exists():
            raise GekError("The client has left.")
        with suppress(OSError), path.open("r+b") as file:
            file.write(orjson.dumps({"stage": stage, "done": done}).ljust(500))

    token = WATCHER.set(watch if path else None)
    try:
        return work(*arguments)
    finally:
        WATCHER.reset(token)


def state(name: str) -> Any:
    with suppress(OSError, ValueError):
        return orjson.loads(_path(name).read_bytes())
    return {}
