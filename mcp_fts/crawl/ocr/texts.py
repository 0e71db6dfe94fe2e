"""What has come of the pictures so far, as workers ask for it and report it."""

import apsw

from mcp_fts.crawl.context import Context
from mcp_fts.crawl.workers import protocol
from mcp_fts.model.crawl import PictureText
from mcp_fts.model.documents import Gap
from mcp_fts.store import erasure, pictures


class Texts:
    """Failures and secrets are known only until the sync ends. All else is in the index."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._unstored: dict[bytes, PictureText | Gap] = {}

    def answer(self, question: protocol.Find) -> PictureText | Gap | None:
        """Any thread may call this."""
        engine, unstored = self._context.ocr_engine, self._unstored.get(question.digest)
        with self._context.database.read() as connection:
            stored = pictures.find(connection, question.digest, engine)
        if stored and engine and isinstance(unstored, Gap):  # where this engine fails, the old text stays
            return stored._replace(engine=engine)
        return unstored or stored

    def store(self, connection: apsw.Connection, picture: protocol.Picture) -> None:
        if isinstance(picture.outcome, Gap) or picture.is_secret:
            self._unstored[picture.digest] = picture.outcome
        else:
            pictures.keep(connection, picture.outcome)

    def waiting(self, connection: apsw.Connection, path: str) -> set[bytes]:
        """Return the digests of a file's pictures that OCR has yet to try."""
        unread = pictures.waiting(connection, path, self._context.ocr_engine)
        return {digest for digest in unread if digest not in self._unstored}

    def drop_unused(self) -> None:
        """Call this when no file waits: any of them may show a picture that another has lost."""
        with self._context.database.read() as connection:
            is_due = pictures.may_have_unused(connection)
        if is_due:
            with self._context.database.write() as connection:
                pictures.drop_unused(connection)
                erasure.request(connection, erasure.ROUTINE_SECONDS)
