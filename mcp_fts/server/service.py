"""An index as a server holds it: indexing starts with the first request, or soon after the handshake."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress

from mcp_fts import memory, operations
from mcp_fts.errors import FtsError, InvalidRequest
from mcp_fts.index import Index
from mcp_fts.operations.call import Call
from mcp_fts.operations.operation import AnyOperation
from mcp_fts.render import advice

log = logging.getLogger(__name__)


class Service:
    def __init__(self, index: Index, start: Callable[[], None]) -> None:
        """`start` adds the server's folders, and has the index kept current."""
        self.index = index
        self._start: Callable[[], None] | None = start
        self._lock = threading.Lock()

    def ready(self) -> Index:
        """No request sees the index before its folders are added.

        A failure to start is left for the request to report, since `restore_index` may be the way out.
        """
        with self._lock, suppress(FtsError, OSError):
            if self._start:
                self._start()
                self._start = None
        return self.index

    def warm_up(self) -> None:
        """Load what the first search would otherwise wait for."""
        try:
            self.ready().open()
            from mcp_fts.crawl.workers import pool, protocol
            from mcp_fts.search import searcher
            from mcp_fts.text.morphology import dictionary

            if not dictionary.are_cached():  # building them here would stall calls, and leave memory behind
                pool.run_once(self.index.settings, protocol.MakeKeys([]))
            with memory.given_back():
                searcher.warm_up(self.index.settings)
        except FtsError as error:
            log.error("%s", error)

    def tool(self, name: str) -> AnyOperation:
        """One that the setting `tools` turns on."""
        if name not in (offered := operations.offered(self.index.settings.tools)):
            raise InvalidRequest(advice.enable_tool(name))
        return offered[name]

    def explain(self, error: FtsError | OSError) -> str:
        return advice.explained(error, Call(self.index).setup)
