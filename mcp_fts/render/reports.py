"""What the research replies share: one way to JSON, and one to make any of them fit."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar

from mcp_fts.model.search import DocumentInfo, Hit, SearchResult
from mcp_fts.render import search
from mcp_fts.render.cards import location
from mcp_fts.render.fields import VALUES, identity
from mcp_fts.render.markdown import MAX_REPLY, as_json, fitted, halving, inline
from mcp_fts.text.wording import timestamp

T = TypeVar("T")

_TIMES = ("time", "last_run", "modified_date")
_MOST = 1000  # items of a list, in a reply of limited size

_LONGEST_TEXT = 2000


def reply(
    report: T, lines: Callable[[T, int | None], Iterable[str]], *, json: bool, limit: int | None = MAX_REPLY
) -> str:
    """`lines` takes the most items that a list may show; it is lowered until the reply fits."""

    def render(most: int | None) -> str:
        if not json:
            return "\n".join(lines(report, most))
        data = plain(report, most)
        return as_json(data if most in (None, _MOST) else data | {"shortened": True})

    levels: Sequence[int | None] = [None] if limit is None else halving(_MOST)
    return fitted(render, levels, limit)


def plain(value: Any, most: int | None = None) -> Any:
    """A report as JSON's data. What is None is left out, and a document's facts stand among its holder's."""
    match value:
        case Hit():
            [document] = search.data(SearchResult(1, 1, False, [value]), search.View(json=True))["documents"]
            return document if most is None else document | {"passages": document["passages"][: most // 2]}
        case DocumentInfo():
            return identity(value) | {name: VALUES[name](value) for name in ("title", "modified_date")}
        case list() | tuple():
            kept = value if value and isinstance(value[0], int | None) else value[:most]  # ranks stay whole
            return [plain(each, most) for each in kept]
        case dict():
            return {name: plain(each, most) for name, each in value.items()}
        case float():
            return float(f"{value:.6g}")
        case str() if most is not None and most < _MOST and len(value) > _LONGEST_TEXT:
            return value[:_LONGEST_TEXT] + "…"
    if not is_dataclass(value):
        return value
    data: dict[str, Any] = {}
    for name in (field.name for field in fields(value)):
        if isinstance(each := getattr(value, name), DocumentInfo):
            data |= plain(each)
        elif each is not None:
            data[name] = timestamp(each) if name in _TIMES else plain(each, most)
    return data


def named(document: DocumentInfo) -> str:
    return f"{inline(document.title, 80)} · {location(document)}"


def more(total: int, shown: Sequence[object]) -> list[str]:
    return [f"- and {total - len(shown):,} more"] if total > len(shown) else []
