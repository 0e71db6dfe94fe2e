"""What can go wrong. Each message is written for the user and says what to do.

FtsError
    InvalidRequest   a bad argument, query or filter
        KeptOut      `render/advice.py` adds how the user can add the path
    NotFound         no such document, chunk, folder or backup
    ConfigError      a bad setting
    StoreError       the index file is foreign, too new, damaged, or cannot be written
        Damaged, IsBackup, IndexGone   `render/advice.py` adds the way out of these
        InUse        it needs upgrading, and another program has it open
    Unreadable       one file cannot be read; it is listed, and indexing goes on
"""

from mcp_fts.model.documents import Gap, Reason


class FtsError(Exception):
    """An error that front ends show as it is, with no traceback."""


class InvalidRequest(FtsError):
    pass


class KeptOut(InvalidRequest):
    """A tool may not add a path that a rule or the user keeps out."""

    def __init__(self, path: str, rule: str) -> None:
        super().__init__(
            f"That is kept out of the index, by the rule: {rule}. Only the user can change that."
        )
        self.path = path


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


class InUse(StoreError):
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
