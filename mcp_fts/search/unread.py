"""The note on the unread files that could hold a query's answer."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

import apsw
from pyroaring import BitMap

from mcp_fts.query.filters import Condition
from mcp_fts.query.parser import leaves
from mcp_fts.query.tree import FieldTest
from mcp_fts.search.expand.plan import Plan
from mcp_fts.search.match.boolean import Matcher
from mcp_fts.search.match.postings import Postings
from mcp_fts.search.rank.identity import long_documents
from mcp_fts.store.queries import id_array, load
from mcp_fts.text.wording import some

FEW_RESULTS = 3

_SQL = load("search")
_NAMED = 5
# The fields that a file has even if none of it could be read.
_KNOWN = (
    *("file_path", "file_name", "file_extension", "file_type", "file_size", "content_hash"),
    *("collection", "version", "component", "modified_date", "indexed_date"),
)
# As scanners and cameras name files.
_NAMELESS = re.compile(
    r"(?i)(?:[\W\d_]|scan(?:ned)?|img|image|dsc[nf]?|pxl|[fp]h?oto|bild|do[ck](?:ument)?)*"
)


class _Unread(NamedTuple):
    path: str
    member: str | None
    part: str | None  # None if all of it is unread
    reason: str

    def __str__(self) -> str:
        return (
            f"{' > '.join(filter(None, (PurePath(self.path).name, self.member, self.part)))} ({self.reason})"
        )


def unread(
    connection: apsw.Connection,
    plan: Plan,
    matcher: Matcher,
    filters: list[Condition],
    shown: Sequence[int],
    full_matches: int = 0,
) -> Iterator[str]:
    """Any file that passes the filters, while there are no `full_matches`.

    Beside such documents, only a file whose name, folder or readable part has one of the words; a long one
    must have the rarest, or be named. Beside few, also one that lies next to a hit under a name that tells
    nothing. A hit's own card says what it lacks.
    """
    gaps = {row[0]: _Unread(*row[1:]) for row in connection.execute(_SQL["unread"]) if row[0] not in shown}
    candidates = _passing(plan, matcher, filters, gaps)
    terms = [matcher.postings(term) for term in plan.ranking if not term.implied]
    clues = {document: sum(document in it for it in terms) for document in gaps if document in candidates}
    if full_matches and clues:
        folders = set()
        if full_matches < FEW_RESULTS:
            folders = {
                os.path.dirname(path) for (path,) in connection.execute(_SQL["paths"], (id_array(shown),))
            }
        chance = _matching_by_chance(connection, terms, BitMap(clues), shown)
        clues = {
            d: count
            for d, count in clues.items()
            if d not in chance and (count or _may_belong(gaps[d], folders))
        }
    if likeliest := sorted(clues, key=lambda document: -clues[document]):  # then the newest
        names = [str(gaps[document]) for document in likeliest[:_NAMED]]
        yield f"Could not be read, and might hold the answer: {some(names, _NAMED, len(likeliest))}."


def _passing(plan: Plan, matcher: Matcher, filters: list[Condition], gaps: dict[int, _Unread]) -> BitMap:
    """The documents that no filter, clause or exclusion rules out, whatever their unread text may be."""
    candidates = BitMap(gaps)
    partly_read = BitMap(document for document, gap in gaps.items() if gap.part)
    for condition in filters:
        if candidates and condition.field in _KNOWN:
            candidates = matcher.filtered(condition, candidates)
        elif candidates and condition.field not in ("content", "heading"):
            candidates -= partly_read - matcher.filtered(condition, partly_read)
    for node in plan.root.required if candidates else ():
        fields = {leaf.filter.field if isinstance(leaf, FieldTest) else leaf.field for leaf in leaves(node)}
        if fields.issubset(_KNOWN):
            candidates = candidates & matcher.documents(node, strict=True)
    for node in plan.root.excluded if candidates else ():
        candidates = candidates - matcher.documents(node, strict=True)
    return candidates


def _matching_by_chance(
    connection: apsw.Connection, terms: list[Postings], documents: BitMap, shown: Sequence[int]
) -> BitMap:
    """Return the long documents that lack the first hit's rarest term. Any long text has common ones.

    One that a term names may have the rarest on its unread page. A name that it shares with a long first hit,
    such as the year of two reports, does not count.
    """
    held = [it.documents for it in terms if shown and shown[0] in it]
    if not held:
        return BitMap()
    long = long_documents(connection, documents | BitMap(shown[:1]))
    named = (it.named for it in terms if not (shown[0] in long and shown[0] in it.named))
    return BitMap(long) - min(held, key=len).union(*named)


def _may_belong(file: _Unread, folders: set[str]) -> bool:
    return os.path.dirname(file.path) in folders and bool(
        _NAMELESS.fullmatch(PurePath(file.member or file.path).stem)
    )
