"""A search's reply. A page that is too large shortens its passages, and never drops a document."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mcp_fts.index import Index
from mcp_fts.model.fields import FACET_FIELDS
from mcp_fts.model.search import MAX_PASSAGES, Hit, Passage, SearchRequest, SearchResult
from mcp_fts.render import advice
from mcp_fts.render.cards import MARKDOWN, Detail, Style, card
from mcp_fts.render.fields import VALUES, chosen, identity
from mcp_fts.render.markdown import MAX_REPLY, as_json, fitted, inline, line, prose
from mcp_fts.render.passages import shortened, starred
from mcp_fts.text.wording import counted

_USUAL_FACETS = ("language", "file_extension", "collection", "version", "author")
_JSON_FIELDS = ("title", "author", "language", "score", "passages")
_JSON_EXTRAS = ("file_type", "collection", "version", "file_size", "pages", "created_date", "modified_date")

_TEN_CARDS = 7_900  # characters, with two passages each

_LEVELS = (
    Detail(MAX_PASSAGES, None),
    *(Detail(MAX_PASSAGES, width) for width in (400, 280, 220, 170)),
    *(Detail(passages, 170, lean=True) for passages in (MAX_PASSAGES, 10, 5, 3, 2)),
    *(Detail(1, width, lean=True) for width in (240, 170, 120)),
    *(Detail(1, width, lean=True, bare=True) for width in (120, 80, 50)),
    Detail(0, None, lean=True, bare=True),
)
_SHORTENED = "Shortened to fit. A smaller page_size gives more of each document."


@dataclass(frozen=True)
class View:
    """What the caller wants to see of a search."""

    json: bool = False
    fields: tuple[str, ...] = ()  # from `fields.chosen`; empty is the usual reply
    facets: tuple[str, ...] = ()  # named by the caller, so shown whatever they hold
    limit: int | None = MAX_REPLY
    style: Style = MARKDOWN

    @classmethod
    def of(cls, json: bool, fields: Iterable[str], facets: Iterable[str]) -> "View":
        """From lists of names as people and models write them, also several to an item."""
        return cls(json, chosen(_names(fields)), _names(facets))

    def narrow(self, request: SearchRequest, custom_facets: Sequence[str]) -> SearchRequest:
        """The request, less the work whose outcome would not be shown."""
        facets: tuple[str, ...] | None
        if self.fields and "facets" not in self.fields:
            facets = self.facets
        elif self.json:
            facets = self.facets or None
        else:
            countable = (*FACET_FIELDS, *custom_facets)
            filtered = [each.field for each in request.filters if each.field in countable]
            facets = tuple(dict.fromkeys((*self.facets, *filtered, *_USUAL_FACETS, *custom_facets)))
        passages = 0 if self.fields and "passages" not in self.fields else request.passages
        return replace(request, facets=facets, passages=passages)


def answer(index: Index, request: SearchRequest, view: View) -> str:
    result = index.search(view.narrow(request, index.custom_facets))
    if not result.hits and not index.folders():
        result = replace(result, notes=[*result.notes, advice.add_folder(index)])
    return reply(result, request, view)


def _names(given: Iterable[str]) -> tuple[str, ...]:
    return tuple(" ".join(given).replace(",", " ").lower().split())


def reply(result: SearchResult, request: SearchRequest, view: View) -> str:
    if view.json:
        return fitted(lambda detail: as_json(data(result, view, detail)), _LEVELS, view.limit)
    aim = _TEN_CARDS * max(10, len(result.hits)) * max(2, request.passages) // 20
    return fitted(lambda detail: "\n".join(_lines(result, request, view, detail)), _LEVELS, view.limit, aim)


def _lines(result: SearchResult, request: SearchRequest, view: View, detail: Detail) -> Iterator[str]:
    first = (result.page - 1) * request.page_size + 1
    yield _summary(result, first)
    for note in _notes(result, detail):
        yield f"Note: {prose(note, 1500)}"
    for each in result.active_filters[:20]:
        yield f"Filter: {each.field} {each.operator} {inline(each.value, 100)} ({each.match_count:,} match)"
    if facets := "; ".join(_facets(result, view, detail)):
        yield f"Facets: {facets}"
    for rank, hit in enumerate(result.hits, first):
        yield ""
        yield from card(rank, hit, view.fields, request.sort_by, detail, view.style)


def _summary(result: SearchResult, first: int) -> str:
    found = counted(result.total, "document")
    if not result.hits:
        return f"{found}." if result.total else "No documents found."
    if result.more or result.page > 1:
        found += f", showing {first}-{first + len(result.hits) - 1}"
    return f"{found}. More on page {result.page + 1}." if result.more else f"{found}."


def _notes(result: SearchResult, detail: Detail) -> list[str]:
    return [*result.notes, _SHORTENED] if detail.lean else result.notes


def _facets(result: SearchResult, view: View, detail: Detail) -> Iterator[str]:
    """Only those that were asked for, or that offer a choice."""
    filtered: Collection[str] = {each.field for each in result.active_filters}
    for field, counts in result.facets.items():
        named = field in view.facets
        if named or len(counts) > 1 or (counts and field in filtered and not result.hits):
            most = 30 if named and not detail.bare else 5
            values = [f"{inline(each.value, 40)} ({each.count:,})" for each in counts[:most]]
            yield f"{field}: {', '.join(values) or 'none'}{', …' * (len(counts) > most)}"


def data(result: SearchResult, view: View, detail: Detail = _LEVELS[0]) -> dict[str, Any]:
    """The JSON reply, as plain data."""
    extras = () if detail.lean else (*_JSON_EXTRAS, "score_parts")
    fields = view.fields or (*_JSON_FIELDS, *extras)
    most = 5 if detail.bare else 10 if detail.lean else None
    return {
        "total": result.total,
        "page": result.page,
        "more": result.more,
        "mode": result.mode,
        "notes": _notes(result, detail),
        "documents": [_document(hit, fields, detail) for hit in result.hits],
        "facets": {
            field: [{"value": each.value, "count": each.count} for each in counts[:most]]
            for field, counts in result.facets.items()
        },
        "active_filters": [
            {"field": f.field, "operator": f.operator, "value": f.value, "match_count": f.match_count}
            for f in result.active_filters
        ],
    }


def _document(hit: Hit, fields: Sequence[str], detail: Detail) -> dict[str, Any]:
    document: dict[str, Any] = identity(hit.document)
    for field in fields:
        if field in VALUES:
            value = VALUES[field](hit.document)
            document[field] = line(value, 70) if detail.bare and isinstance(value, str) else value
    if "score" in fields:
        document["score"] = _rounded(hit.score)
        if hit.keyword_score is not None and hit.semantic_score is not None:
            document["keyword_score"] = _rounded(hit.keyword_score)
            document["semantic_score"] = _rounded(hit.semantic_score)
    if "score_parts" in fields:
        document["score_parts"] = {name: _rounded(part) for name, part in hit.score_parts.items()}
    if hit.semantic_only:
        document["semantic_only"] = True
    if hit.missing_terms:
        document["missing_terms"] = hit.missing_terms
    if hit.copies:
        document["copies"] = hit.copies[: 1 if detail.lean else None]
        document["copy_count"] = len(hit.copies)
    if "passages" in fields:
        document["passages"] = [_passage(passage, detail) for passage in hit.passages[: detail.passages]]
    return document


def _passage(passage: Passage, detail: Detail) -> dict[str, Any]:
    known: dict[str, Any] = {
        "chunk_id": passage.chunk_id,
        "text": starred(shortened(passage, detail.width)),
        "page": passage.page,
        "page_label": passage.page_label,
        "line": passage.line,
        "attachment": passage.attachment,
    }
    if not detail.bare:
        known |= {
            "heading": passage.heading or None,
            "score": _rounded(passage.score),
            "matched_terms": passage.matched_terms,
            "term_coverage": round(passage.term_coverage, 3),
            "position": round(passage.position, 3),
        }
    if not detail.lean:
        known["score_parts"] = {name: _rounded(part) for name, part in passage.score_parts.items()}
    return {name: value for name, value in known.items() if value is not None}


def _rounded(score: float) -> float:
    return float(f"{score:.6g}")
