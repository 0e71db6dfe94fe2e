"""Stopping a call that nobody waits for any more. A front end sets the event, and long work checks it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event

_EVENT: ContextVar[Event | None] = ContextVar("cancelled", default=None)


class Cancelled(BaseException):
    """Not an `Exception`, so that no handler takes it for one part's failure and goes on."""


@contextmanager
def when_set(event: Event) -> Iterator[None]:
    token = _EVENT.set(event)
    try:
        yield
    finally:
        _EVENT.reset(token)


def check() -> bool:
    """Raises `Cancelled`. Otherwise False, which tells SQLite to go on."""
    if (event := _EVENT.get()) and event.is_set():
        raise Cancelled
    return False


def checker() -> Callable[[], bool] | None:
    """A progress handler for SQLite, if the present call can be cancelled."""
    return check if _EVENT.get() else None
