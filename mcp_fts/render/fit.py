"""Fits a reply to its size, by showing less and less detail. A page of hits never drops a document.

A passage's usual length is set in `search/highlight/budget.py`. The widths here only shorten it.
"""

from dataclasses import replace
from typing import TypeVar

from mcp_fts.errors import InvalidRequest
from mcp_fts.model.replies import SearchReply
from mcp_fts.render.view import Detail, Markdown, View

T = TypeVar("T")

MAX_REPLY = 39_000  # characters from a tool; clients move a much longer reply to a file, or refuse it

_TEN_CARDS = 7_900  # characters to aim for in Markdown, with two passages each
_LEVELS = (
    Detail(1000),
    *(Detail(most, width=width) for most, width in ((700, 400), (500, 280), (350, 220), (250, 170))),
    Detail(170, width=170, lean=True),
    *(Detail(most, passages, 170, lean=True) for most, passages in ((120, 10), (80, 5), (55, 3), (35, 2))),
    *(Detail(most, 1, width, lean=True) for most, width in ((25, 240), (15, 170), (10, 120))),
    *(Detail(most, 1, width, lean=True, bare=True) for most, width in ((6, 120), (3, 80), (1, 50))),
    Detail(0, 0, lean=True, bare=True),
)


class TooLong(InvalidRequest):
    pass


def render(data: T, markdown: Markdown[T], view: View) -> str:
    def at(detail: Detail) -> str:
        if view.json:
            from mcp_fts.render.json import to_json  # it loads every data type, which slows a command's start

            return to_json(data, detail)
        return "\n".join(markdown(data, replace(view, detail=detail)))

    if view.room is None:
        return at(Detail())
    aim, text = view.room, ""
    if isinstance(data, SearchReply) and not view.json:
        aim = min(aim, _TEN_CARDS * max(10, len(data.result.hits)) * max(2, data.request.passages) // 20)
    for detail in _LEVELS:
        if len(text := at(detail)) <= aim:
            break
    if len(text) > view.room:
        raise TooLong(f"The reply would pass {view.room:,} characters. Ask for fewer results at a time.")
    return text
