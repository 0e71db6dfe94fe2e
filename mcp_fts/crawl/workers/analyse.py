"""A document as read, to one that is ready to store: chunks, language, words and clean metadata."""

import re
from dataclasses import replace
from datetime import date, datetime

from mcp_fts.document import chunking, dating, properties
from mcp_fts.document.blocks import Document
from mcp_fts.document.bookings.document import add_values
from mcp_fts.model.crawl import Analysed
from mcp_fts.model.documents import CHUNK_BITS, Chunk, Gap, Reason
from mcp_fts.text import dates, language
from mcp_fts.text.normalise import normalise, one_line
from mcp_fts.text.tokens import identifiers, pieces, tokens

_MOST_CHUNKS = 1 << CHUNK_BITS
_FEW_CHARACTERS = 20
_FILE_NAME = re.compile(r".+\.\w+")


def analyse(document: Document, chunk_size: int) -> Analysed:
    sections = document.sections
    for section in sections:
        section.page_label = section.page_label and one_line(section.page_label)
        section.attachment = section.attachment and one_line(section.attachment)
        section.role_detail = section.role_detail and one_line(section.role_detail)
    runs = chunking.written(sections)
    summary = add_values(runs, document.file_type, document.issued)
    chunks = chunking.chunk(runs, chunk_size)
    gaps = [Gap(gap.reason, one_line(gap.detail), gap.part and one_line(gap.part)) for gap in document.gaps]
    if len(chunks) > _MOST_CHUNKS:
        detail = f"A document can have {_MOST_CHUNKS:,} chunks. Split the file, or raise `chunk_size`."
        gaps.append(Gap(Reason.TOO_LARGE, detail, f"all after character {chunks[_MOST_CHUNKS].start:,}"))
        del chunks[_MOST_CHUNKS:]

    distinct = set(pieces("\n".join({chunk.heading for chunk in chunks})))
    word_count = 0
    for chunk in chunks:
        found = pieces(chunk.text)
        distinct.update(found)
        word_count += len(found) - len(pieces(chunk.text[chunk.length :]))
    vocabulary = b" ".join(distinct).decode()
    words = set(tokens(vocabulary))

    own = [section for section in sections if not section.attachment]
    named = [section.attachment for section in sections]
    if document.file_type == "email":  # an attachment that could not be read is named in its gap alone
        named += [name[0] for gap in gaps if (name := _FILE_NAME.match(gap.part or ""))]
    written_in = document.language or _language(chunks, is_mail=document.file_type == "email")
    envelope = document.envelope
    return Analysed(
        file_type=document.file_type,
        chunks=chunks,
        gaps=gaps,
        words=" ".join(words),
        camel_parts=identifiers([vocabulary], words),
        word_count=word_count,
        language=written_in,
        title=one_line(document.title),
        aliases=[one_line(alias) for alias in document.aliases],
        author=one_line(document.author),
        subject=one_line(document.subject),
        keywords=one_line(", ".join(filter(None, [document.keywords, *document.tags]))),
        topic=next((one_line(section.heading[0]) for section in own if section.heading), None) or None,
        attachments=list(dict.fromkeys(filter(None, named))),
        pages=max((section.page for section in own if section.page), default=None),
        created=_seconds(document.created),
        header_date=_day(document.issued),
        text_date=None if document.issued else _own_date(document, chunks, written_in),
        metadata_date=_day(document.saved or document.created),
        lines=summary,
        envelope=envelope
        and replace(envelope, sender=normalise(envelope.sender), recipients=normalise(envelope.recipients)),
        standing=document.standing,
        properties=properties.fields(document),
        occurrences=sorted({day.isoformat()[:10] for day in document.occurrences}),
        skipped=dict(document.skipped),
        member=document.member,
        is_record=document.is_record,
        size=document.size,
        modified=_seconds(document.modified),
        content_hash=document.content_hash,
        member_key=document.member_key,
    )


def _own_date(document: Document, chunks: list[Chunk], written_in: str | None) -> str | None:
    is_diary = any(chunk.day for chunk in chunks)  # whose title may be just its first day
    return dating.of_text(chunks, document.file_type, written_in) or (
        None if is_diary else dating.of_title(document.title)
    )


def _language(chunks: list[Chunk], *, is_mail: bool) -> str | None:
    """That of its own text. Only if there is next to none, what it quotes or has attached speaks too."""
    own = "".join([chunk.text[: chunk.length] for chunk in chunks if not (chunk.attachment or chunk.quoted)])
    if is_mail:
        own = own.partition("\n\n")[2]  # the names of headers are English in any mail
    if len(own) < _FEW_CHARACTERS:
        own += "".join([chunk.text[: chunk.length] for chunk in chunks if chunk.attachment or chunk.quoted])
    return language.detect(own or "".join(chunk.text for chunk in chunks))


def _day(moment: date | None) -> str | None:
    """In the zone in which it is given, so that it is the same wherever it is read."""
    return moment.isoformat()[:10] if moment else None


def _seconds(moment: datetime | None) -> int | None:
    return dates.seconds(moment) if moment else None
