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

Filters = Annotated[tuple[Filter, ...], Arg(more=_FILTERS, option="--filter -f", metavar="FIELD=VALUE")]
Query = Annotated[str, Arg("Empty or * is every document.")]
Exact = Annotated[bool, Arg("Words and phrases only as written.", "Letter case aside.")]
Member = Annotated[str, Arg(more="A document inside an archive, mailbox or export.", metavar="NAME")]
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


def how_many(most: int, hint: str = "", more: str = "") -> Arg:
    return Arg(hint, more if hint else "How many to list.", range(1, most + 1), option="--limit -n")


@dataclass(frozen=True, kw_only=True)
class Matching:
    """Which documents a query finds."""

    match: Annotated[
        Match,
        Arg(
            "auto: documents with all words first, then partial matches.", "Over four words go by relevance."
        ),
    ] = "auto"
    exact: Exact = False
    mode: Annotated[Mode, Arg("auto: hybrid if the index has embeddings, else keyword.")] = "auto"
    filters: Filters = ()

    def request(self, query: str, **more: Any) -> SearchRequest:
        return SearchRequest(query, **vars(self), **more)


@dataclass(frozen=True, kw_only=True)
class Sorting:
    sort_by: Annotated[SortBy, Arg(more="What orders the hits.")] = "score"
    sort_order: Annotated[SortOrder, Arg(more="Which way.")] = "desc"


MATCHING, SORTING = Matching(), Sorting()  # the defaults
