"""The JSON of the data types that are not given field by field. OpenAPI describes these same types."""

from collections.abc import Callable, Sequence
from typing import Any, NotRequired, TypedDict, cast

from mcp_fts.model.catalog import Excerpt, ExcerptChunk, ExcerptSpan, ExcerptTable, Picture
from mcp_fts.model.documents import Gap, Role, Standing
from mcp_fts.model.lines import FoundLines, Line, Sum, Sums
from mcp_fts.model.replies import SearchReply
from mcp_fts.model.research import SavedSearch
from mcp_fts.model.research_options import described
from mcp_fts.model.search import (
    ActiveFilter,
    Correction,
    DateSource,
    DocumentInfo,
    FacetCount,
    Hit,
    Mode,
    Passage,
    Quotation,
)
from mcp_fts.render.fields import Facts, Identity, facts, identity
from mcp_fts.render.markdown import line
from mcp_fts.render.passages import chart_advice, has_more, shortened, starred
from mcp_fts.render.view import Detail
from mcp_fts.text.wording import timestamp

GAPS_SHOWN = 10
SHORTENED = "Shortened to fit. A smaller page_size gives more of each document."

_LEAN_FIELDS = ("title", "date", "date_source", "author", "language", "score", "passages")
_USUAL_FIELDS = (
    *_LEAN_FIELDS,
    "file_type",
    "collection",
    "version",
    "file_size",
    "pages",
    "created_date",
    "modified_date",
    "score_parts",
)


class Place(TypedDict, total=False):
    """`ocr` marks text that was read from a picture, and `quoted` the words of an earlier mail.

    `role` marks a comment, a speaker note, or a hidden sheet, row or slide. `chart` marks a page that is
    mostly charts or pictures, and `overleaf` a list or table that continues on the next page.
    `row` is a sheet's first that the text shows below a header.
    """

    page: int
    page_label: str
    line: int
    row: int
    attachment: str
    attachment_type: str
    heading: str
    ocr: bool
    quoted: bool
    role: Role
    role_detail: str
    chart: bool
    overleaf: bool


class PassageShape(Place):
    """Matches are in `**`. With `offsets`, `highlights` has their starts and ends, in code points."""

    chunk_id: int
    text: str
    highlights: NotRequired[Sequence[tuple[int, int]]]
    score: NotRequired[float]
    score_parts: NotRequired[dict[str, float]]
    matched_terms: NotRequired[Sequence[str]]
    term_coverage: NotRequired[float]
    position: NotRequired[float]


class DocumentShape(Identity, Facts):
    pass


class HitShape(DocumentShape, total=False):
    """`missing_terms` marks a partial match; `copies` are identical files; `properties` those tested.

    `folded_messages` counts the further matches in a mail's conversation. Sorted by date, each is a hit.
    `best_pages` are further pages that match well, best first.
    """

    score: float
    keyword_score: float
    semantic_score: float
    score_parts: dict[str, float]
    semantic_only: bool
    more_matches: bool
    best_pages: Sequence[int]
    ocr: bool
    missing_terms: Sequence[str]
    properties: dict[str, list[str]]
    copies: Sequence[str]
    copy_count: int
    folded_messages: int
    passages: list[PassageShape]


class SearchShape(TypedDict):
    """One page of a search. `notes` say what could not be searched."""

    total: int
    page: int
    more: bool
    mode: Mode
    notes: list[str]
    documents: list[HitShape]
    facets: dict[str, list[FacetCount]]
    active_filters: list[ActiveFilter]
    corrections: NotRequired[Sequence[Correction]]


class ChunkShape(Place):
    """The next `length` code points of the text."""

    chunk_id: int
    length: int


class PartShape(TypedDict):
    offset: int
    next_offset: int | None
    total: int
    gaps: Sequence[Gap]
    notes: Sequence[str]


class MarksShape(TypedDict, total=False):
    highlights: Sequence[tuple[int, int]]
    tables: Sequence[ExcerptTable]
    spans: Sequence[ExcerptSpan]


class TextShape(DocumentShape, PartShape, MarksShape):
    """A document's text, or part of it. `gaps` say what could not be read."""

    text: str
    chunks: list[ChunkShape]
    previous_chunk: int | None
    next_chunk: int | None


class MemberShape(Facts):
    member: str | None
    standing: NotRequired[Standing]


class MembersShape(PartShape):
    """The documents in an archive or mailbox."""

    path: str
    members: list[MemberShape]


class QuotationShape(Place):
    """Matches, or changed words, are in `**`."""

    chunk_id: int
    text: str


class LineShape(QuotationShape, total=False):
    """`header` and `caption` are its table's. `before` and `after` repeat no line that is shown elsewhere."""

    date: str
    amount: float
    currency: str
    header: str
    caption: str
    before: Sequence[str]
    after: Sequence[str]


class DocumentLinesShape(Identity):
    """`count` is of all its matching lines. Those of its `copies` are not counted."""

    title: str
    date: str
    date_source: DateSource
    count: int
    copies: NotRequired[Sequence[str]]
    lines: list[LineShape]


class SumShape(TypedDict):
    group: str | None
    currency: str | None
    count: int
    sum: float
    plus: float
    minus: float


class SumsShape(TypedDict, total=False):
    """With `sum`: `summed` names the columns, and `not_summed` counts the lines that were left out."""

    sums: list[SumShape]
    summed: list[str]
    not_summed: int


class LinesShape(SumsShape):
    """`without` names the first of the chosen documents that have no such line."""

    total_lines: int
    total_documents: int
    next_offset: int | None
    without: list[str]
    without_count: int
    notes: list[str]
    documents: list[DocumentLinesShape]


class PictureShape(Identity):
    page: int
    mime_type: str


class SavedShape(TypedDict):
    name: str
    query: str
    filters: str
    total: int
    last_run: str | None


def search(reply: SearchReply, detail: Detail) -> SearchShape:
    result, most = reply.result, 5 if detail.bare else 10 if detail.lean else None
    advice = chart_advice(it for each in result.hits for it in each.passages[: detail.passages])
    shape: SearchShape = {
        "total": result.total,
        "page": result.page,
        "more": result.more,
        "mode": result.mode,
        "notes": [*result.notes, *advice, *[SHORTENED] * detail.lean],
        "documents": [hit(each, detail, reply.fields, reply.offsets) for each in result.hits],
        "facets": {field: counts[:most] for field, counts in result.facets.items()},
        "active_filters": result.active_filters,
    }
    if result.corrections:
        shape["corrections"] = result.corrections
    return shape


def hit(found: Hit, detail: Detail, fields: Sequence[str] = (), offsets: bool = False) -> HitShape:
    fields = fields or (_LEAN_FIELDS if detail.lean else _USUAL_FIELDS)
    known = facts(found.document, fields)
    if detail.bare:
        known = cast(Facts, {name: line(it, 70) if isinstance(it, str) else it for name, it in known.items()})
    shape = cast(HitShape, {**identity(found.document), **known})
    if "score" in fields:
        shape["score"] = rounded(found.score)
        if found.keyword_score is not None and found.semantic_score is not None:
            shape["keyword_score"] = rounded(found.keyword_score)
            shape["semantic_score"] = rounded(found.semantic_score)
    if "score_parts" in fields:
        shape["score_parts"] = {name: rounded(part) for name, part in found.score_parts.items()}
    if found.ocr:
        shape["ocr"] = True
    if found.semantic_only:
        shape["semantic_only"] = True
    if found.missing_terms:
        shape["missing_terms"] = found.missing_terms
    if found.properties:
        shape["properties"] = found.properties
    if found.copies:
        shape["copies"], shape["copy_count"] = found.copies[: 1 if detail.lean else None], len(found.copies)
    if found.folded_messages:
        shape["folded_messages"] = found.folded_messages
    if "passages" in fields:
        if has_more(found, detail):
            shape["more_matches"] = True
        if found.best_pages and not detail.bare:
            shape["best_pages"] = found.best_pages
        shape["passages"] = [_passage(each, detail, offsets) for each in found.passages[: detail.passages]]
    return shape


def document(info: DocumentInfo, _: Detail) -> DocumentShape:
    return {**identity(info), **facts(info, ("title", "date", "date_source", "modified_date"))}


def excerpt(found: Excerpt, _: Detail) -> TextShape | MembersShape:
    part = PartShape(
        offset=found.offset,
        next_offset=found.next_offset,
        total=found.total,
        gaps=found.gaps[:GAPS_SHOWN],
        notes=[*found.notes, *chart_advice(found.pieces)],
    )
    if not found.document:
        listed: MembersShape = {"path": found.path, "members": [*map(_member, found.members)], **part}
        return listed
    marks = {"highlights": found.highlights, "tables": found.tables, "spans": found.spans}
    text: TextShape = {
        **cast(MarksShape, {name: each for name, each in marks.items() if each}),
        **identity(found.document),
        **facts(found.document),
        "text": found.text,
        "chunks": [{"chunk_id": it.chunk_id, **_place(it), "length": len(it.text)} for it in found.pieces],
        "previous_chunk": found.previous_chunk,
        "next_chunk": found.next_chunk,
        **part,
    }
    return text


def _member(info: DocumentInfo) -> MemberShape:
    known = facts(info, ("title", "date", "date_source", "author", "modified_date"))
    shape = cast(MemberShape, {"member": info.member, **known})
    if info.standing:
        shape["standing"] = info.standing
    return shape


def quotation(found: Quotation, _: Detail) -> QuotationShape:
    return cast(QuotationShape, {"chunk_id": found.chunk_id, "text": starred(found), **_place(found)})


def lines(found: FoundLines, detail: Detail) -> LinesShape:
    def one(each: Line) -> LineShape:
        day, amount, currency, _ = each.values
        more = {"date": day, "currency": currency, "header": each.header, "caption": each.caption}
        context = {"before": each.before, "after": each.after}
        stated = {name: value for name, value in (*more.items(), *context.items()) if value}
        figure = {} if amount is None else {"amount": float(amount)}
        return cast(LineShape, {**quotation(each.quotation, detail), **figure, **stated})

    documents = []
    for each in found.documents:
        about = {**facts(each.document, ("title", "date", "date_source")), "count": each.count}
        copies = {"copies": each.copies} if each.copies else {}
        shape = {**identity(each.document), **about, **copies, "lines": [*map(one, each.lines)]}
        documents.append(cast(DocumentLinesShape, shape))
    listed: LinesShape = {
        "total_lines": found.total_lines,
        "total_documents": found.total_documents,
        "next_offset": found.next_offset,
        "without": [each.name for each in found.without],
        "without_count": found.without_count,
        "notes": [*found.notes, *chart_advice(it.quotation for each in found.documents for it in each.lines)],
        "documents": documents,
    }
    return cast(LinesShape, {**_sums(found.sums), **listed}) if found.sums else listed


def _sums(found: Sums) -> SumsShape:
    def one(it: Sum) -> SumShape:
        total, plus, minus = map(float, (it.sum, it.plus, it.minus))
        return SumShape(
            group=it.group, currency=it.currency, count=it.count, sum=total, plus=plus, minus=minus
        )

    return SumsShape(sums=list(map(one, found.by_group)), summed=found.columns, not_summed=found.not_summed)


def picture(found: Picture, _: Detail) -> PictureShape:
    return {**identity(found.document), "page": found.page, "mime_type": found.mime_type}


def saved(found: SavedSearch, _: Detail) -> SavedShape:
    query, filters = found.request.query, described(found.request.filters)
    return SavedShape(
        name=found.name, query=query, filters=filters, total=found.total, last_run=timestamp(found.last_run)
    )


def rounded(number: float) -> float:
    return float(f"{number:.6g}")


def _passage(found: Passage, detail: Detail, offsets: bool) -> PassageShape:
    shown = shortened(found, detail.width)
    text = shown.text if offsets else starred(shown)
    shape = cast(PassageShape, {"chunk_id": found.chunk_id, "text": text, **_place(found)})
    if offsets:
        shape["highlights"] = shown.highlights
    if detail.bare:
        shape.pop("heading", None)
    else:
        shape["score"], shape["matched_terms"] = rounded(found.score), found.matched_terms
        shape["term_coverage"], shape["position"] = round(found.term_coverage, 3), round(found.position, 3)
    if not detail.lean:
        shape["score_parts"] = {name: rounded(part) for name, part in found.score_parts.items()}
    return shape


def _place(text: Quotation | ExcerptChunk) -> Place:
    return cast(
        Place, {name: value for name in Place.__annotations__ if (value := getattr(text, name, None))}
    )


# Each function's return type is the shape of its key.
SHAPES: dict[type, Callable[[Any, Detail], Any]] = {
    SearchReply: search,
    Hit: hit,
    DocumentInfo: document,
    Excerpt: excerpt,
    Quotation: quotation,
    FoundLines: lines,
    Picture: picture,
    SavedSearch: saved,
}
