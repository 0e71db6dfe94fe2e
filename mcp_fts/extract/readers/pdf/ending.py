"""The end of a PDF file, which shows whether the file is whole."""

import io
import re
from typing import BinaryIO

_POINTER = b"startxref"  # each saved state of the file ends with one
_USUAL_TAIL = 1024  # bytes
_OBJECT = re.compile(rb"\d\s+obj\b|endobj")
_OBJECT_START = re.compile(rb"\b(\d{1,10}\s+\d{1,5})\s+obj\b")
_CATALOG = re.compile(rb"/Type\s*/Catalog\b")
_LONGEST_CATALOG = 100_000  # bytes


def breaks_off(stream: BinaryIO) -> bool:
    """Whether the file ends amid its objects. Other bytes behind a PDF, such as a web page, do no harm."""
    size = stream.seek(0, io.SEEK_END)
    for start in (max(size - _USUAL_TAIL, 0), 0):
        stream.seek(start)
        _, pointer, rest = stream.read().rpartition(_POINTER)
        if pointer:
            return bool(_OBJECT.search(rest))
    return True


def restored(stream: BinaryIO) -> BinaryIO | None:
    """Return a file that breaks off with a new trailer, or None if its catalog is lost too.

    Given the catalog's number, pdfium finds the remaining objects by itself.
    """
    stream.seek(0)
    data = stream.read()
    catalog = max((found.start() for found in _CATALOG.finditer(data)), default=0)
    numbers = _OBJECT_START.findall(data, max(catalog - _LONGEST_CATALOG, 0), catalog)
    if not numbers:
        return None
    return io.BytesIO(data + b"\nendstream\nendobj\ntrailer\n<< /Root %b R >>\n" % numbers[-1])
