"""Sets of documents are Roaring bitmaps, and what is counted or scored is arrays. These convert."""

from array import array

import numpy as np
from numpy.typing import NDArray
from pyroaring import BitMap

Ids = NDArray[np.int64]


def to_bitmap(ids: Ids) -> BitMap:
    return BitMap(array("I", ids.astype(np.uint32).tobytes()), optimize=False)


def to_ids(documents: BitMap) -> Ids:
    """In order."""
    return np.asarray(documents.to_array()).astype(np.int64)


def parse_ids(listed: str | None) -> Ids:
    """From `group_concat`. One text is several times as fast to read as a row for each id."""
    return np.fromstring(listed or "", np.int64, sep=",")
