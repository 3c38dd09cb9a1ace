"""Who may ask: anyone with the token, or, where there is none, programs on this machine."""

import hashlib
import hmac
import ipaddress
from urllib.parse import parse_qs, urlsplit

from fastapi import Request, Response
from starlette.datastructures import Headers
from starlette.requests import cookie_parser
from starlette.types import ASGIApp, Receive, Scope, Send

from gek.api import pages
from gek.api.problems import problem
from gek.api.routes import read_body
from gek.errors import GekError

_OPEN = ("/health", "/ready")
_PAGES = ("/", "/docs", "/sign-in")
_COOKIE = "gek_session"
_COOKIE_SECONDS = 90 * 24 * 3600
_MAX_FORM_BYTES = 1 << 16


def is_loopback(host: str | None) -> bool:
    try:
        address = ipaddress.ip_address(host or "")
    except ValueError:
        return host == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def _authority(url: str) -> tuple[str | None, str]:
    """A URL's host, and its host with its port."""
    try:
        return (parts := urlsplit(url)).hostname, parts.netloc.lower()
    except ValueError:
        return None, ""


class Access:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self.app, self.token = app, token.encode() if token else None
        # A browser keeps this in place of the token. It opens the pages, and changes with the token.
        self.session = hmac.new(self.token or b"", b"session", hashlib.sha256).hexdigest()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer: ASGIApp | None = None
        if scope["type"] == "http" and scope["path"] not in _OPEN:
            headers = Headers(scope=scope)
            if self.token is None:
                answer = self._unless_local(scope, headers)
            else:
                answer = await self._unless_known(Request(scope, receive), self.token)
        await (answer or self.app)(scope, receive, send)

    def _unless_local(self, scope: Scope, headers: Headers) -> Response | None:
        """A web page elsewhere must not reach the service through its visitor's browser."""
        peer = (scope.get("client") or ("",))[0]
        is_remote = any(mark in peer for mark in ".:") and not is_loopback(peer)
        is_remote |= "x-forwarded-for" in headers or "forwarded" in headers  # A proxy's visitor.
        if is_remote or not is_loopback(_authority(f"//{headers.get('host', '')}")[0]):
            return problem(
                403, "With no token, gek answers only at localhost. Set GEK_TOKEN to share it."
            )
        return _unless_same_origin(headers)

    async def _unless_known(self, request: Request, token: bytes) -> Response | None:
        headers, path = request.headers, request.scope["path"]
        scheme, _, bearer = headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and hmac.compare_digest(
            bearer.strip().encode("latin-1"), token
        ):
            return None
        if path == "/sign-in" and request.method == "POST":
            return _unless_same_origin(headers) or await self._sign_in(request, token)
        if path == "/sign-out" and request.method == "POST":
            (response := Response(status_code=303, headers={"Location": "/"})).delete_cookie(
                _COOKIE
            )
            return _unless_same_origin(headers) or response
        cookie = cookie_parser(headers.get("cookie", "")).get(_COOKIE, "")
        if hmac.compare_digest(cookie.encode(), self.session.encode()) and path != "/sign-in":
            return _unless_same_origin(headers)
        if path in _PAGES and request.method == "GET":
            query = request.scope["query_string"].decode("latin-1")
            return pages.sign_in(
                f"{path}?{query}" if query else path, 200 if path == "/sign-in" else 401
            )
        detail = (
            "Send the token as `Authorization: Bearer TOKEN`. On the server, `gek token` prints it."
        )
        return problem(401, detail, {"WWW-Authenticate": "Bearer"})

    async def _sign_in(self, request: Request, token: bytes) -> Response:
        try:
            form = parse_qs((await read_body(request, _MAX_FORM_BYTES)).decode(errors="replace"))
        except GekError as error:
            return problem(error.status, str(error))
        page = form.get("page", ["/"])[0]
        if page.partition("?")[0] not in ("/", "/docs") or not (
            page.isascii() and page.isprintable()
        ):
            page = "/"
        if not hmac.compare_digest(form.get("token", [""])[0].strip().encode(), token):
            return pages.sign_in(page, 401, is_retry=True)
        response = Response(status_code=303, headers={"Location": page})
        is_secure = request.headers.get("origin", "").startswith("https:")
        response.set_cookie(_COOKIE, self.session, _COOKIE_SECONDS, httponly=True, secure=is_secure)
        return response


def _unless_same_origin(headers: Headers) -> Response | None:
    origin = headers.get("origin")
    if origin is None or _authority(origin)[1] == headers.get("host", "?").lower():
        return None
    return problem(
        403, "The request comes from a page of another Origin. A proxy must pass Host on."
    )
