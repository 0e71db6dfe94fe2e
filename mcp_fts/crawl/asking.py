"""A file that someone asks for goes to the front of the indexing that is under way."""

from contextlib import suppress

from mcp_fts.errors import StoreError
from mcp_fts.store.database import Database
from mcp_fts.store.tables import jobs


def ask_for(database: Database, path: str) -> bool:
    """Queue a job for this one file, which reaches whichever process indexes. Returns whether one waits."""
    with database.read() as connection:
        if database.read_only or jobs.progress(connection).state != "indexing":
            return False
        if any(job.kind == "sync" and job.paths == [path] for job in jobs.to_do(connection)):
            return True
    with suppress(StoreError), database.write() as connection:  # an answer must not fail for this
        jobs.queue(connection, "sync", [path])
        return True
    return False
