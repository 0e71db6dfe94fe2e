"""The query tree. Text in it is as typed; what it matches is decided by `search.expand`.

A leaf's `field` is one of the text fields, or None for a document's text and names together.
"""

from __future__ import annotations

from dataclasses import dataclass

from mcp_fts.model.search import Filter


@dataclass(frozen=True)
class Word:
    """One word, or a token whose parts stand side by side: `RE-2024/0815`, `DE89 3704 0044`, `C++`.

    It keeps the signs that were asked for: `§ 13`, `#tag`, `[[Note]]`, `- [ ]`.
    """

    text: str
    field: str | None = None
    boost: float = 1.0


@dataclass(frozen=True)
class Phrase:
    text: str
    slop: int | None = None  # how many other words may stand among its words; None is the default
    field: str | None = None
    boost: float = 1.0


@dataclass(frozen=True)
class Wildcard:
    """One word in which `*` is any letters and `?` is one."""

    text: str
    field: str | None = None
    boost: float = 1.0


@dataclass(frozen=True)
class Fuzzy:
    text: str
    edits: int = 2
    field: str | None = None
    boost: float = 1.0


@dataclass(frozen=True)
class Regex:
    """A valid regular expression that a whole word must match."""

    text: str
    field: str | None = None
    boost: float = 1.0


@dataclass(frozen=True)
class FieldTest:
    """A clause on a field that is not text: `collection:django`, `modified_date:[2019 TO *]`."""

    filter: Filter
    without: tuple[str, ...] = ()  # the ends of a custom field's range that are not in it


@dataclass(frozen=True)
class Or:
    children: tuple[Node, ...]


@dataclass(frozen=True)
class Group:
    """Clauses that stand side by side or are joined by AND. An empty group is every document."""

    required: tuple[Node, ...] = ()  # bound by AND, `+`, quotes or a field
    keywords: tuple[Node, ...] = ()  # bare words: the search's `match` says how many must be there
    excluded: tuple[Node, ...] = ()
    preferred: tuple[Node, ...] = ()  # these only rank: the quotations in prose


Leaf = Word | Phrase | Wildcard | Fuzzy | Regex
Node = Leaf | FieldTest | Or | Group


@dataclass(frozen=True)
class Query:
    root: Group
    prose: bool = False  # a question or a pasted text
    notes: tuple[str, ...] = ()  # such as why it was read as plain words
