"""The text that `section` asks for: by a citation as a search reads it, or by a part of a heading."""

from collections.abc import Sequence
from typing import NamedTuple

import apsw

from mcp_fts.catalog.chunks import ChunkPlace
from mcp_fts.catalog.cited import Place, places
from mcp_fts.catalog.outline import find_section
from mcp_fts.errors import InvalidRequest
from mcp_fts.model.documents import HEADING_SEPARATOR
from mcp_fts.query.citations import of_section
from mcp_fts.text.normalise import one_line, visible
from mcp_fts.text.wording import bullets

_CANDIDATES = 12


class SectionText(NamedTuple):
    chunks: list[ChunkPlace]  # the last one's length ends with the section
    lead: int  # characters of the first chunk that precede it
    notes: list[str]


def section_text(connection: apsw.Connection, chunks: Sequence[ChunkPlace], name: str) -> SectionText:
    """Return the one section that the name fits, or raise an error that says how to go on."""
    outer, _, inner = name.rpartition(HEADING_SEPARATOR)
    if not (citation := of_section(inner)):
        return SectionText(find_section(chunks, name).chunks, 0, [])
    among = section_text(connection, chunks, outer).chunks if outer else chunks
    found = places(connection, among, citation)
    if inner.strip().isdigit():  # likelier a part of a heading than a line of some list
        found = [it for it in found if it.is_heading]
    if len(found) > 1:
        choices = "\n".join(bullets([*map(_described, found)], _CANDIDATES))
        raise InvalidRequest(
            f"{name!r:.100} fits {len(found)} sections. Give `Outer > inner`, or a `chunk_id`:\n{choices}"
        )
    if not found:
        note = f"No heading starts with {citation.text}. This one only has it further on."
        return SectionText(find_section(chunks, name).chunks, 0, [] if inner.strip()[0].isdigit() else [note])
    [place] = found
    run, (start, end) = place.run, place.extent
    *own, last = place.chunks
    own.append(last._replace(length=end - run.starts[run.number_at(end - 1)]))
    notes = [f"No {place.missing.text} is marked in it, so this is all of it."] if place.missing else []
    return SectionText(own, start - run.starts[run.number_at(start)], notes)


def _described(place: Place) -> str:
    first = place.chunks[0]
    path = first.heading.split(HEADING_SEPARATOR)[-3:] if first.heading else []
    if not place.is_heading:
        path.append(place.run.text[place.extent.start : place.extent.start + 60])
    return f"{one_line(visible(HEADING_SEPARATOR.join(path)))} (chunk {first.id})"
