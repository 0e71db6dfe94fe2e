"""Runs a backup, a restore or an optimisation in the background, as it may outlast a client's patience."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import ContextVar
from typing import TypeVar

from mcp_fts.errors import InvalidRequest

T = TypeVar("T")

_REPORT: ContextVar[Callable[[str], None]] = ContextVar("upkeep", default=lambda _: None)
_TOLD_SECONDS = 3600  # for so long, the status says how it ended


def step(doing: str) -> None:
    """Long work says what it is at."""
    _REPORT.get()(doing)


class Upkeep:
    """One job at a time. Each is all or nothing, so one that ends with its process does no harm."""

    def __init__(self) -> None:
        self._running = threading.Lock()
        self._name = self._step = self._outcome = ""
        self._since = 0.0

    @property
    def status(self) -> str | None:
        seconds = time.monotonic() - self._since
        if self._running.locked():
            return f"The {self._name} is under way ({self._step}, {seconds:.0f} s so far)."
        return self._outcome if self._outcome and seconds < _TOLD_SECONDS else None

    def run(self, name: str, work: Callable[[], T], seconds: float) -> T | None:
        """What the work gives, or None if it goes on after so many seconds."""
        if not self._running.acquire(blocking=False):
            raise InvalidRequest(f"{self.status} Ask again when it is done.")
        self._name, self._step, self._since = name, "starting", time.monotonic()
        result: Future[T] = Future()
        thread = threading.Thread(target=self._do, args=(work, result), name="mcp-fts upkeep", daemon=True)
        thread.start()
        thread.join(seconds)
        if thread.is_alive():
            return None
        self._outcome = ""  # the caller learns it at once
        return result.result()

    def _do(self, work: Callable[[], T], result: Future[T]) -> None:
        _REPORT.set(lambda doing: setattr(self, "_step", doing))
        try:
            result.set_result(work())
            self._outcome = f"The {self._name} is done."
        except Exception as error:
            result.set_exception(error)
            self._outcome = f"The {self._name} failed: {error}"
        finally:
            self._since = time.monotonic()
            self._running.release()
