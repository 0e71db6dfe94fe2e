"""The arguments that several operations share."""

from collections.abc import Sized
from dataclasses import dataclass
from typing import Annotated, Any

from mcp_fts.errors import InvalidRequest
from mcp_fts.model.research_options import MAX_BATCH
from mcp_fts.model.search import Filter, Match, Mode, SearchRequest, SortBy, SortOrder
from mcp_fts.operations.arguments import Arg
from mcp_fts.operations.call import Call

_FILTER_EXAMPLE = 'E.g. [{"field":"date","from":"2024-03","to":"2024"}]; also file_type, file_path.'
_FILTER_FIELDS = (
    "All must hold; several on one field are alternatives; both ends are included. Fields: date (that a "
    "document bears), year, file_type, file_extension, file_path (and below), language, author, collection, "
    "version, component (folder), tag, modified_date, file_size."
)
_SYNTAX = (
    'Empty is every document. As in Lucene, over whole documents: AND OR NOT +must -not ( ) "a phrase" '
    '"a b"~5 pre* *suffix word~1 /regex/ field:value field:[a TO b]. Text fields: title, heading, file_name, '
    'author, subject, from, to. In notes: tag:x, any property (rating:>7), [[Note]] for links to it, "- [ ]" '
    "for open tasks."
)

_FILTERS = Arg(_FILTER_EXAMPLE, _FILTER_FIELDS, option="--filter -f", metavar="FIELD=VALUE")

Filters = Annotated[tuple[Filter, ...], _FILTERS]
Query = Annotated[str, Arg("As for search.", "Empty or * is every document.")]
SearchQuery = Annotated[str, Arg(_SYNTAX)]
Exact = Annotated[bool, Arg("Words only as written.", "Capitals count only in a phrase.")]
IndexedPath = Annotated[str, Arg("As search shows it.")]
Member = Annotated[str, Arg("In an archive, mailbox or export.", metavar="NAME")]
Offset = Annotated[int, Arg("To go on from a reply.")]
Confirm = Annotated[
    bool,
    Arg(
        "Only after the user has agreed.", "Without it, the reply says what would happen.", option="--yes -y"
    ),
]


def check_batch(call: Call, parts: Sized) -> None:
    """Several requests in one call share its reply."""
    if not parts or (call.requester == "tool" and len(parts) > MAX_BATCH):
        raise InvalidRequest(f"Give from 1 to {MAX_BATCH} at a time, not {len(parts):,}.")


def how_many(most: int, hint: str = "How many.", more: str = "") -> Arg:
    return Arg(hint, more, range(1, most + 1), option="--limit -n")


@dataclass(frozen=True, kw_only=True)
class Matching:
    """Which documents a query finds."""

    match: Annotated[
        Match,
        Arg("How many words are needed.", "auto puts all first; over four words go by relevance."),
    ] = "auto"
    exact: Exact = False
    mode: Annotated[Mode, Arg("auto: by meaning too, if set up.")] = "auto"
    filters: Filters = ()

    def request(self, query: str, **more: Any) -> SearchRequest:
        return SearchRequest(query, **vars(self), **more)


@dataclass(frozen=True, kw_only=True)
class Sorting:
    sort_by: Annotated[SortBy, Arg("The newest: date, with no query.")] = "score"
    sort_order: Annotated[SortOrder, Arg("Which way.")] = "desc"


MATCHING, SORTING = Matching(), Sorting()  # the defaults
