"""The arguments that several operations share."""

from collections.abc import Sized
from dataclasses import dataclass
from typing import Annotated, Any

from mcp_fts.errors import InvalidRequest
from mcp_fts.model.research_options import MAX_BATCH
from mcp_fts.model.search import Filter, Match, Mode, SearchRequest, SortBy, SortOrder
from mcp_fts.operations.arguments import Arg
from mcp_fts.operations.call import Call

_FILTERS = (
    "A list of {field, operator, value, values, from, to}, with the operator eq, in, not, not_in or range."
)

Filters = Annotated[tuple[Filter, ...], Arg(_FILTERS, option="--filter -f", metavar="FIELD=VALUE")]
Query = Annotated[str, Arg("Words, a question, or query syntax. Empty or * is every document.")]
Member = Annotated[str, Arg("A document inside a ZIP file or mailbox.", metavar="NAME")]
Offset = Annotated[int, Arg("Where to go on; each reply gives the next.", "To go on from an earlier reply")]
Confirm = Annotated[
    bool,
    Arg(
        "Go ahead. Without it, you are first told what would happen.",
        "Only after the user has agreed",
        option="--yes -y",
    ),
]


def check_batch(call: Call, parts: Sized) -> None:
    """Several requests in one call share its reply."""
    if not parts or (call.view.room and len(parts) > MAX_BATCH):
        raise InvalidRequest(f"Give from 1 to {MAX_BATCH} at a time, not {len(parts):,}.")


def how_many(help: str, most: int, hint: str = "") -> Arg:
    return Arg(help, hint, range(1, most + 1), option="--limit -n")


@dataclass(frozen=True, kw_only=True)
class Matching:
    """Which documents a query finds."""

    match: Annotated[
        Match,
        Arg(
            "How many words must occur. auto: all of up to four, then partial matches.",
            "auto: documents with all words first, then partial matches",
        ),
    ] = "auto"
    exact: Annotated[
        bool,
        Arg(
            "Words only as written (letter case aside), phrases with nothing between.",
            "Words only as written, phrases with nothing between",
        ),
    ] = False
    mode: Annotated[
        Mode,
        Arg(
            "By words, meaning or both. auto: both where the index has embeddings.",
            "auto: hybrid if the index has embeddings, else keyword",
        ),
    ] = "auto"
    filters: Filters = ()

    def request(self, query: str, **more: Any) -> SearchRequest:
        return SearchRequest(query, **vars(self), **more)


@dataclass(frozen=True, kw_only=True)
class Sorting:
    sort_by: Annotated[SortBy, Arg("What orders the hits.")] = "score"
    sort_order: Annotated[SortOrder, Arg("Which way.")] = "desc"


MATCHING, SORTING = Matching(), Sorting()  # the defaults
