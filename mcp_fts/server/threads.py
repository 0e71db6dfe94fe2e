"""Runs the synchronous core for an asynchronous request."""

import gc
import time
from collections.abc import Callable
from threading import Event
from typing import TypeVar

import anyio.to_thread

from mcp_fts import cancel

T = TypeVar("T")

_LONG_SECONDS = 0.2


async def in_thread(function: Callable[..., T], *arguments: object) -> T:
    """If the request is cancelled, the thread stops at its next check."""
    cancelled = Event()

    def call() -> T:
        began = time.thread_time()
        try:
            with cancel.when_set(cancelled):
                return function(*arguments)
        finally:
            if time.thread_time() - began > _LONG_SECONDS:
                _give_back_memory()

    try:
        return await anyio.to_thread.run_sync(call, abandon_on_cancel=True)
    finally:
        cancelled.set()


def _give_back_memory() -> None:
    """The allocator would keep what a long query has freed, which may be several times a server's size."""
    import psutil

    gc.collect()
    if hasattr(psutil, "heap_trim"):  # not with musl
        psutil.heap_trim()
