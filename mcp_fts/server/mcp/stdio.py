"""Serve MCP on standard input and output."""

import gc
import os
import sys
import threading
from contextlib import suppress
from typing import Any, cast

import anyio
from mcp.os.win32.utilities import rebind_std_handle_to_fd
from mcp.server import Server
from mcp.server.stdio import stdio_server

from mcp_fts.server.mcp import app
from mcp_fts.server.service import Service

_HANDSHAKE_SECONDS = 1  # indexing does not wait longer for a client that says nothing


def serve(service: Service) -> None:
    """Returns when the client closes standard input."""
    server = app.build(service)
    wire = _Wire()
    threading.Thread(target=_warm_up, args=(service, wire.answered), daemon=True).start()
    gc.freeze()  # the SDK's many objects live for ever; a collection that walks them delays a search
    anyio.run(_run, server, wire)


async def _run(server: Server[Any], wire: "_Wire") -> None:
    async with stdio_server(stdout=cast("anyio.AsyncFile[str]", wire)) as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


def _warm_up(service: Service, answered: threading.Event) -> None:
    answered.wait(_HANDSHAKE_SECONDS)
    service.warm_up()


class _Wire:
    """Standard output, for replies alone: whatever else this process or a child prints goes to the log.

    It writes from the event loop. The SDK's own writer hands each reply to a thread twice, which is a
    quarter of an empty call's round trip.
    """

    def __init__(self) -> None:
        self.answered = threading.Event()
        self._file = os.fdopen(os.dup(1), "wb")
        os.dup2(sys.stderr.fileno(), 1)
        with suppress(OSError):
            rebind_std_handle_to_fd(1)

    async def write(self, text: str) -> None:
        self._file.write(text.encode())

    async def flush(self) -> None:
        self._file.flush()
        self.answered.set()
