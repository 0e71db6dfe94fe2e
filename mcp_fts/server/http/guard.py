"""What every request has to pass, and what every reply carries. It wraps the whole application."""

import re
from collections.abc import Collection
from hmac import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mcp_fts.server.http.replies import refusal

MAX_BODY = 2**20  # bytes: several times the longest query
TOO_LARGE = f"A request's body may have at most {MAX_BODY:,} bytes."

# Any port, since a tunnel may change it. Another name for this address is how DNS rebinding gets in.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]{1,5})?", re.IGNORECASE)
_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self' data:",  # a page's picture is fetched with the token
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",  # with no policy allowed, no text can be made into markup
    "trusted-types 'none'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Every path needs the token, unless it is named `public`."""

    def __init__(self, app: ASGIApp, token: str, public: Collection[str]) -> None:
        self._app = app
        self._token = token.encode()
        self._public = public

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refused = None if scope["type"] == "lifespan" else self._refusal(scope["path"], Headers(scope=scope))
        await (refused or self._app)(scope, receive, send_with_headers)

    def _refusal(self, path: str, headers: Headers) -> Response | None:
        host = ", ".join(headers.getlist("host"))
        if not _OWN_HOST.fullmatch(host):
            return refusal(421, "The Host header has to name 127.0.0.1 or localhost.")
        if any(origin.lower() != f"http://{host.lower()}" for origin in headers.getlist("origin")):
            return refusal(403, "The Origin header names another site. Only this server's own page may ask.")
        if path not in self._public and not self._bears_token(headers):
            return refusal(
                401,
                "Send `Authorization: Bearer TOKEN`, with the token that `mcp-fts serve --http` printed.",
                {"WWW-Authenticate": "Bearer"},
            )
        if int(headers.get("content-length", 0)) > MAX_BODY:
            return refusal(413, TOO_LARGE)
        return None

    def _bears_token(self, headers: Headers) -> bool:
        scheme, _, token = headers.get("authorization", "").partition(" ")
        return scheme.lower() == "bearer" and compare_digest(token.strip().encode(), self._token)
