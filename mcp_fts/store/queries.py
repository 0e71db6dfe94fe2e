"""The named statements in `sql/`."""

import json
import re
from array import array
from collections.abc import Iterable

import apsw

from mcp_fts.shipped import SHIPPED


def load(name: str) -> dict[str, str]:
    """The statements of `sql/NAME.sql`, each under the name in the `-- name:` line above it."""
    _, *pieces = re.split(r"(?m)^-- name: (\w+)\n", (SHIPPED / "sql" / f"{name}.sql").read_text("utf-8"))
    # Without their comments, in which a {placeholder} would be filled in too.
    statements = (re.sub(r"(?m)^--.*\n", "", piece).strip() for piece in pieces[1::2])
    return dict(zip(pieces[::2], statements, strict=True))


def id_array(ids: Iterable[int]) -> "apsw.CArrayBinding":
    """Ids to bind as `carray(?)`, sorted so that look-ups walk the table once."""
    return apsw.carray(array("q", sorted(ids) or [-1]))  # a carray cannot be empty, and no row has this id


def text_array(texts: Iterable[str]) -> str:
    """Texts to bind as `json_each(?)`."""
    return json.dumps(list(texts), ensure_ascii=False)
