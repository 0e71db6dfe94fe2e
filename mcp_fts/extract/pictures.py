"""Where a reading finds and leaves the text of pictures."""

from mcp_fts.errors import Unreadable
from mcp_fts.model.crawl import PictureText


class Pictures:
    """Passed into a reading. This one knows no picture and keeps none; a worker's asks the index."""

    def __init__(self, *, is_edited: bool = False) -> None:
        self.is_edited = is_edited  # so a picture that seems new is decoded, in case its pixels are known
        self.shown: list[bytes] = []  # the digests of the pictures that the reading has met

    def find(self, digest: bytes) -> PictureText | None:
        """Return the text of the picture that is stored so, or that has these pixels."""
        return None

    def claim(self, digest: bytes) -> bool:
        """Whether OCR should read this picture now. If so, `keep` or `fail` must follow."""
        return True

    def keep(self, text: PictureText, *, is_secret: bool) -> None:
        """Take note of a picture's text. A secret one must not be written anywhere."""

    def fail(self, digest: bytes, error: Unreadable) -> None:
        raise error
