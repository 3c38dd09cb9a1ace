"""The workbench and the API page: static files that call the same routes as any client."""

import html
from pathlib import Path

from fastapi import FastAPI, Response
from fastapi.staticfiles import StaticFiles

WEB = Path(__file__).parent.parent / "web"
_POLICY = "default-src 'self'; img-src 'self' data: blob:; base-uri 'none'; frame-ancestors 'none'"
#: For the sign-in page, a report and Swagger UI.
_POLICY += "; style-src 'self' 'unsafe-inline'"


def _page(text: str, status: int = 200) -> Response:
    headers = {"Content-Security-Policy": _POLICY, "Cache-Control": "no-cache"}
    return Response(text, status, headers | {"Referrer-Policy": "same-origin"}, "text/html")


def sign_in(page: str, status: int, is_retry: bool = False) -> Response:
    """It holds its own style, since every other file needs the token."""
    text = (WEB / "sign-in.html").read_text(encoding="utf-8")
    text = text.replace("{hidden}", "" if is_retry else "hidden").replace(
        "{page}", html.escape(page)
    )
    return _page(text, status)


class _Assets(StaticFiles):
    def file_response(self, *arguments: object, **options: object) -> Response:
        response = super().file_response(*arguments, **options)  # type: ignore[arg-type]
        response.headers["Cache-Control"] = "no-cache"  # Ask again, so that an upgrade shows.
        return response


def add_pages(app: FastAPI, has_token: bool) -> None:
    @app.get("/", include_in_schema=False)
    def workbench() -> Response:
        return _page(
            (WEB / "index.html")
            .read_text(encoding="utf-8")
            .replace("{hidden}", "" if has_token else "hidden")
        )

    @app.get("/docs", include_in_schema=False)
    def api_page() -> Response:
        return _page((WEB / "api.html").read_text(encoding="utf-8"))

    app.mount("/web", _Assets(directory=WEB))
    app.mount("/swagger", _Assets(packages=[("fastapi_swagger", "resources")]))
