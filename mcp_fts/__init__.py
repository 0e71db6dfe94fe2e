"""Search your own documents, German and English, from one SQLite FTS5 file.

The Python API is `mcp_fts.index.Index`. Nothing is imported here, as every worker process would pay for it.
"""

__version__ = "0.1.0"
