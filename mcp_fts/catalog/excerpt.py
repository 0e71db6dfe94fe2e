"""A document's facts and text, from the index alone."""

from collections.abc import Iterable, Sequence

import apsw

from mcp_fts.catalog import paths
from mcp_fts.catalog.chunks import ChunkPlace, chunk_places
from mcp_fts.catalog.page_ranges import Pages
from mcp_fts.catalog.sections import section_text
from mcp_fts.errors import InvalidRequest, NotFound
from mcp_fts.model.catalog import Excerpt, ExcerptChunk
from mcp_fts.model.documents import CHUNK_BITS, Gap, Reason
from mcp_fts.model.search import DocumentInfo
from mcp_fts.store import queries
from mcp_fts.text.normalise import visible
from mcp_fts.text.wording import first

_SQL = queries.load("excerpt")
_GAPS_NAMED = 3  # in a document's summary
# What a front end adds around each, in characters. These count against an excerpt's limit.
_MARK_SIZE = 20
_MEMBER_SIZE = 50


def document_info(connection: apsw.Connection, ids: Iterable[int]) -> dict[int, DocumentInfo]:
    """The facts of each of these documents that still exists."""
    wanted = set(ids)
    gaps = _gaps(connection, wanted)
    found = {}
    for row in connection.execute(_SQL["documents"], (queries.id_array(wanted),)):
        *facts, offline, stale, extension, date, date_source, ocr, currency, doubt, standing, goes_on = row
        facts += [bool(offline), stale, _summary(gaps.get(facts[0], [])), extension, date, date_source]
        facts += [bool(ocr), currency, doubt, standing, bool(goes_on)]
        facts[3] = visible(facts[3])  # the title
        found[facts[0]] = DocumentInfo(*facts)
    return found


def find_document(connection: apsw.Connection, path: str, member: str | None = None) -> int:
    path, documents = documents_at(connection, path, member)
    if len(documents) > 1:
        members = paths.listed([name for name in documents.values() if name])
        raise InvalidRequest(f"{path} holds {len(documents)} documents. Give one as `member`:{members}")
    return next(iter(documents))


def excerpt(
    connection: apsw.Connection,
    *,
    path: str | None = None,
    member: str | None = None,
    chunk_id: int | None = None,
    pages: str | None = None,
    section: str | None = None,
    context: int = 1,
    offset: int = 0,
    limit: int,
) -> Excerpt:
    """A document whole, its `pages`, a `section`, or a chunk with `context` chunks on either side.

    Gives up to `limit` characters of that, from `offset` on.
    """
    if context < 0 or offset < 0 or limit < 1:
        raise InvalidRequest("`context` and `offset` must be 0 or more, and `max_chars` 1 or more.")
    if chunk_id is not None:
        document_id = _document_of(connection, chunk_id)
    elif path is not None:
        path, documents = documents_at(connection, path, member)
        if len(documents) > 1:
            return _members(connection, path, documents, offset, limit)
        [document_id] = documents
    else:
        raise InvalidRequest("Give `path` or `chunk_id`, as a hit of `search` shows them.")

    document = document_info(connection, [document_id])[document_id]
    outline = chunks = chunk_places(connection, document_id)
    notes: list[str] = []
    lead = 0  # characters of the first chunk that are not asked for
    if section:
        chunks, lead, notes = section_text(connection, outline, section)
    elif pages and pages.strip() and outline:
        chunks, notes = _on_pages(outline, pages, document.pages)
    elif chunk_id is not None:
        chunks, notes = _around(outline, chunk_id, context, limit)

    total = sum(chunk.length for chunk in chunks) - lead
    if offset and offset >= total:
        raise InvalidRequest(f"`offset` is past the end: this text has {total} characters.")
    pieces, end = _pieces(connection, chunks, lead + offset, limit)
    end -= lead
    before, after = _neighbours(outline, chunks, pieces, lead)
    return Excerpt(
        document.path,
        document,
        pieces=tuple(pieces),
        offset=offset,
        next_offset=end if end < total else None,
        total=total,
        previous_chunk=before,
        next_chunk=after,
        gaps=tuple(_gaps(connection, [document_id]).get(document_id, ())),
        notes=(
            *notes,
            *_skipped(connection, document.path, document_id, "attachments"),
            *_skipped(connection, document.path, None, "members of this file"),
        ),
    )


def _neighbours(
    outline: list[ChunkPlace], chunks: list[ChunkPlace], pieces: list[ExcerptChunk], lead: int
) -> tuple[int | None, int | None]:
    """Return the chunks with the text before and after these pieces. A clause may share its own."""
    if not pieces:
        return None, None
    first, last = pieces[0].chunk_id, pieces[-1].chunk_id
    starts_inside = lead and first == chunks[0].id
    ends_inside = last == chunks[-1].id and chunks[-1].length < outline[last - outline[0].id].length
    before, after = first if starts_inside else first - 1, last if ends_inside else last + 1
    return before if before >= outline[0].id else None, after if after <= outline[-1].id else None


def _document_of(connection: apsw.Connection, chunk_id: int) -> int:
    if not 0 <= chunk_id < 1 << 63 or not connection.execute(_SQL["chunk"], (chunk_id,)).fetchall():
        raise NotFound(
            f"There is no chunk {chunk_id}. A file gets new chunk ids when it changes: "
            "search again, or ask for the document by its `path`."
        )
    return chunk_id >> CHUNK_BITS


def documents_at(
    connection: apsw.Connection, given: str, member: str | None
) -> tuple[str, dict[int, str | None]]:
    """The file's path, and the member names of its documents by id: just one, if a member is named."""
    path, inner = paths.find_file(connection, given)
    documents: dict[int, str | None] = dict(connection.execute(_SQL["members"], (path,)))
    if not documents:
        raise NotFound(f"{path} was skipped: it holds no document, or it holds a key or other secret.")
    if member := member or inner:
        member = paths.find_member([name for name in documents.values() if name], member, path)
        documents = {id_: name for id_, name in documents.items() if name == member}
    return path, documents


def _members(
    connection: apsw.Connection, path: str, documents: dict[int, str | None], offset: int, limit: int
) -> Excerpt:
    ids = [id_ for id_, name in documents.items() if name]
    if offset >= len(ids):
        raise InvalidRequest(f"`offset` is past the end: {path} has {len(ids)} members.")
    members: list[DocumentInfo] = []
    for info in document_info(connection, ids[offset : offset + limit // _MEMBER_SIZE + 1]).values():
        limit -= _MEMBER_SIZE + sum(len(s or "") for s in (info.member, info.title, info.author, info.unread))
        if limit < 0 and members:
            break
        members.append(info)
    end = offset + len(members)
    own_gaps = _gaps(connection, documents.keys() - ids)
    return Excerpt(
        path,
        None,
        members=tuple(members),
        offset=offset,
        next_offset=end if end < len(ids) else None,
        total=len(ids),
        gaps=tuple(gap for gaps in own_gaps.values() for gap in gaps),
        notes=tuple(_skipped(connection, path, None, "members")),
    )


def _on_pages(
    outline: list[ChunkPlace], ranges: str, count: int | None
) -> tuple[list[ChunkPlace], list[str]]:
    last = max(chunk.page or 0 for chunk in outline)
    if not last:
        return outline, ["This document has no pages, so `pages` was left aside."]
    labels = ((chunk.page, chunk.page_label) for chunk in outline if chunk.page and chunk.page_label)
    pages = Pages(max(last, count or 0), labels)
    wanted = pages.select(ranges)
    chunks = [chunk for chunk in outline if chunk.page in wanted]
    return chunks, pages.notes if chunks else [*pages.notes, "The index has no text for these pages."]


def _around(
    outline: list[ChunkPlace], chunk_id: int, context: int, room: int
) -> tuple[list[ChunkPlace], list[str]]:
    """The chunk, with as much of its context as fits: what precedes it must not crowd it out."""
    at = chunk_id - outline[0].id
    room -= outline[at].length
    for reach in range(min(context, len(outline))):
        further = [outline[n] for n in (at - reach - 1, at + reach + 1) if 0 <= n < len(outline)]
        room -= sum(chunk.length + _mark_size(chunk) for chunk in further)
        if room < 0 and further:
            return outline[max(at - reach, 0) : at + reach + 1], [f"Only a context of {reach} fits."]
    return outline[max(at - context, 0) : at + context + 1], []


def _mark_size(chunk: ChunkPlace) -> int:
    names = chunk.page_label, chunk.attachment, chunk.role_detail
    return _MARK_SIZE * (1 + chunk.chart) + sum(len(name or "") for name in names)


def _pieces(
    connection: apsw.Connection, chunks: Sequence[ChunkPlace], offset: int, room: int
) -> tuple[list[ExcerptChunk], int]:
    """The text from `offset` on, and the offset of its end. Only a chunk that cannot fit alone is cut."""
    pieces: list[ExcerptChunk] = []
    skip, end, place = offset, offset, None
    for chunk in chunks:
        if skip >= chunk.length:
            skip -= chunk.length
            continue
        if pieces and (chunk.page, chunk.attachment, chunk.quoted, chunk.role) != place:
            room -= _mark_size(chunk)
        if pieces and chunk.length > room:
            break
        [(stored, heading, line)] = connection.execute(_SQL["chunk"], (chunk.id,))
        text = stored[skip : min(chunk.length, skip + room)]
        line = line and line + stored.count("\n", 0, skip)
        pieces.append(
            ExcerptChunk(
                chunk.id,
                visible(text),
                visible(heading),
                chunk.page,
                chunk.page_label,
                line,
                chunk.attachment,
                bool(chunk.ocr),
                bool(chunk.quoted),
                chunk.role,
                chunk.role_detail,
                bool(chunk.chart),
                chunk.overleaf is not None and skip + len(text) > chunk.overleaf,
                chunk.attachment_type,
            )
        )
        skip, end, room, place = (
            0,
            end + len(text),
            room - len(text),
            (chunk.page, chunk.attachment, chunk.quoted, chunk.role),
        )
    return pieces, end


def _gaps(connection: apsw.Connection, ids: Iterable[int]) -> dict[int, list[Gap]]:
    gaps: dict[int, list[Gap]] = {}
    for document_id, reason, detail, part in connection.execute(_SQL["gaps"], (queries.id_array(ids),)):
        gaps.setdefault(document_id, []).append(Gap(Reason(reason), detail, part))
    return gaps


def _skipped(connection: apsw.Connection, path: str, document: int | None, parts: str) -> list[str]:
    counts = [
        f"{rule} ({count:,})" for rule, count in connection.execute(_SQL["skipped_parts"], (path, document))
    ]
    return [f"Some {parts} are skipped by rule: {', '.join(counts)}."] if counts else []


def _summary(gaps: Sequence[Gap]) -> str | None:
    """Such as "password" or "pages 3-5: needs OCR"."""
    named = [f"{gap.part}: {gap.reason}" if gap.part else str(gap.reason) for gap in gaps]
    return "; ".join(first(named, _GAPS_NAMED)) or None
