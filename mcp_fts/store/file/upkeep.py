"""Runs a backup, a restore or an optimisation in the background, as it may outlast a client's patience."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import ContextVar
from typing import TypeVar

from mcp_fts.errors import InvalidRequest

T = TypeVar("T")

_REPORT: ContextVar[Callable[[str], None]] = ContextVar("upkeep")  # set in the job's own thread
_TOLD_SECONDS = 3600  # for so long, the status says how it ended


def step(doing: str) -> None:
    """Long work says what it is at."""
    if report := _REPORT.get(None):
        report(doing)


class Upkeep:
    """One job at a time. Each is all or nothing, so one that ends with its process does no harm."""

    def __init__(self) -> None:
        self._running = threading.Lock()
        self._name = self._step = ""
        self._since = 0.0
        self._writes = False
        self._outcomes: dict[str, tuple[float, str]] = {}  # by name: when and how it last ended

    @property
    def status(self) -> str | None:
        now = time.monotonic()
        told = [text for ended, text in list(self._outcomes.values()) if now - ended < _TOLD_SECONDS]
        if self._running.locked():
            told.append(f"The {self._name} is under way ({self._step}, {now - self._since:.0f} s so far).")
        return "\n".join(told) or None

    def refuse_writing(self) -> None:
        """A restore or an optimisation holds the write lock, for which a caller would wait too long."""
        if self._running.locked() and self._writes and _REPORT.get(None) is None:
            raise self._busy()

    def run(
        self,
        name: str,
        work: Callable[[], T],
        describe: Callable[[T], str],
        seconds: float,
        *,
        writes: bool = True,
    ) -> T | None:
        """What the work gives. None if it goes on after so many seconds, for the status to describe."""
        if not self._running.acquire(blocking=False):
            raise self._busy()
        self._name, self._step, self._since = name, "starting", time.monotonic()
        self._writes = writes
        self._outcomes.pop(name, None)
        result: Future[T] = Future()
        thread = threading.Thread(
            target=self._do, args=(work, describe, result), name="mcp-fts upkeep", daemon=True
        )
        thread.start()
        thread.join(seconds)
        if thread.is_alive():
            return None
        self._outcomes.pop(name, None)  # the caller learns it at once
        return result.result()

    def _do(self, work: Callable[[], T], describe: Callable[[T], str], result: Future[T]) -> None:
        _REPORT.set(lambda doing: setattr(self, "_step", doing))
        try:
            outcome = f"is done. {describe(done := work())}"
            result.set_result(done)
        except Exception as error:
            outcome = f"failed: {error}"
            result.set_exception(error)
        self._outcomes[self._name] = time.monotonic(), f"The {self._name} {outcome}"
        self._running.release()

    def _busy(self) -> InvalidRequest:
        return InvalidRequest(f"{self.status} Ask again when it is done.")
