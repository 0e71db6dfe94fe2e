"""The choices and bounds of the research tools. Apart from their results, since every command loads these."""

from collections.abc import Collection, Iterable
from typing import Literal

from mcp_fts.model.search import Filter

ProfilePart = Literal["filters", "facets", "scores"]
DuplicateKind = Literal["near", "identical", "title"]
ExportSubject = Literal["hits", "profile", "statistics"]
ExportFormat = Literal["csv", "json", "markdown"]
Delimiter = Literal["auto", "comma", "semicolon"]

THRESHOLD = 0.85  # the share of two texts that near-duplicates have in common, unless another is asked for
LEAST_THRESHOLD = 0.5
MAX_BATCH = 20  # queries, or paths, in one call
MAX_COMPARED = 5
MAX_SAVED = 200


def is_enabled(tool: Literal["search_history", "document_versions"], setting: Collection[str]) -> bool:
    """Whether the setting `tools` offers one of the tools that record something."""
    return any(name in setting for name in ("all", "research", tool))


def described(filters: Iterable[Filter]) -> str:
    """Filters as they were given, on one line."""

    def values(given: Filter) -> str:
        named = [str(value) for value in (given.value, *given.values) if value is not None]
        return ", ".join(named) or " to ".join(
            str("*" if end is None else end) for end in (given.start, given.end)
        )

    return "; ".join(f"{given.field} {given.operator} {values(given)}" for given in filters)
