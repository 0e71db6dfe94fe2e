"""What can go wrong. Each message is written for the user and says what to do.

FtsError
    InvalidRequest   a bad argument, query or filter
    NotFound         no such document, chunk, folder or backup
    ConfigError      a bad setting
    StoreError       the index file is foreign, too new, damaged, or cannot be written
        Damaged, IsBackup, IndexGone   `render/advice.py` adds the way out of these
    Unreadable       one file cannot be read; it is listed, and indexing goes on
"""

from mcp_fts.model.documents import Gap, Reason


class FtsError(Exception):
    """An error that front ends show as it is, with no traceback."""


class InvalidRequest(FtsError):
    pass


class NotFound(FtsError):
    pass


class ConfigError(FtsError):
    pass


class StoreError(FtsError):
    pass


class Damaged(StoreError):
    """The file is no longer a whole SQLite database."""


class IsBackup(StoreError):
    pass


class IndexGone(StoreError):
    pass


class Unreadable(FtsError):
    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(reason, detail)
        self.gap = Gap(reason, detail)

    def __str__(self) -> str:
        return self.gap.detail


def message(error: FtsError | OSError) -> str:
    """For the user. The system's errors come from a file that cannot be read or written."""
    if isinstance(error, FtsError) or not error.strerror:
        return str(error)
    return f"{error.filename or 'A file'} cannot be used: {error.strerror}."
