"""Keep other web sites, which the user's browser also runs, away from the editor's server."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    # The page's modules must never be older than the server that they talk to.
    "Cache-Control": "no-cache",
}
# Chromium asks for the tab's icon at each change of the address, which is at each edit.
_BY_PATH = {"/logo.svg": {"Cache-Control": "max-age=86400"}}


def _objection(headers: Headers) -> str | None:
    host = headers.get("host", "").lower()
    # DNS rebinding: a site can point its own name at loopback, but the Host header then carries that name.
    if not re.fullmatch(r"(127\.0\.0\.1|localhost)(:\d+)?", host):
        return "the studio answers only as 127.0.0.1 or localhost"
    if headers.get("origin", f"http://{host}") != f"http://{host}":
        return "the studio answers only its own page"
    return None


def own_page_only(app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS | _BY_PATH.get(scope["path"], {}))
            await send(message)

        objection = _objection(Headers(scope=scope))
        answer = JSONResponse({"error": objection}, 403) if objection else app
        await answer(scope, receive, send_with_headers)

    return guarded
