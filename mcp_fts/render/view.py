"""How a reply is to be shown."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TypeVar

from mcp_fts.model.search import MAX_PASSAGES
from mcp_fts.render.advice import Setup
from mcp_fts.render.markdown import code, inert, inline, printable, unstarred

T = TypeVar("T")


@dataclass(frozen=True)
class Detail:
    """How much is shown. `fit.py` lowers it until the reply has room."""

    most: int | None = None  # items of a list
    passages: int = MAX_PASSAGES  # of a hit
    width: int | None = None  # of a passage, in characters
    lean: bool = False  # only the main fields, and short headings
    bare: bool = False  # with little more than it takes to find the text again


@dataclass(frozen=True)
class Style:
    """How the parts of a card are set off."""

    title: Callable[[str], str]
    path: Callable[[str], str]
    place: Callable[[str], str]
    text: Callable[[str], str]
    prose: Callable[[str], str]  # for a run of text with its matches marked
    match: Callable[[str], str]
    match_in_code: Callable[[str], str]
    quote: str


MARKDOWN = Style(
    title=lambda title: f"## {inline(title, len(title))}",
    path=code,
    place=str,
    text=lambda text: unstarred(printable(text)),
    prose=inert,
    match="**{}**".format,
    match_in_code=str,
    quote="> ",
)


@dataclass(frozen=True)
class View:
    json: bool = False
    room: int | None = None  # the most characters in the reply
    style: Style = MARKDOWN
    detail: Detail = Detail()
    setup: Setup = field(default_factory=Setup)


Markdown = Callable[[T, View], Iterable[str]]  # gives the lines of a reply
