"""The reasons for which readers give up a file, or a part of it."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from mcp_fts.errors import Unreadable
from mcp_fts.model.documents import Gap, Reason

BREAKS_OFF = Gap(
    Reason.DAMAGED,
    "It breaks off before its end, so text may be missing or garbled. Copy or download it again.",
    "the rest of the file",
)


def too_large(what: str, setting: str, limit: int) -> Unreadable:
    return Unreadable(
        Reason.TOO_LARGE, f"{what} is over the limit of {limit:,} MB. Raise `{setting}` to read it."
    )


def locked() -> Unreadable:
    return Unreadable(
        Reason.PASSWORD, "It is encrypted with a password. Save a copy without one to search it."
    )


def damaged(what: object) -> Unreadable:
    cause = str(what)[:120] or "it cannot be parsed"
    return Unreadable(
        Reason.DAMAGED, f"It seems damaged ({cause}). Open it in its program and save it again."
    )


@contextmanager
def parsing() -> Iterator[None]:
    """Parsers meet a damaged file with errors of every kind, `OSError` too. Faults of the machine pass."""
    try:
        yield
    except (Unreadable, MemoryError, ImportError):
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        raise damaged(error) from error


@contextmanager
def reading_part(part: str, gaps: list[Gap]) -> Iterator[None]:
    """Turn damage that the block meets into a gap for this part, so that the other parts are still read."""
    try:
        with parsing():
            yield
    except Unreadable as error:
        if error.gap.reason != Reason.DAMAGED:
            raise
        gaps.append(replace(error.gap, part=part))
