"""Runs the synchronous core for an asynchronous request."""

from collections.abc import Callable
from threading import Event
from typing import TypeVar

import anyio.to_thread

from mcp_fts import cancel, memory

T = TypeVar("T")


async def in_thread(function: Callable[..., T], *arguments: object) -> T:
    """If the request is cancelled, the thread stops at its next check."""
    cancelled = Event()

    def call() -> T:
        with memory.given_back(), cancel.when_set(cancelled):
            return function(*arguments)

    try:
        return await anyio.to_thread.run_sync(call, abandon_on_cancel=True)
    finally:
        cancelled.set()
