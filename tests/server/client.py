"""The SDK's own client, talking to a real server process, for tests that are plain functions."""

import json
import os
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.extension import advertise

APPS, CARD_TYPE = "io.modelcontextprotocol/ui", "text/html;profile=mcp-app"
_ZONE = {"TZ": os.environ["TZ"]} if "TZ" in os.environ else {}  # the client would not pass it on


@contextmanager
def serving(home, *arguments, mode="legacy", shows_cards=False, **variables):
    server = StdioServerParameters(
        command=sys.executable,
        args=["-m", "mcp_fts", "serve", *map(str, arguments)],
        env={name: str(value) for name, value in (_ZONE | {"MCP_FTS_HOME": home, **variables}).items()},
    )
    extensions = [advertise(APPS, {"mimeTypes": [CARD_TYPE]})] if shows_cards else []
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, mode=mode, extensions=extensions)) as client,
    ):
        yield Session(portal, client)


class Session:
    def __init__(self, portal, client):
        self._portal = portal
        self.client = client

    def ask(self, method, *arguments):
        return self._portal.call(getattr(self.client, method), *arguments)

    def call(self, tool, /, **arguments):
        return self._text(tool, arguments, failed=False)

    def refusal(self, tool, /, **arguments):
        return self._text(tool, arguments, failed=True)

    def data(self, tool, /, **arguments):
        return json.loads(self.call(tool, format="json", **arguments))

    def found(self, query, **arguments):
        return [Path(hit["path"]).name for hit in self.data("search", query=query, **arguments)["documents"]]

    def settle(self):
        deadline = time.monotonic() + 120
        while (progress := self.data("control_indexing"))["state"] != "idle":
            assert time.monotonic() < deadline, progress
            time.sleep(0.1)

    def _text(self, tool, arguments, failed):
        result = self.ask("call_tool", tool, arguments)
        [block] = result.content
        assert result.is_error == failed, block.text
        assert result.structured_content is None
        assert len(block.text) < 40_000
        return block.text
