"""Gives freed memory back to the system. The allocator would keep several times a server's size."""

import gc
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_LONG_SECONDS = 0.1  # of CPU time; shorter work cannot have used much


@contextmanager
def given_back() -> Iterator[None]:
    began = time.thread_time()
    try:
        yield
    finally:
        if time.thread_time() - began > _LONG_SECONDS:
            import psutil

            gc.collect()
            if hasattr(psutil, "heap_trim"):  # not with musl
                with suppress(OSError):  # Windows may report a heap with nothing to free as an error
                    psutil.heap_trim()
