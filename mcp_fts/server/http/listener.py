"""Listen on the loopback address until interrupted."""

import os
import signal
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import quote

import uvicorn

from mcp_fts.errors import InvalidRequest
from mcp_fts.server.http import routes, token
from mcp_fts.server.service import Service

_LOOPBACK = "127.0.0.1"
_SHUTDOWN_SECONDS = 2  # for requests under way


def serve(service: Service, port: int, announce: Callable[[str], None]) -> None:
    secret = token.load(service.index.home)
    config = uvicorn.Config(
        routes.build(service, secret),
        log_config=None,
        access_log=False,  # a URL may name a document
        proxy_headers=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    # uvicorn shuts down on either signal and then raises it again. The index should still be closed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with _listening(port) as listener, suppress(KeyboardInterrupt):
        threading.Thread(target=service.warm_up, daemon=True).start()
        announce(_links(listener.getsockname()[1], secret))
        uvicorn.Server(config).run([listener])


def _listening(port: int) -> socket.socket:
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise InvalidRequest(f"Port {port} cannot be used: {cause}. Choose another with --port.") from error
    # Connections inherit this. Without it, a reply's body waits 40 ms for its head to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _links(port: int, secret: str) -> str:
    """The token follows `#`, which a browser sends to no server."""
    address = f"http://{_LOOPBACK}:{port}"
    return (
        f"Page: {address}/#token={quote(secret, safe='')}\n"
        f"MCP:  {address}/mcp\n"
        f"REST: {address}/openapi.json\n"
        "MCP and REST need the page's token, as `Authorization: Bearer TOKEN`. Ctrl-C stops the server."
    )
