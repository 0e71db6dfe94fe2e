"""Marks on the data types that say how they appear as JSON. `render/json.py` follows them."""

from typing import Annotated

TIMESTAMP, INLINE = "timestamp", "inline"

# Seconds since 1970, which JSON gives in ISO 8601 and local time.
Timestamp = Annotated[int, TIMESTAMP]


class Brief:
    """In JSON, its fields that are None are left out, and its lists may be cut to fit a reply.

    In any data type, a field that is annotated with INLINE has its keys among those of its holder.
    """

    __slots__ = ()
