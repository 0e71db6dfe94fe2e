"""Documents that a search leaves out by their date, although a matching line of theirs lies in the period."""

from collections.abc import Iterator
from itertools import islice
from pathlib import PurePath

import apsw
from pyroaring import BitMap

from mcp_fts.catalog.chunks import chunk_places
from mcp_fts.catalog.excerpt import document_info
from mcp_fts.search.lines import conditions
from mcp_fts.search.lines.matcher import LineMatcher
from mcp_fts.search.ranker import Ranker
from mcp_fts.text.wording import some

_NAMED = 5
_MOST_READ, _CHUNKS_READ = 20, 300  # documents whose lines are looked at, and chunks of each


def notes(connection: apsw.Connection, ranker: Ranker, outside: BitMap) -> Iterator[str]:
    """Yield a note that names those of the documents `outside` which have such a line."""
    if not (outside := outside & conditions.with_lines_in(connection, [conditions.ALWAYS])):
        return
    tests = [conditions.day_test(it) for it in ranker.matches.filters if it.is_on_date]
    lines = LineMatcher(connection, ranker.plan, ranker.matcher, tests)
    possible = BitMap(islice(outside & lines.documents(), _MOST_READ))
    chunks, names = lines.candidates(possible), []
    for info in document_info(connection, possible).values():
        own = (
            [it.id for it in chunk_places(connection, info.id)] if chunks is None else chunks.get(info.id, [])
        )
        is_long = len(own) > _CHUNKS_READ  # and its days reach into the period, which makes one likely
        if is_long or any(match.values.day for match in lines.matches(info, own, 0)):
            names.append(PurePath(info.name).name)
    if names:
        yield (
            f"Left out by their date, but with lines in the period: {some(names, _NAMED)}. "
            "find_lines goes by each line's own day."
        )
