"""The process that draws one page. It answers with the picture, why not, or None for a changed file."""

import hashlib
import os
import pickle
import sys
from pathlib import Path

from mcp_fts.errors import FtsError
from mcp_fts.extract.page_image import render


def main() -> None:
    reply = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must stay out of the reply
    with reply:
        pickle.dump(_draw(*pickle.load(sys.stdin.buffer)), reply)


def _draw(path: str, content_hash: str | None, page: int) -> tuple[bytes, str] | str | None:
    with open(path, "rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() != content_hash:
            return None
    try:
        return render(Path(path), page)
    except FtsError as error:
        return str(error)
