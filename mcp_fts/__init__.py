"""Search your own documents, German and English, from one SQLite FTS5 file."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mcp_fts.config import Settings, load_settings
    from mcp_fts.errors import FtsError
    from mcp_fts.index import Index
    from mcp_fts.model.search import Filter, Hit, Passage, SearchRequest, SearchResult

__version__ = "0.3.0"
__all__ = [
    "Filter",
    "FtsError",
    "Hit",
    "Index",
    "Passage",
    "SearchRequest",
    "SearchResult",
    "Settings",
    "load_settings",
]

_MODULES = {"Index": "index", "FtsError": "errors", "Settings": "config", "load_settings": "config"}


def __getattr__(name: str) -> object:
    """The public API is imported on first use, since every worker process would pay for it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES.get(name, 'model.search')}"), name)
