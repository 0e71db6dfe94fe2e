"""A query that cites a section or a page gets that place first."""
