"""A document's properties and tags as the fields by which it is filtered and counted."""

import re
from collections.abc import Iterator
from itertools import accumulate

from mcp_fts.document.blocks import Document
from mcp_fts.model.filter_fields import ALIASES, PROPERTY, TAG
from mcp_fts.text.normalise import clean, one_line

_LONGEST_NAME = 100  # characters
_LONGEST_VALUE = 200  # a longer one is prose, which is searched as text


def fields(document: Document) -> list[tuple[str, str]]:
    """Return each stored field with each of its values."""
    found = [(_field_name(name), one_line(value)) for name, value in document.properties]
    found += [(ALIASES, one_line(alias)) for alias in document.aliases]
    found += [(TAG, tag) for own in document.tags for tag in _with_parents(one_line(own))]
    return [
        (PROPERTY + name, value)
        for name, value in dict.fromkeys(found)
        if 0 < len(name) <= _LONGEST_NAME and 0 < len(value) <= _LONGEST_VALUE
    ]


def _field_name(name: str) -> str:
    """Return a name as a query can have it: `Due date` is `due_date`."""
    return re.sub(r"[^\w.-]+", "_", clean(name).lower()).strip("_.-")


def _with_parents(tag: str) -> Iterator[str]:
    """Yield `a` and `a/b` for `a/b`."""
    return accumulate(filter(None, tag.split("/")), "{}/{}".format)
