"""The first stage: a request is checked, and its query and filters are parsed."""

from collections.abc import Sequence
from typing import get_args

from mcp_fts.errors import InvalidRequest
from mcp_fts.model import search as model
from mcp_fts.model.filter_fields import FACET_FIELDS
from mcp_fts.query.filters import Condition, conditions, listed
from mcp_fts.query.parser import parse
from mcp_fts.query.tree import Query

_CHOICES = {"match": model.Match, "mode": model.Mode, "sort_by": model.SortBy, "sort_order": model.SortOrder}
_BOUNDS = {"page": (1, 10**9), "page_size": (1, model.MAX_PAGE_SIZE), "passages": (0, model.MAX_PASSAGES)}


def parse_request(
    request: model.SearchRequest, custom_fields: Sequence[str]
) -> tuple[Query, list[Condition]]:
    for name, choices in _CHOICES.items():
        if (value := getattr(request, name)) not in get_args(choices):
            raise InvalidRequest(
                f"`{name}` cannot be {value!r}. Choose from: {', '.join(get_args(choices))}."
            )
    for name, (least, most) in _BOUNDS.items():
        if not least <= getattr(request, name) <= most:
            raise InvalidRequest(f"`{name}` must be from {least} to {most:,}.")
    known = (*FACET_FIELDS, *custom_fields)
    for field in request.facets or ():
        if field not in known:
            raise InvalidRequest(f"There is no facet {field!r}. Choose from: {listed(known)}.")
    filters = conditions(request.filters, custom_fields)
    return parse(request.query, custom_fields), filters
