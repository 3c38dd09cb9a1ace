"""Who answers a Python call: this process, or a service over HTTP."""

from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

import orjson

from gek.errors import GekError, LimitError, NotFoundError, UnavailableError
from gek.requests.corpora import Load
from gek.requests.parameters import OfKnowledgeBase, Tabular, public_name

if TYPE_CHECKING:
    from threadpoolctl import ThreadpoolController

    from gek.store.library import Library

_ERRORS = {kind.status: kind for kind in (NotFoundError, LimitError, UnavailableError)}


class Service(Protocol):
    def ask(self, asked: OfKnowledgeBase, data: bytes, format: str) -> dict[str, Any]:
        """The answer as JSON has it. `format` is `json` or `frame`."""


class Local:
    @cached_property
    def _library(self) -> Library:
        from gek.settings import settings
        from gek.store.database import Database
        from gek.store.library import Library

        return Library(Database(settings()))

    @cached_property
    def _thread_pools(self) -> ThreadpoolController:
        import scipy.linalg  # noqa: F401  Numba calls SciPy's BLAS, which must be loaded to be found.
        from threadpoolctl import ThreadpoolController

        return ThreadpoolController()

    def ask(self, asked: OfKnowledgeBase, data: bytes, format: str) -> dict[str, Any]:
        from gek.answering import answer
        from gek.build import starter

        starter.provide(self._library.database, asked.kb)
        # As in a command, one BLAS thread: more would be slower, and would round differently.
        with self._thread_pools.limit(limits=1, user_api="blas"):
            found, _ = answer(self._library, asked, data, format, "keywords")
        assert isinstance(found, dict)
        return found

    def load(self, asked: Load) -> dict[str, Any]:
        from gek.build.job import Job
        from gek.build.loading import load

        version = load(Job.of(self._library.database, asked), asked)
        return version.describe() | {"skipped": version.manifest["skipped"]}


class Remote:
    def __init__(self, url: str, token: str | None) -> None:
        import httpx

        self._url = (url if "://" in url else f"http://{url}").rstrip("/")
        headers = {b"Authorization": f"Bearer {token.strip()}".encode()} if token else {}
        self._http = httpx.Client(
            headers=headers | {b"Gek-Caller": b"keywords"}, timeout=httpx.Timeout(None, connect=10)
        )

    def ask(self, asked: OfKnowledgeBase, data: bytes, format: str) -> dict[str, Any]:
        import httpx

        method = "POST" if isinstance(asked, Tabular) else "GET"
        given = asked.model_dump(exclude_defaults=True)
        query = {public_name(name): value for name, value in given.items()} | {"format": format}
        try:
            response = self._http.request(
                method, f"{self._url}/{asked.name}", params=query, content=data
            )
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            reason = (
                "the token is malformed" if isinstance(error, httpx.LocalProtocolError) else error
            )
            raise UnavailableError(f"Cannot ask the service: {reason}. Check `--url`.") from None
        if "json" not in response.headers.get("content-type", ""):
            raise UnavailableError(
                f"The answer ({response.status_code}) is not gek's. Check `--url`."
            )
        found: dict[str, Any] = orjson.loads(response.content)
        if response.status_code == httpx.codes.UNAUTHORIZED:
            raise GekError("Pass the service's token as `--token`. There, `gek token` prints it.")
        if not response.is_success:
            raise _ERRORS.get(response.status_code, GekError)(found.get("detail", response.text))
        return found
