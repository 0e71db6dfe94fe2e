"""Search your own documents, German and English, from one SQLite FTS5 file."""
