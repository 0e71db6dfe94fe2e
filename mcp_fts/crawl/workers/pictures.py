"""A worker's way to the texts of pictures. It asks the crawler, and never opens the index."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from mcp_fts.crawl.workers import protocol
from mcp_fts.document.blocks import Document
from mcp_fts.errors import Unreadable
from mcp_fts.extract.pictures import Pictures
from mcp_fts.model.crawl import PictureText
from mcp_fts.model.documents import Gap, Reason


class Recalled(BaseException):
    """The crawler needs no further picture of this file now. No reader's `except` may catch it."""


class IndexedPictures(Pictures):
    def __init__(
        self, task: protocol.Read, ask: Callable[[object], Any], tell: Callable[[protocol.Picture], None]
    ) -> None:
        super().__init__(is_edited=task.is_edited)
        self.engines: set[str | None] = set()  # that read the documents' pictures; None for one that waits
        self._is_ocr = isinstance(task, protocol.Recognise)
        self._ask, self._tell = ask, tell
        self._read_by: dict[bytes, str] = {}
        self._failures: dict[bytes, Gap] = {}
        self._began = 0.0

    def find(self, digest: bytes) -> PictureText | None:
        answer: PictureText | Gap | None = self._ask(protocol.Find(digest))
        if isinstance(answer, Gap):
            self._failures[digest] = answer
            return None
        if answer:
            self._read_by[digest] = answer.engine
        return answer

    def claim(self, digest: bytes) -> bool:
        self._began = time.monotonic()
        if not (is_claimed := bool(self._ask(protocol.Claim(digest)))):
            self._end_if_recalled()
        return is_claimed

    def keep(self, text: PictureText, *, is_secret: bool) -> None:
        self._read_by[text.digest] = text.engine
        self._report(text.digest, text, is_secret)

    def fail(self, digest: bytes, error: Unreadable) -> None:
        self._report(digest, error.gap, False)

    def settle(self, document: Document) -> list[bytes]:
        """Return the digests of a document that has just been read. If OCR has failed, its gaps say why."""
        digests = list(dict.fromkeys(self.shown))
        self.shown.clear()
        failures = [self._failures[digest] for digest in digests if digest in self._failures]
        engines = {self._read_by.get(digest) for digest in digests if digest not in self._failures}
        self.engines |= engines
        if failures and None not in engines:
            document.gaps = [
                replace(failures[0], part=gap.part) if gap.reason == Reason.NEEDS_OCR else gap
                for gap in document.gaps
            ]
        return digests

    def _report(self, digest: bytes, outcome: PictureText | Gap, is_secret: bool) -> None:
        self._tell(protocol.Picture(digest, outcome, is_secret, time.monotonic() - self._began))
        self._end_if_recalled()

    def _end_if_recalled(self) -> None:
        if self._is_ocr and not self._ask(protocol.GoOn()):
            raise Recalled
